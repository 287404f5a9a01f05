"""SOAP's blocks and its stored state."""

import copy

import pytest
import torch

from pastryzoo.training.ppo import optimiser
from pastryzoo.training.ppo.optimiser import Optimiser

INPUTS = torch.randn(64, 10, generator=torch.Generator().manual_seed(0))


def fit(network, stepper, steps):
    for _ in range(steps):
        loss = (network(INPUTS) - INPUTS[:, 3:9]).square().mean()
        loss.backward()
        stepper.step()
        stepper.make_contiguous()
    return loss.item()


def test_every_block_of_a_wide_layer_learns(monkeypatch):
    monkeypatch.setattr(optimiser, "_WIDEST_BLOCK", 4)
    network = torch.nn.Linear(10, 6)
    stepper = Optimiser(network)
    for soap in stepper.soaps:
        soap.param_groups[0]["lr"] = 0.03
    assert fit(network, stepper, 150) < 0.01
    assert max(max(each.shape) for name, each in stepper.stored().items() if "/Q" in name) == 4


@pytest.mark.parametrize("widest", [4, 99], ids=["blocks", "whole, as release 0.1.0 stored it"])
def test_a_restored_optimiser_goes_on_alike(widest, monkeypatch):
    monkeypatch.setattr(optimiser, "_WIDEST_BLOCK", widest)
    network = torch.nn.Linear(10, 6)
    stepper = Optimiser(network)
    fit(network, stepper, 5)
    monkeypatch.setattr(optimiser, "_WIDEST_BLOCK", 4)
    twin = copy.deepcopy(network)
    restored = Optimiser(twin)
    restored.restore(stepper.stored())
    assert fit(twin, restored, 40) == fit(network, stepper, 40)
