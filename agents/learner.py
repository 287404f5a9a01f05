"""`LearnerGames`: the core of the single-agent environment and of both vector environments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pastryzoo.agents.opponents import Opponent, Rows, seat_opponents
from pastryzoo.agents.turns import list_movers, list_waiting, settler, write_masks
from pastryzoo.envs import IllegalActionError, State, load
from pastryzoo.envs.aec import illegal_loses
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.kernels import advance_seeds
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.history import History
from pastryzoo.envs.rendering import Renderer
from pastryzoo.envs.state import ending_info, refusal
from pastryzoo.envs.util.checks import ResetNeededError, in_range
from pastryzoo.envs.util.seeds import as_seed, derive_seeds

Endings = dict[int, dict[str, Any]]
"""For each game that has just ended, what its `info` says of that."""


class LearnerGames:
    """Games in each of which a learner holds one seat, and opponents play the others.

    Between calls, every game waits for its learner or has ended. A game's seed alone decides its
    deal, the learner's seat and the opponents' chance, so no game depends on those beside it.
    """

    def __init__(
        self,
        name: str,
        num_games: int,
        *,
        keep_history: bool = False,
        opponents: str | Sequence[str] = "random",
        seat: int | None = None,
        illegal: str = "lose",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        game = self.game = load(name, **options)
        count = self.count = in_range(num_games, "num_envs", 1)
        self.observation_space = spaces.Box(0, game.observation_high, dtype=np.float32)
        self.action_space: spaces.Discrete[Any] = spaces.Discrete(game.num_actions)
        self.render_mode = render_mode
        self._renderer = Renderer(render_mode)
        self._illegal_loses = illegal_loses(illegal)
        self._seat = None if seat is None else in_range(seat, "seat", 0, game.num_players - 1)
        self._opponents = seat_opponents(opponents, game, count)
        self._keeps_history = keep_history or any(each.needs_history for each in self._opponents)
        self._histories: dict[int, History] = {}
        self.tables = np.zeros(count, game.engine.table.dtype)
        self.seats = np.zeros(count, np.int64)
        self.streams = np.zeros((count, game.num_players), np.uint64)
        self.ended = np.zeros(count, np.bool_)
        self._rows = np.arange(count, dtype=np.int64)
        self._seeds = np.zeros(count, np.uint64)
        self._paid = np.zeros(count)
        # False before the first reset, and after an opponent has failed in the middle of a step.
        self._is_ready = False

    def __getstate__(self) -> dict[str, Any]:
        # As bytes, because an unpickled array's dtype would be a stranger to Numba's fast path.
        return vars(self) | {"tables": self.tables.tobytes()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        self.tables = np.frombuffer(bytearray(stored["tables"]), self.game.engine.table.dtype)

    def reset(self, seeds: Sequence[int | None]) -> None:
        """Start every game: from its seed, or with the deal that follows its last one."""
        checked = [None if seed is None and self._is_ready else as_seed(seed) for seed in seeds]
        self._start(dict(enumerate(checked)))

    def restart(self, rows: Sequence[int]) -> None:
        """Start the next game in each of `rows`."""
        self._start(dict.fromkeys(rows))

    def step(self, actions: Rows) -> tuple[NDArray[np.float64], Endings]:
        """Make the learners' moves and then the opponents'. Games that have ended sit it out."""
        self.require_ready()
        engine, rows = self.game.engine, np.empty(self.count, np.int64)
        count, refused = list_movers(self.tables, self.ended, actions, rows)
        rows, rewards = rows[:count], np.zeros(self.count)
        endings = self._forfeits(actions, rows) if refused else {}
        for row in endings:
            rewards[row] = -1
        self._is_ready = False
        self._apply(rows, actions[rows])
        self._play_opponents()
        accounts = (rows, self.seats, self._paid, rewards)
        settle = settler(engine.kernels.total_reward)
        if settle(self.tables, engine.contents, engine.reward, *accounts):
            for row in rows[self.tables["current_player"][rows] == NOBODY].tolist():
                endings[row] = self._ending(row)
        for row in endings:
            self.ended[row] = True
        self._follow(rows)
        return rewards, endings

    def observations(self) -> NDArray[np.float32]:
        return self.game.engine.show_rows(self.tables, self._rows, self.seats)[0]

    def masks(self) -> NDArray[np.int8]:
        self.require_ready()
        masks = np.empty((self.count, self.game.num_actions), np.int8)
        write_masks(self.tables, self.ended, masks)
        return masks

    def last_sight(self, row: int) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """The observation and the usual `info` of a game that has ended."""
        seat = int(self.seats[row])
        observation, mask = self.game.engine.show(self.tables, seat, row)
        return observation, {"action_mask": np.zeros_like(mask), "seat": seat}

    def glance(self, row: int) -> State:
        """A game as it stands, with nothing copied: only to be read, and only until it moves on."""
        table = self.tables[row : row + 1]
        return State(self.game, table, self._histories.get(row) or History(table))

    def snapshot(self, row: int) -> State:
        """A copy of a game, with its history if that is kept."""
        self.require_ready()
        table = duplicate(self.tables[row : row + 1])
        history = self._histories.get(row) or History(duplicate(table))
        # Told here, or else every copy would put the whole game into words again.
        history.known_to(self.game, int(self.seats[row]))
        return State(self.game, table, history.copy())

    def render(self, row: int) -> Any:
        self.require_ready()
        return self._renderer.render(self.glance(row), int(self.seats[row]))

    def close(self) -> None:
        self._renderer.close()

    def require_ready(self) -> None:
        if not self._is_ready:
            raise ResetNeededError("call reset() before using the environment")

    def _start(self, seeds: dict[int, int | None]) -> None:
        engine, num_players = self.game.engine, self.game.num_players
        self._is_ready = False
        for row, given in seeds.items():
            own = slice(row, row + 1)
            if given is None:
                advance_seeds(self._seeds[own])
            else:
                self._seeds[row] = given
            engine.kernels.deal_all(self.tables[own], engine.contents, self._seeds[own])
            seed = int(self._seeds[row])
            draws = derive_seeds(1 + num_players, seed, "seating")
            self.seats[row] = int(draws[0]) % num_players if self._seat is None else self._seat
            self.streams[row] = draws[1:]
            # What the opponents' opening moves earn the learner comes with its first reward.
            self._paid[row], self.ended[row] = 0, False
            if self._keeps_history:
                self._histories[row] = History(seed)
            for opponent in self._opponents:
                opponent.begin(row, seed, afresh=given is not None)
        self._play_opponents()
        self._follow(list(seeds))

    def _play_opponents(self) -> None:
        rows = np.empty(self.count, np.int64)
        is_waiting = True
        while is_waiting:
            is_waiting = False
            for opponent in self._opponents:
                while count := list_waiting(self.tables, self.seats, opponent.holds, rows):
                    waiting = rows[:count]
                    self._apply(waiting, opponent.choose(self, waiting), opponent)
                    is_waiting = len(self._opponents) > 1
        self._is_ready = True

    def _apply(self, rows: Rows, actions: Rows, opponent: Opponent | None = None) -> None:
        engine = self.game.engine
        place = engine.kernels.apply_rows(self.tables, engine.contents, rows, actions)
        if opponent and place >= 0:
            error = refusal(self.game, self.tables[rows[place] :], int(actions[place]))
            raise ValueError(f"the opponent {opponent.spec} broke the rules: {error}")
        if self._keeps_history:
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                self._histories[row].moves.append(action)

    def _forfeits(self, actions: Rows, legal_rows: Rows) -> Endings:
        """The games that an illegal action loses. Any other bad action is an error."""
        offends = ~self.ended
        offends[legal_rows] = False
        endings = {}
        for row in np.flatnonzero(offends).tolist():
            error = refusal(self.game, self.tables[row:], int(actions[row]))
            if not (self._illegal_loses and isinstance(error, IllegalActionError)):
                raise type(error)(f"game {row} of the batch: {error}") if self.count > 1 else error
            endings[row] = self._ending(row) | {"win_share": 0.0, "illegal_action": str(error)}
        return endings

    def _ending(self, row: int) -> dict[str, Any]:
        outcomes, seat = self.game.engine.outcomes(self.tables[row : row + 1]), self.seats[row]
        return {
            "score": int(outcomes.scores[0, seat]),
            "win_share": float(outcomes.win_shares[0, seat]),
            **ending_info(self.glance(row)),
        }

    def _follow(self, rows: Rows | list[int]) -> None:
        if self.render_mode == "human":
            for row in rows:
                self.render(int(row))
