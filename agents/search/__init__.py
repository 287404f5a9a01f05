"""The search agents, for any game: `greedy` and `ismcts`."""
