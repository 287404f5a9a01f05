"""For balance reports: the recipes that each seat prepared, the tools it played, and its chef."""

from typing import Any

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Matrix, Records, Vector
from pastryzoo.envs.sweet_mess.model import notes
from pastryzoo.envs.sweet_mess.model.components import CHEF_SIDE_NAMES
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.pack.model import Pack

LENGTH_UNIT = "rounds"

_SIDES = len(CHEF_SIDE_NAMES)


def items(game: Any) -> list[tuple[str, str]]:
    """Chefs, their sides, tools, then recipes. `count_note` numbers them in the same order."""
    pack: Pack = game._catalogue.pack
    sides = [f"{chef.name}, side {side.upper()}" for chef in pack.chefs for side in CHEF_SIDE_NAMES]
    return [
        *(("chef", chef.name) for chef in pack.chefs),
        *(("chef side", name) for name in sides),
        *(("tool", tool.name) for tool in pack.tools),
        *(("recipe", recipe.name) for recipe in pack.recipes),
    ]


def length(tables: Records, picked: Any) -> Any:
    return tables["round"]


@compiled
def count_move(table: Table, action: int, offered: Vector, picked: Matrix) -> None:
    """Nothing to count: `count_note` counts everything."""


@compiled
def count_note(
    table: Table, content: Content, note: Vector, offered: Vector, picked: Matrix
) -> None:
    what, seat, card = note[0], note[1], note[2]
    first_side = content.chef_count
    first_tool = first_side + _SIDES * content.chef_count
    first_recipe = first_tool + content.tool_count
    if what == notes.TURNED_UP and not content.cards[card].is_event:
        # An event can send a recipe under its deck, but it can still be prepared only once.
        offered[first_recipe + card] = 1
    elif seat >= table.num_players:
        return  # The robot is no seat.
    elif what == notes.PREPARED:
        picked[seat, first_recipe + card] += 1
    elif what == notes.DREW_TOOL:
        offered[first_tool + card] += 1
    elif what == notes.PLAYED_TOOL:
        picked[seat, first_tool + card] += 1
    elif what == notes.DEALT_CHEF:
        offered[: content.chef_count] = 1
        picked[seat, card] = 1
    elif what == notes.CHOSE_SIDE:
        player = table.players[seat]
        sides = first_side + _SIDES * player.chef
        offered[sides : sides + _SIDES] = 1
        picked[seat, sides + player.chef_side] = 1
