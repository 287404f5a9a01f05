"""Checks that each way to copy, read and step a `Batch` agrees with single states."""

import numpy as np

from pastryzoo.envs.batch import Batch
from pastryzoo.envs.kit.check.harness import Harness, after, expect, record
from pastryzoo.envs.state import State


def _holds(batch: Batch, states: list[State]) -> bool:
    return [record(batch.state(row)) for row in range(batch.num_games)] == [*map(record, states)]


def _positions(harness: Harness) -> tuple[list[State], Batch]:
    states = list(harness.positions())
    harness.trace([f"batch_from of {len(states)} positions"])
    return states, harness.game.batch_from(states)


def a_batch_shows_what_its_states_do(harness: Harness) -> None:
    states, batch = _positions(harness)
    step, everything = batch.current(), batch.observe_all()
    expect(_holds(batch, states), "a batch does not hold the states that it was made from")
    expect(np.array_equal(batch.observe(step.player), step.observation), "observe() differs")
    for row, state in enumerate(states):
        seen = [state.observe(seat) for seat in harness.seats]
        expect(np.array_equal(everything[row], seen), f"observe_all() differs in game {row}")
        shown = step.player[row], step.done[row], np.flatnonzero(step.action_mask[row]).tolist()
        expect(
            shown == (state.current_player, state.is_over, state.legal_actions())
            and np.array_equal(step.observation[row], seen[step.player[row]] * (not state.is_over))
            and not step.rewards[row].any(),
            f"current() differs in game {row}",
        )


def a_batch_moves_and_copies_only_the_games_named(harness: Harness) -> None:
    states, batch = _positions(harness)
    rows = np.arange(len(states))[::-1].repeat(2)
    twin, moves = batch.clone(rows), np.arange(len(rows)) % 2 == 0
    actions = twin.random_actions()
    twin.step(actions, where=moves)
    expected = [
        after(states[row].clone(), [action] if does_move and action >= 0 else [])
        for row, action, does_move in zip(rows, actions.tolist(), moves, strict=True)
    ]
    expect(_holds(twin, expected), "step(where=) on a clone differs from single states")
    expect(_holds(batch, states), "stepping a clone changes the original")
    batch.assign([1, 0], twin.clone([2, 4]))
    expect(_holds(batch, [expected[4], expected[2], *states[2:]]), "assign() differs")


def a_batch_resamples_as_its_states_do(harness: Harness) -> None:
    states, batch = _positions(harness)
    seeds, seats = range(len(states)), np.arange(len(states)) % len(harness.seats)
    samples = batch.resample(seeds, seats=seats)
    expected = [
        state.resample(seat, seed)
        for state, seat, seed in zip(states, seats.tolist(), seeds, strict=True)
    ]
    expect(_holds(samples, expected), "resample() differs from that of single states")
    # The samples differ from the true games in hidden facts alone.
    first, second = (each.resample(1, seats=seats) for each in (batch, samples))
    expect(
        _holds(first, [second.state(row) for row in seeds])
        and np.array_equal(first.seeds, second.seeds)
        and np.array_equal(first.random_actions(), second.random_actions()),
        "leak: a batch's samples depend on a hidden fact",
    )


CHECKS = (
    a_batch_shows_what_its_states_do,
    a_batch_moves_and_copies_only_the_games_named,
    a_batch_resamples_as_its_states_do,
)
