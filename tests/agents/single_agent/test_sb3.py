import copy
import functools

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize

from pastryzoo.training import make_vec_env
from tests.agents.single_agent.helpers import assert_same, every_game, every_table, make, pick_all


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def run(env, seed, endings):
    env.seed(seed)
    observations, results = env.reset(), []
    while endings > 0:
        masks = get_action_masks(env)
        observations, rewards, dones, infos = env.step(pick_all(observations, masks))
        results.append((masks, observations, rewards.astype(np.float32), dones, infos))
        endings -= dones.sum()
    return results


@every_table
@pytest.mark.filterwarnings("error")
def test_sb3s_checker_passes(name, num_players):
    check_env(make(name, num_players))


@every_table
def test_it_agrees_with_single_envs_move_for_move(name, num_players):
    native = make_vec_env(name, 2, num_players=num_players, reward="margin").unwrapped
    looped = DummyVecEnv([functools.partial(make, name, num_players, reward="margin")] * 2)
    assert_same(run(native, 4, endings=3), run(looped, 4, endings=3))
    assert_same(native.reset_infos[1]["seat"], looped.reset_infos[1]["seat"])


@every_game
def test_subprocesses_give_the_same_masks(name):
    remote = SubprocVecEnv([functools.partial(make, name, 3)] * 2)
    try:
        assert_same(run(remote, 0, 1), run(make_vec_env(name, 2, num_players=3).unwrapped, 0, 1))
    finally:
        remote.close()


@every_game
def test_calls_meant_for_one_env_are_answered(name):
    env = make_vec_env(name, 3, seed=10, num_players=2, render_mode="ansi")
    single = make(name, 2, render_mode="ansi")
    assert_same(env.reset()[2], single.reset(seed=12)[0])
    assert_same(env.env_method("action_masks", indices=[2]), [single.action_masks()])
    assert env.env_method("render", indices=2) == [single.render()]
    assert env.get_attr("render_mode") == ["ansi"] * 3
    assert not env.has_attr("colour")
    for call in (env.get_attr, env.env_method, functools.partial(env.set_attr, value=1)):
        with pytest.raises(AttributeError, match="'colour'"):
            call("colour")
    with pytest.raises(ValueError, match="index must be from 0 to 2"):
        env.env_method("render", indices=3)


@pytest.mark.parametrize(("name", "limit"), [("petit_four", 3), ("patissier", 30)])
def test_max_episode_steps_truncates_as_a_time_limit_does(name, limit):
    native = make_vec_env(name, 3, num_players=2, max_episode_steps=limit).unwrapped
    looped = DummyVecEnv([functools.partial(make, name, 2, max_episode_steps=limit)] * 3)
    results = run(native, 4, endings=9)
    assert_same(results, run(looped, 4, endings=9))
    is_cut = any(info["TimeLimit.truncated"] for *_, infos in results for info in infos)
    assert is_cut == (name == "patissier")


def test_the_metadata_is_the_single_envs():
    env = make_vec_env("petit_four", 2)
    expected = make("petit_four", 2).metadata
    assert "render_fps" in expected
    assert env.metadata == env.unwrapped.metadata == env.get_attr("metadata")[1] == expected


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_copies_are_independent_and_agree_only_after_a_seed(clone):
    env = make_vec_env("patissier", 4, num_players=2)
    assert len({clone(env).reset().tobytes() for _ in range(8)}) == 8
    env.seed(0)
    assert_same(clone(env).reset(), observations := env.reset())
    actions = pick_all(observations, get_action_masks(env))
    assert_same(clone(env).step(actions), env.step(actions))


class RatioCheck(BaseCallback):
    """Before an update, scoring the stored actions again must give the stored probabilities."""

    checked = 0

    def _on_step(self):
        return True

    def _on_rollout_end(self):
        data = next(self.model.rollout_buffer.get())
        _, log_probs, _ = self.model.policy.evaluate_actions(
            data.observations, data.actions.long().flatten(), data.action_masks
        )
        assert torch.allclose(log_probs, data.old_log_prob, atol=1e-4)
        self.checked += 1


@every_game
@pytest.mark.filterwarnings("error::UserWarning")
def test_stock_callbacks_and_wrappers_work(name, tmp_path):
    env, rival = (
        VecNormalize(make_vec_env(name, 4, seed=0, num_players=2, illegal="raise")) for _ in "ab"
    )
    evaluation = MaskableEvalCallback(
        rival, n_eval_episodes=4, eval_freq=32, best_model_save_path=tmp_path, verbose=0
    )
    ratios = RatioCheck()
    model = MaskablePPO("MlpPolicy", env, n_steps=16, n_epochs=1, seed=0)
    model.learn(128, [evaluation, CheckpointCallback(32, tmp_path), ratios])
    assert ratios.checked == 2
    assert -1 <= evaluation.best_mean_reward <= 1
    assert {path.name for path in tmp_path.iterdir()} == {
        "best_model.zip",
        "rl_model_128_steps.zip",
    }
    assert MaskablePPO.load(tmp_path / "best_model.zip", env).learn(64).num_timesteps == 64


class RandomPolicy:
    def __init__(self):
        self.random = np.random.default_rng(0)

    def predict(self, observations, action_masks, **_):
        return np.argmax(action_masks * self.random.random(action_masks.shape), axis=1), None


@every_table
def test_training_beats_random_from_every_seat(name, num_players):
    settings = {"num_players": num_players, "reward": "margin", "illegal": "raise"}
    env = make_vec_env(name, 64, **settings)
    tuning = {"n_steps": 32, "batch_size": 512, "n_epochs": 4, "learning_rate": 3e-3}
    model = MaskablePPO("MlpPolicy", env, gae_lambda=0.8, seed=0, **tuning).learn(30_000)
    # Luck weighs more in Petit Four's three moves, and its games cost next to nothing.
    games = 2048 if name == "petit_four" else 64
    for seat in range(num_players):
        returns = []
        for policy in (model, RandomPolicy()):
            fresh = make_vec_env(name, games, seed=1000, seat=seat, **settings)
            rewards, _ = evaluate_policy(
                policy, fresh, games, deterministic=False, return_episode_rewards=True
            )
            returns.append(np.array(rewards))
        error = np.sqrt(sum(each.var(ddof=1) / len(each) for each in returns))
        assert returns[0].mean() - returns[1].mean() > 3 * error
