"""The arena: a tournament of any number of agents, which survives being stopped."""

import dataclasses
import functools
from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from pastryzoo.agents.runner.entrants import Agents, Entrant, distinct, enter
from pastryzoo.benchmarks.arena.folder import REPORT_FILE, Folder
from pastryzoo.benchmarks.arena.growth import Size, arena_schedule, extra_tables
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import Schedule, balanced_tables, plan
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers, play_blocks
from pastryzoo.benchmarks.luck.measure import LuckMeasure
from pastryzoo.benchmarks.reporting.report import write_report
from pastryzoo.benchmarks.results import PathLike, result_fields
from pastryzoo.benchmarks.runs import (
    STORED,
    check_memory,
    checked_move_seconds,
    chosen_seed,
    noting_stops,
)
from pastryzoo.benchmarks.stats.measures import measures_for
from pastryzoo.benchmarks.stats.outcomes import Measure, PlayedGames
from pastryzoo.benchmarks.stats.robustness import LoneTables
from pastryzoo.benchmarks.stats.standings import ArenaResult, ArenaSize, standings_fields
from pastryzoo.envs import Game
from pastryzoo.envs.replay import Replay, recorded_game
from pastryzoo.envs.util.checks import in_range
from pastryzoo.envs.util.files import user_path
from pastryzoo.envs.util.limits import ADDED_GAMES, ARENA_AGENTS, RUN_GAMES


def run_arena(
    game: Game,
    agents: Agents,
    out: PathLike,
    *,
    games: int = 1000,
    seed: int = 0,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
    fresh: bool = False,
    move_seconds: float | None = None,
    assume_unchanged: bool = False,
    worst_table_games: int = 0,
    correct_luck: bool = False,
) -> ArenaResult:
    """Play a tournament into the folder `out`, or resume the one that is there.

    With more games or more agents than the folder has, only what is new is played.

    :param game: From `load`, with two seats or more.
    :param agents: Two or more specs or factories `(game, seed)`, or a dict that names them.
    :param out: The folder for games.csv, results.json, report.html and the stored games.
    :param games: How many to play. It is rounded up, to give every table the same number of deals.
    :param seed: Decides the deals and the agents' seeds.
    :param workers: The processes to play in. With None, a long run uses every core.
    :param ray: The address of a Ray cluster to play on, in place of `workers`.
    :param progress: Called with the games played and the games in all.
    :param fresh: Draw a secret seed, which no agent can guess. The result records it.
    :param move_seconds: A user's agent that takes longer for a move, or crashes, forfeits.
    :param assume_unchanged: Reuse the stored games of a changed or unidentified agent.
    :param worst_table_games: At 3 seats or more, also play so many games of each agent alone
        against copies of each rival. They count only for the result's `worst_tables`.
    :param correct_luck: Also give win rates that are corrected for luck. Stored games serve too.
        It can take longer than playing, so `progress` then goes through the games once more.
    """
    workers, folder = checked_workers(workers, ray), Folder(out)
    fresh = bool(fresh or seed is None)
    seed, move_seconds = chosen_seed(seed, fresh), checked_move_seconds(move_seconds)
    entrants, seats = _entrants(game, agents), game.num_players
    balanced = balanced_tables(len(entrants), seats)
    rounded = plan("arena", seed, balanced, games).games
    size = Size(len(entrants), rounded, RUN_GAMES.count(worst_table_games, "worst_table_games", 0))
    asked = Contest(game, entrants, arena_schedule([size], seed, seats), move_seconds)
    contest = folder.open(asked, size, fresh=fresh, assume_unchanged=assume_unchanged)
    schedule, names = contest.schedule, contest.names
    tables, measures = schedule.numbers_of(balanced), measures_for(game, workers)
    measures += [LuckMeasure(contest, workers)] if correct_luck else []
    counted = int(schedule.deals_by_table()[tables].sum())
    # An earlier release may have begun a run that is now past a limit.
    if folder.is_replanned:
        _check_size(contest, counted * seats, games, measures)
    with noting_stops(progress, STORED) as report:
        play = functools.partial(play_blocks, workers=workers, progress=report, ray=ray)
        for _ in folder.new_blocks(contest, play):
            pass

    played = PlayedGames(schedule, len(names), (), measures, tables=tables)
    for block in folder.store.blocks():
        played.add(block)
        if correct_luck and progress:
            progress(block.stop, schedule.games)
    fields: dict[str, Any] = folder.amended(result_fields(contest))
    fields |= {"games": counted * seats, "deals": counted}
    fields |= played.measured_fields(names) | standings_fields(played, names)
    fields |= _lone_fields(folder, played)
    if len(folder.sizes) > 1:
        fields["growth"] = tuple(ArenaSize(names[:count], *rest) for count, *rest in folder.sizes)
        fields["warnings"] += _left_out(folder.sizes, schedule)
    for key in fields.keys() & {"agents", "worst_tables", "nash"}:
        in_order = sorted(fields[key], key=lambda each: asked.names.index(each.agent))
        fields[key] = type(fields[key])(in_order)
    result = ArenaResult(**fields)
    folder.write(result, None if counted == schedule.deals else tables)
    write_report(folder.path / REPORT_FILE, result)
    return result


def arena_replay(folder: PathLike, game: int) -> Replay:
    """One game of an arena, or of a match with `out`. The run need not have finished.

    :param folder: The run's folder.
    :param game: The game's number in games.csv.
    """
    store = Store(user_path(folder))
    run, schedule, played = store.description(), store.schedule(), store.games_played()
    if not played:
        raise ValueError(f"{folder} holds no games yet")
    game = in_range(game, "the game's number", 0, played - 1)
    try:
        rules = recorded_game(run["game"], run["version"], run["options"], run["pack_hash"])
    except ValueError as error:
        raise ValueError(f"cannot replay {folder}: {error}") from None
    block, numbers = store.block_of(game), np.array([game])
    state = rules.new_state(int(schedule.deal_seeds(numbers)[0]))
    for move in block.moves_of(game):
        state.apply(move)
    return Replay(
        state,
        agents=[run["agents"][agent] for agent in schedule.lineups(numbers)[0]],
        forfeit=next(((seat, cause) for lost, seat, cause in block.forfeits if lost == game), None),
    )


def _entrants(game: Game, agents: Agents) -> tuple[Entrant, ...]:
    if isinstance(agents, Sized) and not isinstance(agents, str):
        ARENA_AGENTS.check(len(agents))
    entrants = enter(game, agents)
    if game.num_players < 2:
        raise ValueError("an arena needs at least 2 seats; a match with one agent plays solo")
    if len(entrants) < 2:
        raise ValueError(f"an arena needs at least 2 agents, not {len(entrants)}")
    names = distinct([entrant.name for entrant in entrants])
    return tuple(
        dataclasses.replace(entrant, name=name)
        for entrant, name in zip(entrants, names, strict=True)
    )


def _check_size(contest: Contest, games: int, asked: int, measures: Sequence[Measure]) -> None:
    schedule = contest.schedule
    if games - asked > ADDED_GAMES.most:
        raise ValueError(
            f"{len(contest.entrants)} agents at {schedule.seats} seats need {games:,} games to "
            f"meet equally often, not {asked:,}; ask for {games} games, "
            "or use fewer agents or seats"
        )
    if schedule.stages:
        RUN_GAMES.check(schedule.games, "the number of games, with those of the worst tables,")
    check_memory(schedule, measures=measures)


def _lone_fields(folder: Folder, played: PlayedGames) -> dict[str, Any]:
    """The figures from each agent's games alone against each rival, if the folder has them all."""
    schedule, names = played.schedule, folder.contest.names
    if extra := extra_tables(len(names), schedule.seats):
        if (tables := schedule.numbers_of(extra)).min() < 0:
            return {}
        played = PlayedGames(schedule, len(names), folder.store.blocks(), tables=tables)
    lone = LoneTables(played, names)
    return {"worst_tables": lone.worst(), "nash": lone.nash() if schedule.seats == 2 else ()}


def _left_out(sizes: list[Size], schedule: Schedule) -> tuple[str, ...]:
    """With fewer agents than seats, some had two seats, at tables that a larger field lacks."""
    small = [each for each in sizes if each.agents < min(schedule.seats, sizes[-1].agents)]
    if not small:
        return ()
    games = arena_schedule(small, schedule.seed, schedule.seats).games
    return (
        f"the first {games:,} games are not in the standings: with fewer agents than seats, "
        f"they had tables that {sizes[-1].agents} agents do not form",
    )
