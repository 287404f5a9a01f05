"""Running a compiled policy over many games.

A policy is a compiled `choose(table, content, style, dice) -> action` for the seat to move.
`style` is a record of its parameters.
"""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.envs.core.chance import AGENT_STREAM, Dice, new_dice, roll_bits, seed_dice
from pastryzoo.envs.core.compiling import compiled
from pastryzoo.envs.core.legal import random_legal
from pastryzoo.envs.core.records import Records

Policy = Callable[[Any, Any, Any, Dice], int]


@compiled
def draw_dice(dice: Dice, streams: Any, row: int, seat: int) -> None:
    """Set the dice for one decision, and move the seat's stream on."""
    seed_dice(dice, streams[row, seat], AGENT_STREAM, 0)
    streams[row, seat] = roll_bits(dice)


@compiled
def choose_at_random(table: Any, content: Any, style: Any, dice: Dice) -> int:
    return random_legal(table.legal, dice)


@functools.cache
def over_rows(policy: Policy) -> Callable[..., None]:
    @compiled
    def choose_rows(
        tables: Records, contents: Records, styles: Records, rows: Any, streams: Any, actions: Any
    ) -> None:
        dice = new_dice()
        for place in range(len(rows)):
            table = tables[rows[place]]
            draw_dice(dice, streams, rows[place], table.current_player)
            actions[place] = policy(table, contents[0], styles[0], dice)

    return choose_rows
