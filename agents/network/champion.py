"""`champion`: a search over the policy's most probable moves, with the value at the leaves."""

import abc
import copy
import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.network.agent import Assessment, NetworkAgent
from pastryzoo.agents.network.decisions import encoders_for
from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.forward import (
    Network,
    Workspace,
    forward,
    new_workspace,
    sample_action,
    value_of,
)
from pastryzoo.agents.network.rollouts import (
    REDO,
    Horizon,
    Rollout,
    TakeBack,
    begin,
    is_leaf,
    steps_for,
)
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.halving import MIN_SAMPLES, Budget, Compare, sequential_halving
from pastryzoo.envs import Game, View
from pastryzoo.envs.core.contract import Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_record
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.state import table_of

_new_rollout = scratch_record(Rollout)


@compiled
def _take_nothing_back(table: Any, content: Any) -> None:
    return


class SearchConfig(NamedTuple):
    """A game's part `champion`. `simulations` and `caution` are as in `Guide`."""

    simulations: int = 48
    turns: int = 1
    """A rollout ends when the move has come back to the seat this often."""
    min_relative_probability: float = 0.002
    """A move is tried if it has at least this share of the highest probability. The share falls
    in proportion as a budget of simulations passes the default."""
    temperature: float = 0.5
    """Of the policy in the rollouts."""
    caution: float = 0.5
    take_back: TakeBack = _take_nothing_back
    """Undoes the moves that the seat to move did not see, so that the network makes them anew."""
    deeper_after: int = 0
    """Rollouts are a turn longer after this many determinizations, and again whenever that number
    doubles: more samples would only sharpen the value's own errors. With 0 they never are."""
    min_samples: int = MIN_SAMPLES
    """The determinizations that it takes to judge a move. With fewer, a budget tries more moves."""
    averages_values: bool = False
    """A rollout is scored by the values after all its turns, each weighted by the square of its
    number, and not by the last alone. Early values have less noise, and late ones less bias."""
    own_temperature: float | None = None
    """Of the searching seat's later moves, if it is not `temperature`."""

    @property
    def horizon(self) -> Horizon:
        return Horizon(self.turns, self.deeper_after, self.averages_values)

    @property
    def temperatures(self) -> tuple[float, float]:
        """Of the seat that searches, and of the others."""
        own = self.temperature if self.own_temperature is None else self.own_temperature
        return float(own), float(self.temperature)


class PolicySearch(SearchAgent):
    """Compares a policy's most probable moves by sequential halving."""

    _BATCH = 1
    """The fewest simulations that are worth a call of the comparer."""

    def __init__(
        self, game: Game, seed: int | None, simulations: int | None, seconds: float | None
    ) -> None:
        super().__init__(game, seed)
        self._budget = Budget.of(simulations, seconds, self._config.simulations)

    @property
    def _config(self) -> SearchConfig:
        # Not stored, since it holds compiled code, which cannot be pickled.
        return self.game.parts.load("champion") or SearchConfig()

    @property
    def _min_relative_probability(self) -> float:
        config, budget = self._config, self._budget
        scale = budget.simulations / config.simulations if budget.seconds == math.inf else 1
        return config.min_relative_probability / max(scale, 1)

    def assess(self, view: View) -> Assessment:
        """The network's outputs, with half of the probability moved to the search's choice.

        That is the move that `act` would make next: assessing uses up no random numbers.

        :param view: The view of the seat to move, from `state.view(state.current_player)`.
        """
        move = copy.copy(self).act(view)
        assessment = self._assess(table_of(view))
        probabilities = assessment.probabilities / 2
        probabilities[move] += 1 / 2
        return assessment._replace(probabilities=probabilities)

    def _search(self, tables: Records, seed: np.uint64) -> int:
        config, policy = self._config, self._assess(tables).probabilities
        moves = np.argsort(-policy, kind="stable")
        lowest = self._min_relative_probability * policy.max()
        moves = moves[(policy[moves] >= lowest) & (policy[moves] > 0)]
        moves = self._budget.shortlist(moves, config.min_samples)
        if len(moves) == 1:
            return int(moves[0])
        compare = self._comparer(tables, seed)
        return sequential_halving(
            moves, compare, self._budget, config.caution, self._BATCH, config.min_samples
        )[0]

    @abc.abstractmethod
    def _assess(self, tables: Records) -> Assessment:
        """The policy's own outputs for `tables[0]`."""

    @abc.abstractmethod
    def _comparer(self, tables: Records, seed: np.uint64) -> Compare:
        """What simulates the moves of `tables[0]`."""


class Champion(PolicySearch):
    """The search for weights. All of a rollout is compiled.

    The weights play every seat, or `rivals`, which must have their encoding, plays the others.
    """

    _rivals: NetworkAgent | None = None
    """Pickles of release 0.1.0 have none."""

    def __init__(
        self,
        game: Game,
        seed: int | None,
        weights: Weights,
        simulations: int | None = None,
        seconds: float | None = None,
        rivals: NetworkAgent | None = None,
    ) -> None:
        super().__init__(game, seed, simulations, seconds)
        self.weights, self._policy = weights, NetworkAgent(game, seed, weights, 0)
        self._rivals = rivals
        notes = [*self._policy.warnings, *(rivals.warnings if rivals else ())]
        self.warnings = list(dict.fromkeys(notes))

    def _assess(self, tables: Records) -> Assessment:
        return self._policy.assess_table(tables)

    def _comparer(self, tables: Records, seed: np.uint64) -> Compare:
        engine, weights, config = self.game.engine, self.weights, self._config

        def policy(network: Network, temperature: float) -> RolloutPolicy:
            return RolloutPolicy(network, new_workspace(network, engine.num_actions), temperature)

        own = policy(weights.network, config.temperatures[0])
        if self._rivals:
            rivals = policy(self._rivals.weights.network, self._rivals.temperature)
        else:
            rivals = own._replace(temperature=config.temperatures[1])
        context = SearchContext(
            (own, rivals),
            np.empty(weights.encoding.inputs, np.float32),
            np.empty(1, Terms.dtype),
            weights.label.win_reward,
            weights.label.margin_reward,
            config.horizon,
        )
        comparer = _comparer_for(engine.rules, weights.encoding, config.take_back)  # type: ignore[arg-type]
        return functools.partial(comparer, tables, engine.contents, context, seed)


class FirstChampion(Champion):
    """With the search of release 0.1.0, whose rollouts had one length."""

    @property
    def _config(self) -> SearchConfig:
        simulations, turns = {"patissier": (256, 2), "sweet_mess": (48, 1)}[self.game.name]
        return SearchConfig(simulations, turns, take_back=super()._config.take_back)

    @property
    def _min_relative_probability(self) -> float:
        return self._config.min_relative_probability


class RolloutPolicy(NamedTuple):
    network: Network
    work: Workspace
    temperature: float


class SearchContext(NamedTuple):
    policies: tuple[RolloutPolicy, RolloutPolicy]
    """Of the seat that searches, and of the others."""
    inputs: NDArray[np.float32]
    terms: Records
    win_reward: float
    margin_reward: float
    horizon: Horizon


@functools.cache
def _comparer_for(rules: Rules, encoding: Encoding, take_back: TakeBack) -> Callable[..., int]:
    encode_table = encoders_for(rules, encoding).encode_table  # type: ignore[arg-type]
    steps = steps_for(rules, take_back)  # type: ignore[arg-type]
    determinize, advance = steps.determinize, steps.advance
    add_value, result = steps.add_value, steps.result

    @compiled
    def roll_out(
        table: Any, content: Any, context: SearchContext, rollout: Rollout, move: int
    ) -> float:
        """The seat's return, as a rollout from `move` estimates it."""
        begin(rollout, move)
        terms, legal = context.terms[0], table.legal[:]
        win, margin = context.win_reward, context.margin_reward
        while advance(table, content, rollout, move):
            encode_table(table, content, context.inputs, terms)
            listed = terms.listed[: terms.count]
            network, work, temperature = context.policies[int(rollout.mover != rollout.seat)]
            forward(network, work, context.inputs, listed, legal)
            if rollout.mover == rollout.seat:
                add_value(table, content, rollout, win, margin, float(value_of(network, work)))
            if is_leaf(rollout):
                break
            move = sample_action(work, legal, temperature, rollout.rng)[0]
        return result(table, content, rollout, win, margin)

    @compiled
    def compare(
        tables: Records,
        contents: Records,
        context: SearchContext,
        seed: Any,
        first: int,
        samples: int,
        moves: Any,
        gains: Any,
    ) -> int:
        """A `halving.Compare`, once the arguments before `first` are bound."""
        content, rollout, decisions = contents[0], _new_rollout(), 0
        for number in range(first, first + samples):
            determinize(tables[1], tables[0], content, rollout, context.horizon, seed, number)
            baseline = 0.0
            # The first pass makes the moves that were taken back. One call keeps the code small.
            for place in range(-1, len(moves)):
                if place >= 0:
                    copy_record(tables[2], tables[1])
                table, move = tables[1 if place < 0 else 2], REDO if place < 0 else moves[place]
                value = roll_out(table, content, context, rollout, move)
                baseline = value if place == 0 else baseline
                decisions += rollout.decisions
                if place > 0:
                    gains[place, 0] += value - baseline
                    gains[place, 1] += (value - baseline) ** 2
        return decisions

    return compare
