"""The games, and every view of them."""
