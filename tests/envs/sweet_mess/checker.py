"""Compiled checks on a batch's records, fast enough to run after every move of many games."""

import numpy as np

from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.legal import count_legal
from pastryzoo.envs.sweet_mess.model.components import (
    BASICS,
    BOWLS,
    ICONS,
    MARKET_SIZE,
    MOST_CARDS,
    NONE,
    SLOT_SIZES,
    SLOTS,
    SPACES,
    SUPER,
    TOKENS,
)
from pastryzoo.envs.sweet_mess.model.state import (
    BEING_PLAYED,
    CLEANING_UP,
    DISCARDED,
    FACE_UP,
    GONE,
    IN_HAND,
    IN_PLAY,
    IN_TOOL_DECK,
    OVER,
    WAITING,
)
from pastryzoo.envs.sweet_mess.model.tasks import PLACE_RECIPE
from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_TOOLS

FLAWS = (None, "tokens", "storage", "golden or jars", "cards", "tools", "awards", "ending")
LONGEST_ROUND = 20_000
"""Decisions. Even decks that hold almost nothing but events run out well before this."""


@compiled
def miscounts_tokens(table, content):
    found, wrong = scratch_ints(TOKENS), False
    for bowl in range(BOWLS):
        size = 0
        for token in range(TOKENS):
            found[token] += table.bowls[bowl, token]
            size += table.bowls[bowl, token]
            wrong |= table.bowls[bowl, token] < 0
        wrong |= size != table.bowl_size[bowl] or size > 4
    for space in range(SPACES):
        if table.leftovers[space] != NONE:
            found[table.leftovers[space]] += 1
    for token in range(TOKENS):
        for seat in range(table.num_players):
            found[token] += table.players[seat].storage.totals[token]
        wrong |= not 0 <= table.supply[token] == content.tokens[token] - found[token]
    return wrong


@compiled
def breaks_storage(storage):
    found, wrong, in_singles = scratch_ints(TOKENS), False, 0
    for slot in range(SLOTS):
        basic, basics, supers = storage.basic[slot], storage.basics[slot], storage.supers[slot]
        wrong |= min(basics, supers) < 0 or basics + supers > SLOT_SIZES[slot]
        wrong |= (basic == NONE) != (basics == 0)
        found[SUPER] += supers
        if basic != NONE:
            found[basic] += basics
            if slot < 4:
                wrong |= in_singles >> basic & 1 == 1
                in_singles |= 1 << basic
    for token in range(TOKENS):
        wrong |= found[token] != storage.totals[token]
    return wrong or storage.basic[5] == storage.basic[6] != NONE


@compiled
def miscounts_golden_or_jars(table, content):
    golden, wrong = table.golden + 0, table.golden < 0
    for bonus in range(4):
        golden += table.toque_golden[bonus]
    for seat in range(table.num_players):
        golden += table.players[seat].golden
        wrong |= not 0 <= table.players[seat].golden <= 9
    for basic in range(BASICS):
        owned = 0
        for seat in range(table.num_players):
            owned += table.players[seat].jars[basic]
        wrong |= not 0 <= table.jars[basic] == content.jars[basic] - owned
    return wrong or golden != content.golden


@compiled
def miscounts_cards(table, content):
    """Each card is in one place, and each side has scored just the recipes that it paid for."""
    found, points, wrong = scratch_ints(MOST_CARDS), scratch_ints(4), False
    for place in range(MARKET_SIZE):
        if table.market[place] != NONE:
            found[table.market[place]] += 1
    for level in range(2):
        for place in range(table.deck_size[level]):
            found[table.decks[level, place]] += 1
    for seat in range(table.num_players):
        player = table.players[seat]
        for slot in range(content.bench_size):
            card = player.bench[slot]
            if card != NONE:
                found[card] += 1
                points[seat] += content.cards[card].points * (card != player.reserved)
    card = table.bill.card
    if card != NONE:
        task = table.agenda[table.depth - 1]
        is_reserved, is_paid = card == table.players[task.seat].reserved, task.kind == PLACE_RECIPE
        found[card] += is_paid or not is_reserved
        points[task.seat] += content.cards[card].points * (is_paid and not is_reserved)
    for card in range(content.card_count):
        wrong |= found[card] != (table.fate[card] == IN_PLAY)
        if table.fate[card] > GONE:
            side = (table.fate[card] - FACE_UP) % 4
            points[side] += content.cards[card].points
            points[side] += content.robot_bonus * (side == table.num_players)
    for side in range(content.num_sides):
        wrong |= points[side] != table.players[side].recipe_points
    return wrong


@compiled
def miscounts_tools(table, content):
    found, waiting, wrong = scratch_ints(MAX_TOOLS), scratch_ints(4), False
    for place in range(table.tool_deck_size):
        found[table.tool_deck[place]] += 1
        wrong |= table.tool_place[table.tool_deck[place]] != IN_TOOL_DECK
    if table.tool_in_play != NONE:
        found[table.tool_in_play] += 1
        wrong |= table.tool_place[table.tool_in_play] != BEING_PLAYED
    for seat in range(table.num_players):
        player = table.players[seat]
        wrong |= player.tool_count > 3 + (table.step == CLEANING_UP and seat == table.active)
        for index in range(player.tool_count):
            found[player.tools[index]] += 1
            wrong |= table.tool_place[player.tools[index]] != IN_HAND + seat
    for tool in range(content.tool_count):
        place = table.tool_place[tool]
        if place >= WAITING:
            waiting[place - WAITING] += 1
        wrong |= found[tool] + (place >= WAITING or place == DISCARDED) != 1
    for seat in range(table.num_players):
        wrong |= waiting[seat] != table.players[seat].waiting_count
    return wrong


@compiled
def miscounts_awards(table, content):
    wrong = False
    for icon in range(ICONS):
        count = points = 0
        for side in range(content.num_sides):
            for shelf in range(2):
                tile = table.players[side].awards[shelf, icon]
                count, points = count + (tile != NONE), points + max(tile, 0)
        for tile in range(count):
            points -= content.award_tiles[icon, tile]
        wrong |= points != 0 or table.awards_taken[icon] != count
        wrong |= count > content.award_tile_count[icon]
    return wrong


@compiled
def flaw_in(table, content):
    if miscounts_tokens(table, content):
        return 1
    for seat in range(table.num_players):
        if breaks_storage(table.players[seat].storage):
            return 2
    if miscounts_golden_or_jars(table, content):
        return 3
    if miscounts_cards(table, content):
        return 4
    if miscounts_tools(table, content):
        return 5
    if miscounts_awards(table, content):
        return 6
    is_over = table.step == OVER
    is_stuck = is_over != (count_legal(table.legal) == 0) or is_over != (table.current_player < 0)
    return 7 if is_stuck or table.round > content.max_rounds else 0


@compiled
def first_flaw(tables, contents, rows):
    """The first of the rows that has a flaw, and which."""
    for row in rows:
        flaw = flaw_in(tables[row], contents[0])
        if flaw:
            return row, flaw
    return -1, 0


def checked_play(batch, move):
    """Play a batch that was just reset to its end. Returns the number of decisions.

    `move(rows)` makes one move in each of those games.
    """
    tables, contents = tables_of(batch), batch.game.engine.contents
    players, decisions = tables["current_player"], 0
    for turn in range(LONGEST_ROUND * batch.game.options["max_rounds"]):
        rows = np.flatnonzero(players >= 0)
        if not len(rows):
            return decisions
        move(rows)
        row, flaw = first_flaw(tables, contents, rows)
        assert not flaw, f"{FLAWS[flaw]}: move {turn} of the deal {batch.seeds[row]}"
        decisions += len(rows)
    raise AssertionError("a game goes on for ever")
