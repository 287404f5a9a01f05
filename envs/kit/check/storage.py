"""Checks of stored states: they come back whole, and a damaged one is refused or can be played."""

import json
import random

import numpy as np

from pastryzoo.envs.kit.check.dictionaries import damage, through_json
from pastryzoo.envs.kit.check.harness import (
    CheckError,
    Harness,
    after,
    cause,
    expect,
    random_action,
)
from pastryzoo.envs.kit.check.information import difference, expect_restored, sight
from pastryzoo.envs.kit.check.rules import expect_in_bounds
from pastryzoo.envs.state import State


def stored_states_come_back(harness: Harness) -> None:
    for state in harness.positions():
        expect_restored(state)
    state, moves = harness.mid_game()
    restored = harness.game.state_from_dict(through_json(state.to_dict()))
    harness.trace("to_dict() and state_from_dict()")
    for action in moves:
        harness.apply(restored, action)
    expect(restored.to_dict() == after(state, moves).to_dict(), "a restored state plays otherwise")
    for seat in harness.seats:
        found, true = sight(restored, seat), sight(state, seat)
        # Where a move has drawn on chance, the events before the state was stored are lost.
        del true["events"][: -len(found["events"]) or None]
        shown = difference(found, true)
        expect(not shown, f"a restored state gives seat {seat} another {shown}")


def damaged_states_are_refused(
    harness: Harness, most_tries: int = 80, most_decisions: int = 15_000
) -> tuple[list[str], int]:
    """Or else they can be played. Returns the refusals' messages, and how many were accepted."""
    rng, accepted, decisions = random.Random(repr(harness.game)), 0, 0
    refusals: list[str] = []
    originals = [(at, json.dumps(state.to_dict())) for at, state in harness.traced_positions()]
    for _ in range(most_tries * harness.effort**2):
        played, text = rng.choice(originals)
        harness.visit(*played)
        data = json.loads(text)
        for _ in range(rng.choice([1, 1, 1, 2])):
            harness.trace(f"to_dict() with {damage(data, rng)}")
        try:
            state = harness.game.state_from_dict(data)
        except ValueError as error:
            refusals.append(str(error))
            continue
        try:
            decisions += _play(harness, state, rng)
        except Exception as error:
            raise CheckError(f"a damaged state is accepted, and then: {cause(error)}") from error
        accepted += 1
        if decisions >= most_decisions * harness.effort:
            break
    return refusals, accepted


def _play(harness: Harness, state: State, rng: random.Random) -> int:
    """Use a state in every way. Returns the number of decisions that it took."""
    seat = rng.choice(harness.seats)
    expect_in_bounds(state, seat)
    sample = state.resample(seat, seed=0)
    is_alike = np.array_equal(sample.observe(seat), state.observe(seat))
    expect(
        is_alike and sample.to_text(seat) == state.to_text(seat),
        f"resample({seat}, 0) changes what the seat is shown",
    )
    state.to_dict()
    decisions = len(harness.play_out(state, rng, random_action))
    harness.trace(f"in place of those moves, resample({seat}, 0)")
    return decisions + len(harness.play_out(sample, rng, random_action))
