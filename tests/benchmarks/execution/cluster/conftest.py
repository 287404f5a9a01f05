"""These tests start Ray, so they run only by `make cluster`, with nothing but loopback."""

import os
import secrets
import shutil
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from pastryzoo.agents.runner.monitor import stop_monitor
from tests.benchmarks.execution.cluster.nodes import Cluster, wait_until
from tools import loopback_only


def running():
    return {each for each in psutil.process_iter(["status"]) if each.info["status"] != "zombie"}


@pytest.fixture(scope="session", autouse=True)
def isolated():
    loopback_only.check()
    before = running()
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("RAY_ADDRESS", raising=False)
        # Ray lowers its workers' priority, and on a busy machine they would starve.
        patch.setenv("RAY_worker_niceness", "0")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        yield
    stop_monitor()
    assert "ray" not in sys.modules
    wait_until(lambda: running() <= before, 30)


@pytest.fixture(scope="module")
def root():
    # Short, because the paths of Ray's sockets must be.
    with tempfile.TemporaryDirectory(prefix="", dir="/tmp") as folder:
        Path(folder, "driver").mkdir()
        yield Path(folder)


@pytest.fixture(scope="module")
def cluster(root):
    started = Cluster(root)
    yield started
    started.kill()


@pytest.fixture(autouse=True)
def desk(root, monkeypatch):
    """The driver's working and temporary folder, with a user's agents in it."""
    folder = Path(tempfile.mkdtemp(dir=root / "driver"))
    shutil.copytree(Path(__file__).with_name("desk"), folder, dirs_exist_ok=True)
    monkeypatch.chdir(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.syspath_prepend(folder)
    yield folder
    for name, module in list(sys.modules.items()):
        if (getattr(module, "__file__", None) or "").startswith(f"{folder}{os.sep}"):
            del sys.modules[name]
