"""The suite: a frozen benchmark whose results anyone can check."""

from pastryzoo.benchmarks.suite.leaderboard import Leaderboard, suite_table
from pastryzoo.benchmarks.suite.result import SuiteResult
from pastryzoo.benchmarks.suite.run import run_suite
from pastryzoo.benchmarks.suite.verify import suite_replay, verify_suite

__all__ = ["Leaderboard", "SuiteResult", "run_suite", "suite_replay", "suite_table", "verify_suite"]
