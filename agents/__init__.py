"""Players for the games."""

from pastryzoo.agents.base import Agent
from pastryzoo.agents.specs import make_agent

__all__ = ["Agent", "make_agent"]
