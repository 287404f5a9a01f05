"""Cutting contests into blocks, and playing them in this process, in several, or on a cluster."""

import bisect
import contextlib
import functools
import logging
import math
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor

import cloudpickle
import loky

from pastryzoo.agents.runner.entrants import ChangedAgentError, Entrant, Interface
from pastryzoo.agents.runner.processes import begin_child, starting_processes
from pastryzoo.agents.user_modules import Sources
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.cluster.connection import check_address, connect
from pastryzoo.benchmarks.execution.cluster.contests import RemoteExecutor
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.executor import BlockExecutor, Timed
from pastryzoo.envs.util.limits import WORKERS

Progress = Callable[[int, int], None]
"""Called with the number of games played so far, and the number in all."""
Placed = tuple[int, Block]
"""A contest's place among several, and a block of it."""

_BLOCK_SECONDS = 1.0
_LARGEST_BLOCK = 1024
_BATCH_AGENTS_DEALS = 96
_SECONDS_WORTH_WORKERS = 8.0
_BLOCKS_QUEUED_FOR_A_WORKER = 3

_workers_executor = BlockExecutor(())


def checked_workers(workers: int | None, ray: str | None = None) -> int | None:
    if ray is not None:
        if workers is not None:
            raise ValueError("give workers or ray, but not both: a cluster uses all of its CPUs")
        check_address(ray)
    return None if workers is None else WORKERS.count(workers)


def play_blocks(
    contest: Contest,
    workers: int | None = 1,
    progress: Progress | None = None,
    first: int = 0,
    ray: str | None = None,
) -> Generator[Block]:
    """The games from `first` on, in order. With `workers=None`, a long run uses every core."""
    played = play_contests([contest], workers=workers, ray=ray, progress=progress, first=first)
    with contextlib.closing(played):
        for _, block in played:
            yield block


def play_contests(
    contests: Sequence[Contest],
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
    first: int = 0,
) -> Generator[Placed]:
    """The games of each contest, from its game `first` on, in order."""
    report = progress or (lambda done, total: None)
    workers = checked_workers(workers, ray)
    done, total = first * len(contests), sum(contest.schedule.games for contest in contests)
    report(done, total)
    if done == total:
        return
    sizers = [_BlockSizer(contest, first) for contest in contests]
    blocks = _on_cluster(contests, sizers, ray) if ray else _here(contests, sizers, workers)
    with contextlib.closing(blocks):
        for place, block in blocks:
            for entrant in contests[place].entrants:
                entrant.check_files()
            yield place, block
            done += len(block.scores)
            report(done, total)


@contextlib.contextmanager
def process_pool(
    processes: int,
    entrants: Sequence[Entrant] = (),
    contests: bytes | None = None,
    variables: dict[str, str] | None = None,
) -> Iterator[Executor]:
    """Its workers import the entrants' modules as they were read.

    `contests` is a pickle, and `variables` are added to the workers' environment.
    """
    sources = {name: source for each in entrants for name, source in each.identity.sources.items()}
    arguments = os.getpid(), sources, contests
    # Loky would take compiling, or importing PyTorch, for a leak, and restart the worker.
    variables = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"} | (variables or {})
    pool = loky.ProcessPoolExecutor(
        processes, initializer=_start_worker, initargs=arguments, env=variables
    )
    try:
        with starting_processes():
            pool.submit(int)  # The first task starts them all.
        yield pool
    except BrokenExecutor as error:
        raise ChildProcessError(
            "a worker process died: an agent may have crashed it, or memory ran out"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


class _BlockSizer:
    """Sizes blocks to take about a second, which bounds what a kill can lose."""

    def __init__(self, contest: Contest, first: int) -> None:
        self._next, self._stop = first, contest.schedule.games
        self._looks = contest.looks
        # A user's `act_batch` may draw its own random numbers, so its batches must not vary.
        self._is_fixed = any(entrant.interface is Interface.BATCH for entrant in contest.entrants)
        self._size = _BATCH_AGENTS_DEALS * contest.schedule.rotations if self._is_fixed else 1
        self.seconds_left = 0.0
        """An estimate, once blocks have stopped growing."""

    @property
    def has_more(self) -> bool:
        return self._next < self._stop

    @property
    def blocks_left(self) -> int:
        return math.ceil((self._stop - self._next) / self._size)

    def cut(self) -> tuple[int, int]:
        first, look = self._next, bisect.bisect(self._looks, self._next)
        self._next = min(first + self._size, self._stop, *self._looks[look : look + 1])
        return first, self._next

    def learn(self, block: Block, seconds: float) -> None:
        games = len(block.scores)
        if self._looks:
            # A run that may stop early is taken to be half done.
            self.seconds_left = seconds / games * min(self._stop - self._next, self._next)
        elif self._is_fixed or games == _LARGEST_BLOCK or seconds > _BLOCK_SECONDS / 2:
            self.seconds_left = seconds / games * (self._stop - self._next)
        if not self._is_fixed:
            fitting = int(games * _BLOCK_SECONDS / max(seconds, 1e-6))
            self._size = max(1, min(fitting, 16 * games, _LARGEST_BLOCK))


def _here(
    contests: Sequence[Contest], sizers: list[_BlockSizer], workers: int | None
) -> Generator[Placed]:
    processes = workers or loky.cpu_count()
    if processes > 1 and not (pickled := _pickled(contests)):
        if workers:
            raise ValueError("an agent cannot be pickled for the workers: name it as module:Class")
        processes = 1
    spent = 0.0
    with contextlib.closing(BlockExecutor(contests)) as executor:
        # The first block is played here in any case: it fills the compile cache for the workers.
        for place, sizer in enumerate(sizers):
            while sizer.has_more:
                block, seconds = executor.play(place, *sizer.cut())
                sizer.learn(block, seconds)
                yield place, block
                spent += seconds
                # The contests to come are taken to be as long as those so far.
                later = (spent + sizer.seconds_left) / (place + 1) * (len(sizers) - place - 1)
                is_long = sizer.seconds_left + later > _SECONDS_WORTH_WORKERS
                if processes > 1 and (workers or is_long) and sizers[-1].has_more:
                    executor.close()
                    yield from _in_workers(contests, sizers, processes, pickled)
                    processes = 1


def _in_workers(
    contests: Sequence[Contest], sizers: list[_BlockSizer], processes: int, pickled: bytes | None
) -> Iterator[Placed]:
    processes = min(processes, sum(sizer.blocks_left for sizer in sizers))
    entrants = [entrant for contest in contests for entrant in contest.entrants]
    with process_pool(processes, entrants, pickled) as pool:
        try:
            pool.submit(_check_agents).result()
        except ChangedAgentError as error:
            logging.getLogger("pastryzoo").warning("pastryzoo uses one process: %s.", error)
            return
        yield from _in_order(functools.partial(_begin_in, pool), lambda: processes, sizers)


def _on_cluster(
    contests: Sequence[Contest], sizers: list[_BlockSizer], ray: str
) -> Generator[Placed]:
    executor = RemoteExecutor(contests)
    with connect(ray, executor.bundle) as cluster:
        begin = functools.partial(executor.begin, cluster)
        yield from _in_order(begin, lambda: max(cluster.cpus, 1), sizers)


def _in_order(
    begin: Callable[[int, int, int], Callable[[], Timed]],
    count_workers: Callable[[], int],
    sizers: list[_BlockSizer],
) -> Iterator[Placed]:
    """`begin(place, first, stop)` starts a block, and returns a function that waits for it."""
    queued: deque[tuple[int, Callable[[], Timed]]] = deque()

    def oldest() -> Placed:
        place, finish = queued.popleft()
        block, seconds = finish()
        sizers[place].learn(block, seconds)
        return place, block

    for place, sizer in enumerate(sizers):
        while sizer.has_more:
            queued.append((place, begin(place, *sizer.cut())))
            while len(queued) >= _BLOCKS_QUEUED_FOR_A_WORKER * count_workers():
                yield oldest()
    while queued:
        yield oldest()


def _pickled(contests: Sequence[Contest]) -> bytes | None:
    """As they are before any game, which might change what an agent holds."""
    try:
        return bytes(cloudpickle.dumps(contests))
    except (pickle.PicklingError, TypeError, ValueError):
        return None


def _begin_in(pool: Executor, place: int, first: int, stop: int) -> Callable[[], Timed]:
    return pool.submit(_play_in_worker, place, first, stop).result


def _check_agents() -> None:
    for contest in _workers_executor.contests:
        for entrant in contest.entrants:
            if entrant.identity.modules:
                entrant.warm_up(contest.game)


def _play_in_worker(place: int, first: int, stop: int) -> Timed:
    timed = _workers_executor.play(place, first, stop)
    # A worker is killed in the end, with whatever an agent has not yet printed.
    sys.stdout.flush()
    return timed


def _start_worker(parent: int, sources: Sources, contests: bytes | None) -> None:
    begin_child(parent, sources)
    # Only now, since unpickling imports users' modules.
    _workers_executor.contests = pickle.loads(contests) if contests else ()
