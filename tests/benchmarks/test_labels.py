import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastryzoo.benchmarks.reporting.labels import LONGEST, labels_of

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
