"""What every check works with: sampled games and positions, and a trace of where it has got to."""

import functools
import itertools
import random
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.game import Game
from pastryzoo.envs.history import History
from pastryzoo.envs.state import State, table_of

GAMES_PLAYED = 4
POSITIONS = 24
STRETCH = 60
LONGEST_GAME = 100_000
"""A game with more decisions than this is taken to go on for ever."""
_MOST_MOVES_SHOWN = 5000

Policy = Callable[[State, random.Random], int]
TraceUpdate = list[int | str] | int | str
"""A list begins a new trace. An action or a remark continues it. Empty text is a sign of life."""


class CheckError(Exception):
    """A fault that a check has found in the game."""


def expect(holds: object, fault: str) -> None:
    if not holds:
        raise CheckError(fault)


def cause(error: Exception) -> str:
    if isinstance(error, CheckError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"


class Trace:
    """How to reach the position that a check is at. It can be kept in another process."""

    def __init__(self) -> None:
        self._steps: list[int | str] = []

    def update(self, update: TraceUpdate) -> None:
        if isinstance(update, list):
            self._steps = update
        elif update != "":
            self._steps.append(update)

    def __str__(self) -> str:
        parts: list[str] = []
        for is_remark, group in itertools.groupby(self._steps, lambda step: isinstance(step, str)):
            steps = list(group)
            if is_remark:
                parts += map(str, steps)
            elif len(steps) > _MOST_MOVES_SHOWN:
                parts.append(f"{len(steps)} moves that begin {steps[:100]}")
            else:
                parts.append(f"the moves {steps}")
        return ", then ".join(parts)


class Played(NamedTuple):
    seed: int
    moves: list[int]


def random_action(state: State, rng: random.Random) -> int:
    return rng.choice(state.legal_actions())


@functools.cache
def action_kinds(game: Game) -> list[str]:
    """The first word of each action's name."""
    return [game.action_name(action).partition(" ")[0] for action in range(game.num_actions)]


def varied_action(state: State, rng: random.Random) -> int:
    """A kind of action first, then one of that kind, so that long runs do not crowd out the rest.

    It uses only `random()`, whose numbers are the same in every version of Python.
    """
    kinds, by_kind = action_kinds(state.game), defaultdict(list)
    for action in state.legal_actions():
        by_kind[kinds[action]].append(action)
    actions = list(by_kind.values())[int(rng.random() * len(by_kind))]
    return actions[int(rng.random() * len(actions))]


def after(state: State, moves: Iterable[int]) -> State:
    for action in moves:
        state.apply(action)
    return state


def without_history(state: State) -> State:
    """A copy whose history begins here. A long history costs more to narrate than most checks."""
    table = table_of(state)
    return State(state.game, duplicate(table), History(duplicate(table)))


def record(state: State) -> bytes:
    """Every byte of a position."""
    return table_of(state).tobytes()


def expect_a_move(state: State) -> None:
    """Either the game is over, or one of its seats has a move."""
    player, legal = state.current_player, state.legal_actions()
    if state.is_over:
        expect(not legal, "the game is over, but actions are still legal")
    else:
        expect(
            0 <= player < state.game.num_players, f"current_player is {player}, which is no seat"
        )
        expect(legal, f"dead end: seat {player} is to move, but has no legal action")


class Harness:
    """One game under test. Whatever hands out a state or makes a move also updates the trace."""

    def __init__(
        self,
        game: Game,
        trace: Callable[[TraceUpdate], None],
        policies: Sequence[Policy] = (),
        effort: int = 1,
    ) -> None:
        """`policies` play beside the random ones. `effort` multiplies the size of every sample."""
        self.game, self.trace, self.effort = game, trace, effort
        self.seats = range(game.num_players)
        self._policies = [random_action, varied_action, *policies]

    def load(self, **changes: object) -> Game:
        """The game built anew, with some of its options changed."""
        return type(self.game)(**dict(self.game._options) | changes)

    def visit(self, seed: int, moves: Sequence[int] = ()) -> None:
        self.trace([f"new_state({seed})", *moves])

    def start(self, seed: int, moves: Sequence[int] = ()) -> State:
        self.visit(seed, moves)
        return after(self.game.new_state(seed), moves)

    def apply(self, state: State, action: int) -> None:
        self.trace(action)
        state.apply(action)

    def play_out(self, state: State, rng: random.Random, policy: Policy) -> list[int]:
        """Play to the end, and return the moves."""
        moves: list[int] = []
        earlier = None
        expect_a_move(state)
        while not state.is_over:
            # Brent's cycle detection: compare with the position at the last power of two.
            if len(moves).bit_count() <= 1:
                earlier = record(state)
            moves.append(policy(state, rng))
            self.apply(state, moves[-1])
            expect_a_move(state)
            expect(record(state) != earlier, "the game need never end: a position has come back")
            expect(len(moves) < LONGEST_GAME, f"the game has not ended in {LONGEST_GAME} moves")
        return moves

    @functools.cached_property
    def games(self) -> list[Played]:
        """Whole games, shortest first."""
        played = []
        for number in range(GAMES_PLAYED * self.effort):
            rng = random.Random(number)
            seed = rng.getrandbits(64)
            policy = self._policies[number % len(self._policies)]
            played.append(Played(seed, self.play_out(self.start(seed), rng, policy)))
            expect(played[-1].moves, "the game is over as soon as it is dealt")
        return sorted(played, key=lambda each: len(each.moves))

    def shortest_game(self) -> Played:
        self.visit(*self.games[0])
        return self.games[0]

    def positions(self, stride: int = 1) -> Iterator[State]:
        """A deal, an ending, a position before each kind of action, and others at random."""
        return (state for _, state in self.traced_positions(stride))

    def traced_positions(self, stride: int = 1) -> Iterator[tuple[Played, State]]:
        """Each position with the seed and moves that lead to it."""
        for played, state in self._positions[::stride]:
            self.visit(*played)
            yield played, state.clone()

    def seated_positions(self) -> Iterator[tuple[State, int]]:
        """Each position with one seat: in turn the one to move, and those to its left."""
        for number, state in enumerate(self.positions()):
            yield state, (state.current_player + number) % len(self.seats)

    def stretches(self) -> Iterator[tuple[State, list[int]]]:
        """The opening, middle and ending of a game, each as its first state and its moves."""
        seed, moves = self.games[-1]
        yield self.start(seed), moves[:STRETCH]
        for start in (len(moves) // 2, max(len(moves) - STRETCH, 0)):
            yield without_history(self.start(seed, moves[:start])), moves[start : start + STRETCH]

    def mid_game(self) -> tuple[State, list[int]]:
        """A state with a history, and the moves that follow."""
        seed, moves = self.games[-1]
        cut = min(STRETCH, len(moves) // 2)
        return self.start(seed, moves[:cut]), moves[cut : cut + STRETCH]

    @functools.cached_property
    def _positions(self) -> list[tuple[Played, State]]:
        games, kinds = self.games, action_kinds(self.game)
        moments = [(index, at) for index, each in enumerate(games) for at in range(len(each.moves))]
        random.Random(0).shuffle(moments)
        one_of_each_kind = {kinds[games[index].moves[at]]: (index, at) for index, at in moments}
        wanted = {*one_of_each_kind.values(), (0, 0), (0, len(games[0].moves))}
        wanted.update(moments[: max(POSITIONS * self.effort - len(wanted), 0)])
        found = []
        for index, (seed, moves) in enumerate(games):
            self.visit(seed, moves)
            state, done = self.game.new_state(seed), 0
            for at in sorted(at for which, at in wanted if which == index):
                after(state, moves[done:at])
                found.append((Played(seed, moves[:at]), without_history(state)))
                done = at
        return found


Check = Callable[[Harness], object]
"""It passes by returning. Its function's name, with spaces, is the name that users see."""
