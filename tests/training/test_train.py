"""Training runs: learning, repeating, resuming, and what they leave in their folder."""

import csv
import json
import mmap
import shutil
from pathlib import Path

import filelock
import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import CheckpointCallback

from pastryzoo.agents import make_agent
from pastryzoo.agents.network.weights import Weights
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.training import make_vec_env, run, train
from tests.support.networks import some_views
from tests.support.paths import FORMATS

GAME = load("patissier", num_players=2)
SMALL = {
    "num_players": 2,
    "steps": 3000,
    "games": 8,
    "layers": [8],
    "batch_size": 128,
    "threads": 1,
}
FORMAT_1 = FORMATS / "run-1"


def small(folder, **settings):
    return train("patissier", folder, **SMALL | settings)


def log_of(folder):
    with (folder / "progress.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return small(tmp_path_factory.mktemp("run"), imitation=0.3)


def test_self_play_alone_learns_to_beat_random_from_every_seat(tmp_path):
    game = load("patissier", num_players=3)
    settings = {"steps": 120_000, "games": 24, "layers": [32], "batch_size": 256, "threads": 1}
    weights = train(
        "patissier", tmp_path, num_players=3, imitation=0, league={"self": 1}, **settings
    )
    for seat in range(3):
        games = make_vec_env("patissier", 100, seed=0, num_players=3, seat=seat).venv._games
        games.reset(range(100))
        agent, wins = make_agent(str(weights), game), []
        while len(rows := np.flatnonzero(~games.ended)):
            actions = np.zeros(100, np.int64)
            actions[rows] = agent.choose(games._games.tables, rows, games._games.streams)
            wins += [ending["win_share"] for ending in games.step(actions)[1].values()]
        assert np.mean(wins) > 0.8


@pytest.mark.parametrize("players", [1, 3])
def test_imitation_learns_sweet_mess(players, tmp_path):
    settings = {"steps": 30_000, "games": 4, "layers": [32], "batch_size": 128, "threads": 1}
    weights = train("sweet_mess", tmp_path, num_players=players, imitation=1, **settings)
    game = load("sweet_mess", num_players=players)
    learnt, untaught = (
        play_match(game, [first] + ["random"] * (players - 1), games=60).agents[0].mean_score
        for first in (str(weights), "random")
    )
    assert learnt > 1.5 * untaught
    assert ("win_rate/robot" if players == 1 else "win_rate/heuristic") in log_of(tmp_path)[0]


def test_a_run_leaves_its_record_logs_and_picture(finished):
    folder = finished.parent
    record = json.loads((folder / "run.json").read_text())
    assert record["config"].items() >= (SMALL | {"seed": 0}).items()
    assert record["versions"]["torch"].startswith(torch.__version__.partition("+")[0])
    assert Weights.load(finished, GAME).label.training["config"] == record["config"]
    rows = log_of(folder)
    assert float(rows[-1]["time/total_timesteps"]) == SMALL["steps"]
    assert rows[0]["train/imitation_loss"]
    assert rows[-1]["train/approx_kl"]
    assert (folder / "learning.png").read_bytes().startswith(b"\x89PNG")
    (events,) = (folder / "tensorboard").iterdir()
    assert b"win_rate/heuristic" in events.read_bytes()


def test_one_seed_gives_the_same_weights_and_leaves_global_generators_alone(finished, tmp_path):
    before = torch.get_rng_state()
    assert small(tmp_path / "same", imitation=0.3).read_bytes() == finished.read_bytes()
    assert torch.equal(torch.get_rng_state(), before)
    other = Weights.load(small(tmp_path / "other", imitation=0.3, seed=1), GAME)
    assert (other.network.numbers != Weights.load(finished, GAME).network.numbers).any()


def test_a_run_that_is_cut_off_resumes_to_the_same_weights(finished, tmp_path, monkeypatch):
    def cut_off(spent, win_rates):
        monkeypatch.setattr(run, "_SECONDS_A_CHECKPOINT", 0 if 0.4 < spent < 0.6 else 99)
        if spent > 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        small(tmp_path, imitation=0.3, progress=cut_off)
    shares = []
    weights = small(tmp_path, imitation=0.3, progress=lambda spent, _: shares.append(spent))
    assert 0.4 < shares[0] < 0.6
    assert weights.read_bytes() == finished.read_bytes()
    steps = [
        [float(row["time/total_timesteps"]) for row in log_of(each)]
        for each in (tmp_path, finished.parent)
    ]
    assert steps[0] == steps[1]


@pytest.mark.parametrize(
    "settings",
    [
        {"layers": [128, 64], "batch_size": 2048, "games": 40, "steps": 6000},
        {"policy": "MlpPolicy", "league": {"greedy": 1, "self": 1}, "imitation": 0.3},
        {"league": {"tests.training.bots:Erratic": 1, "past": 1}},
        {"policy": "tests.training.modules:Awkward", "layers": [128, 64]},
    ],
    ids=["in shards", "a rival outside the loop", "a user's rival", "a user's module"],
)
def test_the_threads_change_no_weights(settings, tmp_path):
    def tensors(threads):
        path = small(tmp_path / str(threads), threads=threads, **settings)
        return {name: each.tobytes() for name, each in load_file(path).items()}

    assert tensors(1) == tensors(2) == tensors(3)


def test_a_format_1_run_resumes(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "run")
    shares = []
    small(tmp_path / "run", progress=lambda spent, _: shares.append(spent), threads=2)
    assert 0.4 < shares[0] < 0.7
    assert shares[-1] == 1
    assert MaskablePPO.load(FORMAT_1 / "model.zip").num_timesteps > 0


@pytest.mark.soak
@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="reads Linux's memory figures")
def test_memory_stays_flat(tmp_path, monkeypatch):
    def note_memory(spent, win_rates):
        sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE)

    sizes = []
    monkeypatch.setattr(run, "_SECONDS_A_CHECKPOINT", 0)
    small(tmp_path, steps=100_000, games=48, progress=note_memory)
    assert max(sizes) - sizes[len(sizes) // 4] < 15e6


@pytest.mark.parametrize(("steps", "threads"), [(1, 1), (1000, 3)])
def test_a_budget_in_steps_is_met_exactly(steps, threads, tmp_path):
    weights = small(tmp_path, steps=steps, threads=threads, device="auto")
    assert Weights.load(weights, GAME).label.training["steps"] == steps


def test_a_device_without_foreach_kernels_can_train(tmp_path, monkeypatch):
    # As PyTorch answers for mps.
    for name in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(torch.nn.utils.clip_grad, name, lambda *arguments: False)
    assert small(tmp_path, steps=100).is_file()


def test_a_time_budget_ends_the_run(tmp_path):
    small(tmp_path, steps=None, minutes=1e-4)
    assert float(log_of(tmp_path)[-1]["time/seconds"]) >= 60e-4


@pytest.mark.parametrize("policy", ["encoded", "MlpPolicy"])
def test_stock_callbacks_and_zip_files_work(policy, tmp_path):
    env = make_vec_env("patissier", 4, seed=0, num_players=2)
    callbacks = [
        MaskableEvalCallback(env, eval_freq=30, n_eval_episodes=4, verbose=0),
        CheckpointCallback(40, str(tmp_path / "saved")),
    ]
    weights = small(tmp_path, policy=policy, callback=callbacks)
    assert any(row["eval/mean_reward"] for row in log_of(tmp_path))
    assert [each.name for each in (tmp_path / "saved").iterdir()] == ["rl_model_2560_steps.zip"]

    model, agent = MaskablePPO.load(tmp_path / "model.zip", env), make_agent(str(weights), GAME)
    from_zip = make_agent(f"sb3:path={tmp_path / 'model.zip'}", GAME)
    for view in some_views(GAME):
        observation, expected = torch.tensor(view.observation[None]), agent.assess(view)
        with torch.no_grad():
            found = model.policy.get_distribution(observation, view.action_mask).distribution.probs
            value = model.policy.predict_values(observation).item()
        np.testing.assert_allclose(found[0], expected.probabilities, atol=1e-5)
        assert value == pytest.approx(expected.value, abs=1e-5)
        assert from_zip.act(view) == agent.act(view)
    assert model.learn(8).num_timesteps >= 8


@pytest.mark.parametrize("policy", ["encoded", "MlpPolicy"])
def test_a_run_can_start_from_weights_and_takes_their_shape(policy, tmp_path):
    finished = small(tmp_path / "first", policy=policy, layers=[8, 5], steps=1)
    settings = {"num_players": 2, "steps": 1, "games": 8, "learning_rate": 1e-9}
    weights = train("patissier", tmp_path / "on", start=str(finished), **settings)
    numbers = [Weights.load(each, GAME).network.numbers for each in (weights, finished)]
    np.testing.assert_allclose(*numbers, atol=1e-6)
    with pytest.raises(ValueError, match="the starting weights have the layers"):
        small(tmp_path / "other", start=str(finished), layers=[9])
    with pytest.raises(ValueError, match="the starting weights have the layers"):
        small(tmp_path / "other", start=str(finished), layers=[9, 4])
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_a_start_plays_as_before_with_wider_layers_and_a_later_encoding(name, tmp_path):
    game, start = load(name, num_players=2), "ppo:release=0.1.0"
    settings = {"encoding": f"{name}-2", "layers": [200, 100], "learning_rate": 1e-12, "games": 1}
    path = train(name, tmp_path, num_players=2, steps=2, start=start, **settings)
    old, grown = make_agent(start, game), make_agent(str(path), game)
    assert grown.weights.encoding.inputs > old.weights.encoding.inputs
    # The new units must differ from each other, or they would all learn the same.
    assert np.linalg.matrix_rank(grown.weights.tensors["shared.0.weight"][:, 192:]) == 8
    for view in some_views(game):
        for ours, theirs in zip(grown.assess(view), old.assess(view), strict=True):
            assert ours == pytest.approx(theirs, abs=1e-4)
    with pytest.raises(ValueError, match=f"have the encoding {name}-2, but this run {name}-1"):
        train(name, tmp_path / "back", steps=2, num_players=2, start=path, encoding=f"{name}-1")


@pytest.mark.parametrize("policy", ["encoded", "MlpPolicy"])
def test_bfloat16_changes_an_update_only_a_little(policy, tmp_path):
    def numbers(folder, **settings):
        path = small(tmp_path / folder, policy=policy, steps=600, imitation=1, **settings)
        return Weights.load(path, GAME).network.numbers

    start = numbers("start", learning_rate=1e-12)
    exact, rounded = numbers("exact") - start, numbers("rounded", precision="bfloat16") - start
    assert 0.5 < np.corrcoef(exact, rounded)[0, 1] < 1
    assert (numbers("again", precision="bfloat16", threads=2) - start).tolist() == rounded.tolist()


def test_users_agents_can_be_rivals(tmp_path):
    small(tmp_path / "fine", league={"tests.training.bots:Lowest": 1}, steps=1, imitation=0)
    assert log_of(tmp_path / "fine")[0]["win_rate/tests.training.bots:Lowest"]
    with pytest.raises(ValueError, match=r"the rival .*Broken failed: raised RuntimeError"):
        small(tmp_path / "broken", league={"tests.training.bots:Broken": 1})
    assert small(tmp_path / "broken", steps=1).is_file(), (
        "a run that learnt nothing holds no folder"
    )


def test_a_folder_holds_one_run(finished, tmp_path):
    folder = shutil.copytree(finished.parent, tmp_path / "run")
    with pytest.raises(ValueError, match="a different run: its seed is 0, not 1"):
        small(folder, seed=1)
    with filelock.FileLock(folder / ".lock"), pytest.raises(ValueError, match="another process"):
        small(folder)
    stored = (folder / "checkpoint.safetensors").read_bytes()
    for damaged in (stored[:-9], stored[:-1] + bytes([stored[-1] ^ 1])):
        (folder / "checkpoint.safetensors").write_bytes(damaged)
        with pytest.raises(ValueError, match=r"checkpoint\.safetensors is damaged"):
            small(folder)
    (folder / "run.json").write_text("[]")
    with pytest.raises(ValueError, match=r"run\.json is damaged"):
        small(folder)
    (folder / "run.json").unlink()
    with pytest.raises(ValueError, match="holds no run, but has a"):
        small(folder)
    assert (folder / "agent.safetensors").read_bytes() == finished.read_bytes()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"entropi": 1}, "did you mean 'entropy'"),
        ({"gamma": 0.99}, "gamma is a setting of Stable-Baselines3 only: there is no discount"),
        ({"ent_coef": 0.1}, "use entropy and final_entropy"),
        ({"n_steps": 64}, "use games"),
        ({"callback": "eval"}, "a callback must be"),
        ({"start": "net.pt"}, "to play a PyTorch model"),
        ({"minutes": 1}, "as steps or as minutes"),
        ({"steps": 0}, "steps: input should be greater"),
        ({"learning_rate": float("nan")}, "learning_rate"),
        ({"league": {}}, "needs a rival"),
        ({"league": {"heurstic": 1}}, "did you mean 'heuristic'"),
        ({"teacher": 7}, "teacher must be a spec"),
        ({"policy_kwargs": {"net_arch": [8]}}, "use layers for the network's shape"),
        ({"encoding": "plane"}, "did you mean 'plain'"),
        ({"policy": "MlpPolicy", "encoding": "patissier-1"}, "its encoding is plain"),
        ({"move_seconds": 0}, "move_seconds must be above 0"),
        ({"options": {"reward": "rank"}}, "cannot hold num_players or reward"),
        ({"options": {"hands": True}}, "unknown patissier option"),
        ({"num_players": 5}, "num_players"),
        ({"device": "abacus"}, "cannot use the device 'abacus'"),
        ({"start": "absent.safetensors"}, "No such file"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(settings, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        small(tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()
