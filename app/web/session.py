"""One game between a person and agents."""

import multiprocessing.util
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pastryzoo.agents.runner.entrants import Entrant, enter
from pastryzoo.agents.runner.games import CALLER, Games
from pastryzoo.agents.runner.isolation import AgentProcesses
from pastryzoo.agents.runner.loop import begin_games, take_turns
from pastryzoo.agents.runner.players import player_for
from pastryzoo.agents.specs import built_in_agents, make_agent
from pastryzoo.benchmarks.runs import checked_move_seconds
from pastryzoo.envs import Game, Replay, State, View
from pastryzoo.envs.replay import GAVE_UP
from pastryzoo.envs.state import moves_of
from pastryzoo.envs.util.checks import in_range
from pastryzoo.envs.util.formatting import amount
from pastryzoo.envs.util.moves import Move
from pastryzoo.envs.util.seeds import as_seed, derive_seed

PERSON = "human"
DEFAULT_OPPONENT = "heuristic"
_ADVISERS = ("champion", "ismcts")
"""The strongest first."""
_ONLY_GAME = np.zeros(1, np.int64)


def opponents_for(game: Game, specs: Sequence[str]) -> list[str]:
    """A spec for each of the other seats. One alone takes them all."""
    wanted = game.num_players - 1
    if len(specs) == wanted:
        return list(specs)
    if not wanted:
        raise ValueError("a solo game has no opponents but the game's own robot")
    if len(specs) > 1:
        raise ValueError(
            f"{game.num_players} seats need {amount(wanted, 'opponent')}, not {len(specs)}"
        )
    default = DEFAULT_OPPONENT if DEFAULT_OPPONENT in built_in_agents(game) else "greedy"
    return list(specs or [default]) * wanted


def enter_opponents(game: Game, specs: Iterable[str]) -> dict[str, Entrant]:
    return {entrant.name: entrant for entrant in enter(game, sorted(specs))}


class Session:
    """`opponents` take the other seats in order. `entered` has those that are already loaded.

    An opponent's error or illegal move is a forfeit, as in a match. A failure of its service or of
    the machine is raised instead, and the move can be asked for again.
    """

    def __init__(
        self,
        game: Game,
        seat: int,
        opponents: Sequence[str],
        seed: int | None,
        entered: Mapping[str, Entrant] | None = None,
        move_seconds: float | None = None,
    ) -> None:
        self.game = game
        self.seat = in_range(seat, "the seat", 0, game.num_players - 1)
        self.names = opponents_for(game, opponents)
        entrants = enter_opponents(game, set(self.names) - set(entered or ())) | dict(entered or {})
        self._processes = AgentProcesses(game, checked_move_seconds(move_seconds))
        # For a game that is left unfinished. It also runs at exit, before Python waits for them.
        multiprocessing.util.Finalize(self, self._processes.close, exitpriority=0)
        entrants = {spec: self._processes.isolated(each) for spec, each in entrants.items()}
        players = [player_for(entrants[spec], is_one_game=True) for spec in self.names]
        self.names.insert(self.seat, PERSON)
        seed = as_seed(seed)
        lineup = np.insert(np.arange(len(players)), self.seat, CALLER)
        streams = [derive_seed(seed, "opponent", other) for other in range(game.num_players)]
        self._games = Games.dealt(game, [seed], lineup, streams)
        self._players = begin_games(self._games, players, _ONLY_GAME)
        self.step = 0
        """How often the table has changed. A count of actions would reveal hidden ones."""
        self.events_read = 0
        """How many events the person had seen on making the latest move."""

    @property
    def state(self) -> State:
        """Only to be read, and only until the next move."""
        return self._games.state(0)

    @state.setter
    def state(self, state: State) -> None:
        self._games.set_state(0, state)

    @property
    def is_over(self) -> bool:
        return self.state.is_over or bool(self._games.forfeits)

    @property
    def mover(self) -> int | None:
        return None if self.is_over else self.state.current_player

    @property
    def adviser(self) -> str:
        return next(name for name in _ADVISERS if name in built_in_agents(self.game))

    def view(self) -> View:
        return self.state.view(self.seat)

    def decision(self) -> View:
        """The person's view, if the person is to move."""
        if self.mover != self.seat:
            raise ValueError("the game is over" if self.is_over else "it is not your move")
        return self.view()

    def play(self, actions: Sequence[int]) -> None:
        """The person's move. If any of its actions is illegal, none is made."""
        read, state = len(self.decision().history()), self.state.clone()
        for action in actions:
            state.apply(action)
        self.state, self.events_read = state, read
        self._count_step()

    def let_opponent_move(self) -> None:
        """The opponent that is to move goes on until it is another seat's move."""
        mover = self.mover
        if mover is None or mover == self.seat:
            raise ValueError("no opponent is to move")
        number = int(self._games.lineups[0, mover])
        take_turns(self._games, {number: self._players[number]}, _ONLY_GAME)
        self._count_step()

    def give_up(self) -> None:
        if self.is_over:
            raise ValueError("the game is over")
        self._games.forfeit(0, GAVE_UP, self.seat)
        self._count_step()

    def replay(self) -> Replay:
        """It holds the deal's seed, so keep it from the person until the game is over."""
        return Replay(self.state, agents=self.names, forfeit=self._games.forfeits.get(0))

    def _count_step(self) -> None:
        self.step += 1
        if self.is_over:
            self._processes.close()


def advise(view: View, adviser: str) -> Move:
    """The adviser's whole move. It follows from the view alone, so asking again tells no more."""
    agent, trial = make_agent(adviser, view.game, seed=0), view.resample(seed=0)
    moves = {move.actions: move for move in moves_of(view)}
    actions: tuple[int, ...] = ()
    while actions not in moves:
        actions += (agent.act(trial.view(view.seat)),)
        trial.apply(actions[-1])
    return moves[actions]
