"""Trained networks as players. Only `sb3` and `modules` need PyTorch."""

from pastryzoo.agents.network.agent import Assessment, NetworkAgent

__all__ = ["Assessment", "NetworkAgent"]
