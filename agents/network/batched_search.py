"""`champion`'s search for any policy and any rivals. All rollouts move on together, so each is
asked about many positions in one call."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import Agent, BuiltInAgent, Streams, batch_keywords
from pastryzoo.agents.evaluators import Evaluator, Floats, draw, policy_of
from pastryzoo.agents.network.agent import Assessment, NetworkAgent, assess_by
from pastryzoo.agents.network.champion import PolicySearch
from pastryzoo.agents.network.rollouts import (
    REDO,
    Horizon,
    Rollout,
    Steps,
    begin,
    is_leaf,
    steps_for,
)
from pastryzoo.agents.search.halving import Compare
from pastryzoo.envs import Game, State, View
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Records, as_bytes, duplicate
from pastryzoo.envs.core.rng import random_bits
from pastryzoo.envs.history import History
from pastryzoo.envs.util.checks import as_integer

Rows = NDArray[np.int64]
Named = tuple[str, Any]
"""An agent, after its name for errors."""


class BatchedSearch(PolicySearch):
    _BATCH = 128

    def __init__(
        self,
        game: Game,
        seed: int | None,
        policy: Named,
        rivals: Named | None,
        simulations: int | None,
        seconds: float | None,
    ) -> None:
        super().__init__(game, seed, simulations, seconds)
        is_weights = isinstance(policy[1], NetworkAgent)
        self._policy = _Weights(policy[1]) if is_weights else _Evaluated(game, *policy)
        self._rivals = rivals and _Rivals(game, *rivals)
        parts = [each[1] for each in (policy, rivals) if each]
        built_in = [each for each in parts if isinstance(each, BuiltInAgent)]
        self.runs_users_code = len(built_in) < len(parts)
        notes = [note for each in built_in for note in getattr(each, "warnings", ())]
        self.warnings = list(dict.fromkeys(notes))

    def _assess(self, tables: Records) -> Assessment:
        return self._policy.assess_table(tables)

    def _comparer(self, tables: Records, seed: np.uint64) -> Compare:
        kernels = _kernels_for(steps_for(self.game.engine.rules, self._config.take_back))  # type: ignore[arg-type]
        contents, horizon = self.game.engine.contents, self._config.horizon

        def compare(first: int, samples: int, moves: Rows, gains: Floats) -> int:
            sampled, rollouts = np.empty(samples, tables.dtype), np.zeros(samples, Rollout.dtype)
            kernels.determinize(sampled, tables, contents, rollouts, horizon, seed, first)
            self._roll_out(kernels, sampled, rollouts, np.full(samples, REDO))
            decisions = rollouts["decisions"].sum()
            sampled, rollouts = (_repeated(each, len(moves)) for each in (sampled, rollouts))
            returns = self._roll_out(kernels, sampled, rollouts, np.tile(moves, samples))
            returns = returns.reshape(samples, len(moves))
            differences = returns - returns[:, :1]
            gains += np.stack([differences, differences**2], axis=2).sum(axis=0)
            return int(decisions + rollouts["decisions"].sum())

        return compare

    def _roll_out(
        self, kernels: "_Kernels", tables: Records, rollouts: Records, moves: Rows
    ) -> Floats:
        """The searching seat's return in each rollout, which begins with its move of `moves`."""
        count, config, contents = len(tables), self._config, self.game.engine.contents
        rows, returns, movers = np.arange(count), np.zeros(count), tables["current_player"]
        streams = np.empty((count, self.game.num_players), np.uint64)
        leaves, seat, rewards = np.empty(count, np.bool_), rollouts["seat"][0], self._policy.rewards
        _begin_rows(rollouts, moves)
        while count := kernels.advance(tables, contents, rollouts, rows, moves, streams, leaves):
            rows = asked = rows[:count]
            if self._rivals:
                is_own = movers[rows] == seat
                if len(theirs := rows[~is_own]):
                    moves[theirs] = self._rivals.choose(tables, theirs, streams)
                asked = rows[is_own]
            if len(asked):
                is_own = movers[asked] == seat
                probabilities, values = self._policy.outputs(tables, asked, is_own)
                kernels.add_values(tables, contents, rollouts, *rewards, asked[is_own], values)
                weights = _tempered(probabilities, np.where(is_own, *config.temperatures))
                moves[asked] = draw(weights, _fractions(streams, asked))
            rows = rows[~leaves[rows]]
        kernels.write_results(tables, contents, rollouts, *rewards, returns)
        return returns


class UsersSearch:
    """A search that runs a user's code. It is no built-in agent, so it is given views, has an
    instance for each seat, can be timed, and forfeits if that code fails."""

    def __init__(self, search: BatchedSearch) -> None:
        self._search, self.warnings = search, search.warnings

    def act(self, view: View) -> int:
        return self._search.act(view)

    def assess(self, view: View) -> Assessment:
        return self._search.assess(view)


class _Weights:
    """A policy whose values are for the rewards that it was trained on."""

    def __init__(self, agent: NetworkAgent) -> None:
        self._agent, self.assess_table = agent, agent.assess_table
        self.rewards = (
            float(agent.weights.label.win_reward),
            float(agent.weights.label.margin_reward),
        )

    def outputs(
        self, tables: Records, rows: Rows, is_own: NDArray[np.bool_]
    ) -> tuple[Floats, Floats]:
        """Every row's probabilities, and the values of the searching seat's."""
        probabilities, _, values = self._agent.assess_tables(tables, rows)
        return probabilities, values[is_own].astype(np.float64)


class _Evaluated:
    """A policy with `evaluate`, whose shares of the win become values for the reward "win"."""

    rewards = 1.0, 0.0

    def __init__(self, game: Game, name: str, agent: Any) -> None:
        self._game, self._evaluator = game, Evaluator(agent, name)

    def assess_table(self, tables: Records) -> Assessment:
        return assess_by(self._evaluator, self._game, tables)

    def outputs(
        self, tables: Records, rows: Rows, is_own: NDArray[np.bool_]
    ) -> tuple[Floats, Floats]:
        engine = self._game.engine
        shown = engine.show_rows(tables, rows, tables["current_player"][rows])
        probabilities, values = self._evaluator.evaluate(*shown)
        sides = int(engine.contents["num_sides"][0])
        return probabilities, (sides * self._evaluator.as_shares(values[is_own]) - 1) / (sides - 1)


class _Rivals:
    """Any agent, asked about positions that have no history."""

    def __init__(self, game: Game, name: str, agent: Agent) -> None:
        self._game, self._name = game, name
        self._agent: Any = agent
        if callable(reset := getattr(agent, "reset", None)):
            reset()

    def choose(self, tables: Records, rows: Rows, streams: Streams) -> Rows:
        game, agent = self._game, self._agent
        if isinstance(agent, BuiltInAgent):
            return agent.choose(tables, rows, streams)
        observations, masks = game.engine.show_rows(tables, rows, tables["current_player"][rows])
        if policy := policy_of(agent):
            return draw(policy(observations, masks), _fractions(streams, rows))
        if hasattr(agent, "act_batch") and not batch_keywords(agent):
            answers = list(agent.act_batch(observations, masks.copy()))
        else:
            answers = [agent.act(self._view(tables[row : row + 1])) for row in rows.tolist()]
        # Compiled code trusts its actions.
        actions = [as_integer(each, f"an action of the rivals {self._name}") for each in answers]
        if len(actions) != len(rows) or not all(
            0 <= action < len(mask) and mask[action]
            for action, mask in zip(actions, masks, strict=True)
        ):
            raise ValueError(f"the rivals {self._name} did not give a legal action for each row")
        return np.array(actions)

    def _view(self, table: Records) -> View:
        state = State(self._game, duplicate(table), History(duplicate(table)))
        return state.view(state.current_player)


def _repeated(records: Records, times: int) -> Records:
    return as_bytes(records).repeat(times, axis=0).view(records.dtype)[:, 0]


def _tempered(probabilities: Floats, temperatures: Floats) -> Floats:
    relative: Floats = probabilities / probabilities.max(axis=1, keepdims=True)
    with np.errstate(divide="ignore"):
        return relative ** (1 / temperatures[:, None])


def _fractions(streams: Streams, rows: Rows) -> Floats:
    """As `random_fraction` makes them."""
    return np.asarray((streams[rows, 0] >> np.uint64(11)) * 2.0**-53)


@compiled
def _begin_rows(rollouts: Records, moves: Any) -> None:
    for row in range(len(rollouts)):
        begin(rollouts[row], moves[row])


class _Kernels:
    """A rollout's steps, over many rows."""

    def __init__(self, steps: Steps) -> None:
        determinize, advance = steps.determinize, steps.advance
        add_value, result = steps.add_value, steps.result

        @compiled
        def determinize_rows(
            samples: Records,
            roots: Records,
            contents: Records,
            rollouts: Records,
            horizon: Horizon,
            seed: Any,
            first: int,
        ) -> None:
            for row in range(len(samples)):
                determinize(
                    samples[row], roots[0], contents[0], rollouts[row], horizon, seed, first + row
                )

        @compiled
        def advance_rows(
            tables: Records,
            contents: Records,
            rollouts: Records,
            rows: Any,
            moves: Any,
            streams: Any,
            leaves: Any,
        ) -> int:
            """Moves those that paused to the front of `rows`, and returns their number. Each gets
            new random bits in `streams`, and its flag in `leaves`."""
            count = 0
            for place in range(len(rows)):
                row = rows[place]
                if advance(tables[row], contents[0], rollouts[row], moves[row]):
                    bits = random_bits(rollouts[row].rng)
                    for seat in range(streams.shape[1]):
                        streams[row, seat] = bits
                    rows[count], leaves[row] = row, is_leaf(rollouts[row])
                    count += 1
            return count

        @compiled
        def add_values(
            tables: Records,
            contents: Records,
            rollouts: Records,
            win: float,
            margin: float,
            rows: Any,
            values: Any,
        ) -> None:
            for place in range(len(rows)):
                row = rows[place]
                add_value(tables[row], contents[0], rollouts[row], win, margin, values[place])

        @compiled
        def write_results(
            tables: Records,
            contents: Records,
            rollouts: Records,
            win: float,
            margin: float,
            returns: Any,
        ) -> None:
            for row in range(len(tables)):
                returns[row] = result(tables[row], contents[0], rollouts[row], win, margin)

        self.determinize, self.advance = determinize_rows, advance_rows
        self.add_values, self.write_results = add_values, write_results


@functools.cache
def _kernels_for(steps: Steps) -> _Kernels:
    return _Kernels(steps)
