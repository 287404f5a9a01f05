"""The two players that fill a rollout buffer.

`CompiledPlayer` plays the learner and its built-in rivals through whole games in one call. To ask
each from Python for each move would cost as much as the moves do, and threads would wait for the
GIL. `SteppingLearner` goes move by move, for a user's module or teacher. Both give the same games.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from pastryzoo.agents.base import Streams
from pastryzoo.agents.baselines import PolicyAgent, RandomAgent, heuristics_for
from pastryzoo.agents.network import NetworkAgent
from pastryzoo.agents.network.decisions import Decisions, encoders_for
from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.forward import ACTIVATION, OFFSET, Network, new_workspace
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.policies import choose_at_random
from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.games import Games, Proposals, Rows
from pastryzoo.agents.runner.players import Player
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.records import Records
from pastryzoo.training.ppo import loop
from pastryzoo.training.ppo.buffer import RolloutBuffer
from pastryzoo.training.ppo.kernels import find_forced, recorder_for

_DECISIONS_AT_ONCE = 1024


def pack(
    game: Game, encoding: Encoding, seated: Mapping[int, Entrant], teacher: Entrant | None
) -> loop.Players:
    """The loop can play `random`, the heuristic, the families, and weights with this encoding.

    It leaves any other agent to Python, and the learner too if its teacher is one of those.
    """
    last, heuristics = max(seated) + 1, heuristics_for(game)
    movers, temperatures = np.zeros(last + 1, loop.Mover.dtype), np.zeros(last + 1)
    styles = np.zeros(last + 1, heuristics.Style.dtype if heuristics else np.float64)
    families = game.parts.load("families")
    strategies = np.zeros(last + 1, families.Parameters.dtype if families else np.float64)
    numbers, layers = [np.empty(0, np.float32)], [np.empty((0, ACTIVATION + 1), np.int64)]
    for number, entrant in [*seated.items(), (last, teacher)]:
        is_built_in = entrant and entrant.interface is Interface.TABLES
        agent = entrant.build(game, 0) if entrant and is_built_in else None
        mover = loop.Mover(movers[number])
        if type(agent) is RandomAgent:
            mover.kind = loop.RANDOM
        elif type(agent) is PolicyAgent and heuristics and agent.policy is heuristics.choose:
            mover.kind, (styles[number],) = loop.HEURISTIC, agent.styles
        elif type(agent) is PolicyAgent and families and agent.policy is families.choose:
            mover.kind, (strategies[number],) = loop.STRATEGY, agent.styles
        elif type(agent) is NetworkAgent and agent.weights.encoding == encoding:
            network, temperatures[number] = agent.weights.network, agent.temperature
            mover.kind, mover.first_layer = loop.NETWORK, sum(map(len, layers))
            layers.append(network.layers.copy())
            layers[-1][:, OFFSET] += sum(map(len, numbers))
            numbers.append(network.numbers)
            mover.stop_layer = sum(map(len, layers))
            mover.policy_at, mover.value_at = network.policy_at, network.value_at
    if teacher and movers["kind"][last] == loop.IN_PYTHON:
        movers["kind"][loop.LEARNER] = loop.IN_PYTHON
    networks = np.concatenate(numbers), np.concatenate(layers)
    teacher_number = last if teacher else NOBODY
    return loop.Players(movers, styles, strategies, temperatures, *networks, teacher_number)


class CompiledPlayer(Player):
    """It stands for all that `pack` took on, and moves until another player is to."""

    def __init__(self, game: Game, players: loop.Players, buffer: RolloutBuffer) -> None:
        super().__init__(Entrant.of("the compiled players", None))
        self._players, self._buffer = players, buffer
        kernels, heuristics = game.engine.kernels, heuristics_for(game)
        families = game.parts.load("families")
        self._play_on = loop.loop_for(
            kernels.apply_one,
            encoders_for(game.engine.rules, buffer.encoding).from_tables,  # type: ignore[arg-type]
            heuristics.choose if heuristics else choose_at_random,
            families.choose if families else choose_at_random,
            recorder_for(kernels.total_reward),
        )
        networks = Network(players.numbers, players.layers, 0, 0)
        self._scratch = np.empty(1, Terms.dtype), new_workspace(networks, game.num_actions)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        buffer, contents = self._buffer, games.game.engine.contents
        while len(rows):
            in_play = loop.InPlay(
                games.tables,
                contents,
                rows,
                games.lineups,
                games.streams,
                games.moves,
                games.lengths,
            )
            storage = loop.Storage(*buffer.reserve(_DECISIONS_AT_ONCE), *self._scratch)
            done, buffer.decisions.count, illegal = self._play_on(
                in_play, self._players, storage, buffer.decisions.count, buffer.margin_reward
            )
            rows = rows[done:]
            if illegal >= 0:
                games.apply(rows[:1], np.array([illegal]))  # It forfeits, and words the cause.
                rows = rows[1:]
            elif len(rows) and games.lengths[rows[0]] + 1 == games.moves.shape[1]:
                games.moves = np.hstack([games.moves, np.zeros_like(games.moves)])


class Actor(Protocol):
    def choose_encoded(
        self, decisions: Decisions, rows: Rows, seats: Rows, streams: Streams
    ) -> Records:
        """A `Choice` for each of the last `len(rows)` decisions."""


class SteppingLearner(Player):
    """With a teacher, the learner moves and the teacher's moves are stored, as in DAgger."""

    def __init__(self, actor: Actor, teacher: Player | None, buffer: RolloutBuffer) -> None:
        super().__init__(Entrant.of("the learner", actor))
        self._actor, self._teacher, self._buffer = actor, teacher, buffer

    def begin(self, games: Games, rows: Rows, seats: Rows, seeds: Sequence[int] | None) -> None:
        if self._teacher:
            self._consult(self._teacher.begin, games, rows, seats, seeds)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        actions = np.empty(len(rows), np.int64)
        find_forced(games.tables, rows, actions)
        if (is_choice := actions < 0).any():
            actions[is_choice] = self._choose(games, rows[is_choice], seats[is_choice])
        games.apply(rows, actions)

    def end(self, games: Games) -> None:
        if self._teacher:
            self._teacher.end(games)

    def _choose(self, games: Games, rows: Rows, seats: Rows) -> Rows:
        self._buffer.decisions.add_tables(games.tables, rows)
        choices = self._actor.choose_encoded(self._buffer.decisions, rows, seats, games.streams)
        actions = taught = choices["action"].astype(np.int64)
        if self._teacher:
            taught = self._consult(self._teacher.move, games, rows, seats)[rows]
        self._buffer.record(games, rows, choices, taught)
        return actions

    def _consult(self, method: Any, games: Games, *arguments: Any) -> Rows:
        """Call the teacher on the games, which it leaves as they are. Returns its moves."""
        proposals = Proposals.of(games)
        method(proposals, *arguments)
        for _, cause in proposals.forfeits.values():
            raise ValueError(f"the teacher {method.__self__.entrant.name} failed: {cause}")
        return proposals.actions
