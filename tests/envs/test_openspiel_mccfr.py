"""Where OpenSpiel's outcome-sampling MCCFR works, as docs/other-libraries.md says."""

import math
import random

import numpy as np
import pytest
from open_spiel.python.algorithms.outcome_sampling_mccfr import OutcomeSamplingSolver

from pastryzoo.envs import load
from pastryzoo.envs.openspiel import to_openspiel


@pytest.mark.parametrize(
    ("name", "options"), [("petit_four", {}), ("patissier", {}), ("sweet_mess", {"max_rounds": 10})]
)
def test_regrets_stay_finite_in_games_that_are_short_enough(name, options, monkeypatch):
    monkeypatch.setattr(np.random, "choice", np.random.default_rng(0).choice)
    solver = OutcomeSamplingSolver(to_openspiel(load(name, **options)))
    solver.iteration()
    values = np.concatenate([row for rows in solver._infostates.values() for row in rows])
    assert np.isfinite(values).all()


def test_the_probability_of_a_whole_random_game_of_sweet_mess_underflows():
    state, rng, counts = to_openspiel(load("sweet_mess")).new_initial_state(), random.Random(0), []
    while not state.is_terminal():
        counts.append(len(legal := state.legal_actions()))
        state.apply_action(rng.choice(legal))
    assert math.prod(1 / count for count in counts) == 0
