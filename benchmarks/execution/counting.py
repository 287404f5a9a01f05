"""Playing recorded games again at compiled speed, with the journal on, to count what happened."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record
from pastryzoo.envs.core.kernels import ILLEGAL, kernels_for
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.events import with_journal

DEAL = -1
"""In place of an action."""
_MOVES_WORTH_A_THREAD = 10_000

Count = Callable[[Any, int, Any, Any, Any], None]
"""Compiled: `count(before, action, after, content, counts)`, where `counts` are one game's."""


def count_games(
    engine: Engine,
    count: Count,
    seeds: NDArray[np.uint64],
    lengths: NDArray[np.int64],
    moves: NDArray[np.uint16],
    counts: NDArray[Any],
    *,
    with_deal: bool = False,
    threads: int = 1,
) -> tuple[Records, NDArray[np.int32]]:
    """Call `count` after each move, with the move's notes in the journal.

    `moves` holds those of all the games, end to end. A game stops at a move that is not legal.
    Returns the tables as they ended, and the scores by game and side.
    """
    kernel = _kernel(engine.rules, count)  # type: ignore[arg-type]
    tables = np.empty(len(seeds), engine.table.dtype)
    scores = np.empty((len(seeds), engine.contents["num_sides"][0]), np.int32)
    starts = np.concatenate([[0], np.cumsum(lengths)])
    threads = max(min(threads, len(moves) // _MOVES_WORTH_A_THREAD), 1)

    def count_share(share: int) -> None:
        rows = slice(len(seeds) * share // threads, len(seeds) * (share + 1) // threads)
        given = seeds[rows], lengths[rows], moves[starts[rows.start] :], with_deal
        before, contents = np.zeros(1, tables.dtype), with_journal(engine.contents)
        kernel(tables[rows], before, contents, *given, counts[rows], scores[rows])

    if threads == 1:
        count_share(0)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(count_share, range(threads)))
    return tables, scores


@functools.cache
def _kernel(rules: Any, count: Count) -> Callable[..., None]:
    kernels = kernels_for(rules)
    deal, apply_one = kernels.deal, kernels.apply_one

    @compiled
    def count_all(
        tables: Records,
        before: Records,
        contents: Records,
        seeds: Any,
        lengths: Any,
        moves: Any,
        with_deal: bool,
        counts: Any,
        scores: Any,
    ) -> None:
        content, first = contents[0], 0
        for row in range(len(tables)):
            table = tables[row]
            content.journal.count = 0
            deal(table, content, seeds[row])
            if with_deal:
                count(table, DEAL, table, content, counts[row])
            for move in range(first, first + lengths[row]):
                copy_record(before[0], table)
                content.journal.count = 0
                if apply_one(tables, contents, row, moves[move]) == ILLEGAL:
                    break
                count(before[0], moves[move], table, content, counts[row])
            first += lengths[row]
            for side in range(content.num_sides):
                scores[row, side] = rules.score(table, content, side)

    return count_all
