"""An arena's statistics: ratings, head-to-head records, cycles and the seats' advantage."""

import itertools
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy.sparse import csgraph

from pastryzoo.benchmarks.results import Comparison
from pastryzoo.benchmarks.stats.intervals import Values, rate
from pastryzoo.benchmarks.stats.neighbours import Neighbour, neighbours_of
from pastryzoo.benchmarks.stats.outcomes import AgentResult, PlayedGames, SeatResult
from pastryzoo.benchmarks.stats.ratings import Ratings
from pastryzoo.benchmarks.stats.robustness import NashWeight, WorstTable


@dataclass(frozen=True)
class Standing(AgentResult):
    rating: float
    rating_ci: tuple[float, float]
    seconds_per_move: float | None
    variance_saved: float | None
    """Of the win rate, against a new deal for every rotation; None if it never varied."""


@dataclass(frozen=True)
class Pairing:
    """How one agent did against another."""

    agent: str
    rival: str
    meetings: int
    ahead: float | None
    """The share of meetings in which the agent was placed higher. A tie counts half."""
    ci: tuple[float, float]
    rating_lead: float
    rating_lead_ci: tuple[float, float]
    significant: bool
    """Whether the interval of the rating lead leaves out 0."""


@dataclass(frozen=True)
class ArenaSize:
    """The arguments of one of the runs that built a grown arena."""

    agents: list[str]
    games: int
    worst_table_games: int


@dataclass(frozen=True)
class ArenaResult(Comparison):
    """What `run_arena` returns, and what an arena's `results.json` holds."""

    _kind = "an arena's result"
    agents: list[Standing]
    """In the order given."""
    head_to_head: list[Pairing]
    """Every pair, both ways round."""
    cycles: list[list[str]]
    """In each, every agent is significantly ahead of the next, and the last of the first."""
    seats: list[SeatResult]
    round_limit_games: int
    _: KW_ONLY
    neighbours: tuple[Neighbour, ...] = ()
    """At 3 seats or more."""
    worst_tables: tuple[WorstTable, ...] = ()
    """One for each agent, if each has played alone against copies of every rival."""
    nash: tuple[NashWeight, ...] = ()
    """One for each agent, at 2 seats."""
    growth: tuple[ArenaSize, ...] = ()
    """Empty if one run repeats the arena. Otherwise these do, one after another in one folder."""

    @property
    def ranking(self) -> list[Standing]:
        """The agents from the highest rating down."""
        return sorted(self.agents, key=lambda standing: -standing.rating)


def standings_fields(outcomes: PlayedGames, names: Sequence[str]) -> dict[str, Any]:
    """The fields that an `ArenaResult` adds to a `Result`."""
    ratings, standings = Ratings(outcomes, len(names)), []
    savings = _variance_saved(outcomes, len(names))
    for agent, name in enumerate(names):
        rating, decisions = ratings.of(agent), outcomes.decisions[agent]
        standings.append(
            Standing(
                **vars(outcomes.agent_result(agent, name)),
                rating=rating.value,
                rating_ci=rating.ci,
                seconds_per_move=float(outcomes.seconds[agent] / decisions) if decisions else None,
                variance_saved=savings[agent],
            )
        )
    pairs = itertools.permutations(range(len(names)), 2)
    tables = np.array(outcomes.schedule.tables)
    sits_at = np.array([(tables == agent).any(axis=1) for agent in range(len(names))])
    pairings = [_pairing(outcomes, ratings, names, sits_at, *pair) for pair in pairs]
    return {
        "agents": standings,
        "head_to_head": pairings,
        "cycles": _cycles(names, pairings),
        "seats": outcomes.seat_results(),
        "round_limit_games": outcomes.round_limits,
        "neighbours": neighbours_of(outcomes, names),
    }


def _pairing(
    outcomes: PlayedGames,
    ratings: Ratings,
    names: Sequence[str],
    sits_at: Values,
    agent: int,
    rival: int,
) -> Pairing:
    """`sits_at` says, by agent and table, whether the agent has a seat there."""
    together = sits_at[agent] & sits_at[rival]
    deals = np.flatnonzero(together[outcomes.tables])
    lineups, places = outcomes.lineups[deals], outcomes.places[deals]
    forfeited = outcomes.forfeited[deals]
    finished = ~forfeited.any(axis=2)
    wins, meetings = np.zeros(len(deals)), np.zeros(len(deals))
    for own, other in itertools.permutations(range(outcomes.schedule.seats), 2):
        met = (lineups[..., own] == agent) & (lineups[..., other] == rival)
        # A third agent's forfeit says nothing of these two.
        met &= finished | forfeited[..., own] | forfeited[..., other]
        wins += (met * (1 + np.sign(places[..., other] - places[..., own])) / 2).sum(axis=1)
        meetings += met.sum(axis=1)
    ahead = rate(wins, meetings, outcomes.tables[deals]) if meetings.any() else None
    lead = ratings.lead(agent, rival)
    return Pairing(
        names[agent],
        names[rival],
        meetings=int(meetings.sum()),
        ahead=ahead.value if ahead else None,
        ci=ahead.ci if ahead else (0.0, 1.0),
        rating_lead=lead.value,
        rating_lead_ci=lead.ci,
        significant=lead.excludes(0),
    )


def _cycles(names: Sequence[str], pairings: Sequence[Pairing]) -> list[list[str]]:
    """The shortest cycle in each group of agents who beat one another in a circle."""
    beats = np.zeros((len(names), len(names)))
    for each in pairings:
        beats[names.index(each.agent), names.index(each.rival)] = each.ci[0] > 0.5
    distances, previous = csgraph.shortest_path(beats, return_predecessors=True)
    groups = csgraph.connected_components(beats, connection="strong")[1]
    closing = [edge for edge in np.argwhere(beats).tolist() if groups[edge[0]] == groups[edge[1]]]
    cycles: dict[int, list[str]] = {}
    for last, first in sorted(closing, key=lambda edge: (distances[edge[1], edge[0]], edge[1])):
        path = [last]
        while path[-1] != first:
            path.append(previous[first, path[-1]])
        cycles.setdefault(groups[first], [names[agent] for agent in reversed(path)])
    return list(cycles.values())


def _variance_saved(outcomes: PlayedGames, agents: int) -> list[float | None]:
    """A deal's variance, against the sum of its games' variances, which new deals would give."""
    schedule = outcomes.schedule
    lineups = outcomes.lineups.reshape(-1, schedule.seats)
    _, groups, sizes = np.unique(lineups, axis=0, return_inverse=True, return_counts=True)
    groups = groups.ravel()
    savings: list[float | None] = []
    for agent in range(agents):
        wins = (outcomes.win_shares * (outcomes.lineups == agent)).sum(axis=2).ravel()
        residuals = wins - (np.bincount(groups, wins) / sizes)[groups]
        apart = (residuals**2).sum()
        paired = (outcomes.by_deal(residuals) ** 2).sum()
        savings.append(float(1 - paired / apart) if apart > 1e-9 else None)
    return savings
