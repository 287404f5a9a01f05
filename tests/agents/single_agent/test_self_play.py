"""Stable-Baselines3 models as opponents, and the self-play example."""

import copy
import pickle
import runpy
from collections import defaultdict

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from pastryzoo.agents import make_agent
from pastryzoo.agents.network.sb3 import Sb3Agent
from pastryzoo.training import make_vec_env
from tests.agents.single_agent.helpers import assert_same, make, make_vec, pick_all
from tests.support.paths import ROOT

SMALL = {"n_steps": 16, "batch_size": 64, "n_epochs": 1, "seed": 0}


def vec_env(opponents="random", num_envs=4):
    return make_vec_env("patissier", num_envs, seed=0, num_players=3, opponents=opponents)


def course(env, steps=12):
    env.seed(7)
    seen = [env.reset()]
    for _ in range(steps):
        seen.append(env.step(pick_all(seen[-1], env.env_method("action_masks")))[0])
    return np.array(seen)


def scramble(model):
    for parameter in model.policy.parameters():
        parameter.data.neg_()


@pytest.mark.parametrize("algorithm", [MaskablePPO, RecurrentPPO])
def test_a_model_or_policy_plays_as_its_file_does_and_stays_frozen(algorithm, tmp_path):
    kind = "MlpPolicy" if algorithm is MaskablePPO else "MlpLstmPolicy"
    settings = {} if algorithm is MaskablePPO else {"lstm_hidden_size": 8}
    model = algorithm(kind, vec_env(), policy_kwargs=settings, **SMALL).learn(64)
    model.save(tmp_path / "model")
    spec = f"sb3:path={tmp_path / 'model'}"
    expected, rng = course(vec_env(spec)), torch.get_rng_state()
    envs = [vec_env(model), vec_env(model.policy)]
    envs += [vec_env(make_agent(spec, envs[0].unwrapped.game)), pickle.loads(pickle.dumps(envs[0]))]
    assert torch.equal(rng, torch.get_rng_state())
    assert all(each.requires_grad for each in model.policy.parameters())
    scramble(model)
    for env in envs:
        assert_same(course(env), expected)
    assert not np.array_equal(course(vec_env(model)), expected)


def test_gymnasium_takes_a_model_that_has_just_trained():
    model = MaskablePPO("MlpPolicy", vec_env(), **SMALL)
    for given in (model, model.policy):
        model.learn(64)
        vector = make_vec("patissier", 3, 4, opponents=given)
        expected = course(vec_env(model), 0)[0]
        assert_same(vector.reset(seed=7)[0], expected)
        assert_same(make("patissier", 3, opponents=given).reset(seed=7)[0], expected[0])


def test_a_snapshot_has_the_statistics_of_its_moment(tmp_path):
    env = VecNormalize(vec_env())
    model = MaskablePPO("MlpPolicy", env, **SMALL).learn(64)
    model.save(tmp_path / "model")
    env.save(tmp_path / "statistics")
    expected = course(vec_env(f"sb3:path={tmp_path / 'model'},normalize={tmp_path / 'statistics'}"))
    assert not np.array_equal(course(vec_env(model.policy)), expected)
    assert env.env_method("set_opponents", model) == [None] * 4
    model.learn(64)
    assert_same(course(copy.copy(copy.copy(env.venv))), expected)
    with pytest.raises(ValueError, match="trained on normalized observations"):
        vec_env(MaskablePPO.load(tmp_path / "model"))


def test_sb3s_own_vec_env_can_swap():
    env = DummyVecEnv([lambda: make("patissier", 3)] * 2)
    model = MaskablePPO("MlpPolicy", env, **SMALL | {"batch_size": 32}).learn(32)
    env.env_method("set_opponents", {"self": model})
    env.reset()
    assert [info["opponents"] for info in env.reset_infos] == [("self", "self")] * 2


def test_a_model_that_cannot_play_is_refused():
    env = vec_env()
    with pytest.raises(ValueError, match="its policy is a DQNPolicy"):
        env.set_opponents(DQN("MlpPolicy", env, buffer_size=8))
    with pytest.raises(ValueError, match="it takes observations of shape"):
        env.set_opponents(MaskablePPO("MlpPolicy", make("petit_four", 2)))
    with pytest.raises(ValueError, match="for all the games at once"):
        env.env_method("set_opponents", "random", indices=[0])


def test_the_example_meets_its_frozen_snapshots_and_learns(monkeypatch):
    example = runpy.run_path(str(ROOT / "examples" / "self_play_sb3.py"))
    starts, asked, finished = [], defaultdict(set), defaultdict(set)
    learn, choose = MaskablePPO.learn, Sb3Agent._choose

    def digest(policy):
        return hash(b"".join(each.detach().numpy().tobytes() for each in policy.parameters()))

    def note_endings(variables, _):
        for info in variables["infos"]:
            if "score" in info:
                finished[len(starts)].update(info["opponents"])
        return True

    def watched_learn(model, *arguments, **keywords):
        starts.append(digest(model.policy))
        return learn(model, *arguments, callback=note_endings, **keywords)

    def watched_choose(agent, *arguments):
        asked[len(starts)].add(digest(agent._policy))
        return choose(agent, *arguments)

    monkeypatch.setattr(MaskablePPO, "learn", watched_learn)
    monkeypatch.setattr(Sb3Agent, "_choose", watched_choose)
    model = example["train"]("patissier", generations=4, steps=8192)
    assert len(set(starts)) == 4
    # In each generation, the weights that played are those of every generation's start so far.
    assert [asked[count] for count in range(1, 5)] == [set(starts[:n]) for n in range(1, 5)]
    assert finished[4] >= {"snapshot 0", "snapshot 1", "snapshot 2"}
    untrained = example["train"]("patissier", generations=0)
    before, after = (
        example["win_rate"](each, "patissier", "random") for each in (untrained, model)
    )
    assert after > max(before, 0.5) + 0.1
