"""Generalised advantage estimation for games in which the seats take turns."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.util.checks import as_indices


def seat_advantages(
    players: ArrayLike,
    rewards: ArrayLike,
    values: ArrayLike,
    dones: ArrayLike,
    *,
    gamma: float = 1.0,
    gae_lambda: float = 0.95,
    last_values: ArrayLike | None = None,
) -> NDArray[np.float32]:
    """GAE along each seat's own decisions: steps × games. Add `values` for the value's targets.

    A decision's reward is all that its seat gets until that seat's next decision, on other
    seats' moves too.

    :param players: Steps × games: the seat that moved, which is `Step.player` before the move.
        Give -1 for a move that is not learnt from, such as a forced one or a fixed opponent's.
        Its rewards still count, and its advantage is 0.
    :param rewards: Steps × games × seats: `Step.rewards` after the move.
    :param values: Steps × games: the mover's value before the move. It is ignored for -1.
    :param dones: Steps × games: `Step.done` after the move.
    :param gamma: The discount from one of a seat's decisions to its next.
    :param gae_lambda: The decay from one of a seat's decisions to its next.
    :param last_values: Games × seats: each seat's value after the last step. Without them, a
        seat's last decision in an unfinished game only lends its value to the earlier ones, and
        its own advantage is 0.
    """
    rewards = np.asarray(rewards)
    if rewards.ndim != 3:
        raise ValueError(f"rewards must have the shape (steps, games, seats), not {rewards.shape}")
    steps, games, seats = rewards.shape
    players = _shaped(players, "players", steps, games)
    as_indices(players.ravel(), "players", NOBODY, seats - 1)
    values = _shaped(values, "values", steps, games)
    dones = _shaped(dones, "dones", steps, games).astype(np.bool_)
    for name, factor in (("gamma", gamma), ("gae_lambda", gae_lambda)):
        if not 0 <= factor <= 1:
            raise ValueError(f"{name} must be from 0 to 1, not {factor}")

    # For each game and seat: what it earns up to its next decision, and that one's estimates.
    earned, next_values, next_advantages = ahead = np.zeros((3, games, seats))
    has_next = np.full((games, seats), last_values is not None)
    if last_values is not None:
        next_values[:] = _shaped(last_values, "last_values", games, seats)
    advantages = np.zeros((steps, games), np.float32)
    for step in reversed(range(steps)):
        ahead[:, dones[step]], has_next[dones[step]] = 0, True
        earned += rewards[step]
        rows = np.flatnonzero(players[step] != NOBODY)
        own, value = (rows, players[step, rows]), values[step, rows]
        target = earned[own] + gamma * (next_values[own] + gae_lambda * next_advantages[own])
        advantages[step, rows] = next_advantages[own] = np.where(has_next[own], target - value, 0)
        earned[own], next_values[own], has_next[own] = 0, value, True
    return advantages


def _shaped(values: ArrayLike, name: str, *shape: int) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape} to match rewards, not {array.shape}")
    return array
