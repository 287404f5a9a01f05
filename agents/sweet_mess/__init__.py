"""The heuristic for Sweet Mess, its styles, and its guide for the search."""
