"""The inputs that `sweet_mess-2` adds."""

from pastryzoo.agents.sweet_mess.encoding import inputs
from pastryzoo.agents.sweet_mess.encoding.decoding import RECIPES, RESERVED, Decoded
from pastryzoo.agents.sweet_mess.encoding.icons import Icons, claimable, count_icons, gain_from
from pastryzoo.agents.sweet_mess.encoding.second import room
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.records import Record, Row, float32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.card_features import EffectFeatures
from pastryzoo.envs.sweet_mess.model.components import BASICS, BENCH_SLOTS, BOX_ACTIONS, ICONS
from pastryzoo.envs.sweet_mess.observation.tensor import Observation, PlayerFeatures
from pastryzoo.envs.sweet_mess.rules.market import gives_golden

_BOWL = parts.BOX_ACTION_NAMES.index("bowl")
_INGREDIENT_ACTIONS = 2
_MODULES = 3
_ADVANCES = 4
"""Awards are foreseen after 0, 1 and 2 advances, and once the whole bench is completed."""


class _SideInputs(Record):
    marker: Row[float] = float32(BOX_ACTIONS)
    """The actions of the box with its marker."""
    awards: Row[float] = float32(_ADVANCES)
    """Those that it could first claim after that many advances."""
    award_points: Row[float] = float32(_ADVANCES)
    can_end: Row[float] = float32(_ADVANCES)
    on_bench: float = float32()


class _OfferInputs(Record):
    fit: float = float32()
    next_nearness: float = float32()
    gives_golden: float = float32()


class Inputs(Record):
    earlier: inputs.Inputs = nested(inputs.Inputs)
    storage: Row[float] = float32(room.FEATURES)
    offers: Row[_OfferInputs] = nested(_OfferInputs, RECIPES)
    taken_fit: float = float32()
    due_bonus: Row[float] = float32(2)
    """Of the recipes in the bench's first two slots."""
    beside_bowl: Row[float] = float32(BOX_ACTIONS - _INGREDIENT_ACTIONS)
    """For each other action: whether its box has bowl, rather than leftovers."""
    has_slot: Row[float] = float32(BENCH_SLOTS)
    slot_rewards: Row[float] = float32(BENCH_SLOTS)
    modules: Row[float] = float32(_MODULES)
    sides: Row[_SideInputs] = nested(_SideInputs, MAX_SEATS)


_new_icons = scratch_record(Icons)


@compiled
def describe_more(seen: Observation, decoded: Decoded, now: room.Room, out: Inputs) -> None:
    for feature in range(room.FEATURES):
        out.storage[feature] = now.features[feature] / 2
    for place in range(RECIPES):
        offer = decoded.offers[place]
        if offer.is_there:
            ranked = out.offers[offer.rank]
            ranked.fit, ranked.next_nearness = offer.fit / 5 - 1, offer.next_nearness
            ranked.gives_golden = place != RESERVED and gives_golden(place)
    out.taken_fit = gain_from(seen, decoded.icons, seen.task.recipe.kind.icons, 1) / 5
    for slot in range(2):
        out.due_bonus[slot] = _size_of(seen.bench_bonuses[slot])
    _describe_board(seen, out)
    for seat in range(MAX_SEATS):
        if seen.players[seat].present:
            _describe_side(seen, seen.players[seat], out.sides[seat])


@compiled
def _describe_board(seen: Observation, out: Inputs) -> None:
    board = seen.board
    for box in range(parts.BOXES):
        for other in range(_INGREDIENT_ACTIONS, BOX_ACTIONS):
            beside = board.boxes[box, other] * (2 * board.boxes[box, _BOWL] - 1)
            out.beside_bowl[other - _INGREDIENT_ACTIONS] += beside / 2
    for slot in range(BENCH_SLOTS):
        out.has_slot[slot] = board.has_slot[slot] - (slot < 4)
        out.slot_rewards[slot] = _size_of(board.slot_rewards[slot])
    for module in range(_MODULES):
        out.modules[module] = board.modules[module]


@compiled
def _size_of(effect: EffectFeatures) -> float:
    size = 0.0
    for gain in range(len(effect.gains)):
        size += effect.gains[gain] * (0.3 if gain < BASICS else 0.5)
    for kind in range(inputs.OTHER_EFFECTS):
        size += min(effect.others[kind], 2) / 2
    return size


@compiled
def _describe_side(seen: Observation, player: PlayerFeatures, out: _SideInputs) -> None:
    for box in range(parts.BOXES):
        for action in range(BOX_ACTIONS):
            out.marker[action] += player.marker[box] * seen.board.boxes[box, action]
    for slot in range(BENCH_SLOTS):
        out.on_bench += (player.bench[slot].level[0] + player.bench[slot].level[1]) / 2
    icons, awards, points = _new_icons(), 0, 0
    count_icons(player, icons)
    for advances in range(_ADVANCES):
        counts = icons.coming if advances == _ADVANCES - 1 else icons.face_up
        more_awards, more_points = claimable(seen, player, counts)
        out.awards[advances] = more_awards - awards
        out.award_points[advances] = (more_points - points) / 10
        awards, points = more_awards, more_points
        out.can_end[advances] = icons.awards + awards >= parts.AWARDS_TO_END
        is_paid = 1 - player.reserved_slot[advances]
        for icon in range(ICONS):
            icons.face_up[icon] += player.bench[advances].icons[icon] * is_paid
