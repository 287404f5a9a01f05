"""The learner's decisions and advantages: a `RolloutBuffer` for each thread, and their whole."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from pastryzoo.agents.network.decisions import Decisions, Encoded, grown
from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.runner.games import Games, Rows
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.kernels import MARGIN, WIN
from pastryzoo.envs.core.records import Records
from pastryzoo.training.config import Config
from pastryzoo.training.encoded import EncodedBatch, as_tensors
from pastryzoo.training.ppo.kernels import Transition, estimate_advantages, over_rows, recorder_for


class RolloutBuffer:
    """It holds whole games, without forced moves. Each game's decisions are in order."""

    def __init__(self, game: Game, encoding: Encoding, config: Config) -> None:
        self._config, self.encoding = config, encoding
        self.margin_reward = float(config.margin_reward)
        self.decisions = Decisions(game, encoding)
        self._transitions: Records = np.empty(0, Transition.dtype)
        self.wins = np.empty((0, MAX_SEATS), np.float32)
        """By trajectory: each side's share of the win, counted from the trajectory's seat."""

    @property
    def transitions(self) -> Records:
        return self._transitions[: self.decisions.count]

    def begin(self, game: Game) -> None:
        """Empty it, for games with these options."""
        self.decisions.game, self.decisions.count = game, 0

    def reserve(self, more: int) -> tuple[Encoded, Records]:
        """The arrays, for compiled code to add about `more` decisions to."""
        self.decisions.reserve(more)
        self._transitions = grown(self._transitions, len(self.decisions.arrays.inputs))
        return self.decisions.arrays, self._transitions

    def record(self, games: Games, rows: Rows, choices: Records, taught: Rows) -> None:
        """Add the transitions of the latest `decisions`, before their moves are made."""
        engine, count = games.game.engine, self.decisions.count
        self._transitions = grown(self._transitions, count)
        added = self._transitions[count - len(rows) :]
        over_rows(recorder_for(engine.kernels.total_reward))(
            games.tables, engine.contents, rows, choices, taught, self.margin_reward, added
        )

    def finish(self, games: Games) -> None:
        """Compute the advantages, now that the games are over."""
        engine, config = games.game.engine, self._config
        win, margin = (engine.outcomes(games.tables, reward) for reward in (WIN, MARGIN))
        totals = (config.win_reward * win.returns + config.margin_reward * margin.returns).ravel()
        estimate_advantages(
            self.transitions, totals, np.zeros_like(totals), float(config.gae_lambda)
        )
        seats, shares = engine.num_players, win.win_shares
        sides = shares if seats > 1 else np.hstack([shares, 1 - shares])
        rotated = np.stack([np.roll(sides, -seat, axis=1) for seat in range(seats)], axis=1)
        self.wins = rotated.reshape(len(totals), -1).astype(np.float32)


class Minibatch(NamedTuple):
    encoded: EncodedBatch
    ranks: torch.Tensor
    old_log_probs: torch.Tensor
    advantages: torch.Tensor
    returns: torch.Tensor
    wins: torch.Tensor


class Rollout:
    """An update's decisions, by game, seat and time, however the games were shared among buffers.

    It reads the buffers' arrays, so it lasts only until they are filled again.
    """

    def __init__(self, buffers: Sequence[RolloutBuffer]) -> None:
        self._buffers = buffers
        orders = [np.argsort(each.transitions["trajectory"], kind="stable") for each in buffers]
        self._places, self._stops = np.concatenate(orders), np.cumsum([*map(len, orders)])
        parts = [each.transitions.take(order) for each, order in zip(buffers, orders, strict=True)]
        first = 0
        for buffer, part in zip(buffers, parts, strict=True):
            part["trajectory"] += first
            first += len(buffer.wins)
        self.transitions: Records = np.concatenate(parts)
        self.wins = np.concatenate([each.wins for each in buffers])
        advantages = self.transitions["advantage"] if len(self) else np.zeros(1, np.float32)
        self._mean, self._std = advantages.mean(), advantages.std() + 1e-8

    def __len__(self) -> int:
        return len(self.transitions)

    def minibatch(self, rows: Rows, device: torch.device) -> Minibatch:
        """These decisions, in the rollout's order. Advantages are normalised over the whole."""
        rows = np.sort(rows)
        transitions = self.transitions.take(rows)
        columns = (
            transitions["rank"].astype(np.int64),
            np.log(transitions["probability"]),
            (transitions["advantage"] - self._mean) / self._std,
            transitions["advantage"] + transitions["value"],
            self.wins[transitions["trajectory"]],
        )
        places = np.split(self._places[rows], rows.searchsorted(self._stops[:-1]))
        parts = [(each.decisions, at) for each, at in zip(self._buffers, places, strict=True)]
        encoded = as_tensors(parts, self._buffers[0].encoding.outputs, device)
        return Minibatch(encoded, *(torch.from_numpy(each).to(device) for each in columns))
