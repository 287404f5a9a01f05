"""Proud Patissier's `Guide` for the search: candidate moves, and an evaluation function."""

from pastryzoo.agents.patissier.heuristic import worth
from pastryzoo.agents.patissier.heuristic.bidding import sealed_bid, step_towards, sure_bid
from pastryzoo.agents.patissier.heuristic.policy import choose
from pastryzoo.agents.patissier.heuristic.style import Style
from pastryzoo.agents.search.guide import Candidates, Guide, propose, propose_any
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Row
from pastryzoo.envs.core.rng import RNG
from pastryzoo.envs.patissier.model import actions, cards, state
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table, discarded, has_bid, standing_bid
from pastryzoo.envs.patissier.rules.legality import most_exchanged

_BID_CHANGES = (-2, 2, -4, 4, -1, 1, -7, 7)


@compiled
def widen(table: Table, content: Content, style: Style, rng: RNG, candidates: Candidates) -> None:
    if state.in_auction(table):
        _propose_bids(table, candidates)
    elif table.phase == state.EFFECT and table.played == cards.EXCHANGE:
        most = most_exchanged(table.livres[table.host])
        propose(candidates, table.legal, actions.SKIP)
        for quarters in range(4, 0, -1):
            bought = max(most * quarters // 4, 1)
            propose(candidates, table.legal, actions.EXCHANGE_ONE + bought - 1)
    elif not _is_obvious(table):
        propose_any(table, content, style, rng, candidates)


@compiled
def _is_obvious(table: Table) -> bool:
    """Whether one move is plainly best, so that nothing need be searched."""
    if table.phase == state.EFFECT:
        return table.played == cards.EARN
    return table.phase == state.SUPPLYING and table.supplies_drawn == cards.SUPPLIES


@compiled
def _propose_bids(table: Table, candidates: Candidates) -> None:
    """The least bid, some around the policy's, and the one that nobody can beat."""
    seat, legal = table.current_player, table.legal
    lowest, highest = 0, min(sure_bid(table, seat), table.livres[seat])
    if table.phase == state.IN_CIRCUIT:
        propose(candidates, legal, actions.PASS)
        lowest = standing_bid(table) + 1
        highest = lowest
        for rival in range(table.num_players):
            if rival != seat and not has_bid(table, rival):
                highest = max(highest, min(table.livres[rival], table.livres[seat]))
    chosen = max(table.bids[seat] + candidates.moves[0] - actions.BID, lowest)
    for change in _BID_CHANGES:
        propose(candidates, legal, step_towards(table, min(max(chosen + change, lowest), highest)))
    propose(candidates, legal, step_towards(table, lowest))
    propose(candidates, legal, step_towards(table, highest))


@compiled
def evaluate(table: Table, content: Content, style: Style, points: Row[float]) -> None:
    for seat in range(table.num_players):
        livres = table.livres[seat]
        # The rate at which the heuristic would trade livres for another's sweet.
        rate = worth.livre_worth(table, style, livres / 2) / style.guest_limit
        total = table.credits[seat] + livres * max(rate, worth.FINAL_LIVRE)
        for sweet in range(cards.SWEETS):
            total += table.sweets[seat, sweet] * table.popularity[sweet]
        deck = 0.0
        for place in range(table.hand_size[seat]):
            deck += worth.keep_worth(table, style, table.hand[seat, place])
        for place in range(table.stack_size[seat]):
            deck += worth.keep_worth(table, style, table.deck[seat, place])
        for place in range(table.discard_size[seat]):
            deck += worth.keep_worth(table, style, discarded(table, seat, place))
        points[seat] = total + deck * worth.chance_to_play(table, seat)


@compiled
def is_settled(table: Table) -> bool:
    return (
        table.phase == state.TAKING
        or table.phase == state.PLAYING
        or table.phase == state.SUPPLYING
    )


@compiled
def is_secret(table: Table) -> bool:
    return table.phase == state.IN_SEALED or table.phase == state.REMOVING


@compiled
def redecide(table: Table, content: Content, style: Style, rng: RNG) -> None:
    if table.phase == state.IN_SEALED:
        for rival in range(table.num_players):
            if has_bid(table, rival):
                table.bids[rival] = sealed_bid(table, style, rival, rng)


GUIDE = Guide(choose, widen, evaluate, is_settled, is_secret, redecide, simulations=300)
