"""The league: it draws the learner's rivals, and plays an update's games."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from pastryzoo.agents.network import NetworkAgent
from pastryzoo.agents.network.modules import ModuleWeights, load_tensors
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.games import Games
from pastryzoo.agents.runner.isolation import AgentProcesses
from pastryzoo.agents.runner.loop import play_games
from pastryzoo.agents.runner.players import player_for
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs.util.seeds import derive_seed, derive_seeds
from pastryzoo.training.config import PAST, SELF, Config
from pastryzoo.training.inputs import Inputs
from pastryzoo.training.policy import ModulePolicy, encoding_of
from pastryzoo.training.ppo.buffer import Rollout, RolloutBuffer
from pastryzoo.training.ppo.loop import IN_PYTHON, LEARNER
from pastryzoo.training.ppo.module_actor import ModuleActor
from pastryzoo.training.ppo.rollout import CompiledPlayer, SteppingLearner, pack
from pastryzoo.training.ppo.threads import thread_map

Snapshot = Weights | ModuleWeights

ROBOT = "robot"
_MIXED_TABLES = 0.3
"""The share of games in which each rival is drawn independently. The others have one kind."""


class RolloutStats(NamedTuple):
    """How the learner did in an update's games."""

    wins: dict[str, tuple[float, int]]
    """By rival: its shares of the win at tables of only that rival, and how many there were."""
    mean_score: float


class League:
    def __init__(self, inputs: Inputs, policy: MaskableActorCriticPolicy, config: Config) -> None:
        self._game = game = inputs.game
        encoding = encoding_of(policy, game)
        self._config, self._encoding = config, encoding
        self._processes = AgentProcesses(game, inputs.move_seconds)
        self._fixed = [self._ready(each) for each in inputs.rivals]
        self._teacher = inputs.teacher and self._ready(inputs.teacher)
        league = config.league if game.num_players > 1 else {SELF: 1.0}
        self._names = [SELF, PAST, *(rival.name for rival in inputs.rivals)]
        weights = np.array([league.get(name, 0.0) for name in self._names])
        self._probabilities = weights / weights.sum()
        self._actors: dict[str, ModuleActor] = {}
        if isinstance(policy, ModulePolicy):
            self._actors = {
                name: ModuleActor(game, encoding, policy.new_module()) for name in (SELF, PAST)
            }
        self._buffers = [RolloutBuffer(game, encoding, config) for _ in range(config.threads)]
        self.rollout: Rollout
        self.snapshots: list[Snapshot] = []

    def play(
        self, learner: Snapshot, snapshots: list[Snapshot], update: int, is_imitating: bool
    ) -> RolloutStats:
        """Set `rollout`. All randomness follows from the run's seed and the update's number."""
        config, seats = self._config, self._game.num_players
        generator = np.random.default_rng(derive_seed(config.seed, "training league", update))
        lineups, own_seats = self._draw_lineups(generator)
        past = (snapshots or [learner])[generator.integers(max(len(snapshots), 1))]
        actor, teacher = self._agent_for(SELF, learner), self._teacher if is_imitating else None
        entrants = [
            Entrant.of(SELF, actor),
            Entrant.of(PAST, self._agent_for(PAST, past)),
            *self._fixed,
        ]
        seated = {number: entrants[number] for number in np.unique(lineups).tolist()}
        packed = pack(self._game, self._encoding, seated, teacher)
        deals = derive_seeds(config.games, config.seed, "training deals", update)
        streams = derive_seeds(config.games * seats, config.seed, "training chance", update)
        streams = streams.reshape(config.games, seats)

        def play_part(buffer: RolloutBuffer, rows: Numbers) -> NDArray[np.float64]:
            buffer.decisions.count = 0
            games = Games.dealt(self._game, deals[rows], lineups[rows], streams[rows])
            stepping = SteppingLearner(actor, player_for(teacher) if teacher else None, buffer)
            players = [stepping, *map(player_for, entrants[1:])]
            compiled = CompiledPlayer(self._game, packed, buffer)
            for number in seated:
                if packed.movers["kind"][number] != IN_PYTHON:
                    players[number] = compiled
            play_games(games, players)
            for row, (seat, cause) in games.forfeits.items():
                rival = self._names[games.lineups[row, seat]]
                raise ValueError(f"the rival {rival} failed: {cause}")
            buffer.finish(games)
            outcomes = self._game.engine.outcomes(games.tables)
            own = np.arange(len(rows)), own_seats[rows]
            return np.stack([outcomes.win_shares[own], outcomes.scores[own]])

        others = list(filter(None, (*self._fixed, teacher)))
        # A user's code gets all the games at once, since its moves may depend on its batch.
        is_built_in = not self._actors and all(
            each.interface is Interface.TABLES for each in others
        )
        buffers = self._buffers[: config.games if is_built_in else 1]
        with thread_map(len(buffers)) as spread:
            parts = np.array_split(np.arange(config.games), len(buffers))
            results = list(spread(play_part, buffers, parts))
        self.rollout = Rollout(buffers)
        for entrant in others:
            entrant.check_files()
        wins, scores = np.hstack(results)
        return RolloutStats(self._tally(lineups, wins), float(scores.mean()))

    def close(self) -> None:
        self._processes.close()

    def _ready(self, entrant: Entrant) -> Entrant:
        if entrant.interface is Interface.TABLES:
            return Entrant.of(entrant.name, entrant.build(self._game, 0))
        # In a worker, this also checks that a user's agent is the one that the run began with.
        entrant.warm_up(self._game)
        return self._processes.isolated(entrant)

    def _agent_for(self, name: str, weights: Snapshot) -> NetworkAgent | ModuleActor:
        if isinstance(weights, Weights):
            return NetworkAgent(self._game, 0, weights, 1.0)
        load_tensors(self._actors[name].module, weights.tensors)
        return self._actors[name]

    def _draw_lineups(self, generator: np.random.Generator) -> tuple[Numbers, Numbers]:
        games, seats = self._config.games, self._game.num_players
        lineups = generator.choice(len(self._probabilities), (games, seats), p=self._probabilities)
        is_uniform = generator.random(games) >= _MIXED_TABLES
        lineups[is_uniform] = lineups[is_uniform, :1]
        own_seats = generator.integers(seats, size=games)
        lineups[np.arange(games), own_seats] = LEARNER
        return lineups, own_seats

    def _tally(self, lineups: Numbers, wins: NDArray[np.float64]) -> dict[str, tuple[float, int]]:
        rivals = self._game.num_players - 1
        if not rivals:
            return {ROBOT: (float(wins.sum()), len(wins))}
        tables = {
            name: (lineups == index).sum(axis=1) == rivals
            for index, name in enumerate(self._names)
            if index != LEARNER and self._probabilities[index]
        }
        return {name: (float(wins[rows].sum()), int(rows.sum())) for name, rows in tables.items()}
