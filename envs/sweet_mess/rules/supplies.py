"""Golden tokens and tool cards."""

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.core.rng import new_rng, seed_rng, shuffle
from pastryzoo.envs.sweet_mess.model import notes, state
from pastryzoo.envs.sweet_mess.model.components import HAND_SIZE, MOST_GOLDEN, NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_TOOLS


@compiled
def golden_within_reach(table: Table, seat: int) -> int:
    return min(table.golden, MOST_GOLDEN - table.players[seat].golden)


@compiled
def gain_golden(table: Table, content: Content, seat: int, count: int) -> None:
    count = min(count, golden_within_reach(table, seat))
    if count:
        table.golden -= count
        table.players[seat].golden += count
        note(content.journal, notes.GAINED_GOLDEN, seat, count, 0)


@compiled
def tools_to_draw(table: Table, content: Content) -> int:
    """The tools in the deck and the discard pile together."""
    count = content.tool_count - (table.tool_in_play != NONE)
    for seat in range(table.num_players):
        count -= table.players[seat].tool_count + table.players[seat].waiting_count
    return count


@compiled
def shuffle_tools(table: Table, content: Content) -> None:
    """Make a new deck of the discards."""
    batches_held = scratch_ints(MAX_TOOLS)
    for tool in range(content.tool_count):
        if table.tool_place[tool] != state.DISCARDED:
            batches_held[table.tool_batch[tool]] = 1
    batch = 0
    while batches_held[batch]:
        batch += 1
    for tool in range(content.tool_count):
        if table.tool_place[tool] == state.DISCARDED:
            table.tool_place[tool], table.tool_batch[tool] = state.IN_TOOL_DECK, batch
            table.tool_deck[table.tool_deck_size] = tool
            table.tool_deck_size += 1
    rng = new_rng()
    seed_rng(rng, table.seed, state.TOOL_STREAM, table.tool_shuffles)
    table.tool_shuffles = (table.tool_shuffles + 1) & 0x7FFF
    shuffle(rng, table.tool_deck, table.tool_deck_size)


@compiled
def draw_tool(table: Table, content: Content, seat: int) -> None:
    if tools_to_draw(table, content) == 0:
        return
    if table.tool_deck_size == 0:
        shuffle_tools(table, content)
        note(content.journal, notes.SHUFFLED_TOOLS, NOBODY, 0, 0)
    table.tool_deck_size -= 1
    tool = table.tool_deck[table.tool_deck_size]
    table.tool_deck[table.tool_deck_size] = 0
    table.tool_place[tool] = state.WAITING + seat
    table.tool_queue[tool] = table.players[seat].waiting_count
    table.players[seat].waiting_count += 1
    note(content.journal, notes.DREW_TOOL, seat, tool, 0)


@compiled
def gather_hand(table: Table, content: Content, seat: int) -> None:
    """Rebuild a player's sorted hand and its counts from `table.tool_place`."""
    player = table.players[seat]
    player.tools[:] = NONE
    player.tool_count = player.waiting_count = 0
    for tool in range(content.tool_count):
        if table.tool_place[tool] == state.IN_HAND + seat:
            player.tools[player.tool_count] = tool
            player.tool_count += 1
        player.waiting_count += table.tool_place[tool] == state.WAITING + seat


@compiled
def lay_down_tool(table: Table, content: Content, seat: int, index: int, place: int) -> int:
    """Move a tool from a hand to `place`, face up. Returns which it is."""
    tool = table.players[seat].tools[index]
    table.tool_place[tool] = place
    gather_hand(table, content, seat)
    return tool


@compiled
def take_up_waiting_tools(table: Table, content: Content, seat: int) -> None:
    """As many as fit, in the order drawn. In sorted order, a discard would hint at the others."""
    player = table.players[seat]
    joining = min(player.waiting_count, HAND_SIZE - player.tool_count)
    if joining == 0:
        return
    for tool in range(content.tool_count):
        if table.tool_place[tool] == state.WAITING + seat:
            if table.tool_queue[tool] < joining:
                table.tool_place[tool] = state.IN_HAND + seat
            table.tool_queue[tool] = max(table.tool_queue[tool] - joining, 0)
    gather_hand(table, content, seat)
