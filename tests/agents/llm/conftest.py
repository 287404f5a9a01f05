import os
import time
from types import SimpleNamespace

import pytest

from tests.support.model_server import ModelServer


@pytest.fixture
def server(monkeypatch):
    """A model on loopback, and an environment without the developer's own keys or proxies."""
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with ModelServer() as running:
        yield running


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    # Not `time.sleep` itself, which a run's own loops may need.
    clock = SimpleNamespace(sleep=slept.append, monotonic=time.monotonic)
    monkeypatch.setattr("pastryzoo.agents.llm.endpoint.time", clock)
    return slept
