"""The bowls and the leftovers: what is within reach, and making a mess."""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import notes, tasks
from pastryzoo.envs.sweet_mess.model.components import BOWLS, DISPLAY_SPACES, HAND_GRID, NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Player, Table
from pastryzoo.envs.sweet_mess.rules.storage import present, storable, tokens_of


@compiled
def bowls_to_pick(table: Table, player: Player) -> int:
    """The set of bowls with a token that the player can store, wherever the hand is."""
    wanted, bowls = tokens_of(storable(player.storage)), 0
    for bowl in range(BOWLS):
        bowls |= int(present(table.bowls[bowl]) & wanted != 0) << bowl
    return bowls


@compiled
def bowls_at(point: int) -> int:
    bowls = 0
    for corner in range(4):
        bowls |= 1 << parts.BOWLS_AT_HAND[point, corner]
    return bowls


@compiled
def displays_at(point: int) -> int:
    row, column = divmod(point, HAND_GRID)
    return (
        int(row == 0) << parts.NORTH
        | int(column == HAND_GRID - 1) << parts.EAST
        | int(row == HAND_GRID - 1) << parts.SOUTH
        | int(column == 0) << parts.WEST
    )


@compiled
def hand_moves(table: Table, player: Player, for_bowl: bool) -> int:
    """The set of points to which the hand can move and then pick a bowl, or a display."""
    bowls, points = bowls_to_pick(table, player) if for_bowl else 0, 0
    row, column = divmod(player.hand_point, HAND_GRID)
    for point in range(parts.HAND_POINTS):
        is_in_line = (point // HAND_GRID == row) != (point % HAND_GRID == column)
        if is_in_line and (bowls_at(point) & bowls if for_bowl else displays_at(point)):
            points |= 1 << point
    return points


@compiled
def space_with(table: Table, display: int, spaces_left: int, token: int) -> int:
    """The first space of a display that holds a token and is not being left, or NONE."""
    for space in range(DISPLAY_SPACES):
        if (
            table.leftovers[display * DISPLAY_SPACES + space] == token
            and not spaces_left >> space & 1
        ):
            return space
    return NONE


@compiled
def shows_icon(table: Table, content: Content, display: int) -> bool:
    space = content.icon_space[display]
    return space != NONE and table.leftovers[display * DISPLAY_SPACES + space] == NONE


@compiled
def add_to_bowl(table: Table, bowl: int, token: int) -> None:
    """From the supply, if it has the token and the bowl has room."""
    if token != NONE and table.supply[token] and table.bowl_size[bowl] < parts.BOWL_SIZE:
        table.supply[token] -= 1
        table.bowls[bowl, token] += 1
        table.bowl_size[bowl] += 1


@compiled
def add_to_space(table: Table, space: int, token: int) -> None:
    if token != NONE and table.supply[token] and table.leftovers[space] == NONE:
        table.supply[token] -= 1
        table.leftovers[space] = token


@compiled
def clear_spaces(table: Table, first: int, stop: int) -> int:
    """Return leftovers to the supply. Returns how many there were."""
    count = 0
    for space in range(first, stop):
        if table.leftovers[space] != NONE:
            table.supply[table.leftovers[space]] += 1
            table.leftovers[space] = NONE
            count += 1
    return count


@compiled
def flip(table: Table, bowl: int) -> None:
    table.face[bowl], table.back[bowl] = table.back[bowl], table.face[bowl]


@compiled
def in_supply(table: Table, content: Content, token: int) -> int:
    """`token`, or else the next basic round the supply that has not run out; or NONE."""
    for _ in range(parts.TOKENS):
        if token == NONE or table.supply[token]:
            return token
        token = content.next_in_supply[token]
    return NONE


@compiled
def make_a_mess(table: Table, content: Content, seat: int, bowl: int) -> None:
    token = table.face[bowl]
    note(content.journal, notes.MADE_MESS, seat, bowl, token)
    for direction in range(4):
        if parts.NEIGHBOUR_BOWLS[bowl, direction] != NONE:
            token = in_supply(table, content, token)
            add_to_bowl(table, parts.NEIGHBOUR_BOWLS[bowl, direction], token)
    for direction in range(4):
        if parts.NEIGHBOUR_SPACES[bowl, direction] != NONE:
            token = in_supply(table, content, token)
            add_to_space(table, parts.NEIGHBOUR_SPACES[bowl, direction], token)
    flip(table, bowl)


@compiled
def apply_board_event(table: Table, kind: int, basic: int) -> None:
    """An event's effect on the bowls or the leftovers."""
    if kind == tasks.CLEAR_LEFTOVERS:
        clear_spaces(table, 0, parts.SPACES)
    elif kind == tasks.FILL_LEFTOVERS:
        for space in range(parts.SPACES):
            add_to_space(table, space, basic)
    for bowl in range(BOWLS):
        if kind == tasks.SPILL and table.face[bowl] == basic:
            add_to_bowl(table, bowl, basic)
        elif kind == tasks.REFILL_BOWLS and table.bowl_size[bowl] == 0:
            add_to_bowl(table, bowl, table.face[bowl])
        elif kind == tasks.FLIP_BOWLS and table.bowl_size[bowl] == 0:
            flip(table, bowl)
