"""Portable weights: the compiled forward pass, the file, and all that is refused."""

import dataclasses
import hashlib
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from pastryzoo.agents import make_agent
from pastryzoo.agents.network.encoding import encodings_for
from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from tests.envs.battery.test_agents import choices
from tests.support.networks import SHAPES, own_encoding, plain_forward, random_tensors, some_views
from tests.support.paths import FORMATS

FORMAT_1 = FORMATS / "weights-1.safetensors"
GAME = load("patissier", num_players=3)
ENCODING = own_encoding(GAME)


def saved(folder, rules=GAME, tensors=None, **label):
    encoding = own_encoding(rules)
    weights = Weights.for_game(rules, random_tensors(encoding), encoding.name)
    changed = {"label": weights.label.model_copy(update=label)}
    changed["tensors"] = tensors or weights.tensors
    dataclasses.replace(weights, **changed).save(folder / "agent.safetensors")
    return str(folder / "agent.safetensors")


@pytest.mark.parametrize(
    ("name", "players", "encoding", "shapes", "dtype", "activation"),
    [
        pytest.param(
            "patissier", 3, "patissier-1", SHAPES, np.float32, "relu", marks=pytest.mark.bounds
        ),
        ("patissier", 2, "plain", {"shared": [], "policy": [33, 7], "value": []}, "f2", "tanh"),
        ("sweet_mess", 4, "sweet_mess-1", {**SHAPES, "shared": [70, 5, 18]}, np.float32, "relu"),
        ("sweet_mess", 1, "sweet_mess-1", SHAPES, np.float32, "relu"),
    ],
)
def test_the_compiled_pass_agrees_with_plain_arithmetic(
    name, players, encoding, shapes, dtype, activation, tmp_path
):
    game, path = load(name, num_players=players), tmp_path / "agent.safetensors"
    tensors = random_tensors(encodings_for(game)[encoding], shapes, dtype)
    weights = Weights.for_game(game, tensors, encoding, activation=activation)
    weights.save(path)
    agent = make_agent(str(path), game)
    for view in some_views(game):
        expected = plain_forward(weights, view)
        for found, wanted in zip(agent.assess(view), expected, strict=True):
            np.testing.assert_allclose(found, wanted, rtol=1e-3, atol=1e-5)
        assert expected[0][agent.act(view)] == pytest.approx(expected[0].max())


def test_a_move_depends_on_neither_the_batch_nor_hidden_cards(tmp_path):
    agent = make_agent(f"weights:path={saved(tmp_path)},temperature=3", GAME)
    states = [view.resample(1) for view in some_views(GAME, 60)]
    actions = choices(agent, states)
    assert [choices(agent, states, [row])[0] for row in range(len(states))] == actions
    assert choices(agent, [each.resample(each.current_player, 2) for each in states]) == actions


@pytest.mark.parametrize("temperature", [1, 2])
def test_moves_are_sampled_from_the_policy(temperature, tmp_path):
    agent = make_agent(saved(tmp_path, temperature=float(temperature)), GAME)
    view = max(some_views(GAME), key=lambda each: len(each.legal_actions()))
    counts = np.bincount(choices(agent, [view.resample(0)] * 8000), minlength=GAME.num_actions)
    odds = agent.assess(view).probabilities ** (1 / temperature)
    np.testing.assert_allclose(counts / 8000, odds / odds.sum(), atol=0.02)
    assert not counts[view.action_mask == 0].any()


@pytest.mark.parametrize("temperature", [0.0, 1.0])
def test_weights_that_overflow_still_play_legal_moves(temperature, tmp_path):
    tensors = {
        name: each * np.float32(1e30) if each.dtype.kind == "f" else each
        for name, each in random_tensors(ENCODING).items()
    }
    agent = make_agent(saved(tmp_path, tensors=tensors, temperature=temperature), GAME)
    batch = GAME.batch(4, seed=0)
    batch.reset()
    for _ in range(50):
        batch.step(agent.choose(tables_of(batch), np.arange(4), np.ones((4, 3), np.uint64)))


def test_options_and_pack_are_recorded_and_bring_warnings_but_bar_nothing(tmp_path):
    trained_on, other = load("sweet_mess", num_players=2), load("sweet_mess", hands=True)
    path = saved(tmp_path, trained_on)
    label = Weights.load(path, other).label
    assert (label.options, label.pack_hash) == (trained_on.options, trained_on.pack_hash)
    view = some_views(other)[-1]
    with pytest.warns(UserWarning, match="its weights were trained"):
        agent = make_agent(saved(tmp_path, trained_on, pack_hash="another"), other)
    players, hands, pack = agent.warnings
    assert "with num_players=2, not 4" in players
    assert "with hands=False, not True" in hands
    assert f"the pack with the hash another, not {other.pack_hash}" in pack
    assert agent.act(view) in view.legal_actions()


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ({"game": "sweet_mess"}, "for the game 'sweet_mess', not 'patissier'"),
        ({"version": 1}, "for patissier v1, not v0"),
        ({"layout": "0"}, "another layout"),
        ({"encoding": "patissier-0"}, "their encoding 'patissier-0' is unknown"),
        ({"format": 2}, "its format is 2"),
        ({"temperature": -1.0}, "bad metadata: temperature"),
    ],
)
def test_weights_for_something_else_are_refused(label, reason, tmp_path):
    with pytest.raises(ValueError, match=f"agent.safetensors: .*{reason}"):
        make_agent(saved(tmp_path, **label), GAME)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"shared.0.bias": np.zeros(9)}, "'shared.0.bias' is float64, not float32 or float16"),
        ({"policy.0.bias": None}, "'policy.0.bias' is missing"),
        ({"value.1.bias": None, "value.1.weight": None}, "6 outputs, not 5"),
        ({"shared.0.weight": np.zeros((9, 180), np.float32)}, "shape (9, 180), not (180, 9)"),
        ({"shared.0.bias": np.full(9, np.nan, np.float32)}, "not finite"),
        ({"extra": np.zeros(1)}, "'extra' is no part of format 1"),
        (
            {"policy.0.bias": np.zeros(2, "f4"), "policy.0.weight": np.zeros((9, 2), "f4")},
            "the policy stack has 2 outputs, not 69",
        ),
    ],
)
def test_tensors_that_do_not_fit_are_refused(change, reason, tmp_path):
    merged = random_tensors(ENCODING) | change
    tensors = {name: each for name, each in merged.items() if each is not None}
    with pytest.raises(ValueError, match=re.escape(reason)):
        make_agent(saved(tmp_path, tensors=tensors), GAME)


def test_any_cut_or_flipped_bit_is_refused(tmp_path):
    path = Path(saved(tmp_path))
    whole = path.read_bytes()
    for place in range(0, len(whole), 37):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            path.write_bytes(damaged)
            with pytest.raises(ValueError, match="cannot use the weights"):
                Weights.load(path, GAME)


def test_other_files_are_refused(tmp_path):
    safetensors.numpy.save_file({"weight": np.zeros(1)}, tmp_path / "foreign.safetensors")
    (tmp_path / "net.pt").write_bytes(b"PK\x03\x04")
    for spec, reason in {
        tmp_path / "foreign.safetensors": "no pastryzoo metadata",
        "absent.safetensors": "No such file",
        tmp_path: "not a file; a training run's weights are the agent.safetensors",
        tmp_path / "net.pt": "load it in a class that has act_batch",
        "model.zip": "ask for it as sb3:path=model.zip",
        "weights": "path: field required",
        f"weights:path={FORMAT_1},temperature=-1": "temperature",
        f"weights:path={FORMAT_1},temperature=1,simulations=9": "but not both",
    }.items():
        with pytest.raises(ValueError, match=reason):
            make_agent(str(spec), GAME)


def test_a_format_1_file_opens_and_gives_the_same_bits(tmp_path):
    agent = make_agent(str(FORMAT_1), GAME)
    views = some_views(GAME, 1)
    assert agent.assess(views[0]).value.hex() == "0x1.2802440000000p-3"
    assert agent.act(views[0]) == 0
    Weights.load(FORMAT_1, GAME).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize("setting", ["temperature=1", "simulations=16"])
def test_a_pickled_agent_needs_neither_its_file_nor_compiled_code(setting, tmp_path):
    path = Path(saved(tmp_path))
    agent, stored = make_agent(f"weights:path={path},{setting}", GAME, seed=0), path.read_bytes()
    pickled = pickle.dumps(agent)
    path.unlink()
    assert b"numba" not in pickled
    assert len(pickled) < 1.5 * len(stored)
    twin, views = pickle.loads(pickled), some_views(GAME, 8)
    assert twin.weights.digest == hashlib.sha256(stored).hexdigest()
    assert [twin.act(view) for view in views] == [agent.act(view) for view in views]


def test_weights_play_without_pytorch():
    script = f"""
import sys
sys.modules.update(torch=None, stable_baselines3=None, sb3_contrib=None)
from pastryzoo.app.cli import main
assert main(["match", "patissier", {str(FORMAT_1)!r}, "random", "--games", "4"]) == 0
assert main(["match", "patissier", "sb3:path=model.zip", "random"]) == 1
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "sb3 needs torch, which comes with the train extra" in result.stderr
