"""Checks of what a learner reads beside observations: events, and the full state."""

import random

import numpy as np

from pastryzoo.envs.batch import Batch
from pastryzoo.envs.core.events import FIRST, KIND, SECOND
from pastryzoo.envs.events import padded
from pastryzoo.envs.kit.check.harness import STRETCH, Harness, after, expect
from pastryzoo.envs.state import State

_HISTORY = 12
"""Short, so that the batch's ring buffers wrap round."""


def events_fit_their_layout(harness: Harness) -> None:
    kinds = {kind.number: (name, kind) for name, kind in harness.game.event_layout.items()}
    expect(sorted(kinds) == [*range(len(kinds))], "the kinds of event are not numbered from 0")
    for played in harness.games:
        state = harness.start(*played)
        for seat in harness.seats:
            events = state.events(seat)
            for number in np.unique(events[:, KIND]).tolist():
                expect(number in kinds and number, f"an event has the kind {number}")
                name, kind = kinds[number]
                for field, detail in ((FIRST, kind.first), (SECOND, kind.second)):
                    values = events[events[:, KIND] == number, field]
                    least, most = (-1, detail.most) if detail else (0, 0)
                    is_within = least <= values.min() and values.max() <= most
                    expect(is_within, f"field {field} of the event {name} is out of its bounds")


def events_tell_apart_what_histories_do(harness: Harness) -> None:
    """Two moves are compared, and then one move with other hidden cards."""
    rng = random.Random(0)
    for state, seat in harness.seated_positions():
        legal = state.legal_actions()
        if len(legal) > 1:
            first, second = rng.sample(legal, 2)
            harness.trace(f"either of the moves {first} and {second}")
            twins = after(state.clone(), [first]), after(state.clone(), [second])
            for each in harness.seats:
                _expect_told_apart(*twins, each)
        sample = state.resample(seat, seed=0)
        if shared := sorted(set(legal) & set(sample.legal_actions())):
            action = rng.choice(shared)
            harness.trace(f"the move {action}, either there or in resample({seat}, 0)")
            _expect_told_apart(after(state, [action]), after(sample, [action]), seat)


def _expect_told_apart(state: State, twin: State, seat: int) -> None:
    expect(
        state.history(seat) == twin.history(seat)
        or not np.array_equal(state.events(seat), twin.events(seat)),
        f"seat {seat}'s history tells the two apart, but its events do not: "
        "whatever a seat is told must show in its observation, for one move at least",
    )


def a_batch_has_the_events_of_its_states(harness: Harness) -> None:
    game, seeds = harness.game, [0, 1, 2]
    harness.trace([f"batch({len(seeds)}, {seeds}, history={_HISTORY})"])
    batch = game.batch(len(seeds), seeds, history=_HISTORY)
    batch.reset()
    states = [game.new_state(seed) for seed in seeds]
    # One game is near its end, so that it restarts.
    seed, moves = harness.games[0]
    ending, moves = moves[-5:], moves[:-5]
    states[0] = after(game.new_state(seed), moves)
    batch.assign([0], game.batch_from(states[:1], history=_HISTORY + 1))
    for number in range(STRETCH):
        _expect_events(batch, states, "after a step")
        actions, where = batch.random_actions(), np.array([True, True, number % 2 == 0])
        actions[0] = ending[number] if number < len(ending) else actions[0]
        done = batch.step(actions, where).done
        for row in np.flatnonzero(where).tolist():
            states[row].apply(actions[row])
            if done[row]:
                states[row] = game.new_state(batch.seeds[row])
    _expect_events(batch.clone([2, 0, 2]), [states[2], states[0], states[2]], "in a clone")
    _expect_events(batch, [batch.state(row) for row in range(len(seeds))], "from state()")
    for seat in harness.seats:
        samples = [state.resample(seat, seed) for state, seed in zip(states, seeds, strict=True)]
        _expect_events(batch.resample(seeds, seats=seat), samples, "in a sample")


def _expect_events(batch: Batch, states: list[State], when: str) -> None:
    for seat in range(batch.game.num_players):
        expected = [padded(state.events(seat), batch.history) for state in states]
        is_same = np.array_equal(batch.events(seat), expected)
        expect(is_same, f"a batch's events for seat {seat} differ from its states' {when}")


def the_full_state_shows_what_is_hidden(harness: Harness) -> None:
    game, states = harness.game, list(harness.positions())
    layout = game.full_state_layout
    places = np.concatenate([section.index.ravel() for section in layout.values()])
    expect(sorted(places) == [*range(game.full_state_size)], "its layout has a gap or an overlap")
    harness.trace([f"batch_from of {len(states)} positions"])
    batch = game.batch_from(states)
    full, movers = batch.full_state(), np.maximum(batch.current().player, 0)
    is_same = np.array_equal(full, [state.full_state() for state in states])
    expect(is_same, "a batch's full_state() differs from that of single states")
    is_first = np.array_equal(full[:, : game.observation_size], batch.observe(movers))
    expect(is_first, "the full state does not begin with the mover's observation")
    for name, section in layout.items():
        counts = np.round(full[:, section.index].astype(np.float64) * section.unit)
        expect(counts.max() <= section.most, f"{name} is out of its bounds")
    for state, seat in harness.seated_positions():
        sample = state.resample(seat, seed=0)
        harness.trace(f"resample({seat}, 0)")
        looks_alike = all(
            np.array_equal(state.observe(each), sample.observe(each)) for each in harness.seats
        )
        expect(
            looks_alike or not np.array_equal(state.full_state(), sample.full_state()),
            "the sample has the same full state, though a seat observes something else in it",
        )


CHECKS = (
    events_fit_their_layout,
    events_tell_apart_what_histories_do,
    a_batch_has_the_events_of_its_states,
    the_full_state_shows_what_is_hidden,
)
