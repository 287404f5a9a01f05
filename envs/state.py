"""`State`, one game in progress, and `View`, the part of it that one seat knows."""

import functools
import reprlib
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.kernels import ILLEGAL, list_legal
from pastryzoo.envs.core.records import Records, duplicate
from pastryzoo.envs.history import Event, History, entry_to_dict, seat_name
from pastryzoo.envs.util.checks import WrongTypeError, as_integer, in_range
from pastryzoo.envs.util.moves import Move, find_move, list_moves
from pastryzoo.envs.util.seeds import as_seed

if TYPE_CHECKING:
    from pastryzoo.envs.game import Game

STATE_FORMAT = 1


class IllegalActionError(ValueError):
    """An action that exists, but that the rules do not allow now."""


def legal_actions_in(game: "Game", tables: Records) -> list[int]:
    actions = np.empty(game.num_actions, np.int64)
    listed: list[int] = actions[: list_legal(tables, actions)].tolist()
    return listed


def refusal(game: "Game", tables: Records, action: int) -> ValueError:
    """Why `action` cannot be made on the first of the tables."""
    player = int(tables["current_player"][0])
    if player == NOBODY:
        return ValueError("the game is over, so no action can be made")
    legal = ", ".join(
        f"{number} ({game.action_name(number)})" for number in legal_actions_in(game, tables)
    )
    if not 0 <= action < game.num_actions:
        return ValueError(
            f"action {action} is out of range: {game.name} has actions 0 to "
            f"{game.num_actions - 1}; the legal actions are {legal}"
        )
    return IllegalActionError(
        f"action {action} ({game.action_name(action)}) is illegal for {seat_name(player)}; "
        f"the legal actions are {legal}"
    )


class State:
    """One game, with all that is hidden in it. Get one from `Game.new_state`."""

    __slots__ = ("_history", "_player", "_table", "game")

    def __init__(self, game: "Game", table: Records, history: History) -> None:
        self.game = game
        self._table = table
        self._history = history
        self._player = int(table["current_player"][0])

    def __reduce__(self) -> tuple[Any, ...]:
        # As bytes, because an unpickled array's dtype would miss Numba's fast type lookup.
        return _unpickle_state, (self.game, self._table.tobytes(), self._history.copy())

    def __copy__(self) -> "State":
        return self.clone()

    def __str__(self) -> str:
        return self.to_text()

    def _repr_svg_(self) -> str | None:
        """With None, a notebook shows the text."""
        return self.to_svg() if self.game.parts.drawing else None

    @property
    def current_player(self) -> int:
        """The seat to move, or -1 when the game is over."""
        return self._player

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._player == NOBODY

    def legal_actions(self) -> list[int]:
        """The current player's actions, in ascending order."""
        return legal_actions_in(self.game, self._table)

    def apply(self, action: int) -> None:
        """Make a move, in place.

        :param action: A legal action. Anything else raises a ValueError, and changes nothing.
        """
        action = as_integer(action, "an action")
        engine = self.game.engine
        player = ILLEGAL
        if 0 <= action < engine.num_actions:
            player = engine.kernels.apply_one(self._table, engine.contents, 0, action)
        if player == ILLEGAL:
            raise refusal(self.game, self._table, action)
        self._player = player
        self._history.moves.append(action)

    def observe(self, seat: int) -> NDArray[np.float32]:
        """What a seat knows, as a vector.

        :param seat: Any seat, whether or not it is to move.
        """
        return self.game.engine.show(self._table, self._seat(seat))[0]

    def events(self, seat: int) -> NDArray[np.int32]:
        """All that a seat saw happen, oldest first, as `game.event_layout` says: events × 4.

        :param seat: Any seat, whether or not it is to move.
        """
        return self._history.events(self.game).seen_by(self.game, self._seat(seat))

    def full_state(self) -> NDArray[np.float32]:
        """The mover's observation, and then all that is hidden: for a critic, not a policy."""
        out = np.empty((1, self.game.full_state_size), np.float32)
        row: NDArray[np.float32] = self.game._full_state.of(self._table, out)[0]
        return row

    def scores(self) -> list[int]:
        """Each seat's points if the game ended now."""
        scores: list[int] = self.game.engine.outcomes(self._table).scores[0].tolist()
        return scores

    def returns(self) -> list[float]:
        """The sum of each seat's rewards so far."""
        returns: list[float] = self.game.engine.outcomes(self._table).returns[0].tolist()
        return returns

    def clone(self) -> "State":
        """An independent copy, with the same hidden cards and the same shuffles to come."""
        return State(self.game, duplicate(self._table), self._history.copy())

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """A determinization: a new state with all that is hidden from a seat drawn again.

        :param seat: The seat that cannot tell the new state from this one.
        :param seed: The result depends only on this and on what the seat knows.
        """
        seat = self._seat(seat)
        engine, table = self.game.engine, duplicate(self._table)
        engine.kernels.resample_one(table, engine.contents, seat, np.uint64(as_seed(seed)))
        return State(self.game, table, self._history.redacted(self.game, seat, duplicate(table)))

    def view(self, seat: int) -> "View":
        """What a seat knows now. This is what an agent gets.

        :param seat: Any seat, whether or not it is to move.
        """
        return View(self.resample(seat, seed=0), self._seat(seat))

    def history(self, seat: int | None = None) -> list[Event]:
        """The moves and reveals so far.

        :param seat: Whose knowledge to show. None is a spectator.
        """
        return self._history.known_to(self.game, self._seat_or_spectator(seat))[0][:]

    def to_text(self, seat: int | None = None) -> str:
        """The position in words.

        :param seat: Whose knowledge to show. None is a spectator.
        """
        return self.game._write_text(self._table, self._seat_or_spectator(seat))

    def to_svg(self, seat: int | None = None) -> str:
        """The position as a picture.

        :param seat: Whose knowledge to show. None is a spectator.
        """
        return self.game._draw(self._table, self._seat_or_spectator(seat))

    def to_dict(self, seat: int | None = None) -> dict[str, Any]:
        """The position, ready for JSON.

        :param seat: Whose knowledge to give. None gives everything, for `Game.state_from_dict`.
        """
        game = self.game
        header = {"format": STATE_FORMAT, "game": game.name, "version": game.version}
        if seat is not None:
            seat = self._seat(seat)
            return {**header, "seat": seat, **game._describe(self._table, seat)}
        history = [entry_to_dict(entry) for entry in self._history.entries(game)]
        return {**header, **game._store(self._table), "history": history}

    def _seat(self, seat: int) -> int:
        return in_range(seat, "a seat", 0, self.game.num_players - 1)

    def _seat_or_spectator(self, seat: int | None) -> int | None:
        return None if seat is None else self._seat(seat)


def _unpickle_state(game: "Game", table: bytes, history: History) -> State:
    return State(game, np.frombuffer(bytearray(table), game.engine.table.dtype), history)


class View:
    """What one seat knows at one moment.

    It is built on a resampled state, so the true hidden cards are not in it at all.
    """

    def __init__(self, stand_in: State, seat: int) -> None:
        self.game = stand_in.game
        self.seat = seat
        self._stand_in = stand_in

    @functools.cached_property
    def observation(self) -> NDArray[np.float32]:
        """What the seat knows, as a vector."""
        return self._stand_in.observe(self.seat)

    @functools.cached_property
    def action_mask(self) -> NDArray[np.int8]:
        """1 for each legal action. All zero unless this seat is to move."""
        return self.game.engine.show(table_of(self), self.seat)[1]

    def legal_actions(self) -> list[int]:
        """Empty unless this seat is to move."""
        stand_in = self._stand_in
        return stand_in.legal_actions() if stand_in.current_player == self.seat else []

    def to_text(self) -> str:
        """The position in words."""
        return self._stand_in.to_text(self.seat)

    def to_svg(self) -> str:
        """The position as a picture."""
        return self._stand_in.to_svg(self.seat)

    def _repr_svg_(self) -> str | None:
        return self.to_svg() if self.game.parts.drawing else None

    def to_dict(self) -> dict[str, Any]:
        """The position, ready for JSON."""
        return self._stand_in.to_dict(self.seat)

    def history(self) -> list[Event]:
        """The moves and reveals so far, as this seat saw them."""
        return self._stand_in.history(self.seat)

    def events(self) -> NDArray[np.int32]:
        """The same as integers, as `game.event_layout` says: events × 4."""
        return self._stand_in.events(self.seat)

    def resample(self, seed: int | None = None) -> State:
        """A determinization: a whole state that fits what this seat knows, to search in.

        :param seed: Decides the hidden facts. None takes one from the operating system.
        """
        return self._stand_in.resample(self.seat, seed)

    def moves_text(self) -> str:
        """The legal moves with their meanings, a line each. Consecutive amounts share a line."""
        return list_moves(self._moves)

    def parse_move(self, text: str) -> list[int]:
        """The actions for a legal move: one, unless the action space splits it, as a large bid.

        :param text: The move's name, which may be abbreviated or in another case or word order.
        """
        if not isinstance(text, str):
            raise WrongTypeError(f"a move must be text, not {reprlib.repr(text)}")
        legal = {self.game.action_name(action): action for action in self.legal_actions()}
        if not legal:
            raise ValueError(f"{seat_name(self.seat)} is not to move")
        if (name := text.strip().lower()) in legal:
            return [legal[name]]
        return list(find_move(text, self._moves, self.game._action_names).actions)

    @functools.cached_property
    def _moves(self) -> list[Move]:
        return self.game._legal_moves(self) if self.legal_actions() else []


def table_of(source: State | View) -> Records:
    """The array of one record behind a state or a view, for pastryzoo's own compiled code."""
    return source._table if isinstance(source, State) else source._stand_in._table


def moves_of(view: View) -> list[Move]:
    """The moves behind `View.moves_text`, for pastryzoo's own use."""
    return view._moves


def history_of(state: State) -> History:
    """Where a state's game began and the moves since, for pastryzoo's own use."""
    return state._history


def ending_info(state: State) -> dict[str, Any]:
    """What an environment's `info` says about how a finished game ended."""
    return {"round_limit": True} if state._table["round_limit_reached"][0] else {}
