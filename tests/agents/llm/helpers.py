from pastryzoo.agents import make_agent
from pastryzoo.envs import load

GAME = load("patissier", num_players=2)


def ask(server, settings="", state=None):
    """The name of the action that the agent makes, and its counts."""
    state = state or GAME.new_state(0)
    agent = make_agent(server.spec + settings, state.game, seed=0)
    return state.game.action_name(agent.act(state.view(state.current_player))), agent.counts()
