"""Checks on input, files, seeds and text: helpers that know no game."""
