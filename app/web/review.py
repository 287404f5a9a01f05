"""A recorded game, position by position, with a network's outputs at each decision."""

import functools
from collections.abc import Callable

from pastryzoo.agents.evaluators import evaluator_of
from pastryzoo.agents.network.agent import Assessment, assess_by
from pastryzoo.agents.specs import built_in_agents, make_agent
from pastryzoo.envs import Event, Game, Replay, State, View
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.history import History
from pastryzoo.envs.state import history_of, table_of
from pastryzoo.envs.util.checks import in_range

DEFAULT_NETWORK = "ppo"


def _assessor(spec: str, game: Game) -> Callable[[View], Assessment]:
    agent = make_agent(spec, game, 0)
    if callable(assess := getattr(agent, "assess", None)):
        return assess  # type: ignore[no-any-return]
    if (evaluator := evaluator_of(agent, spec)) is None:
        raise ValueError(
            f"{spec} gives no move probabilities: name trained weights, or a class with evaluate"
        )
    return lambda view: assess_by(evaluator, game, table_of(view))


class Review:
    """`network` is an agent spec; by default `ppo`, if the game has shipped weights."""

    def __init__(self, replay: Replay, network: str | None = None) -> None:
        self.replay, self.game, self.moves = replay, replay.game, replay.moves
        if network is None and DEFAULT_NETWORK in built_in_agents(self.game):
            network = DEFAULT_NETWORK
        self.network = network
        self._assess = None if network is None else _assessor(network, self.game)
        state = replay.state(0)
        self._tables, self._entry_counts = [], []
        for move in [None, *self.moves]:
            if move is not None:
                state.apply(move)
            self._entries = history_of(state).entries(self.game)
            self._tables.append(duplicate(table_of(state)))
            self._entry_counts.append(len(self._entries))
        self._assessments: dict[int, Assessment] = {}
        if network != DEFAULT_NETWORK:
            # So that a mistake in a user's network shows in the terminal, before the page opens.
            self.assessment(0)

    def state(self, moves: int) -> State:
        """The position after that many moves, without its history."""
        table = self._tables[in_range(moves, "the number of moves", 0, len(self.moves))]
        return State(self.game, duplicate(table), History(table))

    def events(self, moves: int, seat: int | None) -> list[Event]:
        entries = self._entries[: self._entry_counts[moves]]
        return [event for entry in entries if (event := entry.seen_by(seat))]

    def assessment(self, moves: int) -> Assessment | None:
        """The network's policy and values, from the view of the seat that is then to move."""
        state = self.state(moves)
        if self._assess is None or state.is_over:
            return None
        if moves not in self._assessments:
            self._assessments[moves] = self._assess(state.view(state.current_player))
        return self._assessments[moves]

    @functools.cached_property
    def win_estimates(self) -> dict[int, dict[int, list[float]]]:
        """`[seat][moves]`: each side's chance to win, as estimated at that seat's decision."""
        estimates: dict[int, dict[int, list[float]]] = {
            seat: {} for seat in range(self.game.num_players)
        }
        for moves in range(len(self._tables)):
            if assessment := self.assessment(moves):
                seat = self.state(moves).current_player
                estimates[seat][moves] = assessment.win_shares.round(4).tolist()
        return estimates
