"""Checks of hidden information that take `resample` at its word on what a seat does not know."""

from typing import Any

from pastryzoo.envs.kit.check.dictionaries import through_json
from pastryzoo.envs.kit.check.harness import Harness, expect, expect_a_move, record
from pastryzoo.envs.state import State, View, table_of


def sight(state: State, seat: int) -> dict[str, Any]:
    """All that a state shows one seat, and a spectator, but for pictures."""
    observation, mask = state.game.engine.show(table_of(state), seat)
    return {
        "seat to move": state.current_player,
        "observation": observation.tolist(),
        "mask": mask.tolist(),
        "dictionary": state.to_dict(seat),
        "text": state.to_text(seat),
        # Not state.view(seat), which is itself resampled and would hide a dependence on the truth.
        "moves' text": View(state, seat).moves_text(),
        "history": state.history(seat),
        "events": state.events(seat).tolist(),
        "scores (and so margin rewards)": state.scores(),
        "spectator's text": state.to_text(),
        "spectator's history": state.history(),
    }


def difference(first: dict[str, Any], second: dict[str, Any]) -> str:
    """The parts in which two sights differ, or nothing."""
    return ", ".join(name for name in first if first[name] != second[name])


def expect_restored(state: State) -> None:
    data, table = state.to_dict(), table_of(state)
    stored = through_json(data)
    expect(stored == data, "to_dict() is changed by a trip through JSON")
    twin = state.game.state_from_dict(stored)
    expect(twin.current_player == state.current_player, "a restored state has another seat to move")
    restored = table_of(twin)
    if restored.tobytes() != table.tobytes():
        names = table.dtype.names or ()
        lost = [name for name in names if restored[name].tobytes() != table[name].tobytes()]
        expect(False, f"state_from_dict(to_dict()) does not restore {', '.join(lost)}")


def nothing_hidden_is_shown(harness: Harness) -> None:
    for state, seat in harness.seated_positions():
        shown = sight(state, seat)
        expect(through_json(shown["dictionary"]) == shown["dictionary"], "to_dict(seat) is no JSON")
        for seed in range(harness.effort):
            _expect_alike(shown, sight(state.resample(seat, seed), seat), seat, seed)


def nothing_hidden_is_drawn(harness: Harness) -> None:
    def pictures(state: State, seat: int) -> dict[str, Any]:
        return {"picture": state.to_svg(seat), "spectator's picture": state.to_svg()}

    for number, state in enumerate(harness.positions(stride=8)):
        seat = (state.current_player + number) % len(harness.seats)
        _expect_alike(pictures(state, seat), pictures(state.resample(seat, 0), seat), seat, 0)


def _expect_alike(shown: dict[str, Any], sampled: dict[str, Any], seat: int, seed: int) -> None:
    parts = difference(shown, sampled)
    expect(
        not parts,
        f"leak in seat {seat}'s {parts}: resample({seat}, {seed}) changes it, so either it shows "
        "a hidden fact, or resample changes what the seat knows",
    )


def samples_are_valid_and_vary(harness: Harness) -> None:
    hides_something = varies = False
    for state, seat in harness.seated_positions():
        before, seed = record(state), table_of(state)["seed"].tobytes()
        harness.trace(f"resample({seat}, 1)")
        sample, second = state.resample(seat, seed=1), state.resample(seat, seed=2)
        expect(record(state) == before, "resampling changes the original")
        expect(seed not in record(sample), "leak: resample keeps the seed, which foretells chance")
        is_new = table_of(sample)["seed"] != table_of(second)["seed"]
        expect(is_new, "resample must draw the table's seed from its rng")
        expect(
            record(sample.resample(seat, seed=2)) == record(second),
            f"leak: resample({seat}, 2) differs between this sample and the true state, "
            "so it reads a hidden fact",
        )
        expect_a_move(sample)
        expect_restored(sample)
        hides_something |= _unseeded(sample) != _unseeded(state)
        varies |= _unseeded(sample) != _unseeded(second)
    expect(varies or not hides_something, "resample makes the same guess whatever its rng gives")


def _unseeded(state: State) -> bytes:
    copy = state.clone()
    table_of(copy)["seed"] = 0
    return record(copy)


CHECKS = (nothing_hidden_is_shown, samples_are_valid_and_vary)
