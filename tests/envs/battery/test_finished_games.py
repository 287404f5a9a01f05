"""A batch that does not restart its games. The checker compares State, AEC and batch."""

import numpy as np
import pytest

from tests.support.sampling import games


def test_without_auto_reset_a_finished_game_stays_over(one_case):
    (seed, moves), (other_seed, other_moves) = games(one_case)[0], games(one_case)[-1]
    if len(moves) == len(other_moves):
        pytest.skip("no game ends before another")
    batch = one_case.load(reward="margin").batch(2, [seed, other_seed], auto_reset=False)
    batch.reset()
    for pair in zip(moves, other_moves, strict=False):
        last = batch.step(pair)
    assert last.done.tolist() == [True, False]
    assert batch.random_actions()[0] == -1
    step = batch.step([0, other_moves[len(moves)]])
    assert (step.done[0], step.player[0]) == (True, -1)
    assert not step.rewards[0].any()
    assert not step.action_mask[0].any()
    assert np.array_equal(step.final_scores[0], last.final_scores[0])
