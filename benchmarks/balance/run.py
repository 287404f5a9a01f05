"""Balance reports: how a game plays out, and what a change to its pack or options does."""

from dataclasses import dataclass, replace

from scipy import stats

from pastryzoo.agents.runner.entrants import AgentSource, enter
from pastryzoo.benchmarks.balance.measures import Key, Measures
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan
from pastryzoo.benchmarks.execution.workers import Progress, play_blocks
from pastryzoo.benchmarks.results import Result, result_fields
from pastryzoo.benchmarks.runs import (
    NOT_KEPT,
    check_memory,
    check_one_version,
    checked_move_seconds,
    chosen_seed,
    noting_stops,
)
from pastryzoo.benchmarks.stats.intervals import paired_change
from pastryzoo.benchmarks.stats.outcomes import Cause, PlayedGames
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.limits import RUN_GAMES

_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Figure:
    kind: str
    """`game`, `seat`, or a kind of card, such as `recipe`."""
    name: str
    measure: str
    value: float | None
    """None if too few deals had it, as for the win rate of a card that nobody picked."""
    ci: tuple[float, float] | None

    @property
    def key(self) -> Key:
        return Key(self.kind, self.name, self.measure)


@dataclass(frozen=True)
class Change(Figure):
    """Its value is the second game's figure less the first's."""

    significant: bool
    """After allowing for the number of figures that were compared."""


@dataclass(frozen=True)
class BalanceResult(Result):
    """What `measure_balance` returns. `changes` lead from this game to that of `versus`."""

    _kind = "a balance report"
    agent: str
    forfeits: int
    forfeit_causes: list[Cause]
    figures: list[Figure]
    versus: "BalanceResult | None"
    changes: list[Change]


def measure_balance(
    game: Game,
    *,
    versus: Game | None = None,
    agent: AgentSource = "heuristic",
    games: int = 10_000,
    seed: int | None = 0,
    workers: int | None = 1,
    progress: Progress | None = None,
    move_seconds: float | None = None,
) -> BalanceResult:
    """Measure a game's seats, length, scores and cards, with one agent in every seat.

    :param game: From `load`.
    :param versus: The same game with other options or another pack, to compare on the same deals.
    :param agent: A spec, or a factory `(game, seed)`.
    :param games: How many to play, each on a new deal.
    :param seed: Decides the deals and the agent's seeds. None draws one.
    :param workers: The processes to play in. With None, a long run uses every core.
    :param progress: Called with the games played and the games in all.
    :param move_seconds: A user's agent that takes longer for a move, or crashes, forfeits.
    """
    variants = [game] if versus is None else [game, versus]
    for each in variants:
        if not isinstance(each, Game):
            raise WrongTypeError(f"the game must come from load(), not be {each!r}")
        if each.name != game.name:
            raise ValueError(f"{game.name} can be compared only with itself, not with {each.name}")
    if not game.parts.picks:
        raise ValueError(f"{game.name} has no balance report: it declares no picks to count")
    games, seed = RUN_GAMES.count(games, lowest=2), chosen_seed(seed, fresh=False)
    move_seconds = checked_move_seconds(move_seconds)
    contests = [_contest(each, agent, games, seed, move_seconds) for each in variants]
    check_one_version([(each.game, each.entrants[0]) for each in contests])
    measures = [Measures(each.game, each.schedule) for each in contests]
    check_memory(contests[0].schedule, sum(each.bytes_a_game for each in measures))

    with noting_stops(progress, NOT_KEPT) as report:

        def run(number: int) -> BalanceResult:
            def report_both(done: int, total: int) -> None:
                report(number * total + done, len(contests) * total)

            return _measure(contests[number], measures[number], workers, report_both)

        result = run(0)
        if versus is None:
            return result
        other = run(1)
    warnings = tuple(dict.fromkeys(result.warnings + other.warnings))
    return replace(result, versus=other, changes=_changes(*measures), warnings=warnings)


def _contest(
    game: Game, agent: AgentSource, games: int, seed: int, move_seconds: float | None
) -> Contest:
    # With one agent in every seat, a rotation would only repeat the deal.
    schedule = plan("balance", seed, ((0,) * game.num_players,), games, rotate=False)
    return Contest(game, enter(game, [agent]), schedule, move_seconds)


def _measure(
    contest: Contest, measures: Measures, workers: int | None, progress: Progress
) -> BalanceResult:
    blocks = map(measures.add, play_blocks(contest, workers, progress))
    own = PlayedGames(contest.schedule, 1, blocks).agent_result(0, contest.names[0])
    if own.forfeits == contest.schedule.games:
        raise ValueError(f"{own.agent} forfeited every game: {own.forfeit_causes[0].cause}")
    figures = []
    for key in measures:
        estimate = totals.estimate() if (totals := measures.totals(key)) else None
        figures.append(Figure(*key, *((estimate.value, estimate.ci) if estimate else (None, None))))
    kept = {name: getattr(own, name) for name in ("agent", "forfeits", "forfeit_causes")}
    return BalanceResult(**result_fields(contest), **kept, figures=figures, versus=None, changes=[])


def _changes(before: Measures, after: Measures) -> list[Change]:
    compared = {
        key: paired_change(first, second)
        for key in before
        if (first := before.totals(key)) and (second := after.totals(key))
    }
    adjusted = stats.false_discovery_control([p_value for _, p_value in compared.values()])
    return [
        Change(*key, change.value, change.ci, bool(p_value < _FALSE_DISCOVERY_RATE))
        for (key, (change, _)), p_value in zip(compared.items(), adjusted, strict=True)
    ]
