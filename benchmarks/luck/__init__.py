"""Luck correction for matches and arenas, as in AIVAT. docs/luck.md has the method."""
