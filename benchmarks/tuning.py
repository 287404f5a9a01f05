"""Tuning a style's parameters by simulation: `python -m pastryzoo.benchmarks.tuning GAME`.

CMA-ES proposes parameters, and each generation plays the same deals against the same rivals. The
field holds every named style and the tuned style's own past, so that it cannot win by exploiting
one rival, nor by forgetting how it beat the last.
"""

import dataclasses
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from pastryzoo.agents.baselines import (
    Heuristics,
    Parameter,
    PolicyAgent,
    heuristics_for,
    style_record,
    style_values,
)
from pastryzoo.agents.runner.entrants import Entrant
from pastryzoo.agents.runner.games import Games
from pastryzoo.agents.runner.loop import play_games
from pastryzoo.agents.runner.players import player_for
from pastryzoo.envs import Game, load
from pastryzoo.envs.util.checks import in_range, unknown
from pastryzoo.envs.util.seeds import as_seed, derive_seed, derive_seeds

Values = Mapping[str, float]

_SMALLEST_SCALE = 0.3
_SELF_PLAY = 0.6
"""The share of the rivals' seats that go to the tuned style's own recent past."""
_REMEMBERED_GENERATIONS = 20
_LEAD_SHARPNESS = 3.0
_PULL = 0.001
"""The cost of moving a parameter by its own size. Else one that hardly matters drifts away."""
_CHECKING_GAMES = 8
"""The result is checked on this many times the games that a candidate plays."""


@dataclasses.dataclass(frozen=True)
class Effort:
    generations: int = 30
    population: int = 48
    games: int = 500
    """For each candidate and player count."""
    step: float = 0.2
    """The first steps, as a share of each parameter's size."""

    def __post_init__(self) -> None:
        in_range(self.generations, "generations", 1)
        in_range(self.population, "population", 4)
        in_range(self.games, "games", 1, 10**6)
        if not 0 < self.step <= 10:
            raise ValueError(f"step must be above 0 and at most 10, not {self.step}")


class _Trial:
    """Deals and rivals, drawn once for any number of candidates."""

    def __init__(
        self, game: Game, field: Sequence[Values], shares: Sequence[float], games: int, seed: int
    ) -> None:
        self._game = type(game)(**game._portable_options() | {"reward": "margin"})
        self._heuristics = _heuristics(game)
        kind, seats = self._heuristics.Style, game.num_players
        self._styles = np.zeros(1 + len(field), kind.dtype)
        for place, values in enumerate(field, 1):
            self._styles[place] = style_record(kind, values)[0]
        self._seeds = derive_seeds(games, seed, "deals")
        self._streams = derive_seeds(games * seats, seed, "agents").reshape(games, seats)
        draws = derive_seeds(games * seats, seed, "rivals").reshape(games, seats) / 2.0**64
        # Every other table is all of one style: a bloc sets prices in a way that a mix does not.
        alike = np.arange(games) // seats % 2 == 1
        draws[alike] = draws[alike, :1]
        self._seating = 1 + np.searchsorted(np.cumsum(shares)[:-1] / sum(shares), draws)
        self._seating[np.arange(games), np.arange(games) % seats] = 0

    def play(self, values: Values) -> NDArray[np.float64]:
        """The candidate's share of the win and its lead, in each game."""
        game, heuristics = self._game, self._heuristics
        self._styles[0] = style_record(heuristics.Style, values)[0]
        agent = PolicyAgent(game, 0, heuristics.choose, self._styles.take(self._seating.ravel()))
        games = Games.dealt(game, self._seeds, 0, self._streams)
        play_games(games, [player_for(Entrant.of("styles", agent))])
        if games.forfeits:
            raise ValueError(f"the heuristic made an illegal move in a game with {dict(values)}")
        payoffs, own = game.engine.outcomes(games.tables), self._seating == 0
        return np.stack([payoffs.win_shares[own], payoffs.returns[own]], axis=1)

    def fitness(self, values: Values) -> float:
        """Wins, and also the lead, which tells close candidates apart in fewer games."""
        wins, leads = self.play(values).T
        return float(np.mean(wins + np.tanh(_LEAD_SHARPNESS * leads)))


def _heuristics(game: Game) -> Heuristics:
    heuristics = heuristics_for(game)
    if heuristics is None:
        raise ValueError(f"{game.name} has no heuristic to tune")
    return heuristics


def _field(game: Game, names: Iterable[str]) -> list[Values]:
    return [style_values(_heuristics(game), name, game) for name in names]


def tune(
    games: Sequence[Game],
    style: str,
    fixed: Iterable[str] = (),
    against: Sequence[str] = (),
    effort: Effort = Effort(),
    seed: int = 0,
) -> dict[str, float]:
    """One set of values for all of `games`, for the parameters of a style that are not fixed.

    With `against`, the rivals are those styles alone: the result is a best response to them.
    """
    from cmaes import CMA

    heuristics, held = _heuristics(games[0]), {*fixed}
    for name in (style, *against):
        if name not in heuristics.STYLES:
            raise unknown("style", name, heuristics.STYLES)
    for name in sorted(held - heuristics.Style.fields.keys()):
        raise unknown("parameter", name, heuristics.Style.fields)
    held |= {*getattr(heuristics, "PLANS", {}).get(style, ())}
    free = [name for name in heuristics.Style.fields if name not in held]
    if len(free) < 2:
        raise ValueError("at least two parameters must be left free")

    starts = [style_values(heuristics, style, game) for game in games]
    origin = np.mean([[start[name] for name in free] for start in starts], axis=0)
    # Steps suit each parameter's size in all the styles, so that one at 0 can still move.
    everyone = [values for game in games for values in _field(game, heuristics.STYLES)]
    sizes = np.median([[abs(values[name]) for name in free] for values in everyone], axis=0)
    scale = np.maximum(np.maximum(sizes, abs(origin)), _SMALLEST_SCALE)

    def values_at(point: NDArray[np.float64]) -> dict[str, float]:
        return dict(zip(free, (origin + scale * point).tolist(), strict=True))

    optimiser = CMA(
        np.zeros(len(free)),
        effort.step,
        seed=derive_seed(as_seed(seed), "optimiser") % 2**32,
        population_size=effort.population,
    )
    means, console = [optimiser.mean.copy()], Console(stderr=True)
    generations = range(effort.generations)
    for generation in track(generations, style, console=console, disable=not console.is_terminal):
        points = [optimiser.ask() for _ in range(effort.population)]
        losses = np.array([_PULL * len(games) * point @ point for point in points])
        for game, start in zip(games, starts, strict=True):
            field = _field(game, against or heuristics.STYLES)
            shares = [(1 - _SELF_PLAY) / len(field)] * len(field)
            if not against:
                past = means[-_REMEMBERED_GENERATIONS:]
                field += [start | values_at(mean) for mean in past]
                shares += [_SELF_PLAY / len(past)] * len(past)
            trial = _Trial(
                game, field, shares, effort.games, derive_seed(seed, "tuning", generation)
            )
            losses -= [trial.fitness(start | values_at(point)) for point in points]
        optimiser.tell(list(zip(points, losses.tolist(), strict=True)))
        means.append(optimiser.mean.copy())
    # The mean wanders with the luck of each generation; its average over the last ones less so.
    tuned = values_at(np.mean(means[-max(effort.generations // 2, 1) :], axis=0))
    return {name: float(f"{value:.3g}") for name, value in tuned.items()}


def win_rate(game: Game, values: Values, rival: str, games: int, seed: int) -> float:
    """Against a table of one style, on deals that tuning has not seen."""
    trial = _Trial(game, _field(game, [rival]), [1.0], games, derive_seed(seed, "checking"))
    return float(trial.play(values)[:, 0].mean())


def _with_values(
    style: Mapping[str, Parameter], tuned: Values, games: Sequence[Game]
) -> dict[str, Parameter]:
    """A style's entry with tuned values in it, at those games' player counts."""
    merged, places = dict(style), {max(game.num_players - 2, 0) for game in games}
    for name, value in tuned.items():
        old = style[name]
        if isinstance(old, tuple):
            merged[name] = tuple(value if at in places else kept for at, kept in enumerate(old))
        else:
            merged[name] = value
    return merged


def _command(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    style: Annotated[str, typer.Option(help="The style to start from.")] = "heuristic",
    players: Annotated[
        list[int] | None, typer.Option(help="A player count; repeat it. 2, 3 and 4 by default.")
    ] = None,
    fix: Annotated[
        list[str] | None, typer.Option(help="A parameter to leave as it is; repeat it.")
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(help="Play only this style; repeat it.")
    ] = None,
    generations: int = Effort.generations,
    population: int = Effort.population,
    games: Annotated[int, typer.Option(help="For each candidate and count.")] = Effort.games,
    step: Annotated[float, typer.Option(help="First steps, relative to size.")] = Effort.step,
    seed: int = 0,
) -> None:
    """Tune a style, and print its win rates and its new entry for the game's styles.py."""
    effort = Effort(generations, population, games, step)
    tables = [load(game, num_players=count) for count in sorted({*(players or (2, 3, 4))})]
    heuristics = _heuristics(tables[0])
    if style not in heuristics.STYLES:
        raise unknown("style", style, heuristics.STYLES)
    entry = dict(heuristics.STYLES[style])
    is_split = all(isinstance(value, tuple) for value in entry.values())
    for group in [[table] for table in tables] if is_split else [tables]:
        tuned = tune(group, style, fix or (), against or (), effort, seed)
        entry = _with_values(entry, tuned, group)
        for table in group:
            before = style_values(heuristics, style, table)
            for rival in against or heuristics.STYLES:
                old, new = (
                    win_rate(table, values, rival, _CHECKING_GAMES * games, seed)
                    for values in (before, before | tuned)
                )
                print(f"# {table.num_players} players, against {rival}: {old:.1%} -> {new:.1%}")
    print(f'"{style}": {{', *(f'    "{key}": {entry[key]},' for key in entry), "},", sep="\n")


def main() -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(_command)
    try:
        app()
    except ValueError as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"error: tuning needs {error.name}: pip install 'pastryzoo[dev]'")


if __name__ == "__main__":
    main()
