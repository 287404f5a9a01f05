"""`RolloutBuffer`: it plays the learner's seats in a set of games, and stores the transitions."""

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent
from pastryzoo.agents.network.decisions import Decisions, grown
from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.forward import Choice, Network, choose_rows, new_workspace
from pastryzoo.agents.runner.games import Games
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.kernels import MARGIN, WIN
from pastryzoo.envs.core.records import Records
from pastryzoo.training.config import Config
from pastryzoo.training.ppo.kernels import (
    Transition,
    estimate_advantages,
    find_forced,
    recorder_for,
)


class RolloutBuffer:
    """The learner's decisions in one set of whole games, without forced moves."""

    def __init__(self, game: Game, encoding: Encoding, config: Config) -> None:
        self._game, self._config = game, config
        self.decisions = Decisions(game, encoding)
        self._transitions: Records = np.empty(0, Transition.dtype)
        self.wins = np.empty((0, MAX_SEATS), np.float32)
        """By trajectory: each side's share of the win, counted from the trajectory's seat."""

    @property
    def transitions(self) -> Records:
        return self._transitions[: self.decisions.count]

    def begin(self, network: Network, teacher: BuiltInAgent | None) -> None:
        """With a teacher, the learner moves and the teacher's moves are stored, as in DAgger."""
        self.decisions.count = 0
        self._network, self._teacher = network, teacher
        self._work = new_workspace(network, self._game.num_actions)

    def choose(self, tables: Records, rows: Numbers, streams: NDArray[np.uint64]) -> Numbers:
        actions = np.empty(len(rows), np.int64)
        find_forced(tables, rows, actions)
        is_choice = actions < 0
        rows = rows[is_choice]
        seats = tables["current_player"][rows].astype(np.int64)
        first, choices = self.decisions.count, np.empty(len(rows), Choice.dtype)
        self.decisions.add_tables(tables, rows)
        encoded = self.decisions.arrays
        choose_rows(self._network, self._work, 1.0, encoded, first, rows, seats, streams, choices)
        taught = actions[is_choice] = choices["action"].astype(np.int64)
        if self._teacher:
            taught = self._teacher.choose(tables, rows, streams)
        engine, margin = self._game.engine, self._config.margin_reward
        self._transitions = grown(self._transitions, self.decisions.count)
        recorder_for(engine.kernels.total_reward)(
            tables, engine.contents, rows, choices, taught, float(margin), self._transitions[first:]
        )
        return actions

    def finish(self, games: Games) -> None:
        """Compute the advantages, now that the games are over."""
        engine, config = self._game.engine, self._config
        win, margin = (engine.outcomes(games.tables, reward) for reward in (WIN, MARGIN))
        totals = (config.win_reward * win.returns + config.margin_reward * margin.returns).ravel()
        estimate_advantages(
            self.transitions, totals, np.zeros_like(totals), float(config.gae_lambda)
        )
        seats, shares = engine.num_players, win.win_shares
        sides = shares if seats > 1 else np.hstack([shares, 1 - shares])
        rotated = np.stack([np.roll(sides, -seat, axis=1) for seat in range(seats)], axis=1)
        self.wins = rotated.reshape(len(totals), -1).astype(np.float32)
