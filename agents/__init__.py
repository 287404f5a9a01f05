"""Players for the games, and the parts from which to train your own."""

from pastryzoo.agents.base import Agent
from pastryzoo.agents.network.advantages import seat_advantages
from pastryzoo.agents.network.batch_encoding import make_encoding
from pastryzoo.agents.network.weights import save_weights
from pastryzoo.agents.runner.batch_agent import make_batch_agent
from pastryzoo.agents.specs import make_agent
from pastryzoo.envs.util.moved import keep_old_path

__all__ = [
    "Agent",
    "make_agent",
    "make_batch_agent",
    "make_encoding",
    "save_weights",
    "seat_advantages",
]

keep_old_path("pastryzoo.agents.llm_endpoint", "pastryzoo.agents.llm.endpoint")
