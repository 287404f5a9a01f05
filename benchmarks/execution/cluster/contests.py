"""Playing blocks of contests on a cluster."""

import contextlib
import dataclasses
import functools
import pickle
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from pastryzoo.agents.runner.entrants import Interface
from pastryzoo.benchmarks.execution.block import Block, Forfeit
from pastryzoo.benchmarks.execution.cluster.bundle import Bundle
from pastryzoo.benchmarks.execution.cluster.connection import Cluster
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.executor import BlockExecutor, Timed

_SOMETHING_MISSING = re.compile(
    "raised (ImportError|ModuleNotFoundError|FileNotFoundError)|No such"
)


class RemoteExecutor:
    """The contests, packed for a cluster."""

    def __init__(self, contests: Sequence[Contest]) -> None:
        self.bundle, self._contests = Bundle(), contests
        self._causes_here: dict[str, str] = {}
        moved = []
        for contest in contests:
            entrants = tuple(self.bundle.add_entrant(each) for each in contest.entrants)
            moved.append(dataclasses.replace(contest, entrants=entrants))
        self._file = self.bundle.add_object(moved)

    def begin(self, cluster: Cluster, place: int, first: int, stop: int) -> Callable[[], Timed]:
        """Returns a function that waits for the block."""
        ticket = cluster.submit(_play, self._file, place, first, stop)

        def finish() -> Timed:
            block, seconds = cluster.result(ticket)
            return self._confirmed(self._contests[place], block), seconds

        return finish

    def _confirmed(self, contest: Contest, block: Block) -> Block:
        """A file that only the node lacks must not pass for a lost game."""
        forfeits, here = [], None
        for game, seat, cause in block.forfeits:
            if _SOMETHING_MISSING.search(cause) and cause not in self._causes_here:
                with contextlib.closing(BlockExecutor([contest])) as executor:
                    here = here or executor.play(0, block.first, block.stop)[0]
                own = [lost.cause for lost in here.forfeits if lost[:2] == (game, seat)]
                if not own:
                    agent = contest.schedule.lineups(block.numbers)[game - block.first, seat]
                    raise ValueError(
                        f"the agent {contest.names[agent]} needs something that this machine has "
                        f"and a Ray node lacks: it {cause}"
                    )
                # The node's words may name its own folders.
                self._causes_here[cause] = own[0]
            forfeits.append(Forfeit(game, seat, self._causes_here.get(cause, cause)))
        return dataclasses.replace(block, forfeits=forfeits)


def _play(file: str, place: int, first: int, stop: int) -> Timed:
    return _checked_executor(file, place).play(place, first, stop)


@functools.cache
def _executor(file: str) -> BlockExecutor:
    # A worker process serves one connection, so the file's name is key enough.
    return BlockExecutor(pickle.loads(Path(file).read_bytes()))


@functools.cache
def _checked_executor(file: str, place: int) -> BlockExecutor:
    """An agent that cannot be built on this node is an error, and not a string of forfeits."""
    contest = _executor(file).contests[place]
    for entrant in contest.entrants:
        if entrant.interface is not Interface.TABLES:
            entrant.build(contest.game, 0)
    return _executor(file)
