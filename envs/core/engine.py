"""A game's compiled side: its rules, bound to one set of options and content."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pastryzoo.envs.core.contract import BaseTable, Rules
from pastryzoo.envs.core.features import Layout
from pastryzoo.envs.core.kernels import REWARDS, kernels_for
from pastryzoo.envs.core.records import Records


class Payoffs(NamedTuple):
    """Scores, shares of the win and returns so far. Each array is (games, seats)."""

    scores: NDArray[np.int32]
    win_shares: NDArray[np.float64]
    returns: NDArray[np.float64]


def as_counts(observations: NDArray[np.float32], scale: NDArray[np.float32]) -> NDArray[np.uint8]:
    """What `dtype="uint8"` gives in place of these floats."""
    counts: NDArray[np.float32] = np.rint(observations / scale)
    return counts.clip(max=np.iinfo(np.uint8).max).astype(np.uint8)


class Engine:
    """Works on raw arrays of records and checks nothing, so it is no part of the public API."""

    def __init__(
        self,
        rules: Rules,
        table: type[BaseTable],
        contents: Records,
        layout: Layout,
        num_actions: int,
        reward: str,
    ) -> None:
        self.rules = rules
        self.table = table
        self.contents = contents
        self.layout = layout
        self.num_actions = num_actions
        self.num_players = int(contents["num_players"][0])
        self.reward = REWARDS.index(reward)
        self.kernels = kernels_for(rules)  # type: ignore[arg-type]

    def deal(self, seeds: NDArray[np.uint64]) -> Records:
        tables = np.empty(len(seeds), self.table.dtype)
        self.kernels.deal_all(tables, self.contents, seeds)
        return tables

    def show(
        self, tables: Records, seat: int, row: int = 0, dtype: DTypeLike = np.float32
    ) -> tuple[NDArray[Any], NDArray[np.int8]]:
        """A seat's observation and action mask."""
        observation = np.empty(self.layout.size, dtype)
        mask = np.empty(self.num_actions, np.int8)
        self.kernels.show_one(tables, self.contents, row, seat, observation, mask)
        return observation, mask

    def show_rows(
        self,
        tables: Records,
        rows: NDArray[np.int64],
        seats: NDArray[Any],
        out: NDArray[Any] | None = None,
    ) -> tuple[NDArray[Any], NDArray[np.int8]]:
        """The observation and mask of `seats[k]` in the game `rows[k]`.

        The observations are new floats, or the floats or counts written into `out`.
        """
        observations = np.empty((len(rows), self.layout.size), np.float32) if out is None else out
        masks = np.empty((len(rows), self.num_actions), np.int8)
        seats = seats.astype(np.int64)
        self.kernels.show_rows(tables, self.contents, rows, seats, observations, masks)
        return observations, masks

    def outcomes(self, tables: Records, reward: int | None = None) -> Payoffs:
        """`reward` is an index of `REWARDS`; by default, the game's own."""
        shape = (len(tables), self.num_players)
        result = Payoffs(np.empty(shape, np.int32), np.empty(shape), np.empty(shape))
        reward = self.reward if reward is None else reward
        self.kernels.outcomes(tables, self.contents, reward, *result)
        return result
