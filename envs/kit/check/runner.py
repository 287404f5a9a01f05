"""Running the checks in a process of their own, so that a crash or a hang is a failure too."""

import functools
import os
import pickle
import random
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import cloudpickle
from loky.backend import get_context

from pastryzoo.envs.game import Game
from pastryzoo.envs.kit.check import (
    batches,
    information,
    interfaces,
    learning,
    repeatability,
    rules,
    storage,
    twins,
)
from pastryzoo.envs.kit.check.harness import Check, Harness, Policy, Trace, cause, expect

EFFORT = 5
PATIENCE = 60.0
"""The seconds that one step of a check may take. Compiling does not count."""

Stages = Sequence[Sequence[Check]]
"""Each stage rests on those before it, so none follows a failure."""


class Result(NamedTuple):
    check: str
    fault: str | None = None
    """What is wrong and how to get there; None if the check passed."""
    value: object = None


class _Begun(NamedTuple):
    check: str


def stages_for(game: Game) -> Stages:
    pictures = [information.nothing_hidden_is_drawn] if game.parts.drawing else []
    hidden = [*information.CHECKS, *pictures, *twins.CHECKS]
    return [
        [rules.games_end],
        [
            *rules.CHECKS,
            *hidden,
            *interfaces.CHECKS,
            *batches.CHECKS,
            *learning.CHECKS,
            *repeatability.CHECKS,
            storage.stored_states_come_back,
        ],
        [storage.damaged_states_are_refused],
    ]


def run_checks(game: Game, policies: Sequence[Policy], last: Stages) -> Iterator[Result]:
    """Every check of a game, and then the stages `last`."""
    stages = [*stages_for(game), *last, [repeatability.fingerprint]]
    for result in run_stages(game, stages, policies):
        if result.check != "fingerprint" or result.fault:
            yield result
        else:
            same = functools.partial(processes_agree, expected=result.value)
            *_, result = run_stages(game, [[same]])
            yield result


def processes_agree(harness: Harness, expected: object) -> None:
    fault = "another process plays or shows this game otherwise: look for sets and global chance"
    expect(repeatability.fingerprint(harness) == expected, fault)


def run_stages(game: Game, stages: Stages, policies: Sequence[Policy] = ()) -> Iterator[Result]:
    """Run checks in a new process, where compiled code checks its bounds."""
    context = get_context("loky")
    ours, theirs = context.Pipe()
    env = {"NUMBA_BOUNDSCHECK": "1", "PYTHONHASHSEED": str(random.SystemRandom().getrandbits(32))}
    work = cloudpickle.dumps((game, stages, policies, EFFORT))
    process = context.Process(target=_serve, args=(theirs, work), env=env, daemon=True)
    process.start()
    theirs.close()
    check, trace = "the game loads in a new process", Trace()
    try:
        ours.recv()  # Python has started, however long that took.
        while ours.poll(PATIENCE):
            match ours.recv():
                case None:
                    return
                case _Begun(check):
                    trace = Trace()
                case Result(fault=fault, value=value):
                    yield Result(check, fault and _located(fault, game, trace), value)
                case update:
                    trace.update(update)
        fault = f"it hangs: no progress in {PATIENCE:g} seconds"
    except (EOFError, ConnectionError):
        process.join()
        fault = f"it crashes the process, with exit code {process.exitcode}"
    finally:
        ours.close()
        process.terminate()
        process.join()
    yield Result(check, _located(fault, game, trace))


def _located(fault: str, game: Game, trace: Trace) -> str:
    return f"{fault}\nTo reproduce: {game!r}, then {trace}" if str(trace) else fault


def _serve(connection: Connection, work: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    lock = threading.Lock()

    def send(message: Any) -> None:
        with lock:
            connection.send(message)

    send("")
    threading.Thread(target=_watch, args=(connection, send), daemon=True).start()
    game, stages, policies, effort = pickle.loads(work)
    harness = Harness(game, send, policies, effort)
    for stage in stages:
        results = []
        for check in stage:
            name = getattr(check, "func", check).__name__.replace("_", " ")
            send(_Begun(name))
            try:
                results.append(Result(name, value=check(harness)))
            except Exception as error:
                results.append(Result(name, cause(error)))
            send(results[-1])
        if any(result.fault for result in results):
            break
    send(None)


def _watch(connection: Connection, send: Callable[[Any], None]) -> None:
    """Report importing and compiling as progress, and end the process when its parent has gone."""
    main = threading.main_thread().ident or 0
    while not connection.poll(0.5):
        stack = traceback.walk_stack(sys._current_frames()[main])
        modules = [str(frame.f_globals.get("__name__")) for frame, _ in stack]
        if any(module.startswith(("importlib.", "numba.")) for module in modules):
            send("")
    os._exit(1)
