"""Matches, tournaments, statistics and reports."""

from pastryzoo.benchmarks.match import MatchResult, play_match

__all__ = ["MatchResult", "play_match"]
