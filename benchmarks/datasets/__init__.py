"""Data sets for offline RL."""
