"""The folder of an arena or a match, for the page: a list of its games, and their replays."""
