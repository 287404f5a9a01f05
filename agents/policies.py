"""Running a compiled policy over many games.

A policy is a compiled `choose(table, content, style, rng) -> action` for the seat to move.
`style` is a record of its parameters.
"""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import random_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import AGENT_STREAM, RNG, new_rng, random_bits, seed_rng

Policy = Callable[[Any, Any, Any, RNG], int]


@compiled
def next_rng(rng: RNG, streams: Any, row: int, seat: int) -> None:
    """Seed the RNG for one decision, and advance the seat's stream."""
    seed_rng(rng, streams[row, seat], AGENT_STREAM, 0)
    streams[row, seat] = random_bits(rng)


@compiled
def choose_at_random(table: Any, content: Any, style: Any, rng: RNG) -> int:
    return random_legal(table.legal, rng)


@functools.cache
def over_rows(policy: Policy) -> Callable[..., None]:
    @compiled
    def choose_rows(
        tables: Records, contents: Records, styles: Records, rows: Any, streams: Any, actions: Any
    ) -> None:
        """`styles` holds one style, or one for each seat of each game."""
        rng = new_rng()
        for place in range(len(rows)):
            table = tables[rows[place]]
            next_rng(rng, streams, rows[place], table.current_player)
            own = rows[place] * table.num_players + table.current_player
            actions[place] = policy(table, contents[0], styles[own * (len(styles) > 1)], rng)

    return choose_rows
