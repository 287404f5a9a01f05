"""Simple strategies for Proud Patissier. Most bid up to a price that follows the popularity.

Two kinds are kept out, to test generalisation: `trendsetter`, and bidders with a fixed price.
"""

from functools import partial

import numpy as np

from pastryzoo.agents.families import varied_style
from pastryzoo.agents.patissier.heuristic import policy
from pastryzoo.agents.patissier.heuristic.bidding import step_towards
from pastryzoo.agents.patissier.heuristic.style import Style
from pastryzoo.envs import Game
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.legal import random_legal
from pastryzoo.envs.core.records import Record, Records, flag, float32, nested
from pastryzoo.envs.core.rng import RNG, random_fraction
from pastryzoo.envs.patissier.model import actions, cards, state
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table

_STYLES = ("heuristic", "hoarder", "spender")
_USUAL_POPULARITY = 7

Range = tuple[float, float]


class Parameters(Record):
    style: Style = nested(Style)
    """For all decisions but the bids; and for those too, unless it has a price."""
    slips: float = float32()
    """The share of the other decisions that it makes at random."""
    has_price: bool = flag()
    price: float = float32()
    """The most that it bids as a guest, for a sweet of the usual popularity."""
    slope: float = float32()
    """With 1 the price is in proportion to the popularity, and with 0 it is fixed."""
    host_share: float = float32()
    """Of the price, as the host. With 0 it sells at any bid."""
    sealed_share: float = float32()
    jump: float = float32()
    """In a circuit, how far it goes from the lowest legal bid towards its price."""
    waver: float = float32()


@compiled_once
def choose(table: Table, content: Content, own: Parameters, rng: RNG) -> int:
    luck = random_fraction(rng)
    if state.in_auction(table):
        if own.has_price:
            return _bid(table, own, luck)
    elif luck < own.slips:
        return random_legal(table.legal, rng)
    return policy.choose(table, content, own.style, rng)


@compiled
def _bid(table: Table, own: Parameters, luck: float) -> int:
    seat, popularity = table.current_player, table.popularity[table.played % cards.SWEETS]
    price = own.price * (1 + own.slope * (popularity / _USUAL_POPULARITY - 1))
    price *= (own.host_share if seat == table.host else 1) * (1 + own.waver * (luck - 0.5))
    if table.phase == state.IN_SEALED:
        return step_towards(table, min(int(price * own.sealed_share + 0.5), table.livres[seat]))
    lowest, most = state.standing_bid(table) + 1, min(int(price + 0.5), table.livres[seat])
    if table.bids[seat] == 0 and (lowest > most or (seat == table.host and lowest == 1)):
        return actions.PASS
    jump = 0 if seat == table.host else own.jump * max(most - lowest, 0)
    return step_towards(table, lowest + int(jump + 0.5))


def _styled(game: Game, generator: np.random.Generator) -> Records:
    drawn, _ = Parameters.blank()
    drawn["style"] = varied_style(game, generator, _STYLES)
    drawn["slips"] = generator.choice([0, generator.random()], p=[0.7, 0.3])
    return drawn


def _priced(price: Range, host_share: Range, game: Game, generator: np.random.Generator) -> Records:
    drawn = _styled(game, generator)
    ranges = {"price": price, "host_share": host_share, "slope": (0.5, 1.5), "waver": (0.1, 0.6)}
    for name, (low, high) in (ranges | {"sealed_share": (0.6, 1.1)}).items():
        drawn[name] = generator.uniform(low, high)
    drawn["has_price"], drawn["jump"] = True, np.clip(generator.uniform(-0.5, 1.5), 0, 1)
    return drawn


FAMILIES = {
    "varied style": _styled,
    "thrifty": partial(_priced, (1, 7), (0, 1.2)),
    "selling cheaply": partial(_priced, (3, 14), (0, 0.3)),
    "overpaying": partial(_priced, (8, 16), (0.2, 1.2)),
    "reckless": partial(_priced, (14, 35), (0, 1)),
}
