"""The room that a storage has left, for the tokens on the table and those that recipes need."""

import math

from pastryzoo.agents.sweet_mess.encoding.board import OWN
from pastryzoo.agents.sweet_mess.encoding.decoding import NEAR, RECIPES, Decoded, StorageFeatures
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_counts, scratch_record
from pastryzoo.envs.core.records import Record, Row, Vector, float32
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BASICS, BOWLS, NONE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.state import Player, Storage
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

(
    _ROOM,
    _ROOM_FOR_WANTED,
    _SHUT_OUT,
    _MOST_FROM_BOWL,
    _FROM_ALL_BOWLS,
    _BLOCKED,
    _DISTANT,
    _BEST_DISTANT,
    _JARLESS,
    _WITH_JAR,
    _FAVOURITES,
    _PAIRS,
    _TRIPLES,
    _NEARLY_FULL,
    FEATURES,
) = range(15)


class Room(Record):
    features: Row[float] = float32(FEATURES)


new_room = scratch_record(Room)


@compiled
def describe_room(
    seen: Observation,
    decoded: Decoded,
    player: Player,
    storage: StorageFeatures,
    taken: int,
    out: Room,
) -> None:
    """Fill `out`, which must be zeroed, for the table without the source `taken`."""
    features, room, totals = out.features, scratch_counts(TOKENS), player.storage.totals
    _measure(player.storage, room)
    for basic in range(BASICS):
        held = totals[basic] + player.jars[basic]
        features[_ROOM] += min(room[basic], 3) / 6
        features[_ROOM_FOR_WANTED] += min(room[basic], 2) * decoded.token_worths[OWN, basic] / 2
        features[_SHUT_OUT] += (room[basic] == 0) / 2
        features[_JARLESS] += (totals[basic] > 0) * (1 - player.jars[basic]) / 2
        features[_WITH_JAR] += totals[basic] * player.jars[basic] / 2
        features[_PAIRS] += (held >= 2) / 2
        features[_TRIPLES] += held >= 3
    features[_FAVOURITES] = min(totals[player.favourite], 3) / 2
    features[_NEARLY_FULL] = max(4 - room[SUPER], 0) / 2
    for bowl in range(BOWLS):
        fitting = 0
        for token in range(TOKENS):
            fitting += min(seen.bowls[bowl, token], room[token])
        fitting = min(fitting, room[SUPER]) * (bowl != taken)
        features[_MOST_FROM_BOWL] = max(features[_MOST_FROM_BOWL], fitting / 2)
        features[_FROM_ALL_BOWLS] += fitting * fitting / 32
    for place in range(RECIPES):
        offer = decoded.offers[place]
        nearness = storage.features[NEAR + offer.rank]
        if offer.is_there and nearness:
            blocked = 0
            for basic in range(BASICS):
                within_reach = totals[basic] + player.jars[basic] + room[basic]
                blocked += max(offer.card.named[basic] - within_reach, 0)
            # The root falls slowly enough to tell distant recipes apart.
            value = offer.worth * math.sqrt(nearness)
            features[_BLOCKED] += value * min(blocked, 2) / 2
            features[_DISTANT] += value / 3
            features[_BEST_DISTANT] = max(features[_BEST_DISTANT], value)


@compiled
def _measure(storage: Storage, room: Vector) -> None:
    """How many tokens of each type would fit, if no others came."""
    free_singles = free_pair = free_quad = in_singles = in_pairs = 0
    for slot in range(parts.SLOTS):
        size, basic = parts.SLOT_SIZES[slot], storage.basic[slot]
        free = size - storage.basics[slot] - storage.supers[slot]
        room[SUPER] += free
        if basic != NONE:
            room[basic] += free
            in_singles |= (size == 1) << basic
            in_pairs |= (size == 2) << basic
        elif size == 1:
            free_singles |= free
        elif size == 2:
            free_pair = max(free_pair, free)
        else:
            free_quad = free
    for basic in range(BASICS):
        room[basic] += free_singles * (~in_singles >> basic & 1) + free_quad
        room[basic] += free_pair * (~in_pairs >> basic & 1)
