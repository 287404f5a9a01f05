"""examples/recurrent.py, at a small size."""

import re
import runpy
import sys

import numpy as np
import pytest
import torch

from pastryzoo.agents.pytorch import EncodedNetwork
from tests.support.paths import ROOT


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(ROOT / "examples" / "recurrent.py"))


def run(example, monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["recurrent.py", *arguments])
    example["main"]()
    return [
        list(map(float, re.findall(r"[\d.]+", line)))
        for line in capsys.readouterr().out.splitlines()
    ]


def test_an_update_sees_the_memory_that_play_had_and_only_one_network_has_any(example):
    torch.manual_seed(0)
    networks = [EncodedNetwork(example["Trunk"](has_memory)) for has_memory in (True, False)]
    for network in networks:
        torch.nn.init.normal_(network.trunk.policy.weight)
    agents = [example["Recurrent"](network, 0) for network in networks]
    batch = example["GAME"].batch(6, 0, auto_reset=False, history=example["HISTORY"])
    # The second rollout begins with the first one's memories, which must be cleared.
    example["collect"](agents, batch)
    for network, (encoded, data, *_) in zip(
        networks, example["collect"](agents, batch), strict=True
    ):
        rows = np.arange(len(encoded))

        def matches(turns, games):
            logits = network(encoded, data.events, turns, games)[0]  # noqa: B023
            logs = logits.log_softmax(dim=1)[rows, data.actions].detach()  # noqa: B023
            return np.allclose(logs, data.log_probabilities, atol=1e-3)  # noqa: B023

        assert matches(data.turns, data.games)
        assert matches(0 * rows, rows) != network.trunk.has_memory


def test_the_script_trains_and_plays_a_match(example, monkeypatch, capsys):
    progress, (win_rate, low, high) = run(
        example, monkeypatch, capsys, "--updates", "10", "--batch", "16", "--games", "20"
    )
    assert progress[0] == 10
    assert max(progress[1:]) < 15
    assert low <= win_rate <= high


@pytest.mark.soak
def test_memory_wins(example, monkeypatch, capsys):
    *_, (_, with_memory, without), (_, low, _) = run(example, monkeypatch, capsys)
    assert with_memory < without / 2
    assert low > 50
