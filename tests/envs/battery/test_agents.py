"""Every built-in agent makes legal moves, from only what its seat knows."""

import inspect

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.specs import built_in_agents
from pastryzoo.envs.batch import tables_of
from tests.support.sampling import positions, record

SMALL_BUDGETS = {"simulations": 8}
"""An agent that has one of these settings is run with it, and on fewer positions."""


def agents_for(game):
    """Each built-in agent's spec, and whether it has a budget."""
    for name, factory in built_in_agents(game).items():
        settings = SMALL_BUDGETS.keys() & inspect.signature(factory).parameters.keys()
        budget = ",".join(f"{key}={SMALL_BUDGETS[key]}" for key in sorted(settings))
        yield (f"{name}:{budget}" if budget else name), bool(budget)


def choices(agent, states, rows=None):
    tables = np.frombuffer(bytearray().join(map(record, states)), agent.game.engine.table.dtype)
    streams = np.arange(len(states) * agent.game.num_players, dtype=np.uint64)
    rows = np.arange(len(states)) if rows is None else np.array(rows)
    actions = agent.choose(tables, rows, streams.reshape(len(states), -1)).tolist()
    assert tables.tobytes() == b"".join(map(record, states))
    return actions


def test_agents_move_legally_and_alike_on_the_true_table_and_on_a_sample(case):
    in_play = [state for state in positions(case) if not state.is_over]
    for spec, has_budget in agents_for(case.game):
        agent, states = make_agent(spec, case.game, seed=0), in_play[:: 6 if has_budget else 1]
        actions = choices(agent, states)
        for state, action in zip(states, actions, strict=True):
            assert action in state.legal_actions(), spec
        samples = [state.resample(state.current_player, seed=7) for state in states]
        assert choices(agent, samples) == actions, spec
        assert choices(agent, states, [len(states) - 1]) == actions[-1:], spec


def test_agents_without_a_budget_stay_legal_and_blind_through_play(case):
    game = case.game
    for spec in [spec for spec, has_budget in agents_for(game) if not has_budget]:
        agent, batch = make_agent(spec, game, seed=0), game.batch(8, seed=0, copy=False)
        batch.reset()
        rows, streams = np.arange(8), np.zeros((8, game.num_players), np.uint64)
        for step in range(150):
            if step % 10 == 0:
                states = [batch.state(row) for row in rows]
                samples = [state.resample(state.current_player, step) for state in states]
                assert choices(agent, samples) == choices(agent, states), spec
            batch.step(agent.choose(tables_of(batch), rows, streams))


def test_one_seed_gives_one_agent(one_case):
    states = [state for state in positions(one_case) if not state.is_over][::4]
    views = [state.view(state.current_player) for state in states]
    for spec, _ in agents_for(one_case.game):
        first, second = (make_agent(spec, one_case.game, seed=3) for _ in range(2))
        actions = [first.act(view) for view in views]
        assert actions == [second.act(view) for view in views], spec
        assert all(view.action_mask[action] for view, action in zip(views, actions, strict=True))


def test_an_agent_takes_only_the_view_of_the_seat_to_move(one_case):
    game = one_case.game
    over = next(state for state in positions(one_case) if state.is_over)
    other_game = one_case.module.env(num_players=2 if game.num_players != 2 else 3).game
    stranger = other_game.new_state(0)
    for spec, _ in agents_for(game):
        agent = make_agent(spec, game, seed=0)
        with pytest.raises(TypeError, match=r"state\.view"):
            agent.act(game.new_state(0))
        with pytest.raises(ValueError, match="not to move"):
            agent.act(over.view(0))
        with pytest.raises(ValueError, match="was made for"):
            agent.act(stranger.view(stranger.current_player))
