"""Cutting a contest into blocks, and playing them in this process or in several."""

import contextlib
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future

import cloudpickle
import loky
import numpy as np

from pastryzoo.agents.base import BuiltInAgent
from pastryzoo.benchmarks.contest import Contest, Way
from pastryzoo.benchmarks.runner import Block, play_block
from pastryzoo.envs.checks import in_range

Progress = Callable[[int, int], None]
"""Called with the number of games played so far, and the number in all."""

_BLOCK_SECONDS = 1.0
_LARGEST_BLOCK = 1024
_BATCH_AGENTS_BLOCK = 96
_SECONDS_WORTH_WORKERS = 8.0
_BLOCKS_QUEUED_FOR_A_WORKER = 3
_MOST_WORKERS = 1024


def checked_workers(workers: int | None, ray: str | None = None) -> int | None:
    if ray is not None and workers is not None:
        raise ValueError("give workers or ray, but not both: a cluster uses all of its CPUs")
    return None if workers is None else in_range(workers, "the number of workers", 1, _MOST_WORKERS)


def play_blocks(
    contest: Contest, workers: int | None = 1, progress: Progress | None = None, first: int = 0
) -> Generator[Block]:
    """The games from `first` on, in order. With `workers=None`, a long run uses every core."""
    report = progress or (lambda done, total: None)
    cutter = _Cutter(contest, first)
    workers = checked_workers(workers)
    report(first, contest.schedule.games)
    with contextlib.closing(_blocks(contest, cutter, workers)) as blocks:
        for block in blocks:
            yield block
            report(block.stop, contest.schedule.games)


def play_contests(
    contests: Sequence[Contest],
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Generator[tuple[int, Block]]:
    """Every game of each contest, in order, with the contest's place in `contests`."""
    report = progress or (lambda done, total: None)
    done, total = 0, sum(contest.schedule.games for contest in contests)
    workers = checked_workers(workers, ray)
    if ray is not None:
        raise ValueError("this pastryzoo cannot play on a cluster")
    report(done, total)
    for place, contest in enumerate(contests):
        with contextlib.closing(play_blocks(contest, workers)) as blocks:
            for block in blocks:
                yield place, block
                done += len(block.scores)
                report(done, total)


class _Cutter:
    """Sizes blocks to take about a second, which bounds what a kill can lose."""

    def __init__(self, contest: Contest, first: int) -> None:
        self._next, self._stop = first, contest.schedule.games
        # A user's `act_batch` may draw its own random numbers, so its batches must not vary.
        self._is_fixed = any(entrant.way is Way.BATCH for entrant in contest.entrants)
        self._size = _BATCH_AGENTS_BLOCK if self._is_fixed else 1
        self.seconds_left = 0.0
        """An estimate, once blocks have stopped growing."""

    @property
    def has_more(self) -> bool:
        return self._next < self._stop

    def cut(self) -> tuple[int, int]:
        first, self._next = self._next, min(self._next + self._size, self._stop)
        return first, self._next

    def learn(self, block: Block, seconds: float) -> None:
        games = len(block.scores)
        if self._is_fixed or games == _LARGEST_BLOCK or seconds > _BLOCK_SECONDS / 2:
            self.seconds_left = seconds / games * (self._stop - self._next)
        if not self._is_fixed:
            fitting = int(games * _BLOCK_SECONDS / max(seconds, 1e-6))
            self._size = max(1, min(fitting, 16 * games, _LARGEST_BLOCK))


def _blocks(contest: Contest, cutter: _Cutter, workers: int | None) -> Generator[Block]:
    if cutter.has_more:
        _warm_up(contest)
    processes = workers or loky.cpu_count()
    if processes > 1 and not _can_be_sent(contest):
        if workers:
            raise ValueError("an agent cannot be pickled for the workers: name it as module:Class")
        processes = 1
    # The first block is played here in any case: it fills the compile cache for the workers.
    while cutter.has_more:
        block, seconds = _timed_block(contest, *cutter.cut())
        cutter.learn(block, seconds)
        yield block
        is_worth_it = workers is not None or cutter.seconds_left > _SECONDS_WORTH_WORKERS
        if cutter.has_more and processes > 1 and is_worth_it:
            with _pool(processes, contest) as pool:
                yield from _in_order(pool, processes, contest, cutter)


def _can_be_sent(contest: Contest) -> bool:
    try:
        cloudpickle.dumps(contest)
    except (pickle.PicklingError, TypeError, ValueError):
        return False
    return True


def _in_order(pool: Executor, processes: int, contest: Contest, cutter: _Cutter) -> Iterator[Block]:
    queued: deque[Future[tuple[Block, float]]] = deque()
    while cutter.has_more or queued:
        while cutter.has_more and len(queued) < _BLOCKS_QUEUED_FOR_A_WORKER * processes:
            queued.append(pool.submit(_timed_block, contest, *cutter.cut()))
        block, seconds = queued.popleft().result()
        cutter.learn(block, seconds)
        yield block


@contextlib.contextmanager
def _pool(processes: int, contest: Contest) -> Iterator[Executor]:
    pool = loky.ProcessPoolExecutor(
        processes, initializer=_start_worker, initargs=(os.getpid(), contest)
    )
    try:
        yield pool
    except BrokenExecutor as error:
        raise ChildProcessError(
            "a worker process died: an agent may have crashed it, or memory ran out"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(parent: int, contest: Contest) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    _warm_up(contest)


def _timed_block(contest: Contest, first: int, stop: int) -> tuple[Block, float]:
    # Built-in agents pay a fixed cost for each block. By the wall clock, a busy machine would
    # shrink their blocks until that cost was nearly all. Users' agents may wait without computing.
    is_built_in = all(entrant.way is Way.TABLES for entrant in contest.entrants)
    clock = time.process_time if is_built_in else time.perf_counter
    began = clock()
    return play_block(contest, first, stop), clock() - began


def _warm_up(contest: Contest) -> None:
    """Compile or load the code that the contest needs, so that no move is charged for it."""
    game, row = contest.game, np.zeros(1, np.int64)
    for entrant in contest.entrants:
        tables = game.engine.deal(row.astype(np.uint64))
        if entrant.way is Way.BATCH:
            game.engine.show_rows(tables, row, row)
        elif entrant.way is Way.VIEW:
            view = game.new_state(0).view(0)
            view.legal_actions(), view.observation
        elif isinstance(agent := entrant.build(game, 0), BuiltInAgent):
            agent.choose(tables, row, np.zeros((1, game.num_players), np.uint64))
