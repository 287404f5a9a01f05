"""A person's games against the agents, and their review. The terminal and the browser share it."""
