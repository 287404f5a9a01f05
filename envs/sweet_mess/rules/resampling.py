"""Redrawing all that one seat does not know: the decks' order, rivals' tools and unseen faces.

Each hidden set is put in order before it is shuffled, so that its true order leaves no trace.
"""

from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.core.rng import RNG, random_bits, random_int, shuffle
from pastryzoo.envs.sweet_mess.model import state
from pastryzoo.envs.sweet_mess.model.components import LEVELS, NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_BENCH_BENEFITS, MAX_TOOLS
from pastryzoo.envs.sweet_mess.rules.bench import DECK_TOP
from pastryzoo.envs.sweet_mess.rules.legality import offer_actions
from pastryzoo.envs.sweet_mess.rules.supplies import gather_hand


@compiled_once
def resample(table: Table, content: Content, seat: int, rng: RNG) -> None:
    for level in range(LEVELS):
        unseen = table.decks[level][table.buried[level] :]
        _sort_and_shuffle(rng, unseen, table.deck_size[level] - table.buried[level])
    _sort_and_shuffle(rng, table.bot_deck, table.bot_deck_size)
    _redeal_tools(table, content, seat, rng)
    while not _redeal_benefits(table, content, rng):
        pass
    table.seed = random_bits(rng)
    offer_actions(table, content)


@compiled
def _sort_and_shuffle(rng: RNG, cards: Vector, count: int) -> None:
    for index in range(1, count):
        while index and cards[index - 1] > cards[index]:
            cards[index - 1], cards[index] = cards[index], cards[index - 1]
            index -= 1
    shuffle(rng, cards, count)


@compiled
def is_hidden(place: int, seat: int) -> bool:
    """Whether a tool in that place is hidden from a seat; NONE is a spectator."""
    is_own = seat != NONE and (place == state.IN_HAND + seat or place == state.WAITING + seat)
    return not (is_own or place == state.DISCARDED or place == state.BEING_PLAYED)


@compiled
def _redeal_tools(table: Table, content: Content, seat: int, rng: RNG) -> None:
    """Permute the hidden tools, among those that went into the same shuffle."""
    tools, places = scratch_ints(MAX_TOOLS), scratch_ints(MAX_TOOLS)
    last_batch = 0
    for tool in range(content.tool_count):
        last_batch = max(last_batch, table.tool_batch[tool])
    for batch in range(last_batch + 1):
        count = 0
        for tool in range(content.tool_count):
            if table.tool_batch[tool] == batch and is_hidden(table.tool_place[tool], seat):
                tools[count] = tool
                places[count] = table.tool_place[tool] * MAX_TOOLS + table.tool_queue[tool]
                count += 1
        _sort_and_shuffle(rng, places, count)
        for index in range(count):
            tool = tools[index]
            table.tool_place[tool], table.tool_queue[tool] = divmod(places[index], MAX_TOOLS)
    count = 0
    for tool in range(content.tool_count):
        if table.tool_place[tool] == state.IN_TOOL_DECK:
            table.tool_deck[count] = tool
            count += 1
    shuffle(rng, table.tool_deck, count)
    for owner in range(table.num_players):
        gather_hand(table, content, owner)


@compiled
def _redeal_benefits(table: Table, content: Content, rng: RNG) -> bool:
    """Give each place in the ring a card with the faces seen there. False on a dead end."""
    count, moves = content.benefit_count, table.benefit_moves
    chosen, is_used = scratch_ints(MAX_BENCH_BENEFITS), scratch_ints(MAX_BENCH_BENEFITS)
    seen = min(moves + DECK_TOP + 1, count)
    # Place 0 was dealt bonus up. It goes after the places of which both faces were seen.
    for turn in range(1, seen + 1):
        place = turn % seen
        shown = content.benefits[table.benefits[place]]
        saw_front, saw_back = place > 0 or moves + DECK_TOP >= count, place <= moves
        candidates = 0
        for card in range(count):
            if (
                not is_used[card]
                and (content.benefits[card].front_design == shown.front_design or not saw_front)
                and (content.benefits[card].back_design == shown.back_design or not saw_back)
            ):
                candidates += 1
                if random_int(rng, candidates) == 0:
                    chosen[place] = card
        if candidates == 0:
            return False
        is_used[chosen[place]] = 1
    place = seen
    for card in range(count):
        if not is_used[card]:
            chosen[place] = card
            place += 1
    shuffle(rng, chosen[seen:], count - seen)
    for place in range(count):
        table.benefits[place] = chosen[place]
    return True
