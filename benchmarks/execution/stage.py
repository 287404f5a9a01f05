"""`Stage`: contests as one process plays them, block by block and against the clock."""

import time
from collections.abc import Sequence

import numpy as np

from pastryzoo.agents.base import BuiltInAgent
from pastryzoo.agents.runner.entrants import Interface
from pastryzoo.benchmarks.execution.block import Block, play_block
from pastryzoo.benchmarks.execution.contest import Contest

Timed = tuple[Block, float]
"""A block, and the seconds that it took."""


class Stage:
    def __init__(self, contests: Sequence[Contest]) -> None:
        self.contests = contests
        self._warm: set[int] = set()

    def play(self, place: int, first: int, stop: int) -> Timed:
        contest = self.contests[place]
        if place not in self._warm:
            _warm_up(contest)
            self._warm.add(place)
        # Built-in agents pay a fixed cost for each block. By the wall clock, a busy machine would
        # shrink their blocks until that cost was nearly all. Users' agents may wait without
        # computing.
        is_built_in = all(entrant.interface is Interface.TABLES for entrant in contest.entrants)
        clock = time.process_time if is_built_in else time.perf_counter
        began = clock()
        return play_block(contest, first, stop), clock() - began


def _warm_up(contest: Contest) -> None:
    """Compile or load the code that the contest needs, so that no move is charged for it."""
    game, row = contest.game, np.zeros(1, np.int64)
    for entrant in contest.entrants:
        tables = game.engine.deal(row.astype(np.uint64))
        if entrant.interface is Interface.BATCH:
            game.engine.show_rows(tables, row, row)
        elif entrant.interface is Interface.VIEW:
            view = game.new_state(0).view(0)
            view.legal_actions(), view.observation
        elif isinstance(agent := entrant.build(game, 0), BuiltInAgent):
            agent.choose(tables, row, np.zeros((1, game.num_players), np.uint64))
