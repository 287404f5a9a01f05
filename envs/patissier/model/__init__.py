"""The state, the actions and the content."""
