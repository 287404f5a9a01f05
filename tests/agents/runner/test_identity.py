"""What an agent's fingerprint notices, and what it lets pass."""

import functools
import importlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.runner.entrants import enter
from pastryzoo.envs import load

GAME = load("patissier", num_players=2)
NOTEBOOK = """
import functools, logging, numpy as np
WEIGHTS, NAMES, LOG = np.arange(3), {"a", "b", "c"}, logging.getLogger("mine")
NOISE, UNUSED, model = np.random.default_rng(), 1, None
@functools.cache
def helper(count): return count - 1
class Base:
    margin = 5
class Mine(Base):
    def __init__(self, game, seed, boldness=2):
        global model
        model = model or object()
    def act(self, view):
        LOG.debug(NAMES, NOISE.random())
        return view.legal_actions()[helper(WEIGHTS[1])]
"""
MODULE = """
import fingerprinted_helper
LIMIT, calls = 3, []
DEPTH = 2
cache = None
class Mine:
    def __init__(self, game, seed):
        global cache
        cache = object()
        calls.append("log.txt")
    def act(self, view):
        return open("net.pt")
"""


def fingerprint(source):
    return enter(GAME, [source])[0].fingerprint


def defined(text):
    names = {"__name__": "__main__"}
    exec(text, names)
    return names["Mine"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[helper(", "[-helper("),
        ("count - 1", "count - 2"),
        ("arange(3)", "arange(4)"),
        ("margin = 5", "margin = 6"),
        ("boldness=2", "boldness=3"),
        ('"c"', '"d"'),
    ],
)
def test_any_change_to_a_notebooks_agent_is_noticed(old, new):
    assert fingerprint(defined(NOTEBOOK)) not in (
        None,
        fingerprint(defined(NOTEBOOK.replace(old, new))),
    )


def test_a_notebooks_agent_is_the_same_after_other_edits_and_in_another_process():
    edited = "\n\n# A comment\n" + NOTEBOOK.replace("(), 1, None", "(), 2, None")
    script = f"""
from pastryzoo.agents import make_agent
from pastryzoo.agents.runner.entrants import enter
from pastryzoo.envs import load
{edited}
game = load("patissier", num_players=2)
for each in enter(game, [Mine, functools.partial(make_agent, "ppo")]):
    print(each.fingerprint)
"""
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    sources = defined(NOTEBOOK), functools.partial(make_agent, "ppo")
    assert printed.split() == [fingerprint(source) for source in sources]


def test_code_with_no_module_and_a_named_partial_are_told_apart():
    def from_text(text):
        exec(text, names := {})
        return names["Mine"]

    def named(boldness):
        return functools.update_wrapper(functools.partial(kind, boldness=boldness), kind)

    kind = defined(NOTEBOOK)
    sources = from_text(NOTEBOOK), from_text(NOTEBOOK.replace("[1]", "[2]")), named(1), named(2)
    assert len({None, *map(fingerprint, sources)}) == 5


def test_the_model_in_a_partial_is_known_by_its_weights():
    import torch

    def with_model(seed):
        torch.manual_seed(seed)
        return fingerprint(functools.partial(defined(NOTEBOOK), boldness=torch.nn.Linear(3, 2)))

    assert None is not with_model(0) == with_model(0) != with_model(1)
    # NumPy prints both of these alike.
    arrays = np.zeros(5000), np.eye(1, 5000, 2500)[0]
    assert (
        len({fingerprint(functools.partial(defined(NOTEBOOK), boldness=each)) for each in arrays})
        == 2
    )


def test_an_agent_that_cannot_be_read_has_no_fingerprint():
    assert fingerprint(functools.partial(defined(NOTEBOOK), boldness=threading.Lock()))
    assert fingerprint(functools.partial(defined(NOTEBOOK), boldness=(n for n in "ab"))) is None


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    files = {
        "fingerprinted.py": MODULE,
        "fingerprinted_helper.py": "",
        "net.pt": "1",
        "log.txt": "",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    yield importlib.import_module("fingerprinted")
    del sys.modules["fingerprinted"], sys.modules["fingerprinted_helper"]


@pytest.mark.parametrize(
    ("change", "is_noticed"),
    [
        (lambda module: Path("fingerprinted_helper.py").write_text("x = 1"), True),
        (lambda module: Path("net.pt").write_text("2"), True),
        (lambda module: setattr(module, "DEPTH", 3), True),
        (lambda module: setattr(module.Mine, "act", lambda self, view: 0), True),
        (lambda module: Path("log.txt").write_text("played"), False),
        (lambda module: module.Mine(GAME, 0), False),
    ],
)
def test_a_modules_agent_is_its_source_its_imports_and_its_models(module, change, is_noticed):
    before = fingerprint("fingerprinted:Mine")
    change(module)
    assert before
    assert (fingerprint("fingerprinted:Mine") != before) == is_noticed


def test_an_edit_counts_again_once_it_is_reloaded(module):
    Path("fingerprinted.py").write_text(MODULE.replace("DEPTH = 2", "DEPTH = 30"))
    stale = fingerprint("fingerprinted:Mine")
    importlib.reload(module)
    assert fingerprint("fingerprinted:Mine") != stale
