"""What every built-in agent does, beyond what the checker asks of it."""

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.check import agent_specs, choices
from tests.support.sampling import positions

__all__ = ["choices"]


def test_one_seed_gives_one_agent(one_case):
    states = [state for state in positions(one_case) if not state.is_over][::4]
    views = [state.view(state.current_player) for state in states]
    for spec, _ in agent_specs(one_case.game):
        first, second = (make_agent(spec, one_case.game, seed=3) for _ in range(2))
        actions = [first.act(view) for view in views]
        assert actions == [second.act(view) for view in views], spec
        assert all(view.action_mask[action] for view, action in zip(views, actions, strict=True))


def test_an_agent_takes_only_the_view_of_the_seat_to_move(one_case):
    game = one_case.game
    over = next(state for state in positions(one_case) if state.is_over)
    other_game = one_case.module.env(num_players=2 if game.num_players != 2 else 3).game
    stranger = other_game.new_state(0)
    for spec, _ in agent_specs(game):
        agent = make_agent(spec, game, seed=0)
        with pytest.raises(TypeError, match=r"state\.view"):
            agent.act(game.new_state(0))
        with pytest.raises(ValueError, match="not to move"):
            agent.act(over.view(0))
        with pytest.raises(ValueError, match="was made for"):
            agent.act(stranger.view(stranger.current_player))
