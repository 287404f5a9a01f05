"""`BlockExecutor`: contests as one process plays them, block by block and against the clock."""

import dataclasses
import time
from collections.abc import Sequence

from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.isolation import AgentProcesses, is_timed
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
        self._processes: AgentProcesses | None = None

    def prepare(self, place: int) -> Contest:
        if place not in self._ready:
            self.close()
            contest = self.contests[place]
            self._processes = processes = AgentProcesses(contest.game, contest.move_seconds)
            entrants = tuple(_prepared(each, contest, processes) for each in contest.entrants)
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
        if self._processes:
            self._processes.close()
        self._ready, self._processes = {}, None


def _prepared(entrant: Entrant, contest: Contest, processes: AgentProcesses) -> Entrant:
    entrant.warm_up(contest.game)
    if contest.move_seconds is None and is_timed(entrant):
        start_monitor()
    return processes.isolated(entrant)
