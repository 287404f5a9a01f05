"""`champion`: a search over the policy's most probable moves, with the value at the leaves."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.network.agent import NetworkAgent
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
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.halving import Budget, sequential_halving
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record
from pastryzoo.envs.core.kernels import MARGIN, WIN, kernels_for
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import RESAMPLE_STREAM, RNG, new_rng, random_bits, seed_rng

TakeBack = Callable[[Any, Any], None]

_MAX_TURN_LENGTH = 16
"""A solo game never hands the move over, so that many decisions count as a turn."""


@compiled
def _take_nothing_back(table: Any, content: Any) -> None:
    return


class SearchConfig(NamedTuple):
    """A game's part `champion`. `simulations` and `caution` are as in `Guide`."""

    simulations: int = 48
    turns: int = 1
    """A rollout ends when the move has come back to the seat this often."""
    min_relative_probability: float = 0.002
    """A move is tried if it has at least this share of the highest probability."""
    temperature: float = 0.5
    """Of the policy in the rollouts."""
    caution: float = 0.5
    take_back: TakeBack = _take_nothing_back
    """Undoes the moves that the seat to move did not see, so that the network makes them anew."""


class Champion(SearchAgent):
    def __init__(
        self,
        game: Game,
        seed: int | None,
        weights: Weights,
        simulations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        super().__init__(game, seed)
        self.weights, self._policy = weights, NetworkAgent(game, seed, weights, 0)
        self.warnings = self._policy.warnings
        self._budget = Budget.of(simulations, seconds, self._config.simulations)

    @property
    def _config(self) -> SearchConfig:
        # Not stored, since it holds compiled code, which cannot be pickled.
        return self.game.parts.load("champion") or SearchConfig()

    def _search(self, tables: Records, seed: np.uint64) -> int:
        engine, weights, config = self.game.engine, self.weights, self._config
        policy = self._policy.assess_table(tables).probabilities
        moves = np.argsort(-policy, kind="stable")
        lowest = config.min_relative_probability * policy.max()
        moves = self._budget.shortlist(moves[policy[moves] >= lowest])
        if len(moves) == 1:
            return int(moves[0])
        context = SearchContext(
            weights.network,
            new_workspace(weights.network, engine.num_actions),
            np.empty(weights.encoding.inputs, np.float32),
            np.empty(1, Terms.dtype),
            weights.label.win_reward,
            weights.label.margin_reward,
            config.turns,
            config.temperature,
        )
        comparer = _comparer_for(engine.rules, weights.encoding, config.take_back)  # type: ignore[arg-type]
        compare = functools.partial(comparer, tables, engine.contents, context, seed)
        return sequential_halving(moves, compare, self._budget, config.caution)[0]


class SearchContext(NamedTuple):
    network: Network
    work: Workspace
    inputs: NDArray[np.float32]
    terms: Records
    win_reward: float
    margin_reward: float
    turns: int
    temperature: float


@functools.cache
def _comparer_for(rules: Rules, encoding: Encoding, take_back: TakeBack) -> Callable[..., int]:
    encode_table = encoders_for(rules, encoding).encode_table  # type: ignore[arg-type]
    total_reward = kernels_for(rules).total_reward  # type: ignore[arg-type]

    @compiled
    def roll_out(
        table: Any,
        content: Any,
        context: SearchContext,
        rng: RNG,
        seat: int,
        turns: int,
        is_redo: bool,
    ) -> tuple[float, int]:
        """Play until the seat has had the move back `turns` times, and has a choice to make.

        Returns the seat's rewards so far plus its value, and the number of decisions made. With
        `is_redo`, it only makes the moves that were taken back, and the value means nothing.
        """
        made, turn_length, seed, terms = 0, 0, random_bits(rng), context.terms[0]
        mover, handovers = seat, 0
        while table.current_player != NOBODY and not (is_redo and table.current_player == seat):
            if table.current_player != mover or turn_length == _MAX_TURN_LENGTH:
                mover, turn_length, handovers = table.current_player, 0, handovers + 1
                turns -= mover == seat
                # Seeded for each turn, so that rollouts share random numbers after a longer one.
                seed_rng(rng, seed, mover, handovers)
            move = next_legal(table.legal, 0)
            if count_legal(table.legal) > 1:
                encode_table(table, content, context.inputs, terms)
                listed = terms.listed[: terms.count]
                forward(context.network, context.work, context.inputs, listed, table.legal[:])
                if turns <= 0 and mover == seat:
                    break
                move = sample_action(context.work, table.legal[:], context.temperature, rng)[0]
            rules.apply(table, content, move)
            made, turn_length = made + 1, turn_length + 1
        earned = context.margin_reward * total_reward(table, content, MARGIN, seat)
        if table.current_player == NOBODY:
            return earned + context.win_reward * total_reward(table, content, WIN, seat), made
        return earned + value_of(context.network, context.work), made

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
        root, sample, table, content = tables[0], tables[1], tables[2], contents[0]
        seat, rng, decisions = root.current_player, new_rng(), 0
        for number in range(first, first + samples):
            seed_rng(rng, seed, RESAMPLE_STREAM, number)
            copy_record(sample, root)
            rules.resample(sample, content, seat, rng)
            take_back(sample, content)
            rng_state, baseline = rng.state, 0.0
            # The first pass makes the moves that were taken back. One call keeps the code small.
            for place in range(-1, len(moves)):
                rng.state = rng_state + np.uint64(place < 0)
                if place >= 0:
                    copy_record(table, sample)
                    rules.apply(table, content, moves[place])
                playing = tables[1 if place < 0 else 2]
                value, made = roll_out(
                    playing, content, context, rng, seat, context.turns, place < 0
                )
                baseline, decisions = value if place == 0 else baseline, decisions + made
                if place > 0:
                    gains[place, 0] += value - baseline
                    gains[place, 1] += (value - baseline) ** 2
        return decisions

    return compare
