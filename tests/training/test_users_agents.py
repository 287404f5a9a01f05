"""Users' agents in a run: as its teacher, and against the clock."""

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.app.cli import main
from pastryzoo.envs import load
from pastryzoo.training import train
from tests.support.networks import some_views
from tests.training import bots

pytestmark = pytest.mark.usefixtures("no_curve")

GAME = load("patissier", num_players=2)
SMALL = {"num_players": 2, "games": 4, "layers": [16], "batch_size": 32, "threads": 1}
TAUGHT = SMALL | {"imitation": 1, "league": {"random": 1}, "encoding": "plain", "steps": 2000}


@pytest.mark.parametrize(
    ("teacher", "pick"),
    [
        ("tests.training.bots:Highest", max),
        (bots.Highest, max),
        (bots.Highest(step=1), min),
        ("tests.training.bots:Lowest", min),
    ],
    ids=["a spec", "a class", "an object", "an agent with act"],
)
def test_the_policy_learns_the_teachers_moves(teacher, pick, tmp_path):
    weights = train("patissier", tmp_path, teacher=teacher, learning_rate=0.03, **TAUGHT)
    agent = make_agent(str(weights), GAME)
    views = [each for each in some_views(GAME, 80) if len(each.legal_actions()) > 1]
    assert np.mean([agent.act(each) == pick(each.legal_actions()) for each in views]) > 0.7


def test_a_run_resumes_only_with_the_same_teacher(tmp_path):
    for _ in range(2):
        train("patissier", tmp_path, **TAUGHT | {"steps": 1, "teacher": bots.Highest()})
    with pytest.raises(ValueError, match="its fingerprint of the teacher"):
        train("patissier", tmp_path, **TAUGHT | {"steps": 1, "teacher": bots.Highest(step=1)})


def test_a_teacher_that_fails_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"the teacher \S*Broken failed: .*out of flour"):
        train("patissier", tmp_path, teacher=bots.Broken, **TAUGHT)


def test_a_rival_that_hangs_stops_the_run_and_the_limit_changes_no_weights(
    tmp_path, monkeypatch, capsys
):
    settings = {"steps": 900, "threads": 2, "league": {"tests.training.bots:Sleepy": 1}}
    file, shares = tmp_path / "settings.toml", []
    lines = [f"{key} = {value}" for key, value in (SMALL | settings).items()]
    file.write_text("\n".join(lines).replace("': 1", "' = 1"))
    monkeypatch.setenv("TEST_MOVES", "400")
    flags = ["--config", str(file), "--out", str(tmp_path / "run"), "--move-seconds", "3"]
    assert main(["train", "patissier", *flags]) == 1
    assert "Sleepy failed: took more than 3 s for a move" in capsys.readouterr().err

    monkeypatch.setenv("TEST_MOVES", "inf")
    resumed = train(
        "patissier", tmp_path / "run", config=file, progress=lambda *at: shares.append(at[0])
    )
    assert 0 < shares[0] < 1
    assert resumed.read_bytes() == train("patissier", tmp_path / "whole", config=file).read_bytes()
