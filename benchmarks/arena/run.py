"""The arena: a tournament of any number of agents, which survives being stopped."""

import contextlib
import dataclasses
import os
from pathlib import Path

import numpy as np

from pastryzoo.agents.runner.entrants import Agents, distinct, enter
from pastryzoo.benchmarks.arena.games_csv import write_games
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import balanced_tables, plan
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers, play_blocks
from pastryzoo.benchmarks.reporting.report import write_report
from pastryzoo.benchmarks.results import result_fields
from pastryzoo.benchmarks.stats.outcomes import Outcomes
from pastryzoo.benchmarks.stats.standings import ArenaResult, standings_fields
from pastryzoo.envs import Game
from pastryzoo.envs.replay import Replay, recorded_game
from pastryzoo.envs.util.checks import in_range
from pastryzoo.envs.util.files import check_writable, remove_drafts

OUTPUTS = GAMES_FILE, RESULTS_FILE, REPORT_FILE = "games.csv", "results.json", "report.html"


def run_arena(
    game: Game,
    agents: Agents,
    out: str | os.PathLike[str],
    *,
    games: int = 1000,
    seed: int = 0,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> ArenaResult:
    """Play a tournament into the folder `out`, or resume the one that is there.

    `games` is rounded up, so that every table gets as many deals and plays them in every rotation.
    `ray` is the address of a Ray cluster to play on.
    """
    contest, folder = _contest(game, agents, games, seed), Path(out)
    workers, store = checked_workers(workers, ray), Store(folder)
    check_writable(store.path)
    for name in OUTPUTS:
        if (folder / name).exists() and not store.path.exists():
            raise ValueError(
                f"{folder} has a {name} that is not from this run; choose another folder"
            )
    store.begin(contest)
    with contextlib.closing(
        play_blocks(contest, workers, progress, store.games_played(), ray)
    ) as blocks:
        for block in blocks:
            store.add(block)

    for name in OUTPUTS:
        remove_drafts(folder / name)
    write_games(folder / GAMES_FILE, contest.schedule, contest.names, store.blocks())
    outcomes = Outcomes(contest.schedule, len(contest.entrants), store.blocks())
    result = ArenaResult(**result_fields(contest), **standings_fields(outcomes, contest.names))
    result.save(folder / RESULTS_FILE)
    write_report(folder / REPORT_FILE, result)
    return result


def arena_replay(folder: str | os.PathLike[str], game: int) -> Replay:
    """One game of an arena, by its number in `games.csv`. The arena need not have finished."""
    store = Store(Path(folder))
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


def _contest(game: Game, agents: Agents, games: int, seed: int) -> Contest:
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
    return Contest(game, entrants, plan("arena", seed, tables, games, reorder=True))
