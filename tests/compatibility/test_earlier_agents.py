"""What was begun with the `ppo` and `champion` of release 0.1.0 goes on with those."""

import json
import shutil

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.network import shipped
from pastryzoo.agents.network.shipped import in_first_release
from pastryzoo.agents.runner.identity import fingerprint_0_1
from pastryzoo.benchmarks import run_arena
from pastryzoo.benchmarks.suite import ladder
from pastryzoo.envs import load
from pastryzoo.training import train
from pastryzoo.training.config import make_config
from tests.support.paths import FORMATS

GAME = load("patissier", num_players=2)
FIELD = ["ppo", "champion", "ppo:temperature=1"]
FOLDERS = FORMATS / "shipped-agents-1"


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_releases_weights_are_those_of_the_ladder(name, players):
    game = load(name, num_players=players)
    old, pinned, new = (
        make_agent(spec, game).weights.digest
        for spec in ("ppo:release=0.1.0", "champion:release=0.2.0", "ppo")
    )
    assert old == make_agent(str(ladder.weights_file(game)), game).weights.digest != new == pinned


def test_an_unknown_release_is_refused():
    with pytest.raises(ValueError, match=r"release: input should be '0\.1\.0' or '0\.2\.0'"):
        make_agent("ppo:release=0.1", GAME)


@pytest.mark.parametrize("spec", ["heuristic", "ppo:Mine", "ppo:Mine:a=1", "ppo:release=0.2.0"])
def test_other_specs_mean_what_they_did(spec):
    assert in_first_release(spec) == spec


def test_an_arena_goes_on_and_grows_with_them(tmp_path):
    def games_of(out, agents, games):
        result = run_arena(GAME, agents, tmp_path / out, games=games, workers=1)
        return result, (tmp_path / out / "games.csv").read_text()

    shutil.copytree(FOLDERS / "arena", tmp_path / "old")
    games_of("old", FIELD, 12)
    grown, games = games_of("old", FIELD, 18)
    assert "champion plays as in pastryzoo 0.1.0, which made the folder" in grown.warnings
    pinned = {spec: in_first_release(spec) for spec in FIELD}
    games_of("pinned", pinned, 6), games_of("pinned", pinned, 12)
    assert games == games_of("pinned", pinned, 18)[1] != games_of("new", FIELD, 18)[1]


def test_a_training_run_resumes_with_them(tmp_path):
    shutil.copytree(FOLDERS / "run", tmp_path, dirs_exist_ok=True)
    shares = []
    settings = {"layers": [8], "league": {"ppo": 1}, "steps": 600, "games": 4, "batch_size": 128}
    path = train(
        "patissier", tmp_path, num_players=2, progress=lambda at, _: shares.append(at), **settings
    )
    assert 0 < shares[0] < shares[-1] == 1
    record = make_agent(str(path), GAME).weights.label.training
    old = train("patissier", tmp_path / "new", num_players=2, **settings).with_name("run.json")
    assert record["fingerprints"]["ppo"] != json.loads(old.read_text())["fingerprints"]["ppo"]


def test_a_run_that_started_from_ppo_resumes_with_its_shape(tmp_path):
    settings = {"num_players": 2, "steps": 1, "games": 1}
    record = train("patissier", tmp_path, start="ppo:release=0.1.0", **settings).with_name(
        "run.json"
    )
    stored = json.loads(record.read_text())
    stored["config"]["start"] = "ppo"
    del stored["config"]["encoding"]
    stored["versions"]["pastryzoo"] = "0.1.0"
    stored["fingerprints"]["ppo"] = fingerprint_0_1("ppo", "ppo")
    record.write_text(json.dumps(stored))
    weights = make_agent(str(train("patissier", tmp_path, start="ppo", **settings)), GAME).weights
    assert (weights.label.encoding, weights.widths("shared")) == ("patissier-1", [192, 96])


def test_a_program_may_still_give_the_layers_of_that_ppo(tmp_path):
    path = train(
        "patissier", tmp_path, num_players=2, steps=1, games=1, start="ppo", layers=[192, 96]
    )
    config = make_agent(str(path), GAME).weights.label.training["config"]
    assert (config["start"], config["encoding"]) == ("ppo:release=0.1.0", "patissier-1")


def test_a_game_with_no_earlier_ppo_may_give_layers_too(tmp_path, monkeypatch):
    shutil.copy(shipped.shipped_path(GAME), tmp_path)
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    settings = {"num_players": 2, "start": "ppo", "layers": [300, 150]}
    assert make_config("patissier", None, settings).start == "ppo"
