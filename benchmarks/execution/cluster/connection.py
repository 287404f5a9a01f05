"""`Cluster`: calling functions on the nodes of a Ray cluster."""

import contextlib
import functools
import importlib.util
import itertools
import logging
import pickle
import queue
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pastryzoo.benchmarks.execution.cluster.bundle import Bundle
from pastryzoo.benchmarks.execution.cluster.release import this_release
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.formatting import amount

_ADDRESS = re.compile(r"auto|(?:[\w-]+(?:\.[\w-]+)*\.?|\[[\da-fA-F:]+\]):(\d{1,5})", re.ASCII)
_DRIVER = Path(__file__).with_name("driver.py")
_SECONDS_OF_SILENCE = 40


def check_address(address: str) -> None:
    if not isinstance(address, str):
        raise WrongTypeError(f'a Ray address must be text such as "head:6379", not {address!r}')
    match = _ADDRESS.fullmatch(address)
    if not match or not 0 < int(match[1] or 1) < 2**16:
        raise ValueError(
            f"a Ray address must be the head's HOST:PORT, as `ray start` prints it, or auto; "
            f"not {address!r}"
        )
    if importlib.util.find_spec("ray") is None:
        raise ValueError(
            'a cluster needs the ray extra: run pip install ".[ray]" in a clone of pastryzoo'
        )


class Cluster:
    """Calls must be repeatable, because one is made again if its worker is lost."""

    def __init__(self, address: str, driver: subprocess.Popen[bytes]) -> None:
        self._address, self._driver = address, driver
        self._messages: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
        self._tickets = itertools.count()
        self._results: dict[int, Any] = {}
        self._cpus_by_node: dict[str, int] | None = None
        self._cpus_a_call = 1
        self._is_reached = self._is_stalled = False

    @property
    def cpus(self) -> int:
        """Nodes may come and go."""
        return sum((self._cpus_by_node or {}).values())

    def submit(self, function: Callable[..., Any], *arguments: Any, cpus: int = 1) -> int:
        """Returns a ticket for `result`. The call is made in a copy of the bundle's folder."""
        self._cpus_a_call = cpus
        return self._order(pickle.dumps(functools.partial(function, *arguments)), cpus, None)

    def result(self, ticket: int) -> Any:
        while ticket not in self._results:
            self._receive()
        return self._results.pop(ticket)

    def any_result(self) -> tuple[int, Any]:
        while not self._results:
            self._receive()
        ticket = next(iter(self._results))
        return ticket, self._results.pop(ticket)

    def join(self, folder: str) -> None:
        """Every call checks its node's release, but a wrong one should show before any work."""
        threading.Thread(target=self._listen, daemon=True).start()
        self._send(self._address, folder, this_release())
        while self._cpus_by_node is None:
            self._receive()
        nodes = [node for node, cpus in self._cpus_by_node.items() if cpus]
        for ticket in [self._order(None, 0, node) for node in nodes]:
            self.result(ticket)

    def _order(self, call: bytes | None, cpus: int, node: str | None) -> int:
        ticket = next(self._tickets)
        self._send(ticket, call, cpus, node)
        return ticket

    def _send(self, *message: Any) -> None:
        assert self._driver.stdin is not None
        # If the driver has ended, `_receive` says why.
        with contextlib.suppress(OSError):
            pickle.dump(message, self._driver.stdin)
            self._driver.stdin.flush()

    def _listen(self) -> None:
        assert self._driver.stdout is not None
        with self._driver.stdout as replies, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(replies))
        self._messages.put(("ended", "Ray's driver process ended"))

    def _receive(self) -> None:
        match self._next_message():
            case ("reached",):
                self._is_reached = True
            case ("nodes", cpus_by_node):
                self._cpus_by_node = cpus_by_node
                self._warn_if_stalled(max(cpus_by_node.values(), default=0))
            case ("answer", ticket, "done", result):
                self._results[ticket] = pickle.loads(result)
            case ("answer", _, outcome, cause):
                raise (ValueError if outcome == "refused" else ChildProcessError)(cause)
            case ("ended", cause):
                what = "cannot reach" if self._cpus_by_node is None else "lost"
                raise ConnectionError(f"{what} the Ray cluster at {self._address}: {cause}")

    def _next_message(self) -> tuple[Any, ...]:
        # Counted in steps, so that time spent suspended is not taken for silence.
        for _ in range(_SECONDS_OF_SILENCE):
            with contextlib.suppress(queue.Empty):
                return self._messages.get(timeout=1)
        cause = f"no answer in {_SECONDS_OF_SILENCE} seconds"
        if self._is_reached and self._cpus_by_node is None:
            cause += "; is that the head's port, and has this machine joined it with `ray start`?"
        return "ended", cause

    def _warn_if_stalled(self, most_cpus: int) -> None:
        was_stalled, self._is_stalled = self._is_stalled, most_cpus < self._cpus_a_call
        if self._is_stalled and not was_stalled:
            logging.getLogger("pastryzoo").warning(
                "pastryzoo is waiting for a Ray node with %s.", amount(self._cpus_a_call, "CPU")
            )


@contextlib.contextmanager
def connect(address: str, bundle: Bundle) -> Iterator[Cluster]:
    """Leaving ends whatever is still running on the cluster."""
    # In a session of its own, so that Ctrl-C is left to this process.
    driver = subprocess.Popen(
        [sys.executable, "-P", _DRIVER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        cluster = Cluster(address, driver)
        with tempfile.TemporaryDirectory(prefix="pastryzoo-") as folder:
            bundle.write(Path(folder))
            cluster.join(folder)
        yield cluster
    finally:
        driver.kill()
        driver.wait()
        assert driver.stdin is not None
        with contextlib.suppress(OSError):
            driver.stdin.close()
