"""How `champion` searches in Proud Patissier."""

from pastryzoo.agents.network.champion import SearchConfig
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import IN_SEALED, Table, has_bid, left_of
from pastryzoo.envs.patissier.rules.legality import offer_actions


@compiled
def take_back(table: Table, content: Content) -> None:
    """Reopen a sealed auction. Once the earlier bids are made again, the same seat is to move."""
    if table.phase == IN_SEALED:
        for rival in range(table.num_players):
            if has_bid(table, rival):
                table.bids[rival] = 0
        table.current_player = left_of(table, table.host, 1)
        offer_actions(table, content)


CONFIG = SearchConfig(
    simulations=96,
    turns=6,
    take_back=take_back,
    deeper_after=16,
    min_samples=8,
    averages_values=True,
    own_temperature=0,
)
