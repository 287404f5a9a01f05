"""`LearnerGames`: the core of the single-agent environment and of both vector environments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from pastryzoo.agents.runner.games import CALLER, Games, Rows
from pastryzoo.agents.runner.kernels import list_movers, rewarder_for, write_masks
from pastryzoo.agents.runner.loop import take_turns
from pastryzoo.agents.runner.players import ViewPlayer
from pastryzoo.agents.seating import Seating
from pastryzoo.envs import Game, IllegalActionError, State, load
from pastryzoo.envs.aec import illegal_loses
from pastryzoo.envs.batch_checks import as_buffer, as_observation_dtype
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.engine import as_counts
from pastryzoo.envs.core.kernels import advance_seeds
from pastryzoo.envs.rendering import Renderer
from pastryzoo.envs.state import ending_info, refusal
from pastryzoo.envs.util.checks import ResetNeededError, in_range
from pastryzoo.envs.util.limits import BATCH_GAMES
from pastryzoo.envs.util.seeds import as_seed, derive_seeds

Endings = dict[int, dict[str, Any]]
"""For each game that has just ended, what its `info` says of that."""


def _observation_space(game: Game, dtype: np.dtype[Any]) -> spaces.Box:
    high = game.observation_high
    if dtype == np.uint8:
        return spaces.Box(0, as_counts(high, game.observation_scale), dtype=np.uint8)
    return spaces.Box(0, high, dtype=np.float32)


class LearnerGames:
    """Games in each of which a learner holds one seat, and opponents play the others.

    Between calls, every game waits for its learner or has ended. A game's seed alone decides its
    deal, the learner's seat, its draw from the pool and the opponents' chance, so no game depends
    on those beside it.
    """

    def __init__(
        self,
        name: str,
        num_games: int,
        *,
        keep_history: bool = False,
        opponents: Any = "random",
        seat: int | None = None,
        illegal: str = "lose",
        render_mode: str | None = None,
        dtype: DTypeLike = "float32",
        **options: Any,
    ) -> None:
        game = self.game = load(name, **options)
        count = self.count = BATCH_GAMES.count(num_games, "num_envs")
        self.observation_space = _observation_space(game, as_observation_dtype(dtype))
        self.action_space: spaces.Discrete[Any] = spaces.Discrete(game.num_actions)
        self.render_mode = render_mode
        self._renderer = Renderer(render_mode)
        self._illegal_loses = illegal_loses(illegal)
        self._seat = None if seat is None else in_range(seat, "seat", 0, game.num_players - 1)
        self._seating = Seating(opponents, game, count)
        self._games = Games(game, count, keeps_moves=keep_history or self._seating.needs_history)
        self._games.lineups[:] = CALLER

        self.seats = np.zeros(count, np.int64)
        self.ended = np.zeros(count, np.bool_)
        self._rows = np.arange(count, dtype=np.int64)
        self._paid = np.zeros(count)
        # False before the first reset, and after an opponent has failed in the middle of a step.
        self._is_ready = False

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        if "_opponents" in stored:
            self._upgrade(vars(self))

    @property
    def names(self) -> NDArray[Any] | None:
        """Each game's opponents' names, if `info` is to have them."""
        return self._seating.names

    def reset(self, seeds: Sequence[int | None]) -> None:
        """Start every game: from its seed, or with the deal that follows its last one."""
        checked = [None if seed is None and self._is_ready else as_seed(seed) for seed in seeds]
        if any(seed is not None for seed in checked):
            self._seating.forget()
        self._start(dict(enumerate(checked)))

    def set_opponents(self, opponents: Any) -> None:
        self._seating.swap(opponents, self._games)

    def restart(self, rows: Sequence[int]) -> None:
        """Start the next game in each of `rows`."""
        self._start(dict.fromkeys(rows))

    def step(self, actions: Rows) -> tuple[NDArray[np.float64], Endings]:
        """Make the learners' moves and then the opponents'. Games that have ended sit it out."""
        self.require_ready()
        engine, rows = self.game.engine, np.empty(self.count, np.int64)
        count, refused = list_movers(self._games.tables, self.ended, actions, rows)
        rows, rewards = rows[:count], np.zeros(self.count)
        endings = self._forfeits(actions, rows) if refused else {}
        for row in endings:
            rewards[row] = -1
        self._is_ready = False
        self._games.apply(rows, actions[rows])
        self._play_opponents(rows)
        tables, accounts = self._games.tables, (rows, self.seats, self._paid, rewards)
        write_rewards = rewarder_for(engine.kernels.total_reward)
        if write_rewards(tables, engine.contents, engine.reward, *accounts):
            for row in rows[tables["current_player"][rows] == NOBODY].tolist():
                endings[row] = self._ending(row)
        for row in endings:
            self.ended[row] = True
        self._follow(rows)
        return rewards, endings

    def buffer(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """An array for the observations: a caller's own, checked, or a new one."""
        shape = self.count, self.game.observation_size
        return as_buffer(out, "out", (shape, np.dtype(self.observation_space.dtype)))

    def observations(self, buffer: NDArray[Any] | None = None) -> NDArray[Any]:
        out = self.buffer() if buffer is None else buffer
        return self.game.engine.show_rows(self._games.tables, self._rows, self.seats, out)[0]

    def masks(self) -> NDArray[np.int8]:
        self.require_ready()
        masks = np.empty((self.count, self.game.num_actions), np.int8)
        write_masks(self._games.tables, self.ended, masks)
        return masks

    def last_sight(self, row: int) -> tuple[NDArray[Any], dict[str, Any]]:
        """The observation and the usual `info` of a game that has ended."""
        seat, dtype = int(self.seats[row]), np.dtype(self.observation_space.dtype)
        observation, mask = self.game.engine.show(self._games.tables, seat, row, dtype)
        return observation, self.info(row, np.zeros_like(mask))

    def info(self, row: int, mask: NDArray[np.int8]) -> dict[str, Any]:
        """What a game's `info` always has."""
        info = {"action_mask": mask, "seat": int(self.seats[row])}
        return info if self.names is None else info | {"opponents": self.names[row]}

    def snapshot(self, row: int) -> State:
        """A copy of a game, with its history if that is kept."""
        self.require_ready()
        state = self._games.state(row)
        # Asked for here, or else every copy would put the whole game into words again.
        state.history(int(self.seats[row]))
        return state.clone()

    def render(self, row: int) -> Any:
        self.require_ready()
        return self._renderer.render(self._games.state(row), int(self.seats[row]))

    def close(self) -> None:
        self._renderer.close()

    def require_ready(self) -> None:
        if not self._is_ready:
            raise ResetNeededError("call reset() before using the environment")

    def _start(self, seeds: dict[int, int | None]) -> None:
        games, num_players = self._games, self.game.num_players
        self._is_ready = False
        for row, given in seeds.items():
            if given is None:
                advance_seeds(games.seeds[row : row + 1])
            else:
                games.seeds[row] = given
            games.deal(row)
            draws = derive_seeds(1 + num_players, int(games.seeds[row]), "seating")
            self.seats[row] = int(draws[0]) % num_players if self._seat is None else self._seat
            games.streams[row] = draws[1:]
            # What the opponents' opening moves earn the learner comes with its first reward.
            self._paid[row], self.ended[row] = 0, False
        rows = np.array(list(seeds), np.int64)
        is_seeded = np.array([given is not None for given in seeds.values()], np.bool_)
        self._seating.begin(games, rows, self.seats[rows], is_seeded)
        self._play_opponents(rows)
        self._follow(rows)

    def _play_opponents(self, rows: Rows) -> None:
        games, players = self._games, self._seating.players
        # One player at a time: what a batched agent draws depends on how its batches are cut.
        while sum(take_turns(games, {number: each}, rows) for number, each in enumerate(players)):
            if len(players) == 1:
                break
        for row, (seat, cause) in games.forfeits.items():
            name = players[games.lineups[row, seat]].entrant.name
            raise games.first_error or ValueError(f"the opponent {name} broke the rules: {cause}")
        self._is_ready = True

    def _forfeits(self, actions: Rows, legal_rows: Rows) -> Endings:
        """The games that an illegal action loses. Any other bad action is an error."""
        offends = ~self.ended
        offends[legal_rows] = False
        endings = {}
        for row in np.flatnonzero(offends).tolist():
            error = refusal(self.game, self._games.tables[row:], int(actions[row]))
            if not (self._illegal_loses and isinstance(error, IllegalActionError)):
                raise type(error)(f"game {row} of the batch: {error}") if self.count > 1 else error
            endings[row] = self._ending(row) | {"win_share": 0.0, "illegal_action": str(error)}
        return endings

    def _ending(self, row: int) -> dict[str, Any]:
        outcomes, seat = (
            self.game.engine.outcomes(self._games.tables[row : row + 1]),
            self.seats[row],
        )
        return {
            "score": int(outcomes.scores[0, seat]),
            "win_share": float(outcomes.win_shares[0, seat]),
            **ending_info(self._games.state(row)),
        }

    def _follow(self, rows: Rows) -> None:
        if self.render_mode == "human":
            for row in rows:
                self.render(int(row))

    def _upgrade(self, old: dict[str, Any]) -> None:
        """Take over the attributes that release 0.1.0 pickled."""
        game, opponents = self.game, old.pop("_opponents")
        specs = [
            each.spec
            for offset in range(game.num_players)
            for each in opponents
            if each.holds[offset]
        ]
        seating = self._seating = Seating(specs, game, self.count)
        games = self._games = Games(game, self.count, keeps_moves=old.pop("_keeps_history"))
        games.tables.view(np.uint8)[:] = np.frombuffer(old.pop("tables"), np.uint8)
        games.seeds, games.streams = old.pop("_seeds"), old.pop("streams")
        seating.draw(games, self._rows, self.seats)
        games.histories = {row: (history, 0) for row, history in old.pop("_histories").items()}
        for player, opponent in zip(seating.players, opponents, strict=False):
            if isinstance(player, ViewPlayer):
                for (row, offset), agent in opponent._agents.items():
                    seat = int(self.seats[row] + offset) % game.num_players
                    key = player.keys[row, seat] = row, int(opponent.holds[:offset].sum())
                    player.agents[key] = agent
            elif hasattr(opponent, "_agent"):
                player.agents[0] = opponent._agent
