"""`train` with a user's own PyTorch module, and the spec `torch:` that plays the result."""

import json
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback

from pastryzoo.agents import make_agent, make_encoding
from pastryzoo.agents.network.modules import ModuleWeights
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.training import make_vec_env, run, run_sweep, train
from tests.support.networks import some_views
from tests.support.paths import FORMATS
from tests.training import modules

pytestmark = pytest.mark.usefixtures("no_curve")

GAME = load("patissier", num_players=2)
SMALL = {"num_players": 2, "steps": 1200, "games": 4, "batch_size": 64, "threads": 1}
SMALL |= {"policy": modules.Small, "league": {"self": 1, "past": 1, "random": 1}}


def small(folder, **settings):
    return train("patissier", folder, **SMALL | settings)


def shown(game=GAME):
    views = some_views(game)
    return np.stack([each.observation for each in views]), np.stack(
        [each.action_mask for each in views]
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    settings = {"steps": 30_000, "games": 24, "batch_size": 128, "policy_kwargs": {"width": 24}}
    return small(tmp_path_factory.mktemp("run"), **settings)


@pytest.fixture
def own_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield Path(shutil.copy(modules.__file__, tmp_path / "my_nets.py"))
    sys.modules.pop("my_nets", None)


def test_a_module_learns_and_leaves_no_pickle(trained):
    match = play_match(GAME, [f"torch:path={trained}", "random"], games=100, seed=0)
    assert match.agents[0].win_rate > 0.9
    assert not list(trained.parent.glob("*.zip"))
    config = json.loads(trained.with_name("run.json").read_text())["config"]
    assert (config["policy"], config["policy_kwargs"], config["encoding"]) == (
        "tests.training.modules:Small",
        {"width": 24},
        "patissier-1",
    )
    assert "win_rate/past" in trained.with_name("progress.csv").read_text()


def test_the_agent_gives_the_modules_own_outputs(trained):
    encoding, agent = make_encoding(GAME), make_agent(f"torch:path={trained}", GAME)
    module, encoded = modules.Small(encoding, 24), encoding.encode(*shown())
    stored = ModuleWeights.load(trained, GAME).tensors
    module.load_state_dict({name: torch.tensor(each) for name, each in stored.items()})
    outputs, values = (each.detach() for each in module(torch.tensor(encoded.inputs)))
    expected = torch.tensor(encoded.logits(outputs)).softmax(1), values[:, 1:3].softmax(1)[:, 0]
    for each in (agent, pickle.loads(pickle.dumps(agent))):
        for found, wanted in zip(each.evaluate(*shown()), expected, strict=True):
            np.testing.assert_allclose(found, wanted, atol=1e-6)
    assert [agent.act(view) for view in some_views(GAME)] == expected[0].argmax(1).tolist()


def test_a_format_1_file_plays_as_it_did():
    game = load("petit_four", num_players=2)
    agent = make_agent(f"torch:path={FORMATS / 'module-weights-1.safetensors'}", game)
    probabilities, shares = agent.evaluate(*shown(game))
    assert [probabilities[0].max(), shares[0]] == pytest.approx([0.230348, 0.557281], abs=1e-5)


def test_it_samples_by_its_seed_searches_and_teaches(trained, tmp_path):
    def moves(seed):
        agent = make_agent(f"torch:path={trained},temperature=3", GAME, seed)
        return agent.act_batch(*shown()).tolist()

    assert moves(1) == moves(1) != moves(2)
    view, spec = some_views(GAME)[-1], f"torch:path={trained}"
    assert make_agent(f"search:policy={spec},simulations=8", GAME).act(view) in view.legal_actions()
    taught = small(tmp_path, policy="encoded", teacher=spec, imitation=1, league={spec: 1}, steps=1)
    assert "imitation_loss" in taught.with_name("progress.csv").read_text()


@pytest.mark.parametrize(("margin", "share"), [(0, 0.6), (1, 1 / 3)])
def test_a_lone_value_gives_a_share_only_if_it_is_for_the_win(margin, share, tmp_path):
    game = load("petit_four", num_players=3)
    settings = {"policy_kwargs": {"values": 1}, "num_players": 3, "steps": 1}
    path = train("petit_four", tmp_path, **SMALL | settings, win_reward=2, margin_reward=margin)
    agent = make_agent(f"torch:path={path}", game)
    with torch.no_grad():
        # A win is worth 2 and a loss -1, so 60% of the wins are worth 0.8.
        agent.module.value.weight.zero_(), agent.module.value.bias.fill_(0.8)
    np.testing.assert_allclose(agent.evaluate(*shown(game))[1], share, rtol=1e-6)


def test_a_run_that_is_cut_off_resumes_to_the_same_weights(tmp_path, monkeypatch):
    def cut_off(spent, win_rates):
        monkeypatch.setattr(run, "_SECONDS_A_CHECKPOINT", 0 if 0.3 < spent < 0.7 else 99)
        if spent > 0.7:
            raise KeyboardInterrupt

    before, shares = torch.get_rng_state(), []
    whole = small(tmp_path / "whole", policy=modules.Awkward)
    assert torch.equal(torch.get_rng_state(), before)
    with pytest.raises(KeyboardInterrupt):
        small(tmp_path, policy=modules.Awkward, progress=cut_off)
    torch.rand(1)
    resumed = small(tmp_path, policy=modules.Awkward, progress=lambda *at: shares.append(at[0]))
    assert 0.3 < shares[0] < 0.7
    assert resumed.read_bytes() == whole.read_bytes()
    tensors = make_agent(f"torch:path={whole}", GAME).module.state_dict()
    assert tensors["body.2.num_batches_tracked"] in range(15, 25), (
        "only updates are in training mode"
    )
    assert tensors["gain"] != 1


def test_a_run_can_start_from_a_modules_weights(trained, tmp_path):
    weights = small(tmp_path / "on", start=trained, steps=1, learning_rate=1e-9)
    old, new = (ModuleWeights.load(each, GAME).tensors for each in (trained, weights))
    np.testing.assert_allclose(new["policy.weight"], old["policy.weight"], atol=1e-6)
    with pytest.raises(ValueError, match="the weights do not fit Small: size mismatch"):
        small(tmp_path / "wider", start=trained, policy_kwargs={"width": 9})


def test_stock_evaluation_works_on_the_raw_observation(tmp_path):
    env = make_vec_env("patissier", 2, seed=0, num_players=2)
    callback = MaskableEvalCallback(env, eval_freq=3, n_eval_episodes=2, verbose=0)
    weights = small(tmp_path, encoding="plain", steps=200, callback=callback)
    assert abs(callback.last_mean_reward) <= 1
    module = make_agent(f"torch:path={weights}", GAME).module
    assert module.policy.out_features == GAME.num_actions


def test_the_command_trains_it_and_an_arena_takes_its_spec(own_file, capsys):
    flags = ["--steps", "1", "--policy", "my_nets:Small", "--set", "policy_kwargs={width = 4}"]
    command = ["train", "petit_four", "--out", "run", *flags]
    assert main(command) == 0
    spec = capsys.readouterr().out.split()[-1]
    assert spec == "torch:path=run/agent.safetensors"
    arena = ["arena", "petit_four", "--agents", spec, "random", "--games", "8", "--out", "arena"]
    assert main([*arena, "--workers", "1"]) == 0

    own_file.write_text(own_file.read_text().replace("GELU", "Tanh"))
    del sys.modules["my_nets"]
    for again, cause in ((command, "its fingerprint of the policy"), (arena, "different")):
        assert main(again) == 1
        assert cause in capsys.readouterr().err


def test_only_the_torch_spec_imports_what_a_file_names(own_file):
    path = train("petit_four", "run", **SMALL | {"policy": "my_nets:Small", "steps": 1})
    game = load("petit_four", num_players=2)
    del sys.modules["my_nets"]
    with pytest.raises(ValueError, match="if you trust them, ask for torch:path=run/agent"):
        make_agent(str(path), game)
    assert "my_nets" not in sys.modules
    own_file.unlink()
    with pytest.raises(ValueError, match=r"cannot import the policy my_nets:Small.*add policy="):
        make_agent(f"torch:path={path}", game)
    with pytest.warns(UserWarning, match="trained with num_players=2, not 3"):
        make_agent(
            f"torch:path={path},policy=tests.training.modules:Small",
            load("petit_four", num_players=3),
        )


@pytest.mark.soak
def test_workers_train_and_play_it_as_one_process_does(tmp_path):
    paths = run_sweep("patissier", tmp_path / "sweep", [0, 1], workers=2, **SMALL)
    assert paths[1].read_bytes() == small(tmp_path / "alone", seed=1).read_bytes()
    agents = [f"torch:path={paths[0]},temperature=1", f"torch:path={paths[1]}"]
    scores = {
        play_match(GAME, agents, games=40, seed=0, **how).agents[0].mean_score
        for how in ({"workers": 1}, {"workers": 2}, {"workers": 1, "move_seconds": 60})
    }
    assert len(scores) == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"policy": modules.Small(make_encoding(GAME))}, "give the class"),
        ({"policy": type("Local", (modules.Small,), {})}, "at the top level of a module"),
        ({"policy": "tests.training.modules:Smal"}, "did you mean 'Small'"),
        ({"policy": "tests.training.bots:Lowest"}, r"unknown torch\.nn\.Module"),
        ({"policy": "tests.training.modules:Small:width=4"}, "arguments go in policy_kwargs"),
        ({"policy_kwargs": {"depth": 2}}, r"failed as Small\(encoding, \*\*policy_kwargs\)"),
        ({"policy_kwargs": {"width": torch.nn.ReLU}}, "policy_kwargs"),
        ({"policy_kwargs": {"values": 2}}, r"values must have the shape \(3,\)"),
        ({"policy": modules.NoValue}, "must return two tensors"),
        ({"policy": modules.Narrow}, r"outputs must have the shape \(3, 69\)"),
        ({"policy": modules.TakesMasks}, r"failed on float32 inputs of shape \(rows, 180\)"),
        ({"policy": modules.Unregistered}, "register each random tensor"),
        ({"layers": [8]}, "layers is for the built-in policies"),
        ({"start": "ppo"}, "can have it as its teacher"),
    ],
)
def test_a_bad_module_is_refused_before_anything_is_written(settings, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        small(tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()
