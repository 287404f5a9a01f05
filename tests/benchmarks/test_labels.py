import base64
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastryzoo.benchmarks import play_match
from pastryzoo.benchmarks.reporting.labels import LONGEST, labels_of
from pastryzoo.envs import load

SWEEP = "/home/someone/experiments/sweep-2026/{}/seed{}/checkpoints/agent.safetensors"


@pytest.mark.parametrize(
    "telling",
    [
        {"ppo": ["ppo"], "runs/my_experiment/agent.safetensors": ["runs/my_experiment/agent"]},
        {
            SWEEP.format(rate, seed): [rate, f"seed{seed}"]
            for rate in ("lr3e-4", "lr1e-3")
            for seed in (0, 1)
        },
        {
            "champion:weights=runs/first/agent.safetensors,simulations=256": ["champion:"],
            "search:policy=my_bots:Mine,simulations=256": ["search:", "Mine", "256"],
            "search:policy=my_bots:Mine,simulations=512": ["search:", "Mine", "512"],
            "search:policy=my_bots:Other,simulations=512": ["search:", "Other"],
        },
        {
            f"runs/{size}_with_a_wide_league_and_memory/agent.safetensors": [size]
            for size in ("small", "large")
        },
        {"a" * 40 + digit + "b" * 40: [digit] for digit in "12"},
    ],
)
def test_a_label_keeps_what_tells_its_name_from_the_others(telling):
    for name, label in labels_of(telling).items():
        assert len(label) <= LONGEST
        assert all(word in label for word in telling[name]), label


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text("ab/:…$ ", min_size=1, max_size=70), max_size=6))
def test_labels_are_always_short_and_distinct(names):
    labels = labels_of(names).values()
    assert len(set(labels)) == len(set(names))
    assert all(0 < len(label) <= LONGEST + len(" #6") for label in labels)


def test_a_matchs_report_has_its_verdict_and_short_names_with_their_key(tmp_path):
    names = [SWEEP.format("lr3e-4", seed) for seed in range(3)]
    agents = dict(zip(names, ["heuristic", "hoarder", "random"], strict=True))
    game = load("patissier", num_players=3)
    result = play_match(game, agents, games=60, shuffle_seats=True, out=tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    for told in (result.verdict, result.why, "<h2>Neighbours"):
        assert str(told) in page
    pictures = re.findall(r'base64,([^"]*)"', page)
    assert len(pictures) == 2
    for name, label in labels_of(names).items():
        assert f'>{label}</td><td class="name">{name}<' in page
        for picture in pictures:
            assert label in ElementTree.fromstring(base64.b64decode(picture)).itertext()
