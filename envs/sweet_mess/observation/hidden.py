"""What the full state adds to a seat's observation. Seats are counted from that one."""

from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.features import Layout, feature
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, overlay
from pastryzoo.envs.core.records import Matrix, Record, Row, Vector, nested
from pastryzoo.envs.sweet_mess.model import card_features as cards
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import state
from pastryzoo.envs.sweet_mess.model import vocabulary as limits
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.rules.bench import benefit_at

_NEXT_SHOWN = 2
_RIVALS = MAX_SEATS - 1


class HiddenOfRival(Record):
    """What a seat observes only of itself."""

    tools: Row[cards.ToolFeatures] = nested(cards.ToolFeatures, parts.HAND_SIZE)
    waiting_tools: Row[cards.ToolFeatures] = nested(cards.ToolFeatures, _NEXT_SHOWN)
    bench_bonuses: Row[cards.EffectFeatures] = nested(cards.EffectFeatures, parts.BENCH_SLOTS)


class Hidden(Record):
    rivals: Row[HiddenOfRival] = nested(HiddenOfRival, _RIVALS)
    next_recipes: Row[cards.RecipeFeatures] = nested(
        cards.RecipeFeatures, parts.LEVELS * _NEXT_SHOWN
    )
    next_tools: Row[cards.ToolFeatures] = nested(cards.ToolFeatures, _NEXT_SHOWN)
    decks: Matrix = feature(
        "Each level's deck from the top: each card's number plus 1",
        parts.LEVELS,
        limits.MAX_LEVEL_CARDS,
        most=parts.MOST_CARDS,
    )
    tool_deck: Vector = feature("The same for the tools", limits.MAX_TOOLS, most=limits.MAX_TOOLS)
    bot_deck: Vector = feature(
        "The same for the bot cards", limits.MAX_BOT_CARDS, most=limits.MAX_BOT_CARDS
    )
    benefits: Vector = feature(
        "The same for the bench benefits: the bonus card, the second card, then the deck",
        limits.MAX_BENCH_BENEFITS,
        most=limits.MAX_BENCH_BENEFITS,
    )
    tool_holders: Vector = feature(
        "By tool: the seat that has it, plus 1", limits.MAX_TOOLS, most=MAX_SEATS
    )
    tool_queue: Vector = feature(
        "By tool: its place among its holder's waiting tools, plus 1",
        limits.MAX_TOOLS,
        most=limits.MAX_TOOLS,
        unit=2,
    )


LAYOUT = Layout(Hidden)
SCALE = LAYOUT.scale
_as_hidden = overlay(Hidden)


@compiled
def reveal(table: Table, content: Content, seat: int, out: Vector) -> None:
    hidden = _as_hidden(out)
    for level in range(parts.LEVELS):
        _list_from_top(table.decks[level], table.deck_size[level], hidden.decks[level])
    _list_from_top(table.tool_deck, table.tool_deck_size, hidden.tool_deck)
    _list_from_top(table.bot_deck, table.bot_deck_size, hidden.bot_deck)
    # Past the bottom of a deck the number is NONE, whose features are blank.
    for depth in range(_NEXT_SHOWN):
        copy_record(hidden.next_tools[depth], content.tool_features[hidden.tool_deck[depth] - 1])
        for level in range(parts.LEVELS):
            recipe = content.recipe_features[hidden.decks[level, depth] - 1]
            copy_record(hidden.next_recipes[level * _NEXT_SHOWN + depth], recipe)
    for position in range(content.benefit_count):
        hidden.benefits[position] = benefit_at(table, content, position) + 1
    for place in range(1, table.num_players):
        player, rival = table.players[(seat + place) % table.num_players], hidden.rivals[place - 1]
        for index in range(parts.HAND_SIZE):
            copy_record(rival.tools[index], content.tool_features[player.tools[index]])
        for slot in range(content.bench_size):
            copy_record(
                rival.bench_bonuses[slot], content.recipe_features[player.bench[slot]].bonus
            )
    for tool in range(content.tool_count):
        _reveal_tool(table, content, seat, tool, hidden)


@compiled
def _list_from_top(deck: Vector, size: int, numbers: Vector) -> None:
    for depth in range(size):
        numbers[depth] = deck[size - 1 - depth] + 1


@compiled
def _reveal_tool(table: Table, content: Content, seat: int, tool: int, hidden: Hidden) -> None:
    if table.tool_place[tool] < state.IN_HAND:
        return
    is_waiting, holder = divmod(table.tool_place[tool] - state.IN_HAND, MAX_SEATS)
    place, ahead = (holder - seat) % table.num_players, table.tool_queue[tool]
    hidden.tool_holders[tool] = place + 1
    if is_waiting:
        hidden.tool_queue[tool] = ahead + 1
        if place and ahead < _NEXT_SHOWN:
            copy_record(hidden.rivals[place - 1].waiting_tools[ahead], content.tool_features[tool])
