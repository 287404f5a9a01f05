"""What a run reads from outside: once, from the right place, and with its warnings."""

import json
import shutil

import pytest

from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import load
from pastryzoo.training import run_sweep, train
from tests.training import bots

pytestmark = pytest.mark.usefixtures("no_curve")

GAME = load("patissier", num_players=2)
SMALL = {"num_players": 2, "steps": 600, "games": 4, "threads": 1}


@pytest.fixture
def file(tmp_path):
    return shutil.copy(shipped_path(GAME, "0.1.0"), tmp_path / "mine.safetensors")


def test_a_sweep_reads_its_start_teacher_and_rivals_once(file, tmp_path):
    spec = str(file)
    settings = SMALL | {"start": spec, "teacher": spec, "imitation": 0.5, "league": {spec: 1}}
    alone = train("patissier", tmp_path / "alone", seed=1, **settings)

    def delete(done, total):
        file.unlink(missing_ok=True)

    paths = run_sweep(
        "patissier", tmp_path / "sweep", [0, 1], workers=1, progress=delete, **settings
    )
    assert paths[1].read_bytes() == alone.read_bytes()


@pytest.mark.parametrize("release", ["0.1.0", None])
def test_a_run_resumes_only_against_the_same_weights(release, file, tmp_path):
    settings = SMALL | {"steps": 1, "league": {file: 1}}
    record = train("patissier", tmp_path / "run", **settings).with_name("run.json")
    if release:
        stored = json.loads(record.read_text())
        record.write_text(json.dumps(stored | {"versions": {"pastryzoo": release}}))
    shutil.copy(train("patissier", tmp_path / "run", **settings), file)
    with pytest.raises(ValueError, match="a different run: its fingerprint of"):
        train("patissier", tmp_path / "run", **settings)


def test_a_rival_that_fails_costs_no_finished_update(tmp_path, monkeypatch):
    settings = SMALL | {"league": {"tests.training.bots:Tiring": 1, "past": 1}, "layers": [8]}
    monkeypatch.setenv("TEST_MOVES", str(bots.Tiring.moves + 200))
    before, after = [], []
    with pytest.raises(ValueError, match=r"Tiring failed: .*out of flour"):
        train("patissier", tmp_path, progress=lambda spent, _: before.append(spent), **settings)
    monkeypatch.setenv("TEST_MOVES", "inf")
    resumed = train(
        "patissier", tmp_path, progress=lambda spent, _: after.append(spent), **settings
    )
    assert 0 < before[-1] == after[0] < 1
    assert resumed.read_bytes() == train("patissier", tmp_path / "whole", **settings).read_bytes()


def test_a_tilde_is_the_home_folder_in_every_path(file, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    text = 'start = "~/mine.safetensors"\nleague = { "weights:path=~/mine.safetensors" = 1 }'
    (tmp_path / "settings.toml").write_text(text)
    settings = SMALL | {"steps": 1, "config": "~/settings.toml"}
    assert train("patissier", "~/run", **settings) == tmp_path / "run/agent.safetensors"
    (path,) = run_sweep("patissier", "~/sweep", [0], **settings)
    assert path.read_bytes() == (tmp_path / "run/agent.safetensors").read_bytes()
    assert not list((tmp_path / "elsewhere").iterdir())


def test_weights_for_other_options_bring_a_warning_into_the_run(file, tmp_path):
    rival = "ppo:release=0.1.0"
    settings = SMALL | {"steps": 1, "options": {"recall": "table"}, "league": {rival: 1}}
    with pytest.warns(UserWarning, match="trained with recall='perfect'") as caught:
        weights = train("patissier", tmp_path / "run", start=file, **settings)
    stored = json.loads(weights.with_name("run.json").read_text())["warnings"]
    assert [str(each.message) for each in caught] == stored
    assert [each.partition(": ")[0] for each in stored] == [rival, f"start={file}"]
    assert Weights.load(weights, GAME).label.training["warnings"] == stored
