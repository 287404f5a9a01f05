"""The league: it draws the learner's rivals and the games' options, and plays an update's games."""

import functools
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from pastryzoo.agents.baselines import PolicyAgent
from pastryzoo.agents.network import NetworkAgent
from pastryzoo.agents.network.modules import load_tensors
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.games import Games
from pastryzoo.agents.runner.isolation import AgentProcesses
from pastryzoo.agents.runner.loop import play_games
from pastryzoo.agents.runner.players import Player, player_for
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs import Game, load
from pastryzoo.envs.util.seeds import derive_seed, derive_seeds
from pastryzoo.training.config import PAST, POPULATION, SELF, Config
from pastryzoo.training.inputs import Inputs
from pastryzoo.training.policy import ModulePolicy, encoding_of
from pastryzoo.training.ppo.buffer import Rollout, RolloutBuffer
from pastryzoo.training.ppo.loop import IN_PYTHON, LEARNER, Players
from pastryzoo.training.ppo.module_actor import ModuleActor
from pastryzoo.training.ppo.population import Population, Snapshot
from pastryzoo.training.ppo.rollout import CompiledPlayer, SteppingLearner, pack
from pastryzoo.training.ppo.threads import thread_map

ROBOT = "robot"
_MIXED_TABLES = 0.3
"""The share of games in which each rival is drawn independently. The others have one kind."""
_VARIANTS = 1000
"""The sets of random options in a run. Each is loaded once, since a pack takes long to read."""
_VARIANTS_AN_UPDATE = 8


class RolloutStats(NamedTuple):
    """How the learner did in an update's games."""

    wins: dict[str, tuple[float, int]]
    """By rival: its shares of the win at tables of only that rival, and how many there were."""
    mean_score: float


class Pool(NamedTuple):
    """The rivals that come from the run itself, and so belong in its checkpoint."""

    snapshots: list[Snapshot]
    population: Population | None


class _Fixed(NamedTuple):
    """The agents that the settings name, ready for the run's game or a variant of it."""

    rivals: list[Entrant]
    teacher: Entrant | None


class _Draw(NamedTuple):
    """Who plays an update's games. Each array has a row for each game."""

    selves: tuple[Snapshot, Snapshot]
    """`self` and `past`."""
    population: Population | None
    is_imitating: bool
    kinds: Numbers
    """By seat, an index of the league's names."""
    lineups: Numbers
    """By seat, the player's number."""
    own_seats: Numbers
    is_uniform: NDArray[np.bool_]
    """The table has one rival in all the other seats."""
    deals: NDArray[np.uint64]
    streams: NDArray[np.uint64]


class League:
    """Players are numbered: `self`, `past`, the fixed rivals, and the population's members."""

    def __init__(self, inputs: Inputs, policy: MaskableActorCriticPolicy, config: Config) -> None:
        self._game = game = inputs.game
        self._config, self._policy, self._encoding = config, policy, encoding_of(policy, game)
        self._processes = AgentProcesses(game, inputs.move_seconds)
        self._inputs, self._variant = inputs, functools.cache(self._load_variant)
        self._ready = functools.cache(self._make_ready)
        # One is made now, so that a module that cannot be copied is refused before the run begins.
        self._modules = {LEARNER: policy.new_module()} if isinstance(policy, ModulePolicy) else {}
        league = config.league if game.num_players > 1 else {SELF: 1.0}
        self._names = [SELF, PAST, *(rival.name for rival in inputs.rivals)]
        self._first_member = len(self._names)
        self._names += [POPULATION] * bool(league.get(POPULATION))
        weights = np.array([league.get(name, 0.0) for name in self._names])
        self._probabilities = weights / weights.sum()
        parts = _VARIANTS_AN_UPDATE if config.random_options else config.threads
        self._buffers = [RolloutBuffer(game, self._encoding, config) for _ in range(parts)]
        self.rollout: Rollout
        generator = np.random.default_rng(derive_seed(config.seed, "training population"))
        self.pool = Pool([], Population.drawn(game, generator) if league.get(POPULATION) else None)
        self._ready(game)

    def play(
        self, learner: Snapshot, pool: Pool, update: int, is_imitating: bool
    ) -> tuple[RolloutStats, Pool]:
        """Set `rollout`. All randomness follows from the run's seed and the update's number.

        Also returns the pool, with what the games showed of its population.
        """
        config, (snapshots, population) = self._config, pool
        generator = np.random.default_rng(derive_seed(config.seed, "training league", update))
        draw = self._draw(learner, pool, update, is_imitating, generator)
        seated = {
            each: self._entrant(draw, each, self._game) for each in np.unique(draw.lineups).tolist()
        }
        teacher = self._teacher(draw, self._game)
        play_part = functools.partial(
            self._play_part, draw, seated, pack(self._game, self._encoding, seated, teacher)
        )
        others = list(filter(None, (*self._ready(self._game).rivals, teacher)))
        # A user's code gets all the games at once, since its moves may depend on its batch.
        is_built_in = not config.has_module and all(
            each.interface is Interface.TABLES for each in others
        )
        buffers = self._buffers[: config.games if is_built_in or config.random_options else 1]
        games = [self._draw_game(generator) for _ in buffers]
        with thread_map(min(config.threads, len(buffers)) if is_built_in else 1) as spread:
            parts = np.array_split(np.arange(config.games), len(buffers))
            wins, scores = np.hstack(list(spread(play_part, buffers, parts, games)))
        self.rollout = Rollout(buffers)
        for entrant in others:
            entrant.check_files()
        if population:
            members = draw.lineups.max(axis=1) - self._first_member
            rows = np.flatnonzero(draw.is_uniform & (members >= 0))
            population = population.after(members[rows], wins[rows], update, generator)
        stats = RolloutStats(self._tally(draw.kinds, wins), float(scores.mean()))
        return stats, Pool(snapshots, population)

    def close(self) -> None:
        self._processes.close()

    def _make_ready(self, game: Game) -> _Fixed:
        def ready(entrant: Entrant) -> Entrant:
            if entrant.interface is Interface.TABLES:
                return Entrant.of(entrant.name, entrant.build(game, 0))
            # In a worker, this also checks that a user's agent is the one that the run began with.
            entrant.warm_up(game)
            return self._processes.isolated(entrant)

        teacher = self._inputs.teacher
        return _Fixed(list(map(ready, self._inputs.rivals)), ready(teacher) if teacher else None)

    def _play_part(
        self,
        draw: _Draw,
        seated: dict[int, Entrant],
        packed: Players,
        buffer: RolloutBuffer,
        rows: Numbers,
        game: Game,
    ) -> NDArray[np.float64]:
        """Play these games into the buffer. Returns the learner's shares of the win, and scores."""
        buffer.begin(game)
        games = Games.dealt(game, draw.deals[rows], draw.lineups[rows], draw.streams[rows])
        players: list[Player] = [CompiledPlayer(game, packed, buffer)] * (max(seated) + 1)
        for number in (each for each in seated if packed.movers["kind"][each] == IN_PYTHON):
            entrant = seated[number] if game is self._game else self._entrant(draw, number, game)
            if number == LEARNER:
                teacher = self._teacher(draw, game)
                actor: Any = entrant.build(game, 0)
                players[number] = SteppingLearner(
                    actor, player_for(teacher) if teacher else None, buffer
                )
            else:
                players[number] = player_for(entrant)
        play_games(games, players)
        for row, (seat, cause) in games.forfeits.items():
            name = self._names[draw.kinds[rows[row], seat]]
            raise ValueError(f"the rival {name} failed: {cause}")
        buffer.finish(games)
        outcomes = game.engine.outcomes(games.tables)
        own = np.arange(len(rows)), draw.own_seats[rows]
        return np.stack([outcomes.win_shares[own], outcomes.scores[own]])

    def _entrant(self, draw: _Draw, number: int, game: Game) -> Entrant:
        if draw.population and number >= self._first_member:
            return self._member(draw.population, number, game)
        if number < len(draw.selves):
            agent = self._agent_for(number, draw.selves[number], game)
            return Entrant.of(self._names[number], agent)
        return self._ready(game).rivals[number - len(draw.selves)]

    def _teacher(self, draw: _Draw, game: Game) -> Entrant | None:
        return self._ready(game).teacher if draw.is_imitating else None

    def _member(self, population: Population, number: int, game: Game) -> Entrant:
        index, strategies = number - self._first_member, population.strategies
        if index < len(strategies):
            choose = game.parts.load("families").choose
            agent = PolicyAgent(game, 0, choose, strategies[index : index + 1])
            return Entrant.of(POPULATION, agent)
        network = population.networks[index - len(strategies)]
        return Entrant.of(POPULATION, self._agent_for(number, network, game))

    def _agent_for(self, number: int, weights: Snapshot, game: Game) -> NetworkAgent | ModuleActor:
        if isinstance(weights, Weights):
            return NetworkAgent(game, 0, weights, 1.0)
        assert isinstance(self._policy, ModulePolicy)
        if number not in self._modules:
            # A resumed run makes it at another update, so it must use up no random numbers.
            with torch.random.fork_rng(devices=[]):
                self._modules[number] = self._policy.new_module()
        load_tensors(self._modules[number], weights.tensors)
        return ModuleActor(game, self._encoding, self._modules[number])

    def _draw_game(self, generator: np.random.Generator) -> Game:
        share = self._config.random_options
        is_varied = share and generator.random() < share
        return self._variant(int(generator.integers(_VARIANTS))) if is_varied else self._game

    def _load_variant(self, number: int) -> Game:
        generator = np.random.default_rng(
            derive_seed(self._config.seed, "training options", number)
        )
        drawn = self._game.parts.load("random_options")(generator)
        drawn = {key: value for key, value in drawn.items() if key not in self._config.options}
        return load(self._config.game, **self._game._portable_options() | drawn)

    def _draw(
        self,
        learner: Snapshot,
        pool: Pool,
        update: int,
        is_imitating: bool,
        generator: np.random.Generator,
    ) -> _Draw:
        seed, games, seats = self._config.seed, self._config.games, self._game.num_players
        kinds = generator.choice(len(self._probabilities), (games, seats), p=self._probabilities)
        is_uniform = generator.random(games) >= _MIXED_TABLES
        kinds[is_uniform] = kinds[is_uniform, :1]
        own_seats = generator.integers(seats, size=games)
        kinds[np.arange(games), own_seats] = LEARNER
        past = (pool.snapshots or [learner])[generator.integers(max(len(pool.snapshots), 1))]
        lineups = kinds
        if pool.population:
            chances = pool.population.probabilities()
            members = generator.choice(len(chances), kinds.shape, p=chances)
            members[is_uniform] = members[is_uniform, :1]
            lineups = np.where(kinds == self._first_member, self._first_member + members, kinds)
        return _Draw(
            (learner, past),
            pool.population,
            is_imitating,
            kinds,
            lineups,
            own_seats,
            is_uniform,
            derive_seeds(games, seed, "training deals", update),
            derive_seeds(games * seats, seed, "training chance", update).reshape(games, seats),
        )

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
