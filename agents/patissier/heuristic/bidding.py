"""How the heuristic bids."""

from pastryzoo.agents.patissier.heuristic import worth
from pastryzoo.agents.patissier.heuristic.style import Style
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.rng import RNG, random_fraction
from pastryzoo.envs.patissier.model import actions, cards
from pastryzoo.envs.patissier.model.state import IN_SEALED, Table, left_of, standing_bid


@compiled
def choose_bid(table: Table, style: Style, rng: RNG) -> int:
    seat = table.current_player
    if table.phase == IN_SEALED:
        return step_towards(table, sealed_bid(table, style, seat, rng))
    # Always drawn, so that rollouts of different moves stay on the same random numbers.
    luck = random_fraction(rng)
    lowest = standing_bid(table) + 1
    if lowest > table.livres[seat]:
        return actions.PASS
    if seat == table.host and lowest == 1 and table.bids[seat] == 0:
        return actions.PASS
    limit = _own_limit(table, style, seat) * (1 + style.waver * (luck - 0.5))
    if lowest > limit and table.bids[seat] == 0:
        return actions.PASS
    wanted = 0.0
    bidder = seat
    while bidder != table.host:
        bidder = left_of(table, bidder, 1)
        enough = style.shut_out * _rival_limit(table, style, bidder)
        wanted = max(wanted, min(enough, table.livres[bidder]))
    if wanted > limit:
        wanted = style.push * limit
    return step_towards(table, max(min(int(wanted), table.livres[seat]), lowest))


@compiled
def sealed_bid(table: Table, style: Style, seat: int, rng: RNG) -> int:
    """The whole sum that a seat bids. It never looks at the bids already made."""
    keenest = 0.0
    for rival in range(table.num_players):
        if rival != seat:
            keenest = max(keenest, min(_rival_limit(table, style, rival), table.livres[rival]))
    share = style.sealed_host if seat == table.host else style.sealed_guest
    wanted = share * _own_limit(table, style, seat) + style.sealed_rival * keenest
    wanted *= 1 + style.sealed_waver * (random_fraction(rng) - 0.5)
    return max(min(int(wanted + 0.5), sure_bid(table, seat), table.livres[seat]), 0)


@compiled
def sure_bid(table: Table, seat: int) -> int:
    """A sealed bid that nobody can beat. The host wins ties."""
    return worth.richest_rival(table, seat) + (seat != table.host)


@compiled
def step_towards(table: Table, total: int) -> int:
    """The action that brings the unfinished bid nearest to `total`."""
    rest = total - table.bids[table.current_player]
    return actions.BID + min(max(rest, 0), actions.BID_STEP)


@compiled
def _own_limit(table: Table, style: Style, seat: int) -> float:
    share = style.host_limit if seat == table.host else style.guest_limit
    value = worth.sweet_worth(table, style, seat, table.played % cards.SWEETS)
    return share * value / worth.own_livre_worth(table, style, seat)


@compiled
def _rival_limit(table: Table, style: Style, rival: int) -> float:
    """What a rival would pay with the same style, judged from public facts alone."""
    share = style.host_limit if rival == table.host else style.guest_limit
    value = table.popularity[table.played % cards.SWEETS]
    return share * value / worth.livre_worth(table, style, table.livres[rival])
