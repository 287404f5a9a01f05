"""What must hold in any position."""

import json
import random

import numpy as np

from tests.support.sampling import after, mid_game, positions, record, sight, stretches


def test_everything_is_accounted_for(case):
    for state in positions(case):
        case.hooks.check_invariants(case.game, state.to_dict())


def test_a_dictionary_restores_every_byte_through_json(case):
    for state in positions(case):
        data = state.to_dict()
        assert json.loads(json.dumps(data, allow_nan=False)) == data
        restored = case.game.state_from_dict(json.loads(json.dumps(data)))
        assert record(restored) == record(state)
        assert restored.current_player == state.current_player


def test_a_restored_state_keeps_its_history_and_goes_on_alike(case):
    state, moves = mid_game(case)
    restored = case.game.state_from_dict(json.loads(json.dumps(state.to_dict())))
    assert after(restored, moves).to_dict() == after(state, moves).to_dict()
    for seat in range(case.game.num_players):
        assert sight(restored, seat) == sight(state, seat)


def test_every_legal_action_leads_on(case):
    rng = random.Random(0)
    for state in positions(case):
        legal = state.legal_actions()
        assert bool(legal) != state.is_over
        for action in rng.sample(legal, min(len(legal), 20)):
            child = after(state.clone(), [action])
            assert bool(child.legal_actions()) != child.is_over
            assert record(child) != record(state)


def test_observations_keep_their_bounds_and_only_the_mover_has_a_mask(case):
    game = case.game
    for state in positions(case):
        before = record(state)
        for seat in range(game.num_players):
            observation, view = state.observe(seat), state.view(seat)
            assert (observation.dtype, view.action_mask.dtype) == (np.float32, np.int8)
            assert np.all((observation >= 0) & (observation <= game.observation_high))
            legal = state.legal_actions() if seat == state.current_player else []
            assert np.flatnonzero(view.action_mask).tolist() == view.legal_actions() == legal
        assert record(state) == before


def test_observations_keep_their_bounds_all_through_play(case):
    batch, high = case.game.batch(16, seed=0, copy=False), case.game.observation_high
    step = batch.reset()
    for _ in range(400):
        assert step.observation.min() >= 0
        assert np.all(step.observation <= high)
        assert step.action_mask.any(axis=1).all()
        step = batch.step(batch.random_actions())


def test_the_layout_names_every_value_once_whatever_the_options(case):
    game, default = case.game, case.module.env().game
    sections = game.observation_layout
    places = np.concatenate([section.index.ravel() for section in sections.values()])
    assert sorted(places) == list(range(game.observation_size))
    for name, section in sections.items():
        assert section.about
        assert np.allclose(game.observation_high[section.index] * section.unit, section.most)
        assert np.array_equal(section.index, default.observation_layout[name].index)
    assert np.array_equal(game.observation_high, default.observation_high)
    assert game.num_actions == default.num_actions


def test_action_names_parse_back(case):
    names = [case.game.action_name(action) for action in range(case.game.num_actions)]
    assert [case.game.parse_action(name) for name in names] == list(range(len(names)))


def test_a_visible_change_changes_the_observation(case):
    game, changes = case.game, 0
    for state in [state for state in positions(case) if not state.is_over][::8]:
        seat = state.current_player
        for label, data in case.hooks.visible_changes(game, state.to_dict(), seat):
            changed = game.state_from_dict(data)
            assert not np.array_equal(changed.observe(seat), state.observe(seat)), label
            changes += 1
    assert changes


def test_no_two_decisions_of_a_game_look_alike(case):
    for state, moves in stretches(case):
        seen = set()
        for action in moves:
            seen.add((state.current_player, state.observe(state.current_player).tobytes()))
            state.apply(action)
        assert len(seen) == len(moves)


def test_a_history_holds_the_seats_own_moves_and_only_grows(case):
    game = case.game
    for state, moves in stretches(case):
        asked_once = after(state.clone(), moves)
        for action in moves:
            seat = state.current_player
            before = state.history(seat)
            state.apply(action)
            now = state.history(seat)
            assert now[: len(before)] == before
            assert now[len(before)][:2] == (seat, game.action_name(action))
        for seat in (None, *range(game.num_players)):
            assert state.history(seat) == asked_once.history(seat)
