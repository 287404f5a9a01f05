"""Kuhn poker from the kit. OpenSpiel has its own, and its games end at several depths."""

import math

from pastryzoo.envs import kit

PASS, BET = range(2)
SEATS, CARDS = 3, 4


class Table(kit.BaseTable):
    cards: kit.Vector = kit.int8(SEATS)
    bets: kit.Vector = kit.int8(SEATS)
    turn: int = kit.int8()
    last_turn: int = kit.int8()


class Observation(kit.Record):
    card: int = kit.feature("The observer's card", most=SEATS)


@kit.compiled
def deal_cards(table, keeper, rng):
    deck, size = kit.scratch_ints(CARDS), 0
    for card in range(table.num_players + 1):
        if keeper == kit.NOBODY or card != table.cards[keeper]:
            deck[size] = card
            size += 1
    kit.shuffle(rng, deck, size)
    for seat in range(table.num_players):
        if seat != keeper:
            size -= 1
            table.cards[seat] = deck[size]


@kit.compiled
def deal(table, content, rng):
    deal_cards(table, kit.NOBODY, rng)
    table.last_turn = table.num_players


@kit.compiled
def allow_actions(table, content, legal):
    kit.allow_range(legal, PASS, BET)


@kit.compiled
def apply(table, content, action, rng):
    if action == BET and table.bets[0] + table.bets[1] + table.bets[2] == 0:
        table.last_turn = table.turn + table.num_players
    table.bets[table.current_player] = action
    table.turn += 1
    is_over = table.turn == table.last_turn
    table.current_player = kit.NOBODY if is_over else table.turn % table.num_players


@kit.compiled
def observe(table, content, seat, seen):
    seen.card = table.cards[seat]


@kit.compiled
def resample(table, content, seat, rng):
    if table.current_player != kit.NOBODY:
        deal_cards(table, seat, rng)


@kit.compiled
def score(table, content, seat):
    if table.current_player != kit.NOBODY:
        return 0
    pot, wins = 0, True
    for other in range(table.num_players):
        pot += 1 + table.bets[other]
        wins &= (
            9 * table.bets[other] + table.cards[other] <= 9 * table.bets[seat] + table.cards[seat]
        )
    return pot * wins - 1 - table.bets[seat]


class Kuhn(kit.BaseGame):
    """With reward="margin", a chip is worth seats / (seats - 1)."""

    name = "kuhn"
    title = "Kuhn poker"
    max_players = SEATS
    action_names = ("pass", "bet")
    rules = kit.Rules(
        table=Table,
        observation=Observation,
        deal=deal,
        allow_actions=allow_actions,
        apply=apply,
        observe=observe,
        resample=resample,
        score=score,
        margin_unit=1,
    )

    def deal_probability(self, table):
        return 1 / math.factorial(self.num_players + 1)

    def rules_text(self):
        return "# Kuhn poker\n\n`pass` or `bet`."

    def describe(self, table, seat):
        own = {} if seat is None else {"card": int(table.cards[seat])}
        return {"turn": table.turn, "bets": table.bets.tolist()} | own

    def validate(self, table):
        pass
