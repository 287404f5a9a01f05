"""A run's games as arrays, which are filtered and sorted for each request.

A row of the list is one game, told for one *side*: an agent with all its seats, or a single seat.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pydantic
from numpy.typing import NDArray

from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.envs.core.contract import NOBODY

PAGE_ROWS = 50
RESULTS = ("lost", "tied", "won")

_Array = NDArray[Any]


class Query(pydantic.BaseModel):
    """Agents are given by their numbers."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True)

    agent: pydantic.NonNegativeInt | None = None
    rival: pydantic.NonNegativeInt | None = None
    seat: pydantic.NonNegativeInt | None = None
    result: Literal["lost", "tied", "won"] | None = None
    forfeit: Literal["none", "any", "agent", "rival"] | None = None
    min_margin: int | None = None
    max_margin: int | None = None
    sort: Literal[
        "game", "agent", "rival", "seat", "result", "score", "margin", "moves", "forfeit"
    ] = "game"
    order: Literal["up", "down"] = "up"
    page: pydantic.PositiveInt = 1


class Played(NamedTuple):
    """A row for each game. The first four have a column for each seat."""

    lineups: _Array
    scores: _Array
    shares: _Array
    places: _Array
    lengths: _Array
    round_limit: _Array
    offenders: _Array
    """The seat that forfeited, or NOBODY."""

    @classmethod
    def of_block(cls, schedule: Schedule, block: Block) -> Self:
        offenders = np.full(len(block.scores), NOBODY, np.int8)
        for game, seat, _ in block.forfeits:
            offenders[game - block.first] = seat
        by_seat = (schedule.lineups(block.numbers), block.scores, block.win_shares, block.places)
        return cls(*by_seat, block.lengths, block.round_limit, offenders)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class _Sides(NamedTuple):
    """A row for each side of each game, in the order of the games."""

    game: _Array
    seat: _Array
    """The side's best-placed."""
    agent: _Array
    rival: _Array
    """The agent with the highest score in another seat, or NOBODY."""
    result: _Array
    """An index of `RESULTS`."""
    score: _Array
    margin: _Array
    moves: _Array
    forfeit: _Array
    """0 for none, 1 for another side's, 2 for its own."""

    def at(self, rows: _Array) -> "_Sides":
        return _Sides(*(column[rows] for column in self))


class Listing:
    def __init__(self, played: Played, names: Sequence[str]) -> None:
        self.played = played
        self._alphabetical = np.argsort(sorted(range(len(names)), key=names.__getitem__))
        self._best_seats = _best_seats(played)
        self._by_agent = self._sides(self._best_seats, None, by_seat=False)

    def records(self) -> list[dict[str, int]]:
        """For each agent, how many rows each result has, and how many it forfeited."""
        sides, agents = self._by_agent, len(self._alphabetical)
        kinds = {name: sides.result == number for number, name in enumerate(RESULTS)}
        kinds["forfeited"] = sides.forfeit == 2
        counts = {
            name: np.bincount(sides.agent[of], minlength=agents) for name, of in kinds.items()
        }
        return [
            {name: int(each[agent]) for name, each in counts.items()} for agent in range(agents)
        ]

    def page(self, query: Query) -> dict[str, Any]:
        """A page past the end is the last."""
        found = self._one_for_each_game(self._matching(query))
        key = getattr(found, query.sort)
        key = self._alphabetical[key] if query.sort in ("agent", "rival") else key
        order = np.argsort(key if query.order == "up" else -key, kind="stable")
        pages = max(-(-len(order) // PAGE_ROWS), 1)
        page = min(query.page, pages)
        shown = found.at(order[(page - 1) * PAGE_ROWS :][:PAGE_ROWS])
        rows = [self._row(_Sides(*row)) for row in zip(*shown, strict=True)]
        return {"total": len(order), "page": page, "pages": pages, "rows": rows}

    def _matching(self, query: Query) -> _Sides:
        lineups, sides = self.played.lineups, self._by_agent
        if query.seat is not None or query.rival is not None:
            chosen = self._best_seats.copy()
            if query.seat is not None:
                chosen[:] = np.arange(lineups.shape[1]) == query.seat
            if query.agent is not None:
                chosen &= lineups == query.agent
            sides = self._sides(chosen, query.rival, by_seat=query.seat is not None)
        fits = np.ones(len(sides.game), bool)
        for column, wanted in ((sides.agent, query.agent), (sides.rival, query.rival)):
            if wanted is not None:
                fits &= column == wanted
        if query.result:
            fits &= sides.result == RESULTS.index(query.result)
        if query.forfeit:
            kinds = {"none": [0], "any": [1, 2], "rival": [1], "agent": [2]}[query.forfeit]
            fits &= np.isin(sides.forfeit, kinds)
        if query.min_margin is not None:
            fits &= (sides.margin >= query.min_margin) & (sides.rival != NOBODY)
        if query.max_margin is not None:
            fits &= (sides.margin <= query.max_margin) & (sides.rival != NOBODY)
        return sides.at(np.flatnonzero(fits))

    def _sides(self, chosen: _Array, rival: int | None, *, by_seat: bool) -> _Sides:
        """For the `chosen` seats of each game. Margins are over `rival`, if one is given."""
        played, (games, seats) = self.played, np.nonzero(chosen)
        lineups, scores, rows = played.lineups[games], played.scores[games], np.arange(len(games))
        agents, own_scores = lineups[rows, seats], scores[rows, seats]
        is_own = np.arange(chosen.shape[1]) == seats[:, None]
        is_own |= (lineups == agents[:, None]) & (not by_seat)
        is_rival = ~is_own if rival is None else ~is_own & (lineups == rival)
        best = np.where(is_rival, scores, np.iinfo(scores.dtype).min).argmax(axis=1)
        has_rival, offenders = is_rival[rows, best], played.offenders[games]
        shares = (played.shares[games] * is_own).sum(axis=1)
        return _Sides(
            game=games,
            seat=seats,
            agent=agents,
            rival=np.where(has_rival, lineups[rows, best], NOBODY),
            result=(shares > 0).astype(np.int8) + np.isclose(shares, 1),
            score=own_scores,
            margin=np.where(has_rival, own_scores - scores[rows, best], 0),
            moves=played.lengths[games],
            forfeit=(offenders != NOBODY) * (1 + is_own[rows, offenders]),
        )

    def _one_for_each_game(self, sides: _Sides) -> _Sides:
        """Where several sides of a game fit, the best-placed tells it."""
        places = np.full(self.played.places.shape, np.inf)
        places[sides.game, sides.seat] = self.played.places[sides.game, sides.seat]
        return sides.at(np.flatnonzero(places.argmin(axis=1)[sides.game] == sides.seat))

    def _row(self, side: _Sides) -> dict[str, Any]:
        played, game, has_rival = self.played, int(side.game), side.rival != NOBODY
        return {
            "game": game,
            "seat": int(side.seat),
            "result": RESULTS[int(side.result)],
            "rival": int(side.rival) if has_rival else None,
            "margin": int(side.margin) if has_rival else None,
            "agents": played.lineups[game].tolist(),
            "scores": played.scores[game].tolist(),
            "moves": int(side.moves),
            "offender": int(played.offenders[game]) if side.forfeit else None,
            "round_limit": bool(played.round_limit[game]),
        }


def _best_seats(played: Played) -> _Array:
    """Games × seats: whether no seat of the same agent is placed higher, or level and earlier."""
    lineups, seats = played.lineups, played.lineups.shape[1]
    order = played.places + np.arange(seats) / (2 * seats)
    is_same = lineups[:, :, None] == lineups[:, None, :]
    is_best: _Array = ~(is_same & (order[:, None, :] < order[:, :, None])).any(axis=2)
    return is_best
