"""Balance reports."""

from pastryzoo.benchmarks.balance.run import BalanceResult, Change, Figure

# Pickles of release 0.1.0 look for these here.
__all__ = ["BalanceResult", "Change", "Figure"]
