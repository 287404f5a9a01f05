"""A user's agent in a process of its own, where it can be timed and may crash."""

import contextlib
import dataclasses
import io
import itertools
import os
import pickle
import signal
import sys
from typing import Any

import cloudpickle
from loky.backend import get_context
from loky.backend.utils import kill_process_tree

from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.forfeits import ForfeitError, describe, outside_failure
from pastryzoo.agents.runner.processes import begin_child, starting_processes
from pastryzoo.agents.user_modules import Sources
from pastryzoo.envs import Game

SECONDS_TO_BUILD = 60.0
"""On top of a move's time, for `__init__` and `reset`, where a model is loaded or compiled."""
_SENT_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP")


class AgentProcesses:
    """With `move_seconds`, a process for each user's agent. They start again after `close`."""

    def __init__(self, game: Game, move_seconds: float | None) -> None:
        self._game, self._move_seconds = game, move_seconds
        self._processes: list[AgentProcess] = []

    def isolated(self, entrant: Entrant) -> Entrant:
        if self._move_seconds is None or not is_timed(entrant):
            return entrant
        self._processes.append(AgentProcess(entrant, self._game, self._move_seconds))
        return self._processes[-1].entrant

    def close(self) -> None:
        for process in self._processes:
            process.close()


def is_timed(entrant: Entrant) -> bool:
    """Built-in agents are not. The time of `llm` is a service's, and has its own limit."""
    return entrant.interface is not Interface.TABLES and not isinstance(entrant.factory, str)


class AgentProcess:
    """Holds an entrant's instances. It starts on first use, and again after each death."""

    def __init__(self, entrant: Entrant, game: Game, move_seconds: float) -> None:
        self._entrant, self._game, self._move_seconds = entrant, game, move_seconds
        self._process: Any = None
        self._keys = itertools.count()
        self._alive: set[int] = set()
        self._dropped: list[int] = []

    @property
    def entrant(self) -> Entrant:
        """The same entrant, whose instances pass every call on to the process."""
        return dataclasses.replace(
            self._entrant, factory=lambda game, seed: _Remote(self, next(self._keys), seed)
        )

    def call(self, key: int, seed: int, method: str, arguments: Any, keywords: Any) -> Any:
        """Call a method of an instance, which is first built and reset if the process lacks it."""
        if key not in self._alive:
            if method == "counts":
                return {}
            self._ask((key, "build", [seed], {}), self._move_seconds + SECONDS_TO_BUILD, "to start")
            self._alive.add(key)
        if method == "reset":
            return None
        return self._ask((key, method, arguments, keywords), self._move_seconds, "for a move")

    def drop(self, key: int) -> None:
        self._alive.discard(key)
        self._dropped.append(key)

    def close(self) -> None:
        if self._process:
            kill_process_tree(self._process)
            self._connection.close()
        self._process, self._alive = None, set()

    def _start(self) -> None:
        context = get_context("loky")
        self._connection, theirs = context.Pipe()
        try:
            packed = cloudpickle.dumps((self._entrant, self._game))
        except (pickle.PicklingError, TypeError, ValueError):
            raise ChildProcessError(
                "it cannot be pickled for a process of its own: name it as module:Class"
            ) from None
        arguments = theirs, os.getpid(), self._entrant.identity.sources, packed
        with starting_processes(), theirs:
            process = context.Process(target=_serve, args=arguments)
            process.start()
            self._process = process
        # No move has been asked for yet, so no failure here is a forfeit.
        try:
            refusal = self._connection.recv()
        except (EOFError, OSError):
            refusal = "its process died as it started"
        if refusal:
            self.close()
            raise ChildProcessError(refusal)

    def _ask(self, request: tuple[Any, ...], seconds: float, purpose: str) -> Any:
        if not self._process:
            self._start()
        message = io.BytesIO()
        dropped, self._dropped = self._dropped, []
        _Sender(message).dump((dropped, request))
        try:
            self._connection.send_bytes(message.getvalue())
            reply = self._connection.recv() if self._connection.poll(seconds) else None
        except (EOFError, OSError):
            raise self._death() from None
        if reply is None:
            self.close()
            raise ForfeitError(f"took more than {seconds:g} s {purpose}", was_late=True)
        if isinstance(reply, BaseException):
            raise reply
        return reply[0]

    def _death(self) -> Exception:
        self._process.join(5)
        status = self._process.exitcode or 0
        self.close()
        name = signal.Signals(-status).name if status < 0 else f"exit status {status}"
        if name in _SENT_FROM_OUTSIDE:
            return ChildProcessError(f"its process was ended by {name}, as when memory runs out")
        return ForfeitError(f"ended its process, with {name}")


class _Remote:
    def __init__(self, process: AgentProcess, key: int, seed: int) -> None:
        self._process, self._key, self._seed = process, key, seed

    def __getattr__(self, method: str) -> Any:
        return lambda *given, **named: self._process.call(
            self._key, self._seed, method, given, named
        )

    def __del__(self) -> None:
        self._process.drop(self._key)


class _Sender(pickle.Pickler):
    """Leaves out a view's game, which the other side has, and would be slow to make again."""

    def persistent_id(self, value: Any) -> str | None:
        return "game" if isinstance(value, Game) else None


class _Receiver(pickle.Unpickler):
    game: Game

    def persistent_load(self, name: Any) -> Game:
        return self.game


def _serve(connection: Any, parent: int, sources: Sources, packed: bytes) -> None:
    begin_child(parent, sources)
    try:
        entrant, game = pickle.loads(packed)
        entrant.warm_up(game)
    except Exception as error:
        connection.send(str(error) or type(error).__name__)
        return
    connection.send(None)
    agents: dict[int, Any] = {}
    with contextlib.suppress(EOFError, OSError):
        while True:
            receiver = _Receiver(io.BytesIO(connection.recv_bytes()))
            receiver.game = game
            dropped, (key, method, arguments, keywords) = receiver.load()
            for each in dropped:
                agents.pop(each, None)
            try:
                if method == "build":
                    agents[key] = entrant.build(game, *arguments)
                    method, arguments = "reset", []
                answer = getattr(agents[key], method, dict)(*arguments, **keywords)
                # The process is killed in the end, with whatever it has not yet printed.
                sys.stdout.flush()
                reply = cloudpickle.dumps((None if method == "reset" else answer,))
            except BaseException as error:
                reply = pickle.dumps(outside_failure(error) or ForfeitError(describe(error)))
            connection.send_bytes(reply)
