"""examples/rollout_search.py, at a small size."""

import re
import runpy
import sys

import pytest

from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from tests.support.paths import ROOT

EXAMPLE = runpy.run_path(str(ROOT / "examples" / "rollout_search.py"))
GAME = load("petit_four", reward="margin")


def test_both_searches_beat_the_agent_that_they_roll_out_with():
    search = EXAMPLE["RolloutSearch"](GAME, 0, samples=32, policy="random")
    assert EXAMPLE["play"](GAME, search, "random", 300, 0) > 0.6

    def on_states(game, seed):
        return EXAMPLE["RolloutSearchOnStates"](game, seed, 8, "random")

    assert play_match(GAME, [on_states, "random"], games=60, workers=1).agents[0].win_rate > 0.55


def test_hidden_cards_make_no_difference_to_its_moves():
    batch = GAME.batch(50, seed=0, auto_reset=False)
    batch.reset()
    batch.step(batch.random_actions())
    first, second = (
        EXAMPLE["RolloutSearch"](GAME, 0, 8, "random").search(each).tolist()
        for each in (batch, batch.resample(1))
    )
    assert first == second
    assert len(set(first)) > 2


@pytest.mark.parametrize(("game", "policy"), [("petit_four", "random"), ("patissier", "heuristic")])
def test_the_script_prints_a_win_rate_and_both_speeds(game, policy, monkeypatch, capsys):
    arguments = [game, "--policy", policy, "--games", "2", "--samples", "2"]
    monkeypatch.setattr(sys, "argv", ["rollout_search.py", *arguments])
    EXAMPLE["main"]()
    pattern = (
        rf"win rate against {policy}: .*% of 2 games\nmoves a second: .* on states: \d+ times\n"
    )
    assert re.fullmatch(pattern, capsys.readouterr().out)
