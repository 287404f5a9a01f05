"""A real Ray cluster on loopback, whose nodes cannot see the driver's files."""

import contextlib
import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tools import loopback_only

RAY = str(Path(sys.executable).with_name("ray"))
HIDE_THEN_RUN = """
while [ "$1" != -- ]; do mount -t tmpfs hidden "$1" || exit; shift; done
shift; exec "$@"
"""
# The defaults take 15 seconds or more to notice a dead node.
HEAD = [
    "--head",
    "--port=6379",
    "--include-dashboard=false",
    '--system-config={"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}',
]


class Node:
    """It sees empty folders in the place of the `hidden` ones."""

    def __init__(self, name, host, home, flags, hidden, variables):
        loopback_only.check()
        self.name, self.host = name, host
        home.mkdir()
        log = home / "log"
        command = [RAY, "start", "--block", "--disable-usage-stats", *flags]
        command += [f"--node-ip-address={host}", "--object-store-memory=100000000"]
        command += ["--min-worker-port=0", "--max-worker-port=0", "--include-log-monitor=false"]
        with log.open("w") as output:
            self._process = psutil.Popen(
                ["unshare", "--mount", "sh", "-c", HIDE_THEN_RUN, "sh", *hidden, "--", *command],
                cwd=home,
                env=os.environ
                | {"NODE_NAME": name, "TMPDIR": str(home), "PYTHONUNBUFFERED": "1"}
                | variables,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            wait_until(lambda: "Ray runtime started" in log.read_text() or self._process.poll())
            assert self._process.poll() is None, log.read_text()
        except BaseException:
            self.kill()
            raise

    def busy_workers(self):
        busy = []
        for process in self._process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if "".join(process.cmdline()).startswith("ray::run_on_node"):
                    busy.append(process)
        return busy

    def kill(self):
        if self._process.poll() is None:
            for process in [self._process, *self._process.children(recursive=True)]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            self._process.wait()


class Cluster:
    """`root / "driver"` is the driver's own."""

    address = "127.0.0.2:6379"

    def __init__(self, root):
        self._root, self._numbers, self._nodes = root, itertools.count(2), []
        self.head = self._start("head", [*HEAD, "--num-cpus=1"], [], {})

    def add_node(self, name, cpus=1, hidden=(), **variables):
        flags = [f"--address={self.address}", f"--num-cpus={cpus}"]
        return self._start(name, flags, [self._root / "2", *hidden], variables)

    def kill(self):
        for node in reversed(self._nodes):
            node.kill()

    def _start(self, name, flags, hidden, variables):
        number = next(self._numbers)
        home = self._root / str(number)
        flags = [*flags, f"--temp-dir={home}"]
        hidden = [self._root / "driver", *hidden]
        self._nodes.append(Node(name, f"127.0.0.{number}", home, flags, hidden, variables))
        return self._nodes[-1]


@contextlib.contextmanager
def running_driver(command, **settings):
    with subprocess.Popen(command, **settings) as driver:
        try:
            yield driver
        finally:
            driver.kill()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)
    return found
