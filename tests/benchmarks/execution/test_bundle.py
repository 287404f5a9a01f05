"""What is packed for a cluster. tests/benchmarks/execution/cluster runs Ray itself."""

import functools
import pickle
import shutil
import sys
import threading
from pathlib import Path

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.agents.runner.entrants import enter
from pastryzoo.app.cli import main
from pastryzoo.benchmarks.execution.cluster import bundle as bundles
from pastryzoo.benchmarks.execution.cluster.bundle import Bundle
from pastryzoo.benchmarks.execution.cluster.connection import check_address
from pastryzoo.envs import load

GAME = load("patissier", num_players=2)
BOT = """
import json, numpy, pastryzoo.envs

class Bot:
    def __init__(self, game, seed):
        self.files = ("data/net.bin", ".key", "../outside.txt", "data", "no\\0file", "x" * 999)

    def act(self, view):
        from bundled_tools.deep import thought
        import bundled_absent
"""
DESK = {
    "bundled_bot.py": BOT,
    "bundled_tools/__init__.py": "",
    "bundled_tools/deep.py": "import bundled_helper, bundled_bot",
    "bundled_tools/broken.py": "def",
    "bundled_tools/table.npy": "1",
    "bundled_helper.py": "",
    "data/net.bin": "2",
}
LEFT = ["bundled_other.py", "data/other.bin", ".key", "../outside.txt", "bundled_tools/.git/HEAD"]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    for name, text in (DESK | dict.fromkeys([*LEFT, "random", "a b.safetensors"], "3")).items():
        (tmp_path / "desk" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "desk" / name).write_text(text)
    monkeypatch.chdir(tmp_path / "desk")
    monkeypatch.syspath_prepend(tmp_path / "desk")
    yield tmp_path / "desk"
    sys.modules.pop("bundled_bot", None)


def unpacked(bundle, folder):
    bundle.write(folder)
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_an_agent_takes_what_it_imports_and_names_and_no_more(tmp_path):
    by_spec, by_class = Bundle(), Bundle()
    agent = make_agent("bundled_bot:Bot", GAME, 0)
    by_spec.add_entrant(*enter(GAME, ["bundled_bot:Bot"]))
    by_class.add_factory(functools.partial(type(agent)))
    assert unpacked(by_spec, tmp_path / "a") == unpacked(by_class, tmp_path / "b") == DESK


def test_a_function_takes_the_files_that_it_names():
    bundle, path = Bundle(), Path("data/other.bin")
    bundle.add_factory(lambda game, seed: make_agent("a b.safetensors", game, path))
    assert {"a b.safetensors", "data/other.bin"} <= set(bundle.files)


@pytest.mark.parametrize("form", ["{}", "weights:path={}", "weights: temperature=1, path = {} "])
@pytest.mark.parametrize("folder", ["", "../desk/", "{desk}/"])
def test_weights_travel_inside_their_entrant(form, folder, desk):
    bundle, view = Bundle(), GAME.new_state(0).view(0)
    path = Path(shutil.copy(shipped_path(GAME), "a b.safetensors"))
    spec = form.format(folder.format(desk=desk) + "a b.safetensors")
    expected = make_agent(spec, GAME, 0).act(view)
    name = bundle.add_object(bundle.add_entrant(*enter(GAME, [spec])))
    path.unlink()
    assert list(bundle.files) == [name]
    assert pickle.loads(bundle.files[name]).build(GAME, 0).act(view) == expected


@pytest.mark.parametrize(
    "spec",
    ["random", "ismcts:simulations=5", "llm:model=random,base_url=http://127.0.0.1:9/v1,key_env="],
)
def test_other_specs_take_nothing_even_if_a_file_has_their_name(spec):
    bundle = Bundle()
    assert bundle.add_entrant(*enter(GAME, [spec])).factory == spec
    assert not bundle.files


def test_what_cannot_be_sent_is_named(tmp_path, monkeypatch):
    bundle = Bundle()
    with pytest.raises(ValueError, match="cannot be pickled"):
        bundle.add_factory(functools.partial(print, threading.Lock()))
    monkeypatch.setattr(bundles, "BUNDLE_BYTES", bundles.BUNDLE_BYTES._replace(most=0))
    bundle.add_entrant(*enter(GAME, ["bundled_bot:Bot"]))
    with pytest.raises(ValueError, match=r"bundled_bot\.py is the largest"):
        bundle.write(tmp_path)


@pytest.mark.parametrize("address", ["auto", "my-head.lan:6379", "127.0.0.1:1", "[::1]:65535"])
def test_an_address_needs_the_extra(address, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ValueError, match="needs the ray extra"):
        check_address(address)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        *(([each], "HOST:PORT") for each in ("", "local", "head", "6379", "ray://head:10001")),
        *(([each], "HOST:PORT") for each in ("head:0", "head:65536", "head:６", "head:1\n")),
        (["auto", "--workers", "2"], "not both"),
    ],
)
def test_a_bad_address_is_one_line_and_writes_nothing(flags, message, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    command = "arena patissier --agents random random --out out --ray"
    assert main([*command.split(), *flags]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("out").exists()
