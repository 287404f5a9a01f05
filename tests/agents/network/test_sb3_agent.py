"""A user's own Stable-Baselines3 model as an agent."""

import zipfile

import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO

from pastryzoo.agents import make_agent
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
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
