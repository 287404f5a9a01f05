"""Where a data set's games come from: an arena's folder, or a match that is played now."""

import contextlib
from collections.abc import Generator
from typing import Any, NamedTuple

from pastryzoo.benchmarks.arena.folder import RESULTS_FILE
from pastryzoo.benchmarks.arena.store import Store, describe
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.benchmarks.execution.workers import play_blocks
from pastryzoo.benchmarks.results import PathLike, Result, result_fields
from pastryzoo.envs import Game
from pastryzoo.envs.replay import recorded_game
from pastryzoo.envs.util.files import user_path
from pastryzoo.envs.util.formatting import amount
from pastryzoo.envs.util.limits import RUN_GAMES


class Source(NamedTuple):
    game: Game
    schedule: Schedule
    games: int
    """How many of the schedule's games to export, from the first."""
    run: dict[str, Any]
    """As an arena's store describes it."""
    warnings: list[str]
    blocks: Generator[Block]
    """No game is read or played until these are asked for."""


def from_contest(contest: Contest, workers: int | None) -> Source:
    """Games that are played as they are asked for."""
    warnings, blocks = list(result_fields(contest)["warnings"]), play_blocks(contest, workers)
    schedule = contest.schedule
    return Source(contest.game, schedule, schedule.games, describe(contest), warnings, blocks)


def from_arena(folder: PathLike, games: int | None) -> Source:
    """The first `games` games that are stored, or all."""
    store = Store(user_path(folder))
    run, schedule, played = store.description(), store.schedule(), store.games_played()
    if not played:
        raise ValueError(f"{folder} holds no games yet")
    games = played if games is None else RUN_GAMES.count(games)
    if games > played:
        raise ValueError(f"{folder} holds {amount(played, 'game')}, not {games:,}")
    try:
        game = recorded_game(run["game"], run["version"], run["options"], run["pack_hash"])
    except ValueError as error:
        raise ValueError(f"cannot replay {folder}: {error}") from None
    warnings = list(run.get("warnings", ()))
    if played < schedule.games:
        warnings.append(f"the arena is unfinished: it holds {played:,} of {schedule.games:,} games")
        if run.get("fresh"):
            run["seed"] = None  # It is secret until the last game is played.
    else:
        # Only the result has the warnings about the agents.
        with contextlib.suppress(FileNotFoundError):
            warnings += Result.load(store.path.with_name(RESULTS_FILE)).warnings
    blocks = (block for block in store.blocks())
    return Source(game, schedule, games, run, list(dict.fromkeys(warnings)), blocks)
