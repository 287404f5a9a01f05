"""A match: one agent for each seat, with the seats rotated over the same deals."""

import contextlib
import dataclasses
import functools
from collections.abc import Generator
from typing import Any

from pastryzoo.agents.runner.entrants import Agents, enter
from pastryzoo.benchmarks.arena.folder import REPORT_FILE, Folder
from pastryzoo.benchmarks.arena.growth import Size
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan, seat_orders
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers, play_blocks
from pastryzoo.benchmarks.luck.measure import LuckMeasure
from pastryzoo.benchmarks.reporting.report import write_report
from pastryzoo.benchmarks.results import PathLike, result_fields
from pastryzoo.benchmarks.runs import (
    NOT_KEPT,
    STORED,
    as_number,
    check_memory,
    checked_move_seconds,
    chosen_seed,
    noting_stops,
)
from pastryzoo.benchmarks.stats.measures import measures_for
from pastryzoo.benchmarks.stats.neighbours import neighbours_of
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.benchmarks.stats.sequential import looks
from pastryzoo.benchmarks.stats.verdict import Leads, MatchResult, sides_of
from pastryzoo.envs import Game
from pastryzoo.envs.util.formatting import amount


class _Default(int):
    """A default that can be told from the same number given by a caller."""


DEFAULT_GAMES = _Default(1000)
GAMES_UNTIL_CLEAR = 100_000


def play_match(
    game: Game,
    agents: Agents,
    *,
    games: int = DEFAULT_GAMES,
    seed: int | None = 0,
    workers: int | None = 1,
    progress: Progress | None = None,
    fresh: bool = False,
    move_seconds: float | None = None,
    until_clear: bool = False,
    margin: float = 0.05,
    shuffle_seats: bool = False,
    out: PathLike | None = None,
    assume_unchanged: bool = False,
    correct_luck: bool = False,
) -> MatchResult:
    """Play every deal once in each rotation of the seats, and give win rates and a verdict.

    :param game: From `load`.
    :param agents: One for each seat: specs or factories `(game, seed)`, or a dict that names them.
    :param games: How many to play, rounded up to keep the seating fair. With `until_clear` it is
        the most to play, and 100,000 if it is not given.
    :param seed: Decides the deals and the agents' seeds. None is the same as `fresh`.
    :param workers: The processes to play in. With None, a long run uses every core.
    :param progress: Called with the games played and the games in all.
    :param fresh: Draw a secret seed, which no agent can guess. The result records it.
    :param move_seconds: A user's agent that takes longer for a move, or crashes, forfeits.
    :param until_clear: Stop as soon as one agent is shown to be ahead, or the best to be close.
    :param margin: Win rates that are shown to differ by less than this are close.
    :param shuffle_seats: Go through every order round the table, and report on neighbours.
    :param out: A folder that keeps the games. A match resumes there, or adds to its games.
    :param assume_unchanged: Reuse the stored games of a changed or unidentified agent.
    :param correct_luck: Also give win rates corrected for luck, and base the verdict on them.
    """
    folder, workers = None if out is None else Folder(out), checked_workers(workers)
    fresh, until_clear, shuffle_seats = bool(fresh), bool(until_clear), bool(shuffle_seats)
    if not 0 <= (margin := as_number(margin, "margin")) < 1:
        raise ValueError(f"margin must be a share from 0 to below 1, such as 0.05, not {margin:g}")
    games = GAMES_UNTIL_CLEAR if until_clear and games is DEFAULT_GAMES else games
    contest = match_contest(game, agents, games, seed, fresh, move_seconds, shuffle_seats)
    if until_clear and game.num_players < 2:
        raise ValueError("until_clear compares agents, and a solo match has only one")
    settings = {"until_clear": until_clear, "shuffle_seats": shuffle_seats}
    if folder:
        size, fresh = Size(game.num_players, contest.schedule.games), fresh or seed is None
        contest = folder.open(
            contest, size, fresh=fresh, assume_unchanged=assume_unchanged, **settings
        )
    if until_clear:
        contest = dataclasses.replace(contest, looks=_looks(contest, folder))
    luck = LuckMeasure(contest, workers) if correct_luck else None
    measures = measures_for(game, workers) + ([luck] if luck else [])
    check_memory(contest.schedule, measures=measures)
    played = PlayedGames(
        contest.schedule, game.num_players, (), measures, is_sequential=until_clear
    )

    def leads(played: PlayedGames) -> Leads:
        return Leads(played, contest.names, margin, luck.shares(played) if luck else None)

    with (
        noting_stops(
            progress, STORED if folder else f"{NOT_KEPT} (--out DIR keeps them)"
        ) as report,
        contextlib.closing(_blocks(contest, folder, workers, report)) as blocks,
    ):
        for block in blocks:
            played.add(block)
            if block.stop in contest.looks and leads(played.first(block.stop)).is_clear():
                played = played.first(block.stop)
                report(block.stop, block.stop)
                break

    contest = dataclasses.replace(contest, schedule=played.schedule)
    fields: dict[str, Any] = (
        result_fields(contest) | played.measured_fields(contest.names) | settings
    )
    fields["agents"] = [played.agent_result(*each) for each in enumerate(contest.names)]
    if game.num_players > 1:
        fields["verdict"] = leads(played).verdict()
    if shuffle_seats:
        fields["neighbours"] = neighbours_of(played, *sides_of(contest.names))
    if not folder:
        return MatchResult(**fields)
    if until_clear:
        folder.end_early(played.schedule)
    folder.write(result := MatchResult(**folder.amended(fields)))
    write_report(folder.path / REPORT_FILE, result)
    return result


def match_contest(
    game: Game,
    agents: Agents,
    games: int,
    seed: int | None,
    fresh: bool,
    move_seconds: float | None,
    shuffle_seats: bool = False,
) -> Contest:
    """The games of `play_match` with these arguments."""
    seed, move_seconds = chosen_seed(seed, fresh), checked_move_seconds(move_seconds)
    entrants = enter(game, agents)
    if len(entrants) != game.num_players:
        raise ValueError(
            f"a match needs one agent per seat: the game has {amount(game.num_players, 'seat')}, "
            f"for {amount(len(entrants), 'agent')}; an arena takes any number"
        )
    tables = seat_orders(len(entrants))[: None if shuffle_seats else 1]
    return Contest(game, entrants, plan("match", seed, tables, games), move_seconds)


def _blocks(
    contest: Contest, folder: Folder | None, workers: int | None, progress: Progress
) -> Generator[Block]:
    """The stored games, and then new ones for as long as more are asked for."""
    play = functools.partial(play_blocks, workers=workers, progress=progress)
    if folder and folder.played:
        yield from folder.store.blocks()
    yield from folder.new_blocks(contest, play) if folder else play(contest)


def _looks(contest: Contest, folder: Folder | None) -> tuple[int, ...]:
    """A match stops after whole rounds of its tables, and never before its stored games end."""
    schedule, stored = contest.schedule, folder.played if folder else 0
    games = [each * schedule.rotations for each in looks(schedule.deals, len(schedule.tables))]
    # A finished match may be clear as it is.
    ended = [stored] if folder and folder.was_finished else []
    return (*ended, *(each for each in games if each >= stored))
