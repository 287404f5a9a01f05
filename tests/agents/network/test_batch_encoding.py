"""The public encodings and the writer of weights, on NumPy and in PyTorch."""

import pickle

import numpy as np
import pytest
import torch
from torch import nn

from pastryzoo.agents import make_agent, make_encoding, save_weights
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.pytorch import EncodedNetwork, export_weights
from pastryzoo.envs import load
from tests.support.dice_game import Dice
from tests.support.networks import encoded as from_table
from tests.support.networks import own_encoding, random_tensors, shown, softmax, some_views

GAMES = {
    "patissier": lambda: load("patissier", num_players=3),
    "sweet_mess": lambda: load("sweet_mess", num_players=2),
    "plugged in": Dice,
}
each_game = pytest.mark.parametrize("name", GAMES)


@pytest.fixture
def encoding():
    return make_encoding(load("patissier", num_players=2))


@pytest.fixture
def encoded(encoding):
    return encoding.encode(*shown(some_views(encoding.game)))


def some_outputs(encoding, count):
    return np.random.default_rng(0).normal(size=(count, encoding.num_outputs)).astype(np.float32)


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_arrays_are_encoded_as_the_tables_behind_them_are(name):
    game = GAMES[name]()
    encoding, views = make_encoding(game), some_views(game, 60)
    encoded, outputs = encoding.encode(*shown(views)), some_outputs(encoding, 60)
    assert encoding.name == f"{name}-1"
    assert (encoded.inputs.dtype, encoded.logits(outputs).dtype) == (np.float32, np.float32)
    for row, view in enumerate(views):
        inputs, terms = from_table(view, own_encoding(game))
        expected = np.where(view.action_mask, 0, -1e8)
        np.add.at(expected, terms["action"], outputs[row, terms["output"]] * terms["value"])
        assert np.array_equal(encoded.inputs[row], inputs)
        assert encoded.logits(outputs)[row] == pytest.approx(expected, abs=1e-4)


def test_a_game_without_an_encoding_has_the_plain_one():
    encoding = make_encoding(game := Dice())
    observations, masks = shown(some_views(game))
    encoded, outputs = encoding.encode(observations, masks), some_outputs(encoding, len(masks))
    assert encoding.name == "plain"
    assert np.array_equal(encoded.inputs, observations)
    assert np.array_equal(encoded.logits(outputs), np.where(masks, outputs, np.float32(-1e8)))


@each_game
def test_counts_and_floats_of_any_width_give_the_same_inputs(name):
    encoding = make_encoding(game := GAMES[name]())
    floats, counts = (game.batch(8, seed=0, dtype=each).reset() for each in ("float32", "uint8"))
    expected = encoding.encode(*floats[:2]).inputs
    read_only = np.broadcast_to(floats.observation, floats.observation.shape)
    others = [floats.observation.astype(each, order="F") for each in (np.float64, np.float16)]
    for observations in (counts.observation, read_only, torch.tensor(floats.observation), *others):
        assert np.array_equal(encoding.encode(observations, floats.action_mask).inputs, expected)


@pytest.mark.parametrize(
    "rows",
    [slice(3, 20, 2), [7, -1, 7, 0], np.arange(25) % 3 == 0, torch.tensor([4]), slice(0), []],
)
def test_rows_are_taken_as_from_an_array(encoding, encoded, rows):
    outputs, chosen = (
        some_outputs(encoding, 25),
        rows if isinstance(rows, slice) else np.asarray(rows),
    )
    chosen = chosen if isinstance(chosen, slice) or len(chosen) else slice(0)
    part = encoded[rows]
    assert np.array_equal(part.inputs, encoded.inputs[chosen])
    assert np.array_equal(part.logits(outputs[chosen]), encoded.logits(outputs)[chosen])


def test_parts_join_up_again_even_after_pickling(encoding, encoded):
    nothing = encoding.encode(*(each[:0] for each in shown(some_views(encoding.game))))
    parts = pickle.loads(pickle.dumps([encoded[:9], nothing, encoded[9:]]))
    joined, outputs = encoding.concatenate(parts), some_outputs(encoding, 25)
    assert np.array_equal(joined.inputs, encoded.inputs)
    assert np.array_equal(joined.logits(outputs), encoded.logits(outputs))


def test_encoded_rows_survive_a_change_to_the_callers_arrays(encoding, encoded):
    observations, masks = shown(some_views(encoding.game))
    kept = encoding.encode(observations, masks := masks.astype(bool))
    observations[:], masks[:] = 0, False
    assert np.array_equal(kept.inputs, encoded.inputs)
    assert np.array_equal(kept.action_masks, encoded.action_masks)


def test_mistakes_are_named(encoding, encoded):
    game = encoding.game
    observations, masks = shown(some_views(game))
    damaged = observations.copy()
    damaged[[4, 9], 0] = np.nan
    counts_as_floats = np.rint(observations / game.observation_scale)
    for mistake, message in (
        (lambda: make_encoding("patissier"), "needs a game from load"),
        (lambda: make_encoding(game, "patisier-1"), "did you mean 'patissier-1'"),
        (lambda: encoding.encode(observations[0], masks[0]), r"shape \(rows, 385\), not \(385,\)"),
        (lambda: encoding.encode(observations, masks[1:]), r"masks must have the shape \(25, 126"),
        (lambda: encoding.encode(observations.astype(int), masks), "or counts of uint8, not int"),
        (lambda: encoding.encode(damaged, masks), "row 4 is no observation"),
        (lambda: encoding.encode(observations - 1, masks), "not normalised"),
        (lambda: encoding.encode(counts_as_floats, masks), "nor counts as floats"),
        (lambda: encoded.logits(np.zeros((25, 126))), r"outputs of shape \(25, 69\)"),
        (lambda: encoded[3], "by a slice, or by a row"),
        (lambda: encoding.concatenate([]), "at least one"),
        (lambda: make_encoding(game, "plain").concatenate([encoded]), "not encoded by plain"),
        (lambda: EncodedNetwork(nn.Identity())(encoded), r"outputs of shape \(25, 69\)"),
        (lambda: EncodedNetwork(nn.Identity())(torch.zeros(1)), r"takes encoding.encode\("),
    ):
        with pytest.raises(ValueError, match=message):
            mistake()


class Given(nn.Module):
    def forward(self, inputs, outputs, *, state=None):
        return outputs, inputs, state


def test_the_module_passes_arguments_results_and_gradients_through(encoding, encoded):
    network, outputs = EncodedNetwork(Given()), some_outputs(encoding, 25)
    logits, inputs, state = network(encoded, torch.tensor(outputs), state="kept")
    assert logits.numpy() == pytest.approx(encoded.logits(outputs), abs=1e-4)
    assert (inputs.numpy().tolist(), state) == (encoded.inputs.tolist(), "kept")
    backwards = network(encoded[::-1], torch.tensor(outputs).flip(0))[0]
    assert torch.equal(backwards.flip(0), logits)
    few = torch.tensor(outputs[:3], dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(lambda each: network(encoded[:3], each)[0].softmax(1), few)


def test_the_module_follows_its_trunks_precision_and_adds_no_state(encoding, encoded):
    trunk = nn.Linear(encoding.num_inputs, encoding.num_outputs)
    assert list(EncodedNetwork(trunk).state_dict()) == ["trunk.weight", "trunk.bias"]
    assert EncodedNetwork(trunk).double()(encoded).dtype == torch.float64
    assert EncodedNetwork(trunk.half())(encoded).isfinite().all()


@each_game
@pytest.mark.parametrize("activation", [nn.ReLU, nn.Tanh])
@pytest.mark.parametrize("value_outputs", [1, 5])
def test_exported_modules_give_the_same_outputs(name, activation, value_outputs, tmp_path):
    torch.manual_seed(0)
    encoding = make_encoding(game := GAMES[name]())
    shared = nn.Sequential(nn.Linear(encoding.num_inputs, 9), activation(), nn.Dropout()).eval()
    hidden = nn.Sequential(nn.Linear(9, 7, bias=False), activation())
    policy = nn.Sequential(hidden, nn.Linear(7, encoding.num_outputs))
    value, path = nn.Linear(9, value_outputs), tmp_path / "mine.safetensors"
    export_weights(path, encoding, shared=shared, policy=policy, value=value, temperature=1)

    agent, views = make_agent(str(path), game), some_views(game)
    encoded = encoding.encode(*shown(views))
    with torch.no_grad():
        expected = EncodedNetwork(nn.Sequential(shared, policy))(encoded).softmax(1).numpy()
        values = value(shared(torch.tensor(encoded.inputs))).numpy()
    probabilities, wins = agent.evaluate(*shown(views))
    win_logits = np.pad(values, ((0, 0), (0, 4)))[:, 1 : 1 + game.num_players]
    assert probabilities == pytest.approx(expected, abs=1e-5)
    assert wins == pytest.approx([softmax(each)[0] for each in win_logits], abs=1e-5)
    assert [agent.assess(view).value for view in views] == pytest.approx(values[:, 0], abs=1e-5)
    assert agent.weights.label.temperature == 1


@pytest.mark.parametrize(
    "shared",
    [
        [nn.Linear(180, 9)],
        [nn.Linear(180, 9), nn.GELU()],
        [nn.Linear(180, 9), nn.LayerNorm(9), nn.ReLU()],
        [nn.Linear(180, 9), nn.ReLU(), nn.Linear(9, 9), nn.Tanh()],
        [nn.ReLU(), nn.Linear(180, 9)],
    ],
)
def test_a_module_that_would_play_differently_is_refused(encoding, shared, tmp_path):
    heads = {"policy": nn.Linear(9, 69), "value": nn.Linear(9, 1)}
    with pytest.raises(ValueError, match=r"cannot hold shared=\[.*a class with evaluate"):
        export_weights(tmp_path / "w", encoding, shared=nn.Sequential(*shared), **heads)


def test_the_writer_records_its_settings_and_keeps_the_old_file_after_a_mistake(encoding, tmp_path):
    path = tmp_path / "mine.safetensors"
    tensors = random_tensors(own_encoding(encoding.game), dtype=np.float64)
    save_weights(path, encoding, tensors, margin_reward=2, training={"layers": (9, 6)})
    label, stored = Weights.load(path, encoding.game).label, path.read_bytes()
    assert (label.win_reward, label.margin_reward, label.training) == (1, 2, {"layers": [9, 6]})
    for change, settings, message in (
        ({"shared.0.weight": tensors["shared.0.weight"].T}, {}, r"\(9, 180\), not \(180, 9\)"),
        ({"value.0.bias": np.full(6, np.nan)}, {}, "not finite"),
        ({"critic.0.bias": np.zeros(1)}, {}, "no part of format 1"),
        ({}, {"activation": "gelu"}, "activation: input should be 'relu' or 'tanh'"),
        ({}, {"temperature": -1}, "temperature: input should be greater"),
        ({}, {"win_reward": 0}, "win_reward or margin_reward must be above 0"),
        ({}, {"training": {"device": object()}}, "not JSON serializable"),
    ):
        with pytest.raises(ValueError, match=f"cannot save the weights .*{message}"):
            save_weights(path, encoding, tensors | change, **settings)
    with pytest.raises(ValueError, match="must come from make_encoding"):
        save_weights(path, encoding.game, tensors)
    assert path.read_bytes() == stored
