"""Events say what a seat's history says, and the full state has all that is hidden."""

import pickle
import random

import numpy as np
import pytest

from tests.support.sampling import after, games, mid_game, record, seated_positions


def news(case):
    """For each move and seat: what the move adds to the seat's history, and to its events."""
    seats = range(case.game.num_players)
    for seed, moves in games(case)[:2]:
        state, counts = case.game.new_state(seed), dict.fromkeys(seats, (0, 0))
        for action in [None, *moves[:400]]:
            after(state, [] if action is None else [action])
            for seat in seats:
                history, events = state.history(seat), state.events(seat)
                (told, logged), counts[seat] = counts[seat], (len(history), len(events))
                yield seat, tuple(history[told:]), events[logged:]


def test_the_same_words_go_with_the_same_events(case):
    """So events hide what the history hides, and tell what it tells."""
    if case.is_tiny:
        pytest.skip("its events are the changes in its observations")
    stopped = case.game.event_layout.get("stopped")
    events_of, words_of = {}, {}
    for seat, words, events in news(case):
        if stopped:
            # The words "takes no more" leave out which task that was, though all can see it.
            events[events[:, 0] == stopped.number, 2] = 0
        assert events_of.setdefault((seat, words), events.tobytes()) == events.tobytes(), words
        # A supply's words have the number of sweets, and an effect's the popularity.
        deeds = [(event.seat, event.action) for event in words]
        assert words_of.setdefault((seat, events.tobytes()), deeds) == deeds
    assert len(events_of) > 50


def test_a_view_has_its_seats_events_and_no_full_state(case):
    state, moves = mid_game(case)
    seats = range(case.game.num_players)
    views, seen = [state.view(seat) for seat in seats], [state.events(seat) for seat in seats]
    after(state, moves)
    for view, expected in zip(views, seen, strict=True):
        for holder in (view, pickle.loads(pickle.dumps(view))):
            assert np.array_equal(holder.events(), expected)
            assert np.array_equal(holder.resample(1).events(view.seat), expected)
        assert not hasattr(view, "full_state")


def test_events_do_not_depend_on_when_they_are_asked_for(case):
    seed, moves = games(case)[0]
    asked, unasked = case.game.new_state(seed), after(case.game.new_state(seed), moves)
    for number, action in enumerate(moves):
        if number % 7 == 0:
            asked.events(0)[:] = 99
            asked = pickle.loads(pickle.dumps(asked)) if number % 49 == 0 else asked.clone()
        asked.apply(action)
    for seat in range(case.game.num_players):
        assert np.array_equal(asked.events(seat), unasked.events(seat))


def test_a_stored_state_keeps_its_events_whatever_is_hidden_in_it(case):
    state, moves = mid_game(case)
    for seat in range(case.game.num_players):
        data = state.to_dict()
        restored = case.game.state_from_dict(data)
        assert np.array_equal(restored.events(seat), state.events(seat))
        case.hooks.disguise(case.game, data, seat, random.Random(0))
        data["generator"] = state.to_dict()["generator"]
        assert np.array_equal(case.game.state_from_dict(data).events(seat), state.events(seat))
        batch = case.game.batch_from([state, case.game.state_from_dict(data)], history=16)
        assert np.array_equal(*batch.events(seat))
    restored = after(case.game.state_from_dict(state.to_dict()), moves)
    assert np.array_equal(restored.events(0), after(state, moves).events(0))


@pytest.mark.parametrize("lost", ["start", "seed"])
def test_events_begin_where_a_stored_history_cannot_be_played_again(one_case, lost):
    state, moves = mid_game(one_case)
    data = state.to_dict()
    data |= {"history": data["history"][3:]} if lost == "start" else {"generator": "0" * 15 + "5"}
    restored, before = one_case.game.state_from_dict(data), len(state.events(0))
    assert len(restored.events(0)) == 0
    for each in (state, restored):
        each.apply(moves[0])
    assert np.array_equal(restored.events(0)[0], state.events(0)[before])


def test_two_positions_with_other_hidden_cards_have_other_full_states(case):
    compared = 0
    for state, seat in seated_positions(case):
        sample = state.resample(seat, seed=0)
        true, drawn = (each.to_dict() for each in (state, sample))
        for each in (true, drawn):
            del each["generator"]
            each.pop("memory", None)
        if true != drawn:
            assert not np.array_equal(state.full_state(), sample.full_state())
            compared += 1
        before = record(state)
        assert state.full_state().dtype == np.float32
        assert record(state) == before
    assert compared > 5
