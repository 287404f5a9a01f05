"""Tournaments, and the folders that hold them."""
