"""Playing a suite run's matchups, and keeping their games until its result is saved."""

import contextlib
import hashlib
import itertools
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from pastryzoo.benchmarks.arena.store import Store, describe
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.workers import Progress, play_contests
from pastryzoo.envs.util.files import check_writable, replacing


class Checkpoint:
    """A folder beside the result file, with a store for each matchup.

    A store is named by a hash of all that decides its games, so a changed agent finds none.
    """

    def __init__(self, result_file: Path) -> None:
        self.folder = result_file.with_name(f"{result_file.name}.unfinished")
        self._seed_file = self.folder / "seed"
        self._own: set[Path] = set()
        check_writable(self._seed_file)

    def fresh_seed(self) -> int | None:
        """That of a fresh run that was stopped."""
        self._own.add(self._seed_file)
        return int(self._seed_file.read_text()) if self._seed_file.exists() else None

    def keep_fresh_seed(self, seed: int) -> None:
        self._own.add(self._seed_file)
        with replacing(self._seed_file) as file:
            file.write(str(seed))

    def blocks(self, contest: Contest) -> list[Block]:
        return list(self._store(contest).blocks()) if self._path(contest).exists() else []

    def add(self, contest: Contest, block: Block) -> None:
        self._store(contest).add(block)

    def remove(self) -> None:
        """Another run to the same file may have left games too, and those stay."""
        for path in self._own - {self._seed_file}:
            shutil.rmtree(path, ignore_errors=True)
        with contextlib.suppress(OSError):
            if self._seed_file in self._own:
                self._seed_file.unlink(missing_ok=True)
            self.folder.rmdir()

    def _path(self, contest: Contest) -> Path:
        return self.folder / hashlib.sha256(json.dumps(describe(contest)).encode()).hexdigest()[:16]

    def _store(self, contest: Contest) -> Store:
        self._own.add(path := self._path(contest))
        store = Store(path)
        store.create(describe(contest))
        return store


def play_matchups(
    contests: Sequence[Contest],
    checkpoint: Checkpoint | None,
    workers: int | None,
    ray: str | None,
    progress: Progress,
) -> list[list[Block]]:
    """Each contest's blocks: those that the checkpoint has, and then new ones."""
    blocks = [checkpoint.blocks(each) if checkpoint else [] for each in contests]
    played = [each[-1].stop if each else 0 for each in blocks]
    done, total = sum(played), sum(each.schedule.games for each in contests)
    progress(done, total)
    unfinished = [at for at, each in enumerate(contests) if played[at] < each.schedule.games]
    # Contests that are played together must begin at the same game.
    for first, group in itertools.groupby(unfinished, played.__getitem__):
        places = list(group)
        new = play_contests([contests[at] for at in places], workers=workers, ray=ray, first=first)
        with contextlib.closing(new):
            for place, block in new:
                if checkpoint:
                    checkpoint.add(contests[places[place]], block)
                blocks[places[place]].append(block)
                done += len(block.scores)
                progress(done, total)
    return blocks
