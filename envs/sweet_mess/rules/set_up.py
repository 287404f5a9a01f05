"""Setting up a game, as far as the first player's choice of chef side."""

from pastryzoo.envs.core.contract import MAX_SEATS, NOBODY
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.core.legal import allow_range
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.core.rng import RNG, new_rng, random_int, seed_rng, shuffle
from pastryzoo.envs.sweet_mess.model import actions, notes, state, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BASICS, NONE, ROW_SIZE, SUPER
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.model.vocabulary import BASIC_BOWLS, MAX_CHEFS
from pastryzoo.envs.sweet_mess.rules.agenda import push
from pastryzoo.envs.sweet_mess.rules.bench import clear_bill
from pastryzoo.envs.sweet_mess.rules.bowls import add_to_bowl
from pastryzoo.envs.sweet_mess.rules.robot import shuffle_bot_cards
from pastryzoo.envs.sweet_mess.rules.supplies import draw_tool, shuffle_tools


@compiled
def clear_table(table: Table) -> None:
    """Set the fields whose empty value is not zero."""
    table.second_action = table.tool_in_play = NONE
    table.leftovers[:] = NONE
    table.market[:] = NONE
    clear_bill(table)
    for side in range(MAX_SEATS):
        player = table.players[side]
        player.chef_side = player.reserved = NONE
        player.marker, player.hand_point = parts.CENTRE_BOX, parts.CENTRE_POINT
        player.storage.basic[:] = NONE
        player.tools[:] = NONE
        player.bench[:] = NONE
        for shelf in range(parts.SHELVES):
            player.awards[shelf][:] = NONE


@compiled_once
def deal(table: Table, content: Content) -> None:
    clear_table(table)
    for token in range(parts.TOKENS):
        table.supply[token] = content.tokens[token]
    for basic in range(BASICS):
        table.jars[basic] = content.jars[basic]
    table.toque_golden[:] = 1
    table.golden = content.golden - parts.TOQUE_BONUSES

    # A stream for each part, so that a change to one part of a pack leaves the others' deals alone.
    rng = new_rng()
    for level in range(parts.LEVELS):
        seed_rng(rng, table.seed, state.MARKET_STREAM + level, 0)
        _lay_out_row(table, content, level, rng)
    seed_rng(rng, table.seed, state.BOWL_STREAM, 0)
    _lay_out_bowls(table, content, rng)
    seed_rng(rng, table.seed, state.BENEFIT_STREAM, 0)
    for benefit in range(content.benefit_count):
        table.benefits[benefit] = benefit
    shuffle(rng, table.benefits, content.benefit_count)
    seed_rng(rng, table.seed, state.CHEF_STREAM, 0)
    _deal_chefs_and_tools(table, content, rng)
    if table.num_players == 1:
        shuffle_bot_cards(table, content)
        table.robot_stock = content.robot_head_start

    table.round, table.step = 1, state.SETTING_UP
    push(table, tasks.CHEF_SIDE, 0)
    allow_range(table.legal, actions.SIDE + parts.SIDE_A, actions.SIDE + parts.SIDE_B)


@compiled
def _lay_out_row(table: Table, content: Content, level: int, rng: RNG) -> None:
    """The row comes from the recipes alone; the events are then shuffled in with the rest."""
    deck, size = table.decks[level], 0
    for wants_events in range(2):
        for card in range(content.card_count):
            if content.cards[card].level == level and content.cards[card].is_event == wants_events:
                deck[size] = card
                size += 1
        shuffle(rng, deck, size)
        for place in range(0 if wants_events else ROW_SIZE):
            size -= 1
            table.market[level * ROW_SIZE + place] = deck[size]
            note(content.journal, notes.TURNED_UP, NOBODY, deck[size], 0)
            deck[size] = 0
    table.deck_size[level] = size


@compiled
def _turn_bowls(content: Content, rng: RNG, showing: Vector) -> int:
    """A bit for which face of each bowl is up, redrawn until every basic shows two or three times.

    The pack check has proved that this is possible.
    """
    while True:
        turning = random_int(rng, 1 << BASIC_BOWLS)
        showing[:] = 0
        for bowl in range(BASIC_BOWLS):
            showing[content.bowl_faces[bowl, turning >> bowl & 1]] += 1
        fits = True
        for basic in range(BASICS):
            fits &= 2 <= showing[basic] <= 3
        if fits:
            return turning


@compiled
def _lay_out_bowls(table: Table, content: Content, rng: RNG) -> None:
    showing, order = scratch_ints(BASICS), scratch_ints(BASIC_BOWLS)
    turning = _turn_bowls(content, rng, showing)
    for index in range(BASIC_BOWLS):
        order[index] = index
    shuffle(rng, order, BASIC_BOWLS)
    super_bowl = parts.MIDDLE_BOWLS[random_int(rng, len(parts.MIDDLE_BOWLS))]
    table.face[super_bowl], table.back[super_bowl] = SUPER, NONE
    add_to_bowl(table, super_bowl, SUPER)
    for index in range(BASIC_BOWLS):
        bowl, up = index + (index >= super_bowl), turning >> order[index] & 1
        table.face[bowl] = content.bowl_faces[order[index], up]
        table.back[bowl] = content.bowl_faces[order[index], 1 - up]
        for _ in range(1 if showing[table.face[bowl]] == 3 else 2):
            add_to_bowl(table, bowl, table.face[bowl])


@compiled
def _deal_chefs_and_tools(table: Table, content: Content, rng: RNG) -> None:
    chefs = scratch_ints(MAX_CHEFS)
    for chef in range(content.chef_count):
        chefs[chef] = chef
    shuffle(rng, chefs, content.chef_count)
    table.tool_place[: content.tool_count] = state.DISCARDED
    shuffle_tools(table, content)
    for seat in range(table.num_players):
        player = table.players[seat]
        player.chef, player.favourite = chefs[seat], content.favourites[chefs[seat]]
        note(content.journal, notes.DEALT_CHEF, seat, player.chef, 0)
        draw_tool(table, content, seat)
