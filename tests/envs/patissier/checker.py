"""Compiled checks on a batch's records, fast enough to run after every move of many games."""

import numpy as np

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_ints, scratch_record
from pastryzoo.envs.core.legal import count_legal, is_legal, random_legal
from pastryzoo.envs.core.rng import new_rng, random_int, seed_rng
from pastryzoo.envs.patissier.model import actions
from pastryzoo.envs.patissier.model.cards import ATTACK, CARD_NAMES, KINDS, SUPPLY
from pastryzoo.envs.patissier.model.state import (
    DECK_SIZE,
    IN_CIRCUIT,
    IN_SEALED,
    OVER,
    Table,
    removal,
)
from pastryzoo.envs.patissier.rules.resampling import redraw_cards
from tests.envs.patissier.hooks import box

FLAWS = (None, "cards", "sweets", "numbers", "ending", "knowledge", "the bank")
CARDS, SWEETS, NUMBERS, ENDING, KNOWLEDGE, BANK = range(1, 7)
NAMES = len(CARD_NAMES)

new_table = scratch_record(Table)


def copies_for(num_players):
    return np.array([*(box(num_players)[name] for name in CARD_NAMES[:KINDS]), 3])


@compiled
def miscounts_cards(table, copies):
    found = scratch_ints(NAMES)
    found[SUPPLY] = table.supplies_drawn
    found[table.old_card] += 1
    if table.new_card >= 0:
        found[table.new_card] += 1
    if table.phase == IN_CIRCUIT or table.phase == IN_SEALED:
        found[table.played] += 1
    for place in range(table.community_size):
        found[table.community[place]] += 1
    for card in range(6):
        found[card] += table.auctioned[card]
    for index in range(table.removal_count):
        found[removal(table, index)[0]] += 1
    for seat in range(table.num_players):
        for place in range(table.hand_size[seat]):
            found[table.hand[seat, place]] += 1
        for place in range(table.stack_size[seat]):
            found[table.deck[seat, place]] += 1
        for place in range(DECK_SIZE - table.discard_size[seat], DECK_SIZE):
            found[table.deck[seat, place]] += 1
    wrong = False
    for card in range(NAMES):
        wrong |= found[card] != copies[card]
    return wrong


@compiled
def believes_a_falsehood(table, observer, owner):
    """Whether an observer is sure of a card that is neither where it thinks nor removed unseen."""
    outside, stack, glimpsed = scratch_ints(KINDS), scratch_ints(KINDS), scratch_ints(KINDS)
    for place in range(table.hand_size[owner]):
        outside[table.hand[owner, place]] += 1
    for place in range(table.stack_size[owner]):
        stack[table.deck[owner, place]] += 1
    for index in range(table.removal_count):
        card, target, attacker = removal(table, index)
        outside[card] += target == owner and observer != owner and observer != attacker
    for place in range(3 if observer < table.num_players else 0):
        if table.glimpsed[observer, owner, place] >= 0:
            glimpsed[table.glimpsed[observer, owner, place]] += 1
    wrong = False
    for card in range(KINDS):
        wrong |= not 0 <= table.known[observer, owner, card] <= outside[card] + stack[card]
        wrong |= glimpsed[card] > outside[card] or stack[card] > table.stack_limit[owner, card]
    return wrong


@compiled
def flaw_in(table, copies):
    if miscounts_cards(table, copies):
        return CARDS
    is_over = table.phase == OVER
    for sweet in range(3):
        held, sold = 0, table.auctioned[sweet] + table.auctioned[3 + sweet]
        for seat in range(table.num_players):
            held += table.sweets[seat, sweet]
        if held > sold or (held < sold and not table.supplies_drawn) or (held and is_over):
            return SWEETS
        if not 4 <= table.popularity[sweet] <= 10:
            return NUMBERS
    for seat in range(table.num_players):
        fits = table.stack_size[seat] + table.discard_size[seat] <= DECK_SIZE
        if not (fits and 0 <= table.bids[seat] <= table.livres[seat] and table.old_livres <= 10):
            return NUMBERS
    if is_over != (count_legal(table.legal) == 0) or is_over != (table.current_player < 0):
        return ENDING
    return ENDING if is_over and table.supplies_drawn != 3 else 0


@compiled
def flaw_in_knowledge(table):
    for observer in range(table.num_players + 1):
        for owner in range(table.num_players):
            if believes_a_falsehood(table, observer, owner):
                return KNOWLEDGE
    return 0


@compiled
def bank_paid_rightly(action, paid):
    """`paid` may include the livre that the next turn puts on the offer."""
    if action == actions.LIVRES:
        return paid >= 4
    if actions.PASS <= action < actions.BID_MORE:
        return paid <= 1
    if action == actions.USE and paid > 1:
        paid -= 7
    elif actions.EXCHANGE_ONE <= action < actions.ATTACK_NEXT:
        paid += 2 * (action - actions.EXCHANGE_ONE + 1)
    return paid == 0 or paid == 1


@compiled
def first_flaw(tables, copies, moves, money, checks_knowledge):
    """The first game that its move left with a flaw, and which. `money` keeps each game's sum."""
    for row in range(len(tables)):
        table = tables[row]
        if moves[row] < 0:
            continue
        flaw, before = flaw_in(table, copies), money[row]
        money[row] = table.old_livres
        for seat in range(table.num_players):
            money[row] += table.livres[seat]
        if not flaw and not bank_paid_rightly(moves[row], money[row] - before):
            flaw = BANK
        if not flaw and (checks_knowledge or table.phase == OVER):
            flaw = flaw_in_knowledge(table)
        if flaw:
            return row, flaw
    return -1, 0


@compiled
def choose_attacks(tables, seed, moves):
    """Random play that takes, plays and uses every attack it can, mostly against seat 0."""
    rng = new_rng()
    seed_rng(rng, seed, 0, 0)
    for row in range(len(tables)):
        table = tables[row]
        move = random_legal(table.legal, rng)
        at_seat_0 = actions.ATTACK_NEXT + table.num_players - table.host - 1
        if is_legal(table.legal, actions.PLAY + ATTACK):
            move = actions.PLAY + ATTACK
        elif table.new_card >= 0 and (table.old_card == ATTACK or table.new_card == ATTACK):
            move = actions.TAKE_OLD if table.old_card == ATTACK else actions.TAKE_NEW
        elif table.host and is_legal(table.legal, at_seat_0) and random_int(rng, 4):
            move = at_seat_0
        elif table.played == ATTACK and count_legal(table.legal) > 1:
            while move == actions.SKIP or move == actions.REMOVE + ATTACK:
                move = random_legal(table.legal, rng)
        moves[row] = move


@compiled
def try_samples(tables, copies, seed):
    """Redraw every game's cards for every seat: the most attempts taken, and the bad samples."""
    rng, sample, most, bad = new_rng(), new_table(), 0, 0
    seed_rng(rng, seed, 1, 0)
    for row in range(len(tables)):
        for seat in range(tables[row].num_players):
            copy_record(sample, tables[row])
            most = max(most, redraw_cards(sample, seat, rng))
            bad += miscounts_cards(sample, copies)
            for owner in range(sample.num_players):
                bad += believes_a_falsehood(sample, seat, owner)
    return most, bad
