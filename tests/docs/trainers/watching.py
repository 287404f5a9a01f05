"""Running an example as it is written, and watching what its trainer is given."""

import re
import sys

import torch


def watch(monkeypatch, owner, name, look):
    """Call `look(result, *arguments, **keywords)` after each call of a function or method."""
    original = getattr(owner, name)

    def watched(*arguments, **keywords):
        result = original(*arguments, **keywords)
        look(result, *arguments, **keywords)
        return result

    monkeypatch.setattr(owner, name, watched)


def weights(module):
    return torch.nn.utils.parameters_to_vector(module.parameters()).detach().clone()


def run_example(example, arguments, monkeypatch, capsys):
    """Returns the low end of the win rate's interval, once its networks are seen to change."""
    networks = []
    watch(monkeypatch, example, "network", lambda made, *_: networks.append((made, weights(made))))
    monkeypatch.setattr(sys, "argv", [example.__file__, *arguments.split()])
    example.main()
    assert networks
    for network, before in networks:
        assert weights(network).isfinite().all()
        assert not torch.equal(weights(network), before)
    printed = capsys.readouterr().out
    assert "forfeits: 0\n" in printed
    return float(re.search(r"against random: [\d.]+% \(([\d.]+)% to", printed)[1]) / 100
