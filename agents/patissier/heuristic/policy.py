"""A rule-based policy for Proud Patissier. It weighs every choice in credits."""

from pastryzoo.agents.patissier.heuristic import worth
from pastryzoo.agents.patissier.heuristic.bidding import choose_bid
from pastryzoo.agents.patissier.heuristic.style import Style
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.legal import is_legal
from pastryzoo.envs.core.rng import RNG
from pastryzoo.envs.patissier.model import actions, cards, state
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table, left_of, next_to_cash


@compiled_once
def choose(table: Table, content: Content, style: Style, rng: RNG) -> int:
    if state.in_auction(table):
        return choose_bid(table, style, rng)
    if table.phase == state.TAKING:
        return _take(table, style)
    if table.phase == state.PLAYING:
        return _play(table, content, style)
    if table.phase == state.EFFECT:
        return _use_effect(table, style)
    if table.phase == state.REMOVING:
        return _remove(table, style)
    return _cash_in(table, style)


@compiled
def _take(table: Table, style: Style) -> int:
    livres = style.take_livres * table.old_livres * worth.own_livre_worth(table, style, table.host)
    old = worth.keep_worth(table, style, table.old_card)
    new = worth.keep_worth(table, style, table.new_card)
    new_is_better = (new - old) * worth.chance_to_play(table, table.host) > livres
    return actions.TAKE_NEW if new_is_better else actions.TAKE_OLD


@compiled
def _play(table: Table, content: Content, style: Style) -> int:
    hand = table.hand[table.host]
    best, best_gain = hand[0], -1e9
    for place in range(table.hand_size[table.host]):
        gain = worth.play_worth(table, content, style, hand[place])
        if gain > best_gain:
            best, best_gain = hand[place], gain
    return actions.PLAY + best


@compiled
def _use_effect(table: Table, style: Style) -> int:
    card = table.played
    if card < cards.SUDDEN_RISE:
        if worth.steering_worth(table, style, card, card % cards.SWEETS) < 0:
            return actions.SKIP
    elif card <= cards.SUDDEN_DECLINE:
        best, best_gain = actions.SKIP, 0.0
        for sweet in range(cards.SWEETS):
            gain = worth.steering_worth(table, style, card, sweet)
            if gain > best_gain and is_legal(table.legal, actions.CHOOSE + sweet):
                best, best_gain = actions.CHOOSE + sweet, gain
        return best
    elif card == cards.EXCHANGE:
        bought = worth.credits_to_buy(table, style)
        return actions.EXCHANGE_ONE + bought - 1 if bought else actions.SKIP
    elif card == cards.ATTACK:
        return _attack_leader(table)
    return actions.USE if is_legal(table.legal, actions.USE) else actions.SKIP


@compiled
def _attack_leader(table: Table) -> int:
    best, best_wealth = actions.SKIP, -1.0
    for seats in range(1, table.num_players):
        rival = left_of(table, table.host, seats)
        wealth = table.credits[rival] + table.livres[rival] * worth.FINAL_LIVRE
        for sweet in range(cards.SWEETS):
            wealth += table.sweets[rival, sweet] * table.popularity[sweet]
        if wealth > best_wealth and table.hand_size[rival]:
            best, best_wealth = actions.ATTACK_NEXT + seats - 1, wealth
    return best


@compiled
def _remove(table: Table, style: Style) -> int:
    hand = table.hand[table.target]
    best = hand[0]
    for place in range(1, table.hand_size[table.target]):
        if worth.keep_worth(table, style, hand[place]) > worth.keep_worth(table, style, best):
            best = hand[place]
    return actions.REMOVE + best


@compiled
def _cash_in(table: Table, style: Style) -> int:
    seat = table.current_player
    if table.supplies_drawn == cards.SUPPLIES:
        return actions.CREDITS
    sweet = next_to_cash(table, seat)
    midway = table.livres[seat] + table.popularity[sweet] * table.sweets[seat, sweet] / 2
    needs_livres = style.cash_need * worth.livre_worth(table, style, midway) > 1
    return actions.LIVRES if needs_livres else actions.CREDITS
