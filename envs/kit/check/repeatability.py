"""Checks that one seed gives one result."""

import copy
import hashlib
import pickle
import random

import cloudpickle
import numpy as np

from pastryzoo.envs.kit.check.harness import STRETCH, Harness, after, expect, record
from pastryzoo.envs.kit.check.information import difference, sight


def play_is_repeatable(harness: Harness) -> None:
    game, (seed, moves) = harness.game, harness.games[0]
    generators, other_game = _global_generators(), harness.load()
    contents = harness.load().engine.contents.tobytes()
    expect(other_game.engine.contents.tobytes() == contents, "loading it again gives other content")
    state, other = harness.start(seed), other_game.new_state(seed)
    for action in moves[:STRETCH]:
        expect(record(state) == record(other), "the same seed and moves give another position")
        # As an agent's search would.
        sample = state.view(state.current_player).resample()
        sample.apply(sample.legal_actions()[0])
        harness.apply(state, action)
        other.apply(action)
    undisturbed = after(game.new_state(seed), moves[:STRETCH])
    expect(record(state) == record(undisturbed), "playing in samples changes the true game")
    for seat in harness.seats:
        parts = difference(sight(state, seat), sight(other, seat))
        expect(not parts, f"the same seed and moves give seat {seat} another {parts}")
        is_same = record(state.resample(seat, 1)) == record(other.resample(seat, 1))
        expect(is_same, f"resample({seat}, 1) gives another sample each time")
    expect(
        game.engine.contents.tobytes() == contents, "play writes to the content, which is shared"
    )
    expect(_global_generators() == generators, "it draws on Python's or NumPy's global generator")


def _global_generators() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002


def copies_go_on_alike(harness: Harness) -> None:
    state, moves = harness.mid_game()
    before, moves = state.to_dict(), moves[:10]
    copies = {
        "clone": state.clone(),
        "copy": copy.copy(state),
        "deep copy": copy.deepcopy(state),
        # As workers get it. Plain pickle cannot take a class from a script or a notebook.
        "pickle": pickle.loads(cloudpickle.dumps(state)),
    }
    ends = {name: after(each, moves).to_dict() for name, each in copies.items()}
    expect(state.to_dict() == before, "moves in a copy change the original")
    for action in moves:
        harness.apply(state, action)
    for name, end in ends.items():
        expect(end == state.to_dict(), f"a {name} made {len(moves)} moves ago goes on otherwise")


def fingerprint(harness: Harness) -> str:
    """A hash of some play and all that it shows, for comparison between processes."""
    digest, rng = hashlib.sha256(harness.game.rules_text().encode()), random.Random(0)
    state = harness.start(0)
    for _ in range(STRETCH):
        if state.is_over:
            break
        seat = state.current_player
        digest.update(record(state.resample(seat, seed=1)) + repr(sight(state, seat)).encode())
        harness.apply(state, rng.choice(state.legal_actions()))
    digest.update(record(state))
    return digest.hexdigest()


CHECKS = (play_is_repeatable, copies_go_on_alike)
