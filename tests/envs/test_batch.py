"""A batch under misuse: several callers at once, and sizes past the limits."""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

import pastryzoo.envs.batch
from pastryzoo.envs import load
from tests.support.capped import refusals


def test_a_second_thread_waits_for_a_step_to_finish(monkeypatch):
    batch, first_illegal = load("patissier").batch(4, seed=0), pastryzoo.envs.batch.first_illegal
    batch.reset()
    take_old, second = np.zeros(4, np.int64), []

    def interrupted(*arguments):
        """Another thread makes the same move, between this one's check and its step."""
        found = first_illegal(*arguments)
        if not second:
            second.append(None)
            second[0] = pool.submit(batch.step, take_old)
            wait(second, timeout=0.3)
        return found

    monkeypatch.setattr(pastryzoo.envs.batch, "first_illegal", interrupted)
    with ThreadPoolExecutor(1) as pool:
        batch.step(take_old)
    assert "(take old) is illegal" in str(second[0].exception())
    expected = batch.game.new_state(int(batch.seeds[0]))
    expected.apply(0)
    assert batch.state(0).to_dict() == expected.to_dict() | {"history": []}


def test_sizes_past_the_limits_are_refused_at_once():
    messages = refusals(
        "from pastryzoo.envs import load; game = load('patissier')",
        "game.batch(10**9)",
        "game.batch(10**19)",
        "game.batch(10**9, copy=False)",
        "game.batch(4, threads=10000)",
        "game.batch(4, seed=range(10**12))",
    )
    assert messages == [
        *(f"the number of games must be at most 4,194,304, not {10**n:,}" for n in (9, 19, 9)),
        "threads must be at most 1,024, not 10,000",
        "4 games need as many seeds, not more",
    ]
