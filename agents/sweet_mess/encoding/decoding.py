"""An observation decoded into the rules' own records, and the features of a storage."""

import numpy as np

from pastryzoo.agents.sweet_mess.encoding import greedy
from pastryzoo.agents.sweet_mess.encoding.greedy import Debt
from pastryzoo.agents.sweet_mess.encoding.icons import Icons, count_icons, gain_from
from pastryzoo.agents.sweet_mess.estimates import Purse, capped, capped_purse, tokens_short
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_floats, scratch_record
from pastryzoo.envs.core.records import Grid, Record, Row, Vector, flag, float32, int32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.card_features import CostFeatures
from pastryzoo.envs.sweet_mess.model.components import BASICS, MARKET_SIZE, NONE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.state import Player, Storage
from pastryzoo.envs.sweet_mess.model.tallies import beyond, tally_of
from pastryzoo.envs.sweet_mess.observation.tensor import Observation, PlayerFeatures
from pastryzoo.envs.sweet_mess.rules import payment
from pastryzoo.envs.sweet_mess.rules.storage import store

SUPER_LEFTOVERS, SOLO = 0, 3
"""Places in the observation's `modules`."""

RESERVED = MARKET_SIZE
RECIPES = MARKET_SIZE + 1
FAR = 7
# NumPy's own power rounds differently on processors with AVX-512.
NEARNESS = np.array([*(0.6**lacking for lacking in range(FAR)), 0])
"""A recipe's discount, by the number of tokens lacking. It is 0 from `FAR` on."""
_ANY_TOKEN = 0.3
"""The worth of a token that no recipe on offer needs."""

# The features of a storage. The first two each begin a range with one for each recipe, by rank.
NEAR, AFFORDABLE = 0, RECIPES
(
    BEST_OF_LEVEL_ONE,
    BEST_OF_LEVEL_TWO,
    BEST_AFFORDABLE,
    TWO_AT_ONCE,
    ALL_RECIPES,
    STORED,
    SUPERS,
    CHEF_READY,
    FREE_SINGLES,
    FREE_PAIRS,
    FREE_QUAD,
    BEGUN_ROOM,
    STACKED,
    TYPES,
    BENEFIT,
    FEATURES,
) = range(2 * RECIPES, 2 * RECIPES + 16)


class StorageFeatures(Record):
    """How near a storage is to each recipe, and how much room it has left."""

    features: Row[float] = float32(FEATURES)
    value: float = float32()
    """A weighted sum of the features, to guess which source a player would pick."""


class Offer(Record):
    """A recipe in the market, or the observer's reserved one."""

    card: Card = nested(Card)
    cost: payment.Cost = nested(payment.Cost)
    is_there: bool = flag()
    rank: int = int32()
    """Level 1 from the nearest to being affordable, then level 2, then the reserved recipe."""
    short: int = int32()
    """The tokens that the observer lacks for it."""
    fit: float = float32()
    """What its icons add to the expected award points."""
    worth: float = float32()
    threats: int = int32()
    """The rivals who can afford it."""
    next_nearness: float = float32()
    """The next player's."""


class Decoded(Record):
    player: Player = nested(Player)
    icons: Icons = nested(Icons)
    offers: Row[Offer] = nested(Offer, RECIPES)
    taken: Card = nested(Card)
    """The recipe that is being paid for."""
    debt: Debt = nested(Debt)
    """What is left to pay for it."""
    named_group: int = int32()
    needed: Row[float] = float32(BASICS)
    """How much the recipes on offer call for each basic."""
    wanted: Vector = int32(TOKENS)
    """The types of token, with the most useful first."""
    token_worths: Grid[float] = float32(2, TOKENS)
    """What each token is worth to the observer, and to the next player."""
    best_offers: Row[float] = float32(MAX_SEATS)
    """For each seat, the worth of its best recipe, discounted for each token lacking."""
    now: StorageFeatures = nested(StorageFeatures)


new_player = scratch_record(Player)


@compiled
def decode(seen: Observation, decoded: Decoded) -> None:
    _read_chef(seen.players[0], decoded.player)
    _read_storage(seen.players[0], decoded.player.storage)
    count_icons(seen.players[0], decoded.icons)
    _read_offers(seen, decoded)
    _weigh_tokens(decoded)
    _read_rivals(seen, decoded)
    settled = new_player()
    copy_record(settled, decoded.player)
    if seen.task.kind[tasks.NAME_GROUP] or seen.task.kind[tasks.PAY]:
        _read_debt(seen, decoded)
        debt = greedy.new_debt()
        copy_record(debt, decoded.debt)
        greedy.pay_off(debt, settled, decoded.needed)
        purse = _purse_of(settled)
        for place in range(RECIPES):
            decoded.offers[place].short = _tokens_short(purse, decoded.offers[place])
    _rank(decoded.offers)
    describe_storage(seen, decoded, settled, NONE, decoded.now)
    features = decoded.now.features
    decoded.best_offers[0] = max(features[BEST_OF_LEVEL_ONE], features[BEST_OF_LEVEL_TWO]) / 2


@compiled
def _read_chef(seen: PlayerFeatures, player: Player) -> None:
    for basic in range(BASICS):
        player.jars[basic] = seen.jars[basic]
        player.favourite = max(player.favourite, basic * seen.favourite[basic])
    player.chef_side = parts.SIDE_B if seen.chef_side[parts.SIDE_B] else parts.SIDE_A


@compiled
def _read_storage(seen: PlayerFeatures, storage: Storage) -> None:
    for slot in range(parts.SLOTS):
        storage.basic[slot] = NONE
    for place in range(parts.PLACES):
        for token in range(TOKENS):
            for _ in range(seen.storage[place, token]):
                # A made-up observation may hold more than fits.
                slot = place + parts.SLOT_OFFSET
                if storage.basics[slot] + storage.supers[slot] < parts.SLOT_SIZES[slot]:
                    store(storage, place * TOKENS + token)


@compiled
def _read_cost(cost: CostFeatures, card: Card) -> None:
    total = cost.any
    for basic in range(BASICS):
        card.named[basic] = cost.named[basic]
        total += cost.named[basic]
    for group in range(len(card.groups)):
        card.groups[group] = cost.groups[group]
        total += cost.groups[group]
    card.any, card.total, card.points = cost.any, total, cost.points


@compiled
def _read_offers(seen: Observation, decoded: Decoded) -> None:
    own = seen.players[0]
    for place in range(MARKET_SIZE):
        offer, recipe = decoded.offers[place], seen.market[place]
        offer.is_there = recipe.kind.level[0] + recipe.kind.level[1] > 0
        offer.fit = gain_from(seen, decoded.icons, recipe.kind.icons, 1)
        _read_cost(recipe.cost, offer.card)
    for slot in range(parts.BENCH_SLOTS):
        if own.reserved_slot[slot]:
            offer = decoded.offers[RESERVED]
            offer.is_there = True
            offer.fit = gain_from(seen, decoded.icons, own.bench[slot].icons, 1)
            _read_cost(own.reserved, offer.card)
    for place in range(RECIPES):
        offer = decoded.offers[place]
        offer.short = min(seen.shortfall[place], FAR) if offer.is_there else FAR
        offer.worth = (offer.card.points + offer.fit) / 10
        payment.write_cost(offer.cost, offer.card)


@compiled
def _read_rivals(seen: Observation, decoded: Decoded) -> None:
    for seat in range(1, MAX_SEATS):
        if seen.players[seat].present and not seen.board.modules[SOLO]:
            rival = new_player()
            _read_chef(seen.players[seat], rival)
            for token in range(TOKENS):
                rival.storage.totals[token] = seen.players[seat].stored[token]
            purse = _purse_of(rival)
            for place in range(MARKET_SIZE):
                offer = decoded.offers[place]
                short = _tokens_short(purse, offer)
                value = offer.worth * NEARNESS[short]
                offer.threats += short == 0
                offer.next_nearness += (seat == 1) * NEARNESS[short]
                decoded.best_offers[seat] = max(decoded.best_offers[seat], value)
                for basic in range(BASICS * (seat == 1 and short > 0)):
                    held = rival.storage.totals[basic] + rival.jars[basic]
                    decoded.token_worths[1, basic] += value * (offer.card.named[basic] > held) / 4
    for who in range(2):
        most = 0.0
        for basic in range(BASICS):
            decoded.token_worths[who, basic] += _ANY_TOKEN
            most = max(most, decoded.token_worths[who, basic])
        decoded.token_worths[who, SUPER] = most + _ANY_TOKEN


@compiled
def _purse_of(player: Player) -> Purse:
    stored = capped(tally_of(player.storage.totals))
    return capped_purse(player, stored, tally_of(player.jars), True)


@compiled
def _tokens_short(purse: Purse, offer: Offer) -> int:
    return min(tokens_short(purse, offer.cost), FAR) if offer.is_there else FAR


@compiled
def _weigh_tokens(decoded: Decoded) -> None:
    player, worths = decoded.player, scratch_floats(BASICS)
    for basic in range(BASICS):
        held = player.storage.totals[basic] + player.jars[basic]
        is_chefs = basic == player.favourite and player.chef_side == parts.SIDE_A
        worths[basic] = 0.02 * held + 0.5 * (is_chefs and player.storage.totals[basic] == 0)
        decoded.needed[basic] = 0.1 + 0.5 * is_chefs
        for place in range(RECIPES):
            offer = decoded.offers[place]
            weight = offer.worth * NEARNESS[offer.short] * (1 + (place == RESERVED))
            named = offer.card.named[basic]
            decoded.needed[basic] += weight * named
            is_grouped = named == 0 and 0 < held < offer.card.groups[0]
            worths[basic] += weight * ((named > held) + 0.5 * is_grouped) * (offer.short > 0)
        decoded.token_worths[0, basic] = worths[basic] / 4
    decoded.wanted[0] = SUPER
    for basic in range(BASICS):
        rank = 1
        for other in range(BASICS):
            is_level = worths[other] == worths[basic]
            rank += worths[other] > worths[basic] or (is_level and other < basic)
        decoded.wanted[rank] = basic


@compiled
def _read_debt(seen: Observation, decoded: Decoded) -> None:
    task, debt = seen.task, decoded.debt
    _read_cost(task.recipe.cost, decoded.taken)
    decoded.named_group = NONE
    for basic in range(BASICS):
        if task.group[basic]:
            decoded.named_group = basic
    if task.kind[tasks.NAME_GROUP]:
        greedy.owe(debt, decoded.player, decoded.taken, decoded.named_group, NONE)
        return
    debt.named, debt.any = beyond(tally_of(task.due[:BASICS]), tally_of(task.paid)), task.due[SUPER]
    for token in range(TOKENS):
        for _ in range(task.paid[token] - (0 if token == SUPER else task.due[token])):
            greedy.credit(debt, decoded.player, token)


@compiled
def _rank(offers: Row[Offer]) -> None:
    offers[RESERVED].rank = RESERVED
    for place in range(MARKET_SIZE):
        first, offer = place // parts.ROW_SIZE * parts.ROW_SIZE, offers[place]
        offer.rank = first
        for other in range(first, first + parts.ROW_SIZE):
            edge = offer.short - offers[other].short + (offers[other].worth - offer.worth) / 16
            offer.rank += edge > 0 or (edge == 0 and other > place)


@compiled
def describe_storage(
    seen: Observation, decoded: Decoded, player: Player, gone: int, out: StorageFeatures
) -> None:
    """Fill `out` for the observer with the storage of `player`, and without the offer `gone`."""
    features, storage = out.features, player.storage
    for feature in range(FEATURES):
        features[feature] = 0
    stored, jars = storage.totals[SUPER], 0
    lacks, wants = 0, 0
    for basic in range(BASICS):
        count = storage.totals[basic]
        stored, jars = stored + count, jars + player.jars[basic]
        features[STACKED] += max(min(count + player.jars[basic], 4) - 1, 0) / 2
        features[TYPES] += (count + player.jars[basic] > 0) / 2
        lacks += max(seen.benefit_needs[basic] - count, 0)
        wants += seen.benefit_needs[basic]
    features[STORED], features[SUPERS] = stored / 3, storage.totals[SUPER]
    features[BENEFIT] = wants > 0 and lacks == 0
    chefs_token = player.favourite if player.chef_side == parts.SIDE_A else SUPER
    features[CHEF_READY] = storage.totals[chefs_token] > 0
    for slot in range(parts.SLOTS):
        held, size = storage.basics[slot] + storage.supers[slot], parts.SLOT_SIZES[slot]
        if slot < parts.SINGLES:
            features[FREE_SINGLES] += (held == 0) / 2
        elif storage.basic[slot] == NONE:
            features[FREE_QUAD if size == 4 else FREE_PAIRS] += 1 - held / size
        else:
            features[BEGUN_ROOM] += (size - held) / 2

    purse = _purse_of(player)
    best, best_short, best_total = 0.0, FAR, 0
    second, second_short, second_total = 0.0, FAR, 0
    for place in range(RECIPES):
        offer = decoded.offers[place]
        if place == gone or not offer.is_there:
            continue
        short = _tokens_short(purse, offer)
        value = offer.worth * NEARNESS[short]
        features[NEAR + offer.rank], features[AFFORDABLE + offer.rank] = (
            2 * NEARNESS[short],
            short == 0,
        )
        features[ALL_RECIPES] += value
        if place == RESERVED:
            continue
        level = BEST_OF_LEVEL_ONE + place // parts.ROW_SIZE
        features[level] = max(features[level], 2 * value)
        features[BEST_AFFORDABLE] = max(features[BEST_AFFORDABLE], (short == 0) * offer.worth)
        if value > best:
            second, second_short, second_total = best, best_short, best_total
            best, best_short, best_total = value, short, offer.card.total
        elif value > second:
            second, second_short, second_total = value, short, offer.card.total
    both_short = max(best_short + second_short, best_total + second_total - stored - 2 * jars)
    features[TWO_AT_ONCE] = 2 * NEARNESS[min(both_short, FAR)]
    out.value = (
        best + 0.15 * features[ALL_RECIPES] + 0.2 * features[STORED] + 0.1 * features[SUPERS]
    )
    out.value += features[NEAR + RESERVED] / 2
