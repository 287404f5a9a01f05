"""examples/ppo.py, at a small size."""

import ast
import importlib
import re
import runpy
from types import SimpleNamespace

import pytest
import torch

from pastryzoo.agents import make_agent, make_encoding
from pastryzoo.app.web.review import Review
from pastryzoo.envs import Replay
from tests.support.networks import shown, some_views
from tests.support.paths import ROOT

FILE = ROOT / "examples" / "ppo.py"


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    threads = torch.get_num_threads()
    yield SimpleNamespace(**runpy.run_path(str(FILE)))
    torch.set_num_threads(threads)


def test_it_imports_only_public_names():
    for node in ast.walk(ast.parse(FILE.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pastryzoo"):
            assert {each.name for each in node.names} <= {
                *importlib.import_module(node.module).__all__
            }


def test_it_learns_to_beat_random(example, capsys):
    flags = "--total-timesteps 120000 --num-envs 128 --num-minibatches 6 --learning-rate 0.01"
    example.main([*flags.split(), "--rival", "random", "--eval-games", "200"])
    assert float(re.search(r"against random: ([\d.]+)%", capsys.readouterr().out)[1]) > 85


@pytest.mark.parametrize(("name", "players"), [("sweet_mess", 2), ("petit_four", 3)])
def test_its_weights_repeat_and_are_its_network_in_search_and_the_viewer(example, name, players):
    args = example.Args(name, players, total_timesteps=1024, num_envs=16, num_steps=32)
    digests = set()
    for _ in range(2):
        game, network = example.train(args)
        digests.add((agent := make_agent(args.out, game)).weights.digest)
    assert len(digests) == 1

    views = some_views(game)
    with torch.no_grad():
        logits, _, shares = network(make_encoding(game).encode(*shown(views)))
    probabilities, wins = agent.evaluate(*shown(views))
    assert probabilities == pytest.approx(logits.softmax(1).numpy(), abs=1e-5)
    assert wins == pytest.approx(shares.numpy(), abs=1e-5)

    search = make_agent(f"search:policy={args.out},simulations=8", game)
    assert all(search.act(view) in view.legal_actions() for view in views)
    review = Review(Replay(game.new_state(0)), args.out)
    assert review.assessment(0).win_shares[views[0].seat] == pytest.approx(wins[0], abs=1e-4)
