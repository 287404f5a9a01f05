"""Who is ahead in a match, by how much, and whether that is significant."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from pastryzoo.agents.runner.entrants import distinct
from pastryzoo.benchmarks.results import Comparison
from pastryzoo.benchmarks.stats.intervals import ALPHA, Values, rate
from pastryzoo.benchmarks.stats.neighbours import Neighbour
from pastryzoo.benchmarks.stats.outcomes import AgentResult, PlayedGames
from pastryzoo.benchmarks.stats.sequential import BoundedMean

Outcome = Literal["ahead", "close", "unclear"]


@dataclass(frozen=True)
class Verdict:
    """`print` gives it in words. The seats of one name are one agent, unless all have that name."""

    outcome: Outcome
    """`ahead` if `lead_ci` is above 0, or else `close` if it is within the `margin` of 0."""
    significant: bool
    """Whether the outcome is `ahead`."""
    leader: str
    """The agent with the highest win rate. It is the winner only if that is significant."""
    rival: str
    """The agent with the next highest."""
    lead: float
    """The leader's win rate less the best of the others'."""
    lead_ci: tuple[float, float]
    margin: float
    corrected: bool
    """Whether it rests on win rates that are corrected for luck."""

    def __str__(self) -> str:
        low, high = (f"{100 * each:+z.1f}" for each in self.lead_ci)
        unit = "points of luck-corrected win rate" if self.corrected else "points of win rate"
        size = f"by {100 * self.lead:z.1f} {unit} (95% interval {low} to {high})"
        if self.significant:
            return f"{self.leader} is ahead of {self.rival} {size}. That is significant."
        lead = f"{self.leader} leads {self.rival} {size}."
        if self.outcome == "close":
            return f"They are close, within {100 * self.margin:g} points: {lead}"
        return f"No clear winner: {lead} That is not significant."


@dataclass(frozen=True)
class MatchResult(Comparison):
    """What `play_match` returns."""

    _kind = "a match's result"
    agents: list[AgentResult]
    """In the order given."""
    _: KW_ONLY
    verdict: Verdict | None = None
    """None for a solo game, and in the results of release 0.1.0."""
    until_clear: bool = False
    shuffle_seats: bool = False
    neighbours: tuple[Neighbour, ...] = ()
    """With `shuffle_seats`."""


def sides_of(names: Sequence[str]) -> tuple[list[str], Values]:
    """The agents that a match compares, and the number among them of each of its entries."""
    labels = distinct(names) if len(set(names)) == 1 else names
    sides = list(dict.fromkeys(labels))
    return sides, np.array([sides.index(label) for label in labels])


class Leads:
    """The leader of a match against each other agent, deal by deal.

    The leader is picked after the games, so the 5% of error is divided among all pairs of agents.
    """

    def __init__(
        self,
        played: PlayedGames,
        names: Sequence[str],
        margin: float,
        corrected_shares: Values | None = None,
    ) -> None:
        self._played, self._margin, self._is_corrected = (
            played,
            margin,
            corrected_shares is not None,
        )
        self._names, side_of = sides_of(names)
        shares = played.win_shares if corrected_shares is None else corrected_shares
        sides, self._seats = side_of[played.lineups], np.bincount(side_of)
        self._rates = [
            played.by_deal(shares * (sides == side)) / (played.schedule.rotations * seats)
            for side, seats in enumerate(self._seats)
        ]
        self._means = np.array([each.mean() for each in self._rates])
        self._leader, *self._others = np.argsort(-self._means.round(12), kind="stable").tolist()
        self._pairs = math.comb(len(self._names), 2)

    def is_clear(self) -> bool:
        """Whether the sequential `verdict` would be `ahead` or `close`. It is quicker to ask."""
        ahead = [self._bets(self._leader, other) for other in self._others]
        behind = (self._bets(other, self._leader) for other in self._others)
        return all(each.is_above(0) for each in ahead) or (
            all(each.is_above(-self._margin) for each in ahead)
            and any(each.is_above(-self._margin) for each in behind)
        )

    def verdict(self) -> Verdict:
        intervals = np.array([self._interval(other) for other in self._others])
        (low, high), rival = intervals.min(axis=0).tolist(), self._others[0]
        is_close = -self._margin < low and high < self._margin
        return Verdict(
            outcome="ahead" if low > 0 else "close" if is_close else "unclear",
            significant=low > 0,
            leader=self._names[self._leader],
            rival=self._names[rival],
            lead=float(self._means[self._leader] - self._means[rival]),
            lead_ci=(max(low, -1.0), min(high, 1.0)),
            margin=self._margin,
            corrected=self._is_corrected,
        )

    def _interval(self, other: int) -> tuple[float, float]:
        played, leader = self._played, self._leader
        if played.is_sequential:
            return self._bets(leader, other).lower_bound(), -self._bets(other, leader).lower_bound()
        leads, least, most = self._leads(leader, other)
        span, z = most - least, played.critical_value(self._pairs)
        scaled = rate((leads - least) / span, np.ones(len(leads)), played.tables, -least / span, z)
        return least + span * scaled.low, least + span * scaled.high

    def _leads(self, side: int, other: int) -> tuple[Values, float, float]:
        """Each deal's lead, and the least and the most that a lead in wins can be."""
        leads = self._rates[side] - self._rates[other]
        return leads, -1 / self._seats[other], 1 / self._seats[side]

    def _bets(self, side: int, other: int) -> "_Bets":
        leads, least, most = self._leads(side, other)
        # A corrected lead has no bounds, and bets need them. It is cut off where it hardly ever is.
        room = (most - least) / 2 * self._is_corrected
        return _Bets(leads, least - room, most + room, ALPHA / self._pairs / 2)


class _Bets:
    """A `BoundedMean` of values from `least` to `most`, at one error rate."""

    def __init__(self, values: Values, least: float, most: float, alpha: float) -> None:
        self._least, self._span, self._alpha = least, most - least, alpha
        self._mean = BoundedMean(np.clip((values - least) / self._span, 0, 1))

    def is_above(self, claim: float) -> bool:
        return self._mean.is_above((claim - self._least) / self._span, self._alpha)

    def lower_bound(self) -> float:
        return self._least + self._span * self._mean.lower_bound(self._alpha)
