"""How long a new process takes to make its first move."""

import os
import subprocess
import sys
import tempfile
import time

BARE_IMPORTS = "import numba, pettingzoo"


def first_step(game: str) -> str:
    return (
        "from pastryzoo.envs.aec import GameEnv\n"
        f"env = GameEnv({game!r})\n"
        "env.reset(seed=0)\n"
        "env.step(env.last()[0]['action_mask'].argmax())"
    )


def seconds_for(script: str, cache: str | None = None) -> float:
    environment = os.environ | ({"NUMBA_CACHE_DIR": cache} if cache else {})
    began = time.perf_counter()
    run = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    if run.returncode:
        raise ChildProcessError(f"a new process failed to start: {run.stderr.strip()[-200:]}")
    return time.perf_counter() - began


def seconds_from_cold(game: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return seconds_for(first_step(game), cache)
