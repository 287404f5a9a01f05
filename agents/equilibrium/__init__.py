"""The agent `equilibrium`, and the strategies that it plays."""
