"""Timing an installation of pastryzoo in new processes: this one, or another release beside it.

The scripts use only what every release since 0.1.0 has.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import IO, NamedTuple, cast

from pastryzoo.benchmarks.speed.trials import Work
from pastryzoo.envs import Game
from pastryzoo.envs.registry import listing_for

BARE_IMPORTS = "import numba, pettingzoo"

_WORK = """
import sys, time
from pastryzoo.benchmarks.speed import ours
from pastryzoo.envs import load
from pastryzoo.envs.aec import GameEnv

work = ours.{}
for _ in sys.stdin:
    # Long enough for the pipe's delay not to count.
    steps, began = 0, time.perf_counter()
    while time.perf_counter() - began < 0.02:
        steps += work()
    print(steps, flush=True)
"""

_TRAINING = """
import sys, tempfile
from stable_baselines3.common.callbacks import BaseCallback
from pastryzoo.envs import load
from pastryzoo.training import train

class BetweenUpdates(BaseCallback):
    steps = 0
    def _on_step(self):
        return True
    def _on_rollout_start(self):
        steps, self.steps = self.model.num_timesteps - self.steps, self.model.num_timesteps
        if steps:
            print(steps, flush=True)
        {between}

with tempfile.TemporaryDirectory() as out:
    settings = dict(num_players=load({game!r}).num_players, steps=10**9, {settings})
    train({game!r}, out, callback=BetweenUpdates(), **settings)
"""


def name_of(game: Game) -> str:
    """Without its version if it is the newest, since release 0.1.0 takes none."""
    is_newest = listing_for(game.name) == listing_for(game.versioned_name)
    return game.name if is_newest else game.versioned_name


def first_step(game: str) -> str:
    return (
        "from pastryzoo.envs.aec import GameEnv\n"
        f"env = GameEnv({game!r})\n"
        "env.reset(seed=0)\n"
        "env.step(env.last()[0]['action_mask'].argmax())"
    )


def first_update(game: str) -> str:
    return _TRAINING.format(game=game, settings="", between="if steps: sys.exit()")


def aec_games(game: str) -> str:
    return _WORK.format(f"aec_games(GameEnv({game!r}))")


def batch_steps(game: str, games: int, threads: int) -> str:
    return _WORK.format(f"batch_steps(load({game!r}), {games}, {threads})")


def searches(game: str) -> str:
    return _WORK.format(f"searches(load({game!r}))")


def updates(game: str, threads: int) -> str:
    settings = f"imitation=0, threads={threads}"
    return _TRAINING.format(
        game=game, settings=settings, between="sys.stdin.readline() or sys.exit()"
    )


class Installation(NamedTuple):
    python: str = sys.executable

    def version(self) -> str:
        script = "import importlib.metadata as found; print(found.version('pastryzoo'))"
        return self._run(script).strip()

    def seconds_for(self, script: str) -> float:
        began = time.perf_counter()
        self._run(script)
        return time.perf_counter() - began

    def seconds_from_cold(self, script: str) -> float:
        """With an empty compile cache."""
        with tempfile.TemporaryDirectory() as cache:
            began = time.perf_counter()
            self._run(script, NUMBA_CACHE_DIR=cache)
            return time.perf_counter() - began

    @contextlib.contextmanager
    def working(self, script: str) -> Iterator[Work]:
        """Run a script that works whenever it reads a line, and then prints its steps."""
        command, pipe = self._command(script), subprocess.PIPE
        with (
            tempfile.TemporaryFile("w+", errors="replace") as errors,
            subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=errors) as process,
        ):
            requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

            def work() -> int:
                with contextlib.suppress(BrokenPipeError):
                    requests.write(b"\n")
                if not (steps := replies.readline()):
                    process.wait()
                    errors.seek(0)
                    raise self._failure(errors.read())
                return int(steps)

            yield work

    def _command(self, script: str) -> list[str]:
        # With -P, no file of the working folder can stand in for a module.
        return [self.python, "-P", "-c", script]

    def _run(self, script: str, **variables: str) -> str:
        run = subprocess.run(
            self._command(script),
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        if run.returncode:
            raise self._failure(run.stderr)
        return run.stdout

    def _failure(self, errors: str) -> ChildProcessError:
        cause = errors.strip().rpartition("\n")[2][-200:]
        return ChildProcessError(f"a process of {self.python} failed: {cause or 'no message'}")
