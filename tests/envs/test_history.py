"""The cost of a long history."""

import random
import tracemalloc

import pytest

from pastryzoo.envs import load
from pastryzoo.envs.util.log import Log

PAST = 50_000
ONE_COPY = 8 * PAST


@pytest.mark.parametrize(
    ("ask", "most"),
    [(lambda state: state.view(0), ONE_COPY / 2), (lambda state: state.history(0), 2 * ONE_COPY)],
    ids=["view", "history"],
)
def test_a_move_does_not_copy_the_past_but_for_the_list_that_is_returned(ask, most):
    game = load("patissier")
    data = game.new_state(0).to_dict()
    state = game.state_from_dict(data | {"history": data["history"][:1] * PAST})
    state.apply(0)
    ask(state)
    tracemalloc.start()
    try:
        for _ in range(20):
            state.apply(state.legal_actions()[0])
            ask(state)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(state.history(0)) > PAST + 10
    assert peak_bytes < most


def test_a_log_acts_as_a_tuple_and_copies_each_item_only_a_few_times():
    rng, log, items, copied = random.Random(0), Log(), [], 0
    while len(items) < 4000:
        new = list(range(len(items), len(items) + rng.randrange(4)))
        older, log = log, log + new
        assert len(older) == len(items)
        items += new
        start, stop = (rng.randint(-5, len(items) + 5) for _ in range(2))
        assert log[start:stop] == items[start:stop]
        shared = set(map(id, older._chunks))
        copied += sum(len(chunk) for chunk in log._chunks if id(chunk) not in shared)
        assert len(log._chunks) <= 12
    assert list(log) == log[:] == items
    assert copied < 12 * len(items)
