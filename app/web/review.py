"""A recorded game, position by position, with a network's outputs at each decision."""

import threading
from collections.abc import Callable

from pastryzoo.agents.evaluators import evaluator_of
from pastryzoo.agents.network.agent import Assessment, assess_by
from pastryzoo.agents.specs import built_in_agents, make_agent
from pastryzoo.app.web.display import action_labels
from pastryzoo.envs import Event, Game, Replay, State, View
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.history import History
from pastryzoo.envs.state import table_of
from pastryzoo.envs.util.checks import in_range

DEFAULT_NETWORK = "ppo"


class Network:
    """The agent that a review consults. It is loaded once, and serves one request at a time."""

    def __init__(self, spec: str, game: Game) -> None:
        self.spec, self._lock = spec, threading.Lock()
        agent = make_agent(spec, game, 0)
        self._assess: Callable[[View], Assessment]
        if callable(assess := getattr(agent, "assess", None)):
            self._assess = assess
        elif evaluator := evaluator_of(agent, spec):
            self._assess = lambda view: assess_by(evaluator, game, table_of(view))
        else:
            raise ValueError(
                f"{spec} gives no move probabilities: "
                "name trained weights, or a class with evaluate"
            )
        if spec != DEFAULT_NETWORK:
            # So that a mistake in a user's network shows in the terminal, before the page opens.
            self.assess(game.new_state(0))

    def assess(self, state: State) -> Assessment:
        """From the view of the seat to move."""
        with self._lock:
            return self._assess(state.view(state.current_player))


def network_for(spec: str | None, game: Game) -> Network | None:
    """By default `ppo`, if the game has shipped weights."""
    if spec is None and DEFAULT_NETWORK in built_in_agents(game):
        spec = DEFAULT_NETWORK
    return None if spec is None else Network(spec, game)


class Review:
    """Positions are numbered by the actions made. `network` may be a spec for `network_for`."""

    def __init__(self, replay: Replay, network: Network | str | None = None) -> None:
        self.replay, self.game, self.moves = replay, replay.game, replay.moves
        self._network = network if isinstance(network, Network) else network_for(network, self.game)
        self.network = self._network.spec if self._network else None
        self.stages = list(replay._stages())
        self._assessments: dict[int, Assessment] = {}

    def state(self, made: int) -> State:
        """Without its history."""
        table = self.stages[in_range(made, "the number of moves", 0, len(self.moves))].table
        return State(self.game, duplicate(table), History(table))

    def events(self, made: int, seat: int | None) -> list[Event]:
        entries = (entry for stage in self.stages[: made + 1] for entry in stage.entries)
        return [event for entry in entries if (event := entry.seen_by(seat))]

    def labels(self, made: int) -> dict[int, str]:
        """Each legal action in a person's words."""
        state = self.state(made)
        names = {each: self.game.action_name(each).capitalize() for each in state.legal_actions()}
        return names | action_labels(state.view(state.current_player))

    def assessment(self, made: int) -> Assessment | None:
        """The network's policy and values, from the view of the seat that is then to move."""
        if made not in self._assessments:
            if self._network is None or (state := self.state(made)).is_over:
                return None
            self._assessments[made] = self._network.assess(state)
        return self._assessments[made]

    def assessments_of(self, seat: int) -> dict[int, Assessment]:
        """At each of a seat's decisions."""
        movers = (stage.table["current_player"][0] for stage in self.stages)
        own = (made for made, mover in enumerate(movers) if mover == seat)
        return {made: assessment for made in own if (assessment := self.assessment(made))}
