"""Games from outside: by a call, by an entry point, and in several versions."""

import os
import pickle
import subprocess
import sys
from unittest import mock

import gymnasium
import pettingzoo
import pytest

from pastryzoo.envs import GAMES, Replay, load, register_game, registry
from pastryzoo.envs.petit_four import PetitFour
from tests.support.paths import ROOT


class Tart(PetitFour):
    name = "tart"


class SecondTart(Tart):
    version = 1


@pytest.fixture(autouse=True)
def _undo_registrations(monkeypatch):
    # OpenSpiel cannot forget a game, so it must not hear of these.
    monkeypatch.setattr(registry, "_listeners", registry._listeners[:1])
    with (
        mock.patch.dict(GAMES),
        mock.patch.dict(registry.VERSIONS),
        mock.patch.dict(os.environ),
        mock.patch.dict(gymnasium.registry),
        mock.patch.dict(pettingzoo.env_registry.registration.aec_registry),
        mock.patch.dict(pettingzoo.env_registry.registration.parallel_registry),
    ):
        yield


@pytest.mark.filterwarnings("ignore:.*is out of date")
def test_a_name_gives_the_lowest_version_and_each_has_its_ids():
    register_game("tart_v1", SecondTart)
    assert load("tart").version == 1
    register_game("tart", f"{__name__}:Tart")
    assert [load(name).version for name in ("tart", "tart_v0", "tart_v1")] == [0, 0, 1]
    assert (GAMES["tart"].version, load("tart").num_players) == (0, 2)
    assert repr(load("tart_v1")).startswith("load('tart_v1',")
    for version, kind in enumerate((Tart, SecondTart)):
        assert type(gymnasium.make(f"pastryzoo/Tart-v{version}").unwrapped.game) is kind
        assert type(pettingzoo.make("aec", f"pastryzoo/tart-v{version}").game) is kind
    with pytest.raises(ValueError, match=r"unknown game 'tart_v2'.* tart, tart_v1$"):
        load("tart_v2")


def test_a_registered_game_has_a_parallel_env_and_takes_a_pool():
    register_game("tart", Tart)
    assert type(pettingzoo.make("parallel", "pastryzoo/tart-v0").game) is Tart
    env = gymnasium.make("pastryzoo/Tart-v0", opponents={"mine": "random"})
    assert env.reset(seed=0)[1]["opponents"] == ("mine",)


def test_stored_files_get_the_version_that_they_name():
    register_game("tart", Tart)
    register_game("tart_v1", SecondTart)
    state = load("tart_v1").new_state(0)
    stored = Replay(state).to_dict()
    assert type(Replay.from_dict(stored).game) is SecondTart
    with pytest.raises(ValueError, match="has version 0 and 1 of tart, not 2"):
        Replay.from_dict(stored | {"version": 2})
    with pytest.raises(ValueError, match="its version is 1, but 0 is needed"):
        load("tart").state_from_dict(state.to_dict())


def test_a_game_that_arrives_by_pickle_can_be_asked_for_by_name():
    assert pickle.loads(pickle.dumps(SecondTart(num_players=3))).num_players == 3
    assert type(load("tart_v1")) is SecondTart


def test_registering_again_does_no_harm():
    for game in (Tart, f"{__name__}:Tart", Tart):
        register_game("tart", game)
    assert type(load("tart")) is Tart


@pytest.mark.parametrize(
    ("name", "game", "message"),
    [
        ("Tart", Tart, "lowercase words"),
        (None, Tart, "lowercase words"),
        ("tart", "tarts.Tart", "'module:Class'"),
        ("tart", dict, "subclass of kit.BaseGame"),
        ("flan", Tart, "its name and version make it tart_v0"),
        ("tart", SecondTart, "its name and version make it tart_v1"),
        ("petit_four", type("Mine", (PetitFour,), {}), "petit_four_v0 is taken by pastryzoo"),
        ("petit_four", "nowhere:Game", "petit_four_v0 is taken by pastryzoo"),
    ],
)
def test_a_bad_registration_is_refused_and_changes_nothing(name, game, message):
    before = dict(registry.VERSIONS), dict(os.environ)
    with pytest.raises(ValueError, match=message):
        register_game(name, game)
    assert (registry.VERSIONS, os.environ) == before


def test_two_names_cannot_share_a_gymnasium_id():
    register_game("tart_2", "nowhere:Game")
    with pytest.raises(ValueError, match="share the id pastryzoo/Tart2-v0"):
        register_game("tart2", "nowhere:Game")


def install(folder, package, *entries):
    info = folder / f"{package}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("\n".join(["[pastryzoo.games]", *entries]))


CHILD = """
import sys
from pastryzoo.envs import load, register_game
assert not {"tarts", "pastryzoo.envs.petit_four"} & sys.modules.keys()
for name in ("flan", "tart", "petit_four", "burnt", "twice"):
    try:
        print(type(load(name)).__name__)
    except ValueError as error:
        print(error)
import pyspiel, pastryzoo.envs.openspiel
register_game("flan_v1", "tarts:SecondFlan")
for name in ("flan_v0", "flan_v1"):
    print(pyspiel.load_game(f"pastryzoo_{name}").unwrapped.versioned_name)
"""
TARTS = """
from pastryzoo.envs.petit_four import PetitFour
class Flan(PetitFour): name = "flan"
class SecondFlan(Flan): version = 1
class Tart(PetitFour): name = "tart"
"""


def test_a_new_process_has_installed_games_and_its_parents_and_bad_ones_spoil_no_other(tmp_path):
    (tmp_path / "tarts.py").write_text(TARTS)
    (tmp_path / "burnt.py").write_text("1 / 0")
    install(tmp_path, "one", "flan = tarts : Flan", "burnt = burnt:Game", "twice = one:Game")
    install(tmp_path, "two", "twice = two:Game", "petit_four = two:Game", "Odd Name = two:Game")
    register_game("tart", "tarts:Tart")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    done = subprocess.run(
        [sys.executable, "-c", CHILD], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    *working, burnt, twice, first, second = done.stdout.splitlines()
    assert [*working, first, second] == ["Flan", "Tart", "PetitFour", "flan_v0", "flan_v1"]
    assert burnt.startswith("the game burnt cannot be imported from burnt:Game: ZeroDivisionError")
    assert all(words in twice for words in ("one:Game", "two:Game", "claim the name twice_v0"))
    for warning in ("petit_four_v0 is built in", "not 'Odd Name'", "burnt is not in OpenSpiel"):
        assert warning in done.stderr
