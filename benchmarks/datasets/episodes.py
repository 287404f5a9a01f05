"""Replaying recorded games in batches, and sorting their decisions into each seat's episode."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Numbers, Schedule
from pastryzoo.envs import Game, IllegalActionError

Arrays = dict[str, NDArray[Any]]

_BYTES_AT_ONCE = 2**24
_BYTES_OF_NUMBERS = 42
"""In a row, beside its observation and its mask."""


def row_bytes(game: Game) -> int:
    return 4 * game.observation_size + game.num_actions + _BYTES_OF_NUMBERS


def episodes(
    game: Game, schedule: Schedule, block: Block, stop: int, is_kept: NDArray[np.bool_]
) -> Iterator[Arrays]:
    """The rows of a block's games before game `stop`, a few games at a time.

    `is_kept` has a bool for each agent.
    """
    rows = np.arange(min(block.stop, stop) - block.first)
    rows = rows[is_kept[schedule.lineups(block.first + rows)].any(axis=1)]
    pieces = np.cumsum(block.lengths[rows]) * row_bytes(game) // _BYTES_AT_ONCE
    for piece in np.unique(pieces):
        arrays = _episodes(game, schedule, block, rows[pieces == piece], is_kept)
        if len(arrays["actions"]):
            yield arrays


def _episodes(
    game: Game, schedule: Schedule, block: Block, rows: Numbers, is_kept: NDArray[np.bool_]
) -> Arrays:
    moves, totals, is_over = _replayed(game, schedule, block, rows)
    games = np.repeat(np.arange(len(rows)), block.lengths[rows])
    agents = schedule.lineups(block.first + rows)[games, moves["seats"]]
    episode = games * game.num_players + moves["seats"]
    order = np.argsort(episode, kind="stable")
    order = order[is_kept[agents[order]]]
    games, episode, seats = games[order], episode[order], moves["seats"][order]
    is_first, is_last = np.diff(episode, prepend=-1) != 0, np.diff(episode, append=-1) != 0
    # What a seat was paid before its first decision counts for that decision.
    returns = totals[games, seats] - np.where(is_first, 0, moves["paid"][order])
    rewards = returns - np.where(is_last, 0, np.roll(returns, -1))
    return {
        "observations": moves["observations"][order],
        "action_masks": moves["action_masks"][order],
        "actions": moves["actions"][order],
        "rewards": rewards.astype(np.float32),
        "returns": returns.astype(np.float32),
        "terminals": is_last & is_over[games],
        "timeouts": is_last & ~is_over[games],
        "game_ids": block.first + rows[games],
        "seats": seats,
        "agent_ids": agents[order],
    }


def _replayed(
    game: Game, schedule: Schedule, block: Block, rows: Numbers
) -> tuple[Arrays, NDArray[np.float64], NDArray[np.bool_]]:
    """Arrays with a row for each move, game by game; each seat's return; and which games ended."""
    lengths, numbers = block.lengths[rows], block.first + rows
    recorded_starts = (np.cumsum(block.lengths) - block.lengths)[rows]
    starts, count = np.cumsum(lengths) - lengths, int(lengths.sum())
    moves: Arrays = {
        "observations": np.empty((count, game.observation_size), np.float32),
        "action_masks": np.empty((count, game.num_actions), np.bool_),
        "actions": np.empty(count, np.int64),
        "seats": np.empty(count, np.int64),
        "paid": np.empty(count),  # To the seat that moves, before its move.
    }
    batch = game.batch(len(rows), schedule.deal_seeds(numbers), auto_reset=False, copy=False)
    step = batch.reset()
    totals, actions = np.zeros((len(rows), game.num_players)), np.zeros(len(rows), np.int64)
    for move in range(lengths.max()):
        is_moving = move < lengths
        _require(~(is_moving & step.done), numbers)
        places, seats = starts[is_moving] + move, step.player[is_moving]
        actions[is_moving] = block.moves[recorded_starts[is_moving] + move]
        moves["observations"][places] = step.observation[is_moving]
        moves["action_masks"][places] = step.action_mask[is_moving]
        moves["actions"][places], moves["seats"][places] = actions[is_moving], seats
        moves["paid"][places] = totals[is_moving, seats]
        try:
            step = batch.step(actions, is_moving)
        except IllegalActionError:
            _require(~is_moving | (step.action_mask[np.arange(len(rows)), actions] != 0), numbers)
            raise
        totals += step.rewards
    is_forfeited = np.isin(numbers, [each.game for each in block.forfeits])
    has_same_scores = (step.final_scores == block.scores[rows]).all(axis=1)
    _require(np.where(step.done, has_same_scores, is_forfeited), numbers)
    return moves, totals, step.done


def _require(is_as_recorded: NDArray[np.bool_], numbers: Numbers) -> None:
    if not is_as_recorded.all():
        raise ValueError(
            f"game {numbers[is_as_recorded.argmin()]} does not replay as it was recorded: "
            "the game's rules have changed, or the record is damaged"
        )
