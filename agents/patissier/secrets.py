"""Taking back the moves that the seat to move did not see, so that a search can guess them."""

from pastryzoo.envs.core.compiling import compiled
from pastryzoo.envs.patissier.legality import offer_actions
from pastryzoo.envs.patissier.table import IN_SEALED, Content, Table, has_bid, left_of


@compiled
def take_back(table: Table, content: Content) -> None:
    """Reopen a sealed auction. Once the earlier bids are made again, the same seat is to move."""
    if table.phase == IN_SEALED:
        for rival in range(table.num_players):
            if has_bid(table, rival):
                table.bids[rival] = 0
        table.current_player = left_of(table, table.host, 1)
        offer_actions(table, content)
