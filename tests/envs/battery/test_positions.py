"""What must hold in any position of our games, beyond what the checker asks of every game."""

import numpy as np

from tests.support.sampling import positions, record, stretches


def test_everything_is_accounted_for(case):
    for state in positions(case):
        case.hooks.check_invariants(case.game, state.to_dict())


def test_only_the_mover_has_a_mask(case):
    game = case.game
    for state in positions(case):
        before = record(state)
        for seat in range(game.num_players):
            observation, view = state.observe(seat), state.view(seat)
            assert (observation.dtype, view.action_mask.dtype) == (np.float32, np.int8)
            legal = state.legal_actions() if seat == state.current_player else []
            assert np.flatnonzero(view.action_mask).tolist() == view.legal_actions() == legal
        assert record(state) == before


def test_the_layout_is_the_same_whatever_the_options(case):
    game, default = case.game, case.module.env().game
    sections = game.observation_layout
    for name, section in sections.items():
        assert np.allclose(game.observation_high[section.index] * section.unit, section.most)
        assert np.array_equal(section.index, default.observation_layout[name].index)
    assert np.array_equal(game.observation_high, default.observation_high)
    assert game.num_actions == default.num_actions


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
