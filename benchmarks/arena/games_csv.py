"""`games.csv`: a row for each seat of each game, with nothing in it that varies between runs."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Numbers, Schedule
from pastryzoo.benchmarks.reporting.formatting import csv_cell
from pastryzoo.envs.util.files import replacing

COLUMNS = (
    *("game", "deal", "rotation", "deal_seed", "seat", "agent"),
    *("score", "place", "win_share", "moves", "ending", "forfeit"),
)


def write_games(
    path: Path,
    schedule: Schedule,
    names: Sequence[str],
    blocks: Iterable[Block],
    tables: Numbers | None,
) -> None:
    """If the standings count only some `tables`, one more column says which games they count."""
    with replacing(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS if tables is None else (*COLUMNS, "in_standings"))
        cells = [csv_cell(name) for name in names]
        for block in blocks:
            rows = _rows(schedule, cells, block)
            if tables is not None:
                own = schedule.rounds_and_tables(block.numbers // schedule.rotations)[1]
                marks = np.isin(own, tables).repeat(schedule.seats).astype(int).tolist()
                rows = ((*row, mark) for row, mark in zip(rows, marks, strict=True))
            writer.writerows(rows)


def _rows(schedule: Schedule, names: list[str], block: Block) -> Iterator[tuple[object, ...]]:
    forfeits = {each.game: each for each in block.forfeits}
    numbers = block.numbers
    by_game = (numbers, schedule.deal_seeds(numbers), block.lengths, block.round_limit)
    by_seat = (schedule.lineups(numbers), block.scores, block.places, block.win_shares)
    columns = (each.tolist() for each in (*by_game, *by_seat))
    for game, seed, moves, at_limit, *seats in zip(*columns, strict=True):
        forfeit = forfeits.get(game)
        ending = "forfeit" if forfeit else "round_limit" if at_limit else "finished"
        for seat, (agent, score, place, share) in enumerate(zip(*seats, strict=True)):
            cause = csv_cell(forfeit.cause) if forfeit and forfeit.seat == seat else ""
            yield (
                *(game, *divmod(game, schedule.rotations), seed, seat, names[agent]),
                *(score, f"{place:g}", f"{share:.12g}", moves, ending, cause),
            )
