"""A batch's `history`: its settings, copies and refusals. The checker compares it with states."""

import copy
import pickle

import numpy as np
import pytest

from pastryzoo.envs import load
from pastryzoo.envs.util.checks import ResetNeededError
from tests.support.dice_game import Dice

GAME = load("patissier", num_players=3)


def played(batch, steps):
    return [batch.step(batch.random_actions()) for _ in range(steps)]


def started(count=4, steps=20, **settings):
    batch = GAME.batch(count, seed=0, **settings)
    batch.reset()
    played(batch, steps)
    return batch


def test_history_changes_no_step_and_threads_change_no_event():
    plain, one, two = started(600), started(600, history=8), started(600, history=8, threads=2)
    for steps in zip(*(played(batch, 200) for batch in (plain, one, two)), strict=True):
        assert all(map(np.array_equal, steps[0] * 2, steps[1] + steps[2]))
    assert (plain.seeds != started(600).seeds).any()
    assert np.array_equal(one.events(1), two.events(1))


def test_events_have_the_documented_shape_and_begin_with_padding():
    batch = started(steps=0, history=32)
    events = batch.events([0, 1, 2, -1])
    assert (events.shape, events.dtype, batch.history) == ((4, 32, 4), np.int32, 32)
    # Three players draw three cards each, and two cards are turned up.
    assert [np.flatnonzero(each.any(axis=1)).tolist() for each in events] == [
        *[list(range(32 - 11, 32))] * 3,
        [],
    ]


def test_a_reset_forgets_the_last_game():
    batch = started(history=64)
    batch.reset(seed=0)
    assert np.array_equal(batch.events(0), started(steps=0, history=64).events(0))


def test_a_finished_game_keeps_its_last_events_unless_it_restarts():
    batch = started(steps=400, history=4, auto_reset=False)
    assert (batch.events(0)[:, -1, 0] == GAME.event_layout["ended"].number).all()
    restarting = started(steps=0, history=4)
    restarting.assign(range(4), batch)
    restarting.step([0] * 4, where=[True, False, False, False])
    assert np.array_equal(restarting.events(0)[1:], batch.events(0)[1:])
    assert np.array_equal(
        restarting.events(0)[0], GAME.new_state(restarting.seeds[0]).events(0)[-4:]
    )


def test_a_refused_step_adds_no_event():
    batch = started(history=8)
    before, actions = batch.events(0), batch.random_actions()
    with pytest.raises(ValueError, match="game 3"):
        batch.step([*actions[:3], GAME.num_actions - 1])
    with pytest.raises(ValueError, match="shape"):
        batch.step(actions, out={"done": np.zeros(5, bool)})
    assert np.array_equal(batch.events(0), before)


@pytest.mark.parametrize("copier", [copy.copy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_has_events_of_its_own(copier):
    batch = started(history=8)
    twin, before = copier(batch), batch.events(0)
    played(twin, 5)
    assert np.array_equal(batch.events(0), before)
    played(batch, 5)
    assert np.array_equal(batch.events(0), twin.events(0))


def test_samples_give_no_seat_the_events_of_the_true_game():
    batch = started(steps=0, history=16)
    drew, samples = GAME.event_layout["drew"].number, batch.resample(0, seats=[0, 0, 0, -1])
    own, rival = samples.events(0), samples.events(1)
    assert np.array_equal(own, batch.events(0))
    assert (rival[:3][rival[:3, :, 0] == drew][:, 2] == -1).all()
    assert np.array_equal(rival[3], batch.events(1)[3])


def test_the_full_state_can_be_written_into_a_buffer():
    batch, out = started(dtype="uint8"), np.empty((4, GAME.full_state_size), np.float32)
    assert batch.full_state(out=out) is out
    assert np.array_equal(out, started().full_state())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: started().events(0), "keeps 0 events: make it with history=32"),
        (lambda: started(history=4).events(3), "seats"),
        (lambda: started(history=4).assign([0], started(1)), "needs history=4, not 0"),
        (lambda: GAME.batch(4, history=-1), "history must be at least 0"),
        (lambda: GAME.batch(4, history=True), "history must be an integer"),
        (lambda: GAME.batch(4, history=10**6), "history must be at most 16,384"),
        (lambda: GAME.batch(2**20, history=64), "games times history must be at most"),
        (lambda: started(1, history=2**14).clone([0] * 4096), "games times history"),
        (lambda: GAME.new_state(0).events(None), "a seat"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_events_and_the_full_state_need_a_reset():
    batch = GAME.batch(2, history=4)
    for call in (lambda: batch.events(0), batch.full_state):
        with pytest.raises(ResetNeededError):
            call()


def test_a_game_from_the_kit_has_events_and_a_full_state():
    game = Dice(faces=1)
    state, (move, observed) = game.new_state(0), (1, game.event_layout["observed"].number)
    state.apply(game.parse_action("roll"))
    state.apply(game.parse_action("wait"))
    assert state.events(0).tolist() == [[move, 0, 0, 0], [observed, -1, 0, 1], [move, 1, -1, 0]]
    assert state.events(1).tolist() == [[move, 1, -1, 0], [move, 0, 1, 0]]
    state.apply(game.parse_action("roll"))
    shown = {
        name: (state.full_state()[section.index] * section.unit).round().tolist()
        for name, section in game.full_state_layout.items()
    }
    assert (shown["total"], shown["hidden.rivals.total"]) == (0, [2])
    assert shown["hidden.table.players.total"] == [2, 0]
    assert shown["hidden.table.players.has_rolled"] == [1, 0]
