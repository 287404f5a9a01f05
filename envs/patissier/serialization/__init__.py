"""A whole state as a dictionary, and back."""
