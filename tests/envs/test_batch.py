"""A batch under misuse: several callers at once, and sizes past the limits."""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest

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


def started(count=4, **settings):
    batch = load("patissier").batch(count, seed=0, **settings)
    batch.reset()
    return batch


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda batch: batch.clone([4]), "each of rows must be from 0 to 3, not 4"),
        (lambda batch: batch.clone([-1]), "each of rows must be from 0 to 3, not -1"),
        (lambda batch: batch.clone([]), "the number of games must be at least 1"),
        (lambda batch: batch.clone([True] * 4), "rows must be a row of integers"),
        (lambda batch: batch.step([0] * 4, where=[0, 1, 2, 3]), "a bool for each of 4 games"),
        (lambda batch: batch.step([0, 99, 0, 0], where=[False, True] * 2), "game 1 of the batch"),
        (lambda batch: batch.observe(4), "each of seats must be from -1 to 3"),
        (lambda batch: batch.resample(seats=[0, 1]), "4 games need as many seats"),
        (lambda batch: batch.resample([1, 2]), "4 games need as many seeds"),
        (lambda batch: batch.assign([0, 0], started(2)), "overwritten twice"),
        (lambda batch: batch.assign([0], started(2)), "1 rows need as many games"),
        (lambda batch: batch.assign([0], load("petit_four").batch(1)), "the other batch is of"),
        (lambda batch: batch.assign([0], batch.state(0)), "needs a Batch"),
        (lambda batch: batch.game.batch_from([batch.state(0).view(0)]), "view.resample"),
        (lambda batch: batch.game.batch_from(batch.state(0)), "a list of states"),
        (lambda batch: load("petit_four").batch_from([batch.state(0)]), "state 0 belongs to"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    batch = started()
    with pytest.raises(ValueError, match=message):
        mistake(batch)
    assert batch.observe_all().tobytes() == started().observe_all().tobytes()


def test_a_finished_game_restarts_only_in_a_step_that_names_it():
    game, state = load("petit_four"), load("petit_four").new_state(3)
    while not state.is_over:
        state.apply(0)
    ended, batch = game.batch_from([state]), game.batch(2, seed=0)
    assert ended.step([0]).player.tolist() == [-1]
    batch.reset()
    batch.assign([0, 1], ended)
    assert batch.current().final_scores.tolist() == [state.scores()] * 2
    assert batch.step([0, 0], where=[True, False]).player.tolist() == [0, -1]


def test_a_clone_goes_on_as_the_original_through_restarts():
    batch = load("petit_four").batch(5, seed=1)
    batch.reset()
    batch.step(batch.random_actions())
    first, second = (
        [each.step(each.random_actions()).observation.tolist() for _ in range(20)]
        for each in (batch.clone(), batch)
    )
    assert first == second
