"""Compiled bookkeeping for games in which a learner holds one seat. It trusts its arguments."""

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
def list_waiting(tables: Records, seats: Any, holds: Any, rows: Any) -> int:
    """Write the games that wait for an opponent, and return their count.

    `holds[k]` says whether it has the seat `k` places after the learner's.
    """
    count = 0
    for row in range(len(tables)):
        player = tables[row].current_player
        if player != NOBODY and holds[(player - seats[row]) % len(holds)]:
            rows[count] = row
            count += 1
    return count


@compiled
def write_masks(tables: Records, ended: Any, masks: Any) -> None:
    for row in range(len(tables)):
        write_mask(tables[row].legal, masks[row])
        if ended[row]:
            masks[row, :] = 0


@functools.cache
def settler(total_reward: Callable[..., float]) -> Callable[..., int]:
    @compiled
    def settle(
        tables: Records,
        contents: Records,
        reward: int,
        rows: Any,
        seats: Any,
        paid: Any,
        rewards: Any,
    ) -> int:
        """Pay each learner all that it is owed, whoever's move earned it. Counts the endings."""
        endings = 0
        for row in rows:
            total = total_reward(tables[row], contents[0], reward, seats[row])
            rewards[row] = total - paid[row]
            paid[row] = total
            endings += tables[row].current_player == NOBODY
        return endings

    return settle
