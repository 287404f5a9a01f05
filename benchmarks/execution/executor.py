"""`BlockExecutor`: contests as one process plays them, block by block and against the clock."""

import dataclasses
import time
from collections.abc import Sequence

from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.isolation import AgentProcess, is_timed
from pastryzoo.agents.runner.monitor import start_monitor
from pastryzoo.benchmarks.execution.block import Block, play_block
from pastryzoo.benchmarks.execution.contest import Contest

Timed = tuple[Block, float]
"""A block, and the seconds that it took."""


class BlockExecutor:
    """Contests come in order, so only the latest one's agents keep their processes."""

    def __init__(self, contests: Sequence[Contest]) -> None:
        self.contests = contests
        self._ready: dict[int, Contest] = {}
        self._processes: list[AgentProcess] = []

    def prepare(self, place: int) -> Contest:
        if place not in self._ready:
            self.close()
            contest = self.contests[place]
            entrants = tuple(self._prepared(each, contest) for each in contest.entrants)
            self._ready = {place: dataclasses.replace(contest, entrants=entrants)}
        return self._ready[place]

    def play(self, place: int, first: int, stop: int) -> Timed:
        contest = self.prepare(place)
        # Built-in agents pay a fixed cost for each block. By the wall clock, a busy machine would
        # shrink their blocks until that cost was nearly all. Users' agents may wait without
        # computing.
        is_built_in = all(entrant.interface is Interface.TABLES for entrant in contest.entrants)
        clock = time.process_time if is_built_in else time.perf_counter
        began = clock()
        return play_block(contest, first, stop), clock() - began

    def close(self) -> None:
        for process in self._processes:
            process.close()
        self._ready, self._processes = {}, []

    def _prepared(self, entrant: Entrant, contest: Contest) -> Entrant:
        entrant.warm_up(contest.game)
        if not is_timed(entrant):
            return entrant
        if contest.move_seconds is None:
            start_monitor()
            return entrant
        self._processes.append(AgentProcess(entrant, contest.game, contest.move_seconds))
        return self._processes[-1].entrant
