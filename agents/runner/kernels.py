"""Compiled bookkeeping for many games. It trusts its arguments."""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import is_legal, write_mask
from pastryzoo.envs.core.records import Records


@compiled
def list_movers(tables: Records, ended: Any, actions: Any, rows: Any) -> tuple[int, int]:
    """Write the games in play whose action is legal. Returns their count, and the others'."""
    count, refused = 0, 0
    for row in range(len(tables)):
        if ended[row]:
            continue
        if is_legal(tables[row].legal, actions[row]):
            rows[count] = row
            count += 1
        else:
            refused += 1
    return count, refused


@compiled
def sort_by_player(
    tables: Records,
    is_forfeited: Any,
    lineups: Any,
    rows: Any,
    waiting: Any,
    seats: Any,
    counts: Any,
) -> None:
    """For each of the first players, write the games that wait for it, its seats and the count."""
    counts[:] = 0
    for row in rows:
        seat = tables[row].current_player
        if seat != NOBODY and not is_forfeited[row] and 0 <= lineups[row, seat] < len(counts):
            player = lineups[row, seat]
            waiting[player, counts[player]], seats[player, counts[player]] = row, seat
            counts[player] += 1


@compiled
def record_moves(moves: Any, lengths: Any, rows: Any, actions: Any, count: int) -> bool:
    """Append the first `count` actions. Returns whether that filled a game's row of `moves`."""
    is_full = False
    for place in range(count):
        row = rows[place]
        moves[row, lengths[row]] = actions[place]
        lengths[row] += 1
        is_full |= lengths[row] == moves.shape[1]
    return is_full


@compiled
def write_masks(tables: Records, ended: Any, masks: Any) -> None:
    for row in range(len(tables)):
        write_mask(tables[row].legal, masks[row])
        if ended[row]:
            masks[row, :] = 0


@functools.cache
def rewarder_for(total_reward: Callable[..., float]) -> Callable[..., int]:
    @compiled
    def write_rewards(
        tables: Records,
        contents: Records,
        reward: int,
        rows: Any,
        seats: Any,
        paid: Any,
        rewards: Any,
    ) -> int:
        """Each learner's reward since its last move, whoever's move earned it. Counts endings."""
        endings = 0
        for row in rows:
            total = total_reward(tables[row], contents[0], reward, seats[row])
            rewards[row] = total - paid[row]
            paid[row] = total
            endings += tables[row].current_player == NOBODY
        return endings

    return write_rewards
