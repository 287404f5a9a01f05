"""The network's inputs: a summary of the position."""

from pastryzoo.agents.sweet_mess.encoding.board import BEST, BoardValues
from pastryzoo.agents.sweet_mess.encoding.decoding import FEATURES, RECIPES, SOLO, Decoded
from pastryzoo.agents.sweet_mess.encoding.icons import Icons, count_icons, expected_points, rank_of
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.records import Record, Row, float32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.components import BASICS, BENCH_SLOTS, ICONS, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.state import CLAIMING
from pastryzoo.envs.sweet_mess.observation.tensor import Observation, PlayerFeatures

PREPARING = parts.BOX_ACTION_NAMES.index("prepare")
_STEPS = CLAIMING + 1
OTHER_EFFECTS = tasks.FIRST_STEP_KIND - 1
"""The kinds of effect other than `gain`."""


class _SideInputs(Record):
    present: float = float32()
    has_played: float = float32()
    """In this round."""
    lead: float = float32()
    """In points, over the observer."""
    awards: float = float32()
    awards_within_reach: float = float32()
    face_up: float = float32()
    expected_awards: float = float32()
    best_offer: float = float32()
    stored: float = float32()
    supers: float = float32()
    jars: float = float32()
    golden: float = float32()
    tools: float = float32()
    reserved_points: float = float32()
    is_on_prepare: float = float32()


class _IconInputs(Record):
    face_up: float = float32()
    coming: float = float32()
    tile: float = float32()
    held: Row[float] = float32(parts.SHELVES)


class _OfferInputs(Record):
    worth: float = float32()
    cost: float = float32()
    threats: float = float32()


class Inputs(Record):
    step: Row[float] = float32(_STEPS)
    task: Row[float] = float32(tasks.FIRST_BOARD_KIND)
    count: float = float32()
    on_offer: float = float32()
    later: float = float32()
    taken_points: float = float32()
    taken_icons: float = float32()
    second_action: Row[float] = float32(parts.BOX_ACTIONS)
    round: float = float32()
    ending: Row[float] = float32(2)
    most_awards: float = float32()
    """Of any side, with those that its icons nearly pay for."""
    lead: float = float32()
    """Over the best rival, expected awards included."""
    is_side_b: float = float32()
    has_golden: float = float32()
    has_tool: float = float32()
    tool_gains: float = float32()
    tool_effects: Row[float] = float32(OTHER_EFFECTS)
    bench: Row[float] = float32(BENCH_SLOTS)
    reserved_turns: float = float32()
    reserved_is_due: float = float32()
    in_bowls: float = float32()
    best_sources: Row[float] = float32(BEST)
    supers_in_bowls: float = float32()
    leftovers: float = float32()
    toque_golden: float = float32()
    is_solo: float = float32()
    robot: Row[float] = float32(3)
    storage: Row[float] = float32(FEATURES)
    offers: Row[_OfferInputs] = nested(_OfferInputs, RECIPES)
    icons: Row[_IconInputs] = nested(_IconInputs, ICONS)
    """Sorted, with the type that the observer has most of first."""
    sides: Row[_SideInputs] = nested(_SideInputs, MAX_SEATS)


_new_icons = scratch_record(Icons)


@compiled
def describe_table(seen: Observation, decoded: Decoded, values: BoardValues, out: Inputs) -> None:
    _describe_decision(seen, out)
    _describe_board(seen, values, out)
    _describe_own(seen, decoded, out)
    own, best_rival = seen.players[0], -10.0
    for seat in range(MAX_SEATS):
        if seen.players[seat].present:
            side = out.sides[seat]
            _describe_side(seen, seen.players[seat], side)
            side.best_offer = decoded.best_offers[seat]
            side.lead = (seen.players[seat].score - own.score) / 15
            out.most_awards = max(out.most_awards, side.awards + side.awards_within_reach)
            if seat:
                best_rival = max(best_rival, side.lead + side.expected_awards)
    out.lead = min(max(out.sides[0].expected_awards - best_rival, -2), 2)


@compiled
def _describe_decision(seen: Observation, out: Inputs) -> None:
    task, has_task = seen.task, 0
    for kind in range(tasks.FIRST_BOARD_KIND):
        out.task[kind] = task.kind[kind]
        has_task |= task.kind[kind]
    for step in range(_STEPS):
        out.step[step] = seen.step[step] * (0.5 if has_task else 1)
    for kind in range(tasks.FIRST_STEP_KIND):
        out.later += task.later[kind]
    for token in range(TOKENS):
        out.on_offer += task.on_offer[token] / 2
    for icon in range(ICONS):
        out.taken_icons += task.recipe.kind.icons[icon] / 2
    for action in range(parts.BOX_ACTIONS):
        out.second_action[action] = seen.second_action[action] * (seen.players[0].golden > 0)
    out.count, out.taken_points = task.count / 2, task.recipe.cost.points / 6
    out.round = min(seen.round, 25) / 8 - 1
    out.ending[0], out.ending[1] = 2 * seen.ending[0], 2 * seen.ending[1]


@compiled
def _describe_board(seen: Observation, values: BoardValues, out: Inputs) -> None:
    for bowl in range(parts.BOWLS):
        out.in_bowls += (values.sizes[bowl] - 2) / 15
    for place in range(BEST):
        out.best_sources[place] = values.best[place] - 1
    out.supers_in_bowls, out.leftovers = values.supers / 3, values.leftovers / 5
    for bonus in range(parts.TOQUE_BONUSES):
        out.toque_golden += seen.toque_golden[bonus] / 4
    out.is_solo = seen.board.modules[SOLO]
    out.robot[0], out.robot[1] = seen.robot_stock / 6, seen.board.robot_discount / 2
    out.robot[2] = seen.board.robot_bonus / 2


@compiled
def _describe_own(seen: Observation, decoded: Decoded, out: Inputs) -> None:
    own, icons = seen.players[0], decoded.icons
    out.is_side_b, out.has_golden = own.chef_side[parts.SIDE_B], own.golden > 0
    out.has_tool = own.tool_count > 0
    for index in range(min(own.tool_count, parts.HAND_SIZE)):
        for side in range(2):
            effect = seen.tools[index].effects[side]
            for gain in range(len(effect.gains)):
                out.tool_gains += effect.gains[gain] / 3
            for kind in range(OTHER_EFFECTS):
                out.tool_effects[kind] += min(effect.others[kind], 1)
    for slot in range(BENCH_SLOTS):
        out.bench[slot] = (own.bench[slot].level[0] + 2 * own.bench[slot].level[1]) / 1.5
        out.reserved_turns += own.reserved_slot[slot] * (slot + 1) / 3
    out.reserved_is_due = own.reserved_slot[0]
    for feature in range(FEATURES):
        out.storage[feature] = decoded.now.features[feature] / 2
    for place in range(RECIPES):
        offer = decoded.offers[place]
        if offer.is_there:
            ranked = out.offers[offer.rank]
            ranked.worth, ranked.cost = offer.worth - 1, offer.card.total / 3 - 2
            ranked.threats = min(offer.threats, 2)
    for icon in range(ICONS):
        shown = out.icons[rank_of(icons, icon)]
        shown.face_up, shown.coming = icons.face_up[icon] / 2, icons.coming[icon] / 2
        shown.tile = seen.award_tiles[icon, 0] / 3 - 3
        shown.held[0], shown.held[1] = own.awards[0, icon], own.awards[1, icon]


@compiled
def _describe_side(seen: Observation, player: PlayerFeatures, out: _SideInputs) -> None:
    icons = _new_icons()
    count_icons(player, icons)
    out.present, out.has_played = 1, player.turn_order < seen.players[0].turn_order
    out.awards = icons.awards / 2
    for icon in range(ICONS):
        out.face_up += icons.face_up[icon] / 3
        out.awards_within_reach += icons.coming[icon] / 5
        out.expected_awards += expected_points(seen, player, icon, icons.coming[icon]) / 15
    for token in range(TOKENS):
        out.stored += player.stored[token] / 5
    for basic in range(BASICS):
        out.jars += player.jars[basic] / 3
    out.golden, out.tools = player.golden / 3, (player.tool_count + player.waiting_count) / 2
    out.supers = player.stored[SUPER] / 2
    out.reserved_points = player.reserved.points / 8
    for box in range(parts.BOXES):
        out.is_on_prepare += player.marker[box] * seen.board.boxes[box, PREPARING]
