"""A user's own Stable-Baselines3 model as an agent."""

import copy
import importlib
import pickle
import sys
import zipfile

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium import spaces
from gymnasium.wrappers import NormalizeObservation, TransformObservation
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from pastryzoo.agents import make_agent
from pastryzoo.agents.network.sb3 import Sb3Agent, _load_model, snapshot
from pastryzoo.agents.runner.entrants import enter
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.envs.util.limits import MODEL_BYTES
from pastryzoo.training import make_vec_env
from tests.support.networks import some_views

GAME = load("patissier", num_players=2)


def saved(kind, path, **settings):
    model = kind("MlpPolicy", make_vec_env("patissier", num_players=2), seed=0, **settings)
    model.save(path)
    return model


def test_a_model_plays_as_it_predicts(tmp_path):
    model = saved(MaskablePPO, tmp_path / "model.zip", policy_kwargs={"net_arch": [16]})
    agent = make_agent(f"sb3:path={tmp_path / 'model.zip'}", GAME)
    for view in some_views(GAME):
        action, _ = model.predict(
            view.observation, action_masks=view.action_mask, deterministic=True
        )
        assert agent.act(view) == action


def test_a_model_that_was_trained_on_counts_is_given_counts(tmp_path):
    env = make_vec_env("patissier", 2, seed=0, num_players=2, dtype="uint8")
    model = MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=32, n_epochs=1, seed=0).learn(32)
    model.save(tmp_path / "model.zip")
    agents = [make_agent(f"sb3:path={tmp_path / 'model.zip'}", GAME), snapshot(model, GAME, "it")]
    batch = GAME.batch(64, seed=0, dtype="uint8")
    batch.reset()
    for _ in range(20):
        step = batch.step(batch.random_actions())
    floats = step.observation * GAME.observation_scale
    expected, on_floats = (
        model.predict(each, action_masks=step.action_mask, deterministic=True)[0]
        for each in (step.observation, floats)
    )
    assert not np.array_equal(expected, on_floats)
    for agent in [*agents, *pickle.loads(pickle.dumps(agents))]:
        assert np.array_equal(agent.act_batch(floats, step.action_mask), expected)


def test_a_model_that_knows_no_masks_is_held_to_them(tmp_path):
    saved(PPO, tmp_path / "model.zip")
    result = play_match(GAME, [f"sb3:path={tmp_path / 'model.zip'}", "random"], games=8)
    assert result.agents[0].forfeits == 0


def test_other_files_are_refused(tmp_path):
    saved(MaskablePPO, tmp_path / "patissier.zip")
    saved(DQN, tmp_path / "dqn.zip", buffer_size=1)
    (tmp_path / "text.zip").write_text("no model")
    zipfile.ZipFile(tmp_path / "empty.zip", "w").close()
    for name, reason in {
        "patissier": r"shape \(385,\)",
        "dqn": "its policy is a DQNPolicy",
        "text": "no zip file",
        "empty": "no Stable-Baselines3 model",
        "absent": "No such file",
    }.items():
        with pytest.raises(ValueError, match=f"{name}.zip: .*{reason}"):
            make_agent(f"sb3:path={tmp_path / name}.zip", load("sweet_mess"))


def trained(env, path, policy="MlpPolicy"):
    model = PPO(policy, env, n_steps=32, batch_size=32, n_epochs=1, seed=0).learn(32)
    model.save(path)
    return model


def single_env():
    return gymnasium.make("pastryzoo/Patissier-v0", num_players=2)


def best_legal(model, observation, mask):
    inputs = model.policy.obs_to_tensor(observation)[0]
    logits = model.policy.get_distribution(inputs).distribution.logits[0].detach().numpy()
    return np.where(mask, logits, -np.inf).argmax()


def test_a_normalized_model_plays_with_its_statistics_and_not_without(tmp_path):
    env = VecNormalize(make_vec_env("patissier", 4, num_players=2))
    model = trained(env, tmp_path / "model.zip")
    env.save(tmp_path / "stats.pkl")
    spec = f"sb3:path={tmp_path / 'model.zip'}"
    with pytest.raises(ValueError, match="normalize=FILE"):
        make_agent(spec, GAME)
    agent = pickle.loads(pickle.dumps(make_agent(f"{spec},normalize={tmp_path}/stats.pkl", GAME)))
    views = list(some_views(GAME))
    moves = [agent.act(view) for view in views]
    assert moves == [
        best_legal(model, env.normalize_obs(view.observation), view.action_mask) for view in views
    ]
    assert moves != [best_legal(model, view.observation, view.action_mask) for view in views]

    # Loading it with an env drops its last observations.
    PPO.load(tmp_path / "model.zip", env).save(tmp_path / "model.zip")
    with pytest.raises(ValueError, match="normalize=FILE"):
        make_agent(spec, GAME)


def test_statistics_must_fit_the_model(tmp_path):
    rewards_only = VecNormalize(make_vec_env("patissier", num_players=2), norm_obs=False)
    trained(rewards_only, tmp_path / "raw.zip")
    make_agent(f"sb3:path={tmp_path}/raw.zip", GAME)
    VecNormalize(make_vec_env("patissier", num_players=2)).save(tmp_path / "stats.pkl")
    VecNormalize(make_vec_env("petit_four")).save(tmp_path / "other.pkl")
    for name, reason in {
        "stats.pkl": "trained on raw observations",
        "other.pkl": "statistics .*other.pkl: it takes observations of shape",
        "raw.zip": "no file of VecNormalize.save",
        "absent.pkl": "No such file",
    }.items():
        with pytest.raises(ValueError, match=reason):
            make_agent(f"sb3:path={tmp_path}/raw.zip,normalize={tmp_path / name}", GAME)
    trained(NormalizeObservation(single_env()), tmp_path / "wrapped.zip")
    with pytest.raises(ValueError, match="trained on normalized observations"):
        make_agent(f"sb3:path={tmp_path}/wrapped.zip", GAME)


def test_a_path_is_read_as_in_the_library_and_the_shell(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    saved(MaskablePPO, "mine")
    (tmp_path / "mine").mkdir()
    paths = ("mine", "~/mine", "~/mine.zip")
    assert len({pickle.dumps(make_agent(f"sb3:path={path}", GAME)) for path in paths}) == 1


def test_a_copy_needs_no_file_and_a_new_file_makes_a_new_agent(tmp_path):
    path, views = tmp_path / "model.zip", list(some_views(GAME))
    saved(MaskablePPO, path)
    agent = make_agent(f"sb3:path={path}", GAME)
    stored, moves = pickle.dumps(agent), [agent.act(view) for view in views]
    assert pickle.dumps(agent) == stored
    saved(MaskablePPO, path, policy_kwargs={"net_arch": [8]})
    assert pickle.dumps(make_agent(f"sb3:path={path}", GAME)) != stored
    path.unlink()
    _load_model.cache_clear()
    # As release 0.1.0 pickled it.
    old = Sb3Agent.__new__(Sb3Agent)
    old.__setstate__({"_policy": agent._policy})
    for each in (pickle.loads(stored), copy.copy(agent), pickle.loads(pickle.dumps(old))):
        assert [each.act(view) for view in views] == moves


EXTRACTOR = """
from stable_baselines3.common.torch_layers import FlattenExtractor

class Mine(FlattenExtractor):
    pass
"""


def test_a_feature_extractor_is_found_in_the_current_folder(tmp_path, monkeypatch):
    module = tmp_path / "my_extractor.py"
    module.write_text(EXTRACTOR)
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        extractor = importlib.import_module("my_extractor").Mine
        saved(PPO, tmp_path / "model.zip", policy_kwargs={"features_extractor_class": extractor})
    del sys.modules["my_extractor"]
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each not in ("", ".")])
    spec = f"sb3:path={tmp_path}/model.zip"
    with pytest.raises(ValueError, match="needs the module my_extractor"):
        make_agent(spec, GAME)
    monkeypatch.chdir(tmp_path)
    (before,) = enter(GAME, [spec])
    assert list(before.identity.sources) == ["my_extractor"]
    module.write_text(f"{EXTRACTOR}    forward = print")
    assert enter(GAME, [spec])[0].fingerprint != before.fingerprint

    _load_model.cache_clear()
    del sys.modules["my_extractor"].Mine
    with pytest.raises(ValueError, match=r"cannot be unpickled: .*'Mine'"):
        make_agent(spec, GAME)
    del sys.modules["my_extractor"]


def test_a_recurrent_model_plays_with_its_memory(tmp_path):
    env = make_vec_env("patissier", num_players=2)
    model = RecurrentPPO("MlpLstmPolicy", env, policy_kwargs={"lstm_hidden_size": 16}, seed=0)
    model.save(tmp_path / "model.zip")
    spec, views = f"sb3:path={tmp_path}/model.zip", list(some_views(GAME))
    expected, state = [], None
    for view in views:
        # `predict` takes no mask, so the illegal actions get a bias that rules them out.
        model.policy.action_net.bias.data[:] = torch.tensor(np.where(view.action_mask, 0, -1e6))
        action, state = model.predict(view.observation, state, deterministic=True)
        expected.append(action)
    agent = make_agent(spec, GAME)
    for _ in range(2):
        agent.reset()
        moves = [agent.act(view) for view in views[:5]]
        twin = pickle.loads(pickle.dumps(agent))
        for each in (twin, agent):
            assert moves + [each.act(view) for view in views[5:]] == expected
    assert [agent.reset() or agent.act(view) for view in views] != expected
    assert play_match(GAME, [spec, "random"], games=2, workers=1).agents[0].forfeits == 0


def with_dictionaries(key):
    env = single_env()
    masks = spaces.Box(0, 1, (GAME.num_actions,), np.int8)
    space = spaces.Dict({key: env.observation_space, "action_mask": masks})
    return TransformObservation(
        env, lambda seen: {key: seen, "action_mask": env.action_masks()}, space
    )


def test_dictionary_observations_are_played_if_their_keys_are_pettingzoos(tmp_path):
    env = VecNormalize(
        DummyVecEnv([lambda: with_dictionaries("observation")]), norm_obs_keys=["observation"]
    )
    model = trained(env, tmp_path / "model.zip", "MultiInputPolicy")
    env.save(tmp_path / "stats.pkl")
    agent = make_agent(f"sb3:path={tmp_path}/model.zip,normalize={tmp_path}/stats.pkl", GAME)
    for view in some_views(GAME):
        seen = env.normalize_obs({"observation": view.observation, "action_mask": view.action_mask})
        assert agent.act(view) == best_legal(model, seen, view.action_mask)
    PPO("MultiInputPolicy", with_dictionaries("board")).save(tmp_path / "board.zip")
    with pytest.raises(ValueError, match=r"dictionary with the keys .*board"):
        make_agent(f"sb3:path={tmp_path}/board.zip", GAME)


def test_too_large_a_model_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "large.zip").open("wb") as file:
        file.truncate(MODEL_BYTES.most + 1)
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
        archive.writestr("data", "{}")
        archive.getinfo("data").file_size = 2**31
    for name, reason in {
        "large": "larger than the limit",
        "packed": "bytes must be at most",
    }.items():
        with pytest.raises(ValueError, match=reason):
            make_agent(f"sb3:path={tmp_path / name}.zip", GAME)
