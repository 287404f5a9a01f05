"""The league: it draws the learner's rivals, and plays an update's games."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.network import NetworkAgent
from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.games import Games
from pastryzoo.agents.runner.loop import play_games
from pastryzoo.agents.runner.players import player_for
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs import Game
from pastryzoo.envs.util.seeds import derive_seed, derive_seeds
from pastryzoo.training.config import PAST, SELF, Config
from pastryzoo.training.inputs import Inputs
from pastryzoo.training.ppo.buffer import RolloutBuffer

ROBOT = "robot"
_MIXED_TABLES = 0.3
"""The share of games in which each rival is drawn independently. The others have one kind."""
_LEARNER = 0


class RolloutStats(NamedTuple):
    """How the learner did in an update's games."""

    wins: dict[str, tuple[float, int]]
    """By rival: its shares of the win at tables of only that rival, and how many there were."""
    mean_score: float


class League:
    def __init__(self, inputs: Inputs, encoding: Encoding, config: Config) -> None:
        self._game = game = inputs.game
        self._config, self._fixed = config, [_ready(each, game) for each in inputs.rivals]
        league = config.league if game.num_players > 1 else {SELF: 1.0}
        self._names = [SELF, PAST, *(rival.name for rival in inputs.rivals)]
        weights = np.array([league.get(name, 0.0) for name in self._names])
        self._probabilities = weights / weights.sum()
        self._teacher: Any = inputs.teacher and inputs.teacher.build(game, 0)
        self.buffers = [RolloutBuffer(game, encoding, config) for _ in range(config.threads)]
        self.snapshots: list[Weights] = []

    def play(
        self, learner: Weights, snapshots: list[Weights], update: int, is_imitating: bool
    ) -> RolloutStats:
        """Fill `buffers`. All randomness follows from the run's seed and the update's number."""
        config, seats = self._config, self._game.num_players
        generator = np.random.default_rng(derive_seed(config.seed, "training league", update))
        lineups, own_seats = self._draw_lineups(generator)
        past = (snapshots or [learner])[generator.integers(max(len(snapshots), 1))]
        entrants = [Entrant.of(PAST, NetworkAgent(self._game, 0, past, 1.0)), *self._fixed]
        deals = derive_seeds(config.games, config.seed, "training deals", update)
        streams = derive_seeds(config.games * seats, config.seed, "training chance", update)
        streams = streams.reshape(config.games, seats)

        def play_part(buffer: RolloutBuffer, rows: Numbers) -> NDArray[np.float64]:
            buffer.begin(learner.network, self._teacher if is_imitating else None)
            if not len(rows):
                return np.empty((2, 0))
            games = Games.dealt(self._game, deals[rows], lineups[rows], streams[rows])
            players = [player_for(each) for each in (Entrant.of(SELF, buffer), *entrants)]
            play_games(games, players)
            for row, (seat, cause) in games.forfeits.items():
                rival = self._names[games.lineups[row, seat]]
                raise ValueError(f"the rival {rival} failed: {cause}")
            buffer.finish(games)
            outcomes = self._game.engine.outcomes(games.tables)
            own = np.arange(len(rows)), own_seats[rows]
            return np.stack([outcomes.win_shares[own], outcomes.scores[own]])

        parts = np.array_split(np.arange(config.games), config.threads)
        if config.threads == 1:
            results = [play_part(self.buffers[0], parts[0])]
        else:
            with ThreadPoolExecutor(config.threads) as pool:
                results = list(pool.map(play_part, self.buffers, parts))
        for rival in self._fixed:
            rival.check_files()
        wins, scores = np.hstack(results)
        return RolloutStats(self._tally(lineups, wins), float(scores.mean()))

    def _draw_lineups(self, generator: np.random.Generator) -> tuple[Numbers, Numbers]:
        games, seats = self._config.games, self._game.num_players
        lineups = generator.choice(len(self._probabilities), (games, seats), p=self._probabilities)
        is_uniform = generator.random(games) >= _MIXED_TABLES
        lineups[is_uniform] = lineups[is_uniform, :1]
        own_seats = generator.integers(seats, size=games)
        lineups[np.arange(games), own_seats] = _LEARNER
        return lineups, own_seats

    def _tally(self, lineups: Numbers, wins: NDArray[np.float64]) -> dict[str, tuple[float, int]]:
        rivals = self._game.num_players - 1
        if not rivals:
            return {ROBOT: (float(wins.sum()), len(wins))}
        tables = {
            name: (lineups == index).sum(axis=1) == rivals
            for index, name in enumerate(self._names)
            if index != _LEARNER and self._probabilities[index]
        }
        return {name: (float(wins[rows].sum()), int(rows.sum())) for name, rows in tables.items()}


def _ready(entrant: Entrant, game: Game) -> Entrant:
    if entrant.interface is Interface.TABLES:
        return Entrant.of(entrant.name, entrant.build(game, 0))
    # In a worker, this also checks that a user's agent is the one that the run began with.
    entrant.warm_up(game)
    return entrant
