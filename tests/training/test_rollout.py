"""The compiled loop of a rollout, against the same agents when the runner asks them."""

import numpy as np
import pytest

from pastryzoo.agents.baselines import PolicyAgent, heuristics_for
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.training.config import make_config
from pastryzoo.training.inputs import read_inputs
from pastryzoo.training.policy import export
from pastryzoo.training.ppo import league, loop, rollout
from pastryzoo.training.ppo.update import LeaguePPO

MIXED = {
    "self": 1,
    "past": 1,
    "random": 1,
    "heuristic": 1,
    "ppo:release=0.1.0": 1,
    "ppo:release=0.1.0,temperature=0.7": 1,
    "ppo": 1,
}


def model_for(name, players, **settings):
    settings = {"num_players": players, "games": 10, "threads": 1, "layers": [8]} | settings
    config = make_config(name, None, settings)
    return LeaguePPO(config, read_inputs(config))


def played(model, is_imitating):
    """The results, and all that is stored, by trajectory."""
    stats, _ = model.league.play(
        export(model.policy, model.game), model.league.pool, 0, is_imitating
    )
    (buffer,) = model.league._buffers
    order = np.argsort(buffer.transitions["trajectory"], kind="stable")
    inputs, legal, starts, terms = buffer.decisions.arrays
    listed = [terms[starts[row] : starts[row + 1]].tobytes() for row in order]
    return stats, listed, [each[order].tobytes() for each in (buffer.transitions, inputs, legal)]


@pytest.mark.parametrize(
    ("name", "players", "rivals", "teacher"),
    [
        ("patissier", 4, MIXED | {"hoarder": 1}, None),
        ("patissier", 3, {"tests.training.bots:Lowest": 1, "random": 1}, "spender"),
        ("patissier", 2, MIXED, "ppo:release=0.1.0,temperature=1"),
        ("sweet_mess", 3, MIXED, "heuristic"),
        ("sweet_mess", 1, MIXED, None),
        pytest.param("petit_four", 3, {"past": 1, "random": 1}, "random", marks=pytest.mark.bounds),
    ],
)
def test_the_loop_plays_and_stores_what_the_runner_would(
    name, players, rivals, teacher, monkeypatch
):
    def pack_nothing(*arguments):
        packed = rollout.pack(*arguments)
        assert packed.movers["kind"][loop.LEARNER] == loop.NETWORK
        packed.movers["kind"] = loop.IN_PYTHON
        return packed

    # So that the arrays fill up in the middle of games.
    monkeypatch.setattr(rollout, "_DECISIONS_AT_ONCE", 1)
    model = model_for(name, players, league=rivals, teacher=teacher or "random", imitation=1)
    in_one_call = played(model, bool(teacher))
    monkeypatch.setattr(league, "pack", pack_nothing)
    assert played(model, bool(teacher)) == in_one_call
    assert in_one_call[1]


@compiled
def _always_first(table, content, style, rng):
    return 0


def test_a_games_heuristic_that_breaks_the_rules_is_named(monkeypatch):
    model = model_for("patissier", 2, league={"heuristic": 1})
    monkeypatch.setattr(heuristics_for(model.game), "choose", _always_first)
    monkeypatch.setattr(PolicyAgent, "policy", staticmethod(_always_first))
    with pytest.raises(ValueError, match=r"the rival heuristic failed: action 0 .* is illegal"):
        played(model, False)
