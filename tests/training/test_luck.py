"""Training the value network of luck correction."""

import dataclasses
import tomllib

import numpy as np
import pytest
import safetensors.numpy
import torch

from pastryzoo.benchmarks.luck.values import Describer, ValueFunction
from pastryzoo.envs import load
from pastryzoo.training import luck
from tests.support.paths import ROOT


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_the_shipped_networks_have_the_shapes_of_their_settings(name):
    game = load(name)
    model = game.parts.load("luck")
    settings = luck.Settings(**tomllib.loads(model.network.with_suffix(".toml").read_text()))
    made = luck.ValueNetwork([Describer(game, model).inputs, *settings.layers, 2]).tensors()
    shipped = safetensors.numpy.load_file(model.network)
    assert settings.game == name
    assert {key: each.shape for key, each in shipped.items()} == {
        key: each.shape for key, each in made.items()
    }


def test_a_short_training_learns_and_the_correction_computes_the_same_network(tmp_path):
    text = (ROOT / "agents/patissier/luck.toml").read_text()
    settings = luck.Settings(**tomllib.loads(text) | {"games": {2: 1500}, "layers": [16]})
    network, game = luck.train(settings), load("patissier", num_players=2)
    model = dataclasses.replace(game.parts.load("luck"), network=tmp_path / "luck.safetensors")
    safetensors.numpy.save_file(network.tensors(), model.network)
    describer = Describer(game, model)

    fresh = next(luck.play(game, settings.model_copy(update={"seed": 1})))
    points, inputs = describer.by_side(fresh.described.astype(np.float32))
    leads = network(torch.from_numpy(points), torch.from_numpy(inputs))[0].detach().numpy()
    finals, as_they_stand = fresh.finals[fresh.games, :, 0], points - points.mean(1, keepdims=True)
    assert ((leads - finals) ** 2).mean() < 0.9 * ((as_they_stand - finals) ** 2).mean()

    game = load("patissier", num_players=3)
    tables = game.engine.deal(np.arange(20, dtype=np.uint64))
    describer = Describer(game, model)
    logits = network(*map(torch.from_numpy, describer.by_side(describer(tables, np.arange(20)))))[1]
    shares = ValueFunction(game, model)(tables)[..., 0]
    assert shares == pytest.approx(logits.softmax(1).detach().numpy(), abs=0.01)
