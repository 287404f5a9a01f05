"""The arena: a tournament of any number of agents, which survives being stopped."""

import contextlib
import dataclasses
import functools
from collections.abc import Sequence, Sized

import numpy as np

from pastryzoo.agents.runner.entrants import Agents, distinct, enter
from pastryzoo.benchmarks.arena.games_csv import write_games
from pastryzoo.benchmarks.arena.resuming import open_run
from pastryzoo.benchmarks.arena.store import STORE_FILE, Store
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import balanced_tables, plan
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers, play_blocks
from pastryzoo.benchmarks.reporting.report import write_report
from pastryzoo.benchmarks.results import PathLike, result_fields
from pastryzoo.benchmarks.runs import (
    STORED,
    check_memory,
    checked_move_seconds,
    chosen_seed,
    noting_stops,
)
from pastryzoo.benchmarks.stats.measures import Measure, measures_for
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.benchmarks.stats.standings import ArenaResult, standings_fields
from pastryzoo.envs import Game
from pastryzoo.envs.replay import Replay, recorded_game
from pastryzoo.envs.util.checks import in_range
from pastryzoo.envs.util.files import check_writable, remove_drafts, user_path
from pastryzoo.envs.util.limits import ADDED_GAMES, ARENA_AGENTS

OUTPUTS = GAMES_FILE, RESULTS_FILE, REPORT_FILE = "games.csv", "results.json", "report.html"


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
) -> ArenaResult:
    """Play a tournament into the folder `out`, or resume the one that is there.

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
    """
    folder, workers = user_path(out), checked_workers(workers, ray)
    store, fresh = Store(folder), bool(fresh or seed is None)
    for name in (STORE_FILE, *OUTPUTS):
        check_writable(folder / name)
        if (folder / name).exists() and not store.path.exists():
            raise ValueError(
                f"{folder} has a {name} that is not from this run; choose another folder"
            )
    seed, move_seconds = chosen_seed(seed, fresh), checked_move_seconds(move_seconds)
    contest = _contest(game, agents, games, seed, move_seconds)
    measures = measures_for(game)
    # An earlier release may have begun a run that is now past a limit.
    if not (store.path.exists() and store.path.stat().st_size and store.games_played()):
        _check_size(contest, games, measures)
    play = functools.partial(play_blocks, workers=workers, progress=progress, ray=ray)
    contest, warnings = open_run(
        store, contest, play, fresh=fresh, assume_unchanged=assume_unchanged
    )
    with (
        noting_stops(progress, STORED) as report,
        contextlib.closing(play(contest, progress=report, first=store.games_played())) as blocks,
    ):
        for block in blocks:
            store.add(block)

    for name in OUTPUTS:
        remove_drafts(folder / name)
    write_games(folder / GAMES_FILE, contest.schedule, contest.names, store.blocks())
    outcomes = PlayedGames(contest.schedule, len(contest.entrants), store.blocks(), measures)
    fields = result_fields(contest) | outcomes.measured_fields(contest.names)
    fields["pastryzoo"] = store.description()["pastryzoo"]
    fields["warnings"] += tuple(warnings)
    result = ArenaResult(**fields, **standings_fields(outcomes, contest.names))
    result.save(folder / RESULTS_FILE)
    write_report(folder / REPORT_FILE, result)
    return result


def arena_replay(folder: PathLike, game: int) -> Replay:
    """One game of an arena. The arena need not have finished.

    :param folder: The arena's folder.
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


def _contest(
    game: Game, agents: Agents, games: int, seed: int, move_seconds: float | None
) -> Contest:
    if isinstance(agents, Sized) and not isinstance(agents, str):
        ARENA_AGENTS.check(len(agents))
    entrants = enter(game, agents)
    if game.num_players < 2:
        raise ValueError("an arena needs at least 2 seats; a match with one agent plays solo")
    if len(entrants) < 2:
        raise ValueError(f"an arena needs at least 2 agents, not {len(entrants)}")
    names = distinct([entrant.name for entrant in entrants])
    entrants = tuple(
        dataclasses.replace(entrant, name=name)
        for entrant, name in zip(entrants, names, strict=True)
    )
    tables = balanced_tables(len(entrants), game.num_players)
    return Contest(game, entrants, plan("arena", seed, tables, games, reorder=True), move_seconds)


def _check_size(contest: Contest, games_asked: int, measures: Sequence[Measure]) -> None:
    schedule = contest.schedule
    if schedule.games - games_asked > ADDED_GAMES.most:
        raise ValueError(
            f"{len(contest.entrants)} agents at {schedule.seats} seats need {schedule.games:,} "
            f"games to meet equally often, not {games_asked:,}; ask for {schedule.games} games, "
            "or use fewer agents or seats"
        )
    check_memory(schedule, measures=measures)
