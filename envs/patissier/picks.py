"""For balance reports: the cards that each seat took, of the two on offer in each turn."""

from typing import Any

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Matrix, Records, Vector
from pastryzoo.envs.patissier.model.actions import TAKE_OLD
from pastryzoo.envs.patissier.model.cards import CARD_NAMES, KINDS
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import TAKING, Table

LENGTH_UNIT = "turns"


def items(game: Any) -> list[tuple[str, str]]:
    return [("card", name) for name in CARD_NAMES[:KINDS]]


def length(tables: Records, picked: Any) -> Any:
    return picked.sum(axis=(1, 2))


@compiled
def count_move(table: Table, action: int, offered: Vector, picked: Matrix) -> None:
    if table.phase == TAKING:
        offered[table.old_card] += 1
        offered[table.new_card] += 1
        picked[table.host, table.old_card if action == TAKE_OLD else table.new_card] += 1


@compiled
def count_note(
    table: Table, content: Content, note: Vector, offered: Vector, picked: Matrix
) -> None:
    """Nothing to count: `count_move` counts everything."""
