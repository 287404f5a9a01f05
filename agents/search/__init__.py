"""The agents that look ahead, for any game: `greedy` and `ismcts`."""
