"""The arena: a tournament of any number of agents, which survives being stopped."""

import contextlib
import dataclasses
import functools
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

import numpy as np

from pastryzoo.agents.runner.entrants import Agents, distinct, enter
from pastryzoo.benchmarks.arena.games_csv import write_games
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import balanced_tables, plan
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers, play_blocks
from pastryzoo.benchmarks.reporting.report import write_report
from pastryzoo.benchmarks.results import PathLike, result_fields
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.benchmarks.stats.standings import ArenaResult, standings_fields
from pastryzoo.envs import Game
from pastryzoo.envs.replay import Replay, recorded_game
from pastryzoo.envs.util.checks import in_range
from pastryzoo.envs.util.files import check_writable, remove_drafts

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
    play = functools.partial(play_blocks, contest, workers, progress, ray=ray)
    fields, played = result_fields(contest), store.games_played()
    if (release := store.description()["pastryzoo"]) != fields["pastryzoo"]:
        if played == contest.schedule.games:
            fields["pastryzoo"] = release
        else:
            _check_same_games(store, play(0), release)
            store.adopt(contest)
    with contextlib.closing(play(played)) as blocks:
        for block in blocks:
            store.add(block)

    for name in OUTPUTS:
        remove_drafts(folder / name)
    write_games(folder / GAMES_FILE, contest.schedule, contest.names, store.blocks())
    outcomes = PlayedGames(contest.schedule, len(contest.entrants), store.blocks())
    result = ArenaResult(**fields, **standings_fields(outcomes, contest.names))
    result.save(folder / RESULTS_FILE)
    write_report(folder / REPORT_FILE, result)
    return result


def arena_replay(folder: PathLike, game: int) -> Replay:
    """One game of an arena. The arena need not have finished.

    :param folder: The arena's folder.
    :param game: The game's number in games.csv.
    """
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


def _check_same_games(store: Store, again: Generator[Block], release: str) -> None:
    """Built-in agents may change between releases, so another release's games are played again."""

    def moves(blocks: Iterable[Block]) -> Iterator[list[int]]:
        return (block.moves_of(game) for block in blocks for game in block.numbers)

    with contextlib.closing(again):
        pairs = zip(moves(store.blocks()), moves(again), strict=False)
        for game, (before, now) in enumerate(pairs):
            if before != now:
                raise ValueError(
                    f"{store.path.parent} was begun by pastryzoo {release}, and its agents now "
                    f"play game {game} differently; finish it with {release}, or choose another "
                    "folder"
                )
