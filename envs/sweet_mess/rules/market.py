"""The two rows of recipes, their decks, and the events in them."""

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.sweet_mess.model import notes, tasks
from pastryzoo.envs.sweet_mess.model.components import LEVELS, MARKET_SIZE, NONE, ROW_SIZE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import GONE, Player, Table
from pastryzoo.envs.sweet_mess.model.tallies import tally_of, total
from pastryzoo.envs.sweet_mess.rules.agenda import push_effect
from pastryzoo.envs.sweet_mess.rules.payment import purse_of, shortfall


@compiled
def is_recipe(content: Content, card: int) -> bool:
    return card != NONE and not content.cards[card].is_event


@compiled
def gives_golden(place: int) -> bool:
    return place % ROW_SIZE == ROW_SIZE - 1


@compiled
def recipes_on_offer(table: Table, content: Content) -> int:
    """The set of market places that hold a recipe."""
    places = 0
    for place in range(MARKET_SIZE):
        places |= int(is_recipe(content, table.market[place])) << place
    return places


@compiled
def affordable_recipes(table: Table, content: Content, player: Player, one_is_enough: bool) -> int:
    purse, places = purse_of(player), 0
    # A cheap test that rules out many recipes. The chef's side B can stretch the tokens by one.
    most = total(tally_of(player.storage.totals) + tally_of(player.jars)) + 1
    for place in range(MARKET_SIZE):
        if is_recipe(content, table.market[place]):
            cost = content.costs[table.market[place]]
            if cost.total <= most and shortfall(purse, cost) == 0:
                places |= 1 << place
                if one_is_enough:
                    break
    return places


@compiled
def slide_right(table: Table) -> None:
    for level in range(LEVELS):
        target = (level + 1) * ROW_SIZE - 1
        for place in range(target, level * ROW_SIZE - 1, -1):
            card = table.market[place]
            if card != NONE:
                table.market[place] = NONE
                table.market[target] = card
                target -= 1


@compiled
def fill_gaps(table: Table, content: Content) -> None:
    for level in range(LEVELS):
        for place in range((level + 1) * ROW_SIZE - 1, level * ROW_SIZE - 1, -1):
            if table.market[place] == NONE and table.deck_size[level]:
                top = table.deck_size[level] - 1
                table.market[place] = table.decks[level, top]
                table.decks[level, top] = 0
                table.deck_size[level] = top
                table.buried[level] = min(table.buried[level], top)
                note(content.journal, notes.TURNED_UP, NOBODY, table.market[place], 0)


@compiled
def next_event(table: Table, content: Content) -> int:
    """The market place of the first event that was drawn, or NONE."""
    for level in range(LEVELS):
        for place in range((level + 1) * ROW_SIZE - 1, level * ROW_SIZE - 1, -1):
            if table.market[place] != NONE and content.cards[table.market[place]].is_event:
                return place
    return NONE


@compiled
def begin_event(table: Table, content: Content, place: int) -> None:
    card = table.market[place]
    table.market[place], table.fate[card] = NONE, GONE
    note(content.journal, notes.EVENT, NOBODY, card, 0)
    event = content.cards[card].reward
    for index in range(event.count - 1, -1, -1):
        effect = event.effects[index]
        seats = table.num_players if effect.kind < tasks.FIRST_BOARD_KIND else 1
        for later in range(seats - 1, -1, -1):
            push_effect(table, effect, (table.active + later) % table.num_players, False)


@compiled
def discard_recipe(table: Table, content: Content, level: int) -> None:
    """The right-most recipe of a row leaves the game."""
    for place in range((level + 1) * ROW_SIZE - 1, level * ROW_SIZE - 1, -1):
        if is_recipe(content, table.market[place]):
            table.fate[table.market[place]] = GONE
            table.market[place] = NONE
            return


@compiled
def bury_row(table: Table, content: Content, level: int) -> None:
    """A row's recipes go under their deck, the right-most first."""
    deck = table.decks[level]
    for place in range((level + 1) * ROW_SIZE - 1, level * ROW_SIZE - 1, -1):
        if is_recipe(content, table.market[place]):
            for index in range(table.deck_size[level], 0, -1):
                deck[index] = deck[index - 1]
            deck[0] = table.market[place]
            table.deck_size[level] += 1
            table.buried[level] += 1
            table.market[place] = NONE
