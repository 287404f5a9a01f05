"""The population of rivals, its best responses, and random options."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file

from pastryzoo.agents.network import NetworkAgent
from pastryzoo.agents.network.weights import Weights
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.training import run, train
from pastryzoo.training.policy import export
from pastryzoo.training.ppo import league, loop, rollout
from pastryzoo.training.ppo.population import Population
from tests.training.test_rollout import model_for
from tests.training.test_train import GAME, small

WIDE = {"league": {"self": 1, "population": 3}, "best_responses": 0.5, "random_options": 0.5}


def tensors(path):
    return {name: each.tobytes() for name, each in load_file(path).items()}


def test_members_that_beat_the_learner_are_met_most_and_the_easiest_is_replaced():
    generator = np.random.default_rng(0)
    drawn = Population.drawn(GAME, generator).joined_by("a past self", "a response")
    count = len(drawn.strategies)
    members = np.repeat([0, 1, count, count + 1], 30)
    judged = drawn.after(members, np.repeat([0.1, 0.9, 0.6, 0.3], 30), 1, generator)
    chances = judged.probabilities()
    assert chances[0] > chances[2] > chances[1] > 0
    assert chances[count + 1] > chances[count]
    assert chances[:count].sum() == pytest.approx(0.6)
    assert (judged.strategies == drawn.strategies).all()

    later = judged.after(members[:0], np.zeros(0), 8, generator)
    assert np.flatnonzero(later.strategies != drawn.strategies).tolist() == [1]
    assert not later.results[1].any()


@pytest.mark.parametrize(
    "settings",
    [{}, {"league": {"greedy": 1, "population": 1}}, {"policy": "tests.training.modules:Awkward"}],
    ids=["compiled", "a rival outside the loop", "a user's module"],
)
def test_a_run_resumes_to_the_same_weights_on_any_threads(settings, tmp_path, monkeypatch):
    def cut_off(spent, win_rates):
        monkeypatch.setattr(run, "_SECONDS_A_CHECKPOINT", 0 if 0.4 < spent < 0.6 else 99)
        if spent > 0.8:
            raise KeyboardInterrupt

    settings = WIDE | settings | {"layers": [128, 64]}
    whole = small(tmp_path / "whole", **settings)
    with pytest.raises(KeyboardInterrupt):
        small(tmp_path / "cut", progress=cut_off, **settings)
    assert tensors(small(tmp_path / "cut", threads=3, **settings)) == tensors(whole)
    assert "population" in (whole.parent / "progress.csv").read_text()


def test_a_response_beats_the_past_self_that_it_answers():
    model = model_for("patissier", 2, games=64, layers=[32], batch_size=512, **WIDE)
    target = export(model.policy, model.game)
    agents = [
        lambda game, seed, weights=each: NetworkAgent(game, seed, weights, 1.0)
        for each in (model._response_to(target, 40_000), target)
    ]
    assert play_match(model.game, agents, games=400).agents[0].ci[0] > 0.6


@pytest.mark.parametrize(("name", "players"), [("patissier", 4), ("sweet_mess", 2)])
def test_the_loop_plays_strategies_and_random_options_as_the_runner_would(
    name, players, monkeypatch
):
    def played():
        weights = export(model.policy, model.game)
        stats, pool = model.league.play(weights, model._grown_pool(weights), 0, False)
        order = model.league.rollout.transitions.tobytes()
        return stats, pool.population.results.tolist(), order

    def pack_nothing(*arguments):
        packed = rollout.pack(*arguments)
        assert loop.IN_PYTHON not in packed.movers["kind"][list(arguments[2])]
        packed.movers["kind"] = loop.IN_PYTHON
        return packed

    model = model_for(name, players, **WIDE | {"random_options": 1, "games": 16})
    in_one_call = played()
    assert len({str(each.decisions.game.options) for each in model.league._buffers}) > 1
    monkeypatch.setattr(league, "pack", pack_nothing)
    assert played() == in_one_call


def test_a_game_without_families_has_a_population_of_networks(tmp_path):
    settings = {"league": {"population": 1}, "best_responses": 0.5, "games": 32, "steps": 2000}
    train("petit_four", tmp_path, **settings)
    owners = {name.split("/")[0] for name in load_file(tmp_path / "checkpoint.safetensors")}
    pasts = sum(owner.startswith("past") for owner in owners)
    assert sum(owner.startswith("member") for owner in owners) == 1 + 2 * pasts > 10
    with pytest.raises(ValueError, match="has no random_options"):
        train("petit_four", tmp_path / "other", random_options=0.5)


def test_the_strategies_that_are_replaced_are_easy_ones_even_with_few_games():
    generator, ranks = np.random.default_rng(0), []
    population = Population.drawn(GAME, generator)
    truth = generator.uniform(0.4, 1, len(population.strategies))
    for update in range(1, 801):
        members = generator.choice(len(truth), 12, p=population.probabilities())
        wins = (generator.random(12) < truth[members]).astype(float)
        before, population = population, population.after(members, wins, update, generator)
        for replaced in np.flatnonzero(before.strategies != population.strategies):
            ranks.append((truth > truth[replaced]).mean())
            truth[replaced] = generator.uniform(0.4, 1)
    assert len(ranks) == 100
    assert np.median(ranks) < 0.25


def test_given_options_stay_and_weights_warn_only_of_what_did_not_vary(tmp_path):
    settings = {"random_options": 1, "options": {"sudden_decline": "least"}}
    model = model_for("patissier", 2, **settings)
    variants = [model.league._variant(number).options for number in range(20)]
    assert {(each["recall"], each["sudden_decline"]) for each in variants} == {
        ("table", "least"),
        ("perfect", "least"),
    }
    weights = Weights.load(small(tmp_path, **settings), GAME)
    assert weights.warnings_for(load("patissier", num_players=2, recall="table")) == []
    other = load("patissier", num_players=3, recall="table", sudden_decline="most")
    players, decline = weights.warnings_for(other)
    assert "num_players=2" in players
    assert "sudden_decline='least'" in decline


@pytest.mark.parametrize("settings", [{}, {"num_players": 1, "league": {"population": 1}}])
def test_best_responses_need_a_population(settings, tmp_path):
    with pytest.raises(ValueError, match="best_responses need rivals, and a league that has"):
        train("sweet_mess", tmp_path, best_responses=0.5, **settings)


def test_a_run_of_an_earlier_release_cannot_gain_random_options(tmp_path):
    small(tmp_path)
    record = json.loads((tmp_path / "run.json").read_text())
    del record["config"]["random_options"]
    (tmp_path / "run.json").write_text(json.dumps(record))
    with pytest.raises(ValueError, match="its random_options is 0"):
        small(tmp_path, random_options=0.5)
