"""Players for the games."""

from pastryzoo.agents.base import Agent
from pastryzoo.agents.runner.batch_agent import make_batch_agent
from pastryzoo.agents.specs import make_agent
from pastryzoo.envs.util.moved import keep_old_path

__all__ = ["Agent", "make_agent", "make_batch_agent"]

keep_old_path("pastryzoo.agents.llm_endpoint", "pastryzoo.agents.llm.endpoint")
