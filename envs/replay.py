"""Replays: a game's start, moves and ending, in a small JSON file."""

import json
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from pastryzoo.envs.core.records import Records, duplicate
from pastryzoo.envs.game import Game
from pastryzoo.envs.history import Entry, Event, History, seat_name
from pastryzoo.envs.registry import VERSIONS, listing_for, load
from pastryzoo.envs.state import State, ending_info, history_of, table_of
from pastryzoo.envs.util.checks import Stored, WrongTypeError, in_range, validated
from pastryzoo.envs.util.files import read_bytes, replacing
from pastryzoo.envs.util.limits import REPLAY_BYTES
from pastryzoo.envs.util.seeds import as_seed

__all__ = ["Replay"]

REPLAY_FORMAT = 1
GAVE_UP = "gave up"

PathLike = str | os.PathLike[str]


class Forfeit(NamedTuple):
    seat: int
    cause: str


class Stage(NamedTuple):
    """A position of a replay, and what happened since the one before."""

    table: Records
    entries: Sequence[Entry]
    still_to_move: int | None
    """The seat that made the last move, if it is to move again."""

    def is_noticed_by(self, seat: int | None) -> bool:
        """Not so for another's private step, such as a part of a large bid."""
        is_private = self.still_to_move not in (None, seat)
        return not is_private or any(entry.seen_by(seat) for entry in self.entries)


class _StoredEnding(Stored):
    kind: Literal["finished", "round_limit", "forfeit", "unfinished"]
    scores: list[int]
    seat: int | None = None
    cause: str | None = None


class _StoredReplay(Stored):
    format: int
    game: str
    version: int
    options: dict[str, Any]
    pack_hash: str | None
    agents: list[str] | None = None
    seed: Annotated[str, Field(pattern=r"^[0-9]{1,20}$")] | None = None
    """As text, because many readers of JSON would round so large a number."""
    start: dict[str, Any] | None = None
    moves: list[str]
    ending: _StoredEnding


class Replay:
    """A recorded game.

    :param state: The position that the game reached, which is copied.
    :param agents: A name for each seat.
    :param forfeit: The seat that forfeited the game, and the cause.
    """

    def __init__(
        self,
        state: State,
        *,
        agents: Sequence[str] | None = None,
        forfeit: tuple[int, str] | None = None,
    ) -> None:
        if not isinstance(state, State):
            raise WrongTypeError(
                "a replay needs a State, such as env.unwrapped.game_state, "
                f"not {reprlib.repr(state)}"
            )
        self.game, self._last = state.game, state.clone()
        seats = self.game.num_players
        if agents is not None and (isinstance(agents, str) or not isinstance(agents, Iterable)):
            raise WrongTypeError(f"agents must be a list of names, not {reprlib.repr(agents)}")
        self.agents = None if agents is None else [str(name) for name in agents]
        if self.agents is not None and len(self.agents) != seats:
            raise ValueError(f"agents: {seats} seats need as many names, not {len(self.agents)}")
        self.forfeit = None
        if forfeit is not None:
            if not isinstance(forfeit, tuple | list) or len(forfeit) != 2:
                raise WrongTypeError(f"forfeit must be (seat, cause), not {reprlib.repr(forfeit)}")
            seat = in_range(forfeit[0], "the seat that forfeits", 0, seats - 1)
            if state.is_over:
                raise ValueError("a game that was played to its end cannot be forfeited")
            self.forfeit = Forfeit(seat, str(forfeit[1]))

    @property
    def moves(self) -> list[int]:
        """The actions that were made, in order."""
        return history_of(self._last).moves.copy()

    def state(self, moves: int | None = None) -> State:
        """A new state from this game.

        :param moves: After how many moves; by default, after all.
        """
        if moves is None:
            return self._last.clone()
        history = history_of(self._last)
        if isinstance(history.start, int):
            state = self.game.new_state(history.start)
        else:
            start = history.start.view(self.game.engine.table.dtype)
            state = State(self.game, duplicate(start), History(start))
        for move in self._first_moves(moves):
            state.apply(move)
        return state

    def to_text(self, seat: int | None = None) -> str:
        """The game move by move.

        :param seat: Whose knowledge to show. With None, nothing is hidden.
        """
        if seat is not None:
            seat = in_range(seat, "a seat", 0, self.game.num_players - 1)
        lines = [f"{self.game.title} ({options_text(self.game.options)})"]
        lines += [f"{seat_name(each)} is {name}" for each, name in enumerate(self.agents or ())]
        sides = self.game._side_scores(table_of(self._last))
        scores = ", ".join(f"{name} {score}" for name, score in sides.items())
        verdict = self._verdict() if seat is None else self._verdict_for(seat)
        final = [event.text for event in self._final_points()]
        lines += ["", *self._story(seat), "", *final, f"Scores: {scores}", verdict]
        return "\n".join(line.replace("\n", "\\n") for line in lines)

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes, ready for JSON."""
        game, start = self.game, history_of(self._last).start
        return {
            "format": REPLAY_FORMAT,
            "game": game.name,
            "version": game.version,
            "options": game._portable_options(),
            "pack_hash": game.pack_hash,
            **({} if self.agents is None else {"agents": list(self.agents)}),
            **(
                {"seed": str(start)}
                if isinstance(start, int)
                else {"start": self.state(0).to_dict()}
            ),
            "moves": [game.action_name(move) for move in self.moves],
            "ending": self._ending(),
        }

    def save(self, path: PathLike) -> None:
        """Write the replay as JSON.

        :param path: The file. If the save fails, an older one stays as it was.
        """
        fields = (f"{json.dumps(key)}: {json.dumps(each)}" for key, each in self.to_dict().items())
        with replacing(path) as file:
            file.write("{\n  " + ",\n  ".join(fields) + "\n}\n")

    def save_picture(
        self,
        path: PathLike,
        *,
        seat: int | None = None,
        moves: int | None = None,
        frames: int | None = None,
    ) -> None:
        """Write one position as a picture, or the game up to it as an animation.

        :param path: A .png, .svg or .gif file.
        :param seat: Whose knowledge to show. None is a spectator.
        :param moves: After how many moves; by default, after all.
        :param frames: The most frames in a GIF; by default, 100.
        """
        from pastryzoo.envs.drawing.export import save_picture

        save_picture(path, self.state(0), self._first_moves(moves), seat, frames)

    @classmethod
    def load(cls, path: PathLike) -> "Replay":
        """Read a replay, and check every move and the ending.

        :param path: A file that `save` wrote.
        """
        try:
            content = read_bytes(path, REPLAY_BYTES)
        except ValueError as error:
            raise ValueError(f"bad replay: {error}") from None
        try:
            data = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"bad replay: the file is not JSON: {error}") from None
        return cls.from_dict(data)

    @classmethod
    def from_dict(cls, data: Any) -> "Replay":
        """Make a replay, and check every move and the ending.

        :param data: What `to_dict` gave.
        """
        if not isinstance(data, Mapping):
            raise WrongTypeError(f"bad replay: it must be a dictionary, not {reprlib.repr(data)}")
        if data.get("format", REPLAY_FORMAT) != REPLAY_FORMAT:
            raise ValueError(
                f"bad replay: format: this pastryzoo reads format {REPLAY_FORMAT}, "
                f"not {reprlib.repr(data['format'])}"
            )
        stored = validated(_StoredReplay, dict(data), "bad replay")
        try:
            game = recorded_game(stored.game, stored.version, stored.options, stored.pack_hash)
            replay = cls(_played(game, stored), agents=stored.agents, forfeit=_forfeit(stored))
            replay._check_ending(stored.ending)
        except ValueError as error:
            raise ValueError(f"bad replay: {error}") from None
        return replay

    def _first_moves(self, count: int | None) -> list[int]:
        moves = self.moves
        if count is None:
            return moves
        return moves[: in_range(count, "the number of moves", 0, len(moves))]

    def _ending(self) -> dict[str, Any]:
        state = self._last
        if self.forfeit:
            return {"kind": "forfeit", "scores": state.scores(), **self.forfeit._asdict()}
        kind = "round_limit" if ending_info(state) else "finished"
        return {"kind": kind if state.is_over else "unfinished", "scores": state.scores()}

    def _check_ending(self, stored: _StoredEnding) -> None:
        ending = self._ending()
        for key, recorded in stored:
            if recorded != ending.get(key):
                raise ValueError(
                    f"ending.{key}: the file has {reprlib.repr(recorded)}, "
                    f"but its {len(self.moves)} moves lead to {ending.get(key)!r}"
                )

    def _stages(self) -> Iterator[Stage]:
        """The start, and then the position after each move."""
        state, told, mover = self.state(0), 0, None
        for move in [None, *self.moves]:
            if move is not None:
                mover = state.current_player
                state.apply(move)
            entries = history_of(state).entries(self.game)
            goes_on = mover if mover == state.current_player else None
            yield Stage(duplicate(table_of(state)), entries[told:], goes_on)
            told = len(entries)

    def _story(self, seat: int | None) -> Iterator[str]:
        stages = (each for each in self._stages() if seat is None or each.is_noticed_by(seat))
        for number, stage in enumerate(stages):
            label = str(number or "")
            for entry in stage.entries:
                event = (entry.private or entry.public) if seat is None else entry.seen_by(seat)
                if event:
                    yield f"{label:>4}  {self.game._with_points(event.text)}"
                    label = ""

    def _final_points(self) -> list[Event]:
        return self.game._final_points(table_of(self._last)) if self._last.is_over else []

    def _verdict_for(self, seat: int | None) -> str:
        """For a seat or a spectator. A forfeit's cause may quote the offender's hand."""
        forfeit = self.forfeit
        if forfeit and forfeit.seat != seat and forfeit.cause != GAVE_UP:
            return f"{seat_name(forfeit.seat)} forfeited. Only its own view has the cause."
        return self._verdict()

    def _verdict(self) -> str:
        if self.forfeit:
            return f"{seat_name(self.forfeit.seat)} forfeited: {self.forfeit.cause}"
        if not self._last.is_over:
            return "The game was not played to its end."
        shares = self.game.engine.outcomes(table_of(self._last)).win_shares[0]
        winners = " and ".join(seat_name(seat) for seat, share in enumerate(shares) if share)
        limit = " at the round limit" if ending_info(self._last) else ""
        if not winners:
            return f"{seat_name(0)} lost{limit}."
        return f"{winners} {'won' if shares.max() == 1 else 'tied for the win'}{limit}."


def recorded_game(
    name: str, version: int, options: Mapping[str, Any], pack_hash: str | None
) -> Game:
    """The game that a file was recorded with, or an error that names what does not match."""
    if f"{name}_v{version}" not in VERSIONS:
        name = listing_for(name).name
        held = " and ".join(str(each.version) for each in VERSIONS.values() if each.name == name)
        raise ValueError(f"version: this pastryzoo has version {held} of {name}, not {version}")
    try:
        game = load(f"{name}_v{version}", **options)
    except ValueError as error:
        if mistakes := getattr(error, "mistakes", None):
            raise ValueError(
                f"options.pack: it needs the pack with hash {pack_hash}, but {mistakes[0]}"
            ) from None
        raise
    if game.pack_hash != pack_hash:
        found = f"its pack has hash {game.pack_hash}" if game.pack_hash else f"{name} has no packs"
        raise ValueError(f"pack_hash: it needs the pack with hash {pack_hash}, but {found}")
    return game


def options_text(options: Mapping[str, Any]) -> str:
    """Options on one line. A pack's whole content would not fit."""
    return ", ".join(
        f"{key}={'custom' if isinstance(value, dict) else value}" for key, value in options.items()
    )


def _played(game: Game, stored: _StoredReplay) -> State:
    if (stored.seed is None) == (stored.start is None):
        raise ValueError("it must have either a seed or a start")
    if stored.start is not None:
        try:
            state = game.state_from_dict(stored.start)
        except ValueError as error:
            raise ValueError(f"start: {error}") from None
    else:
        state = game.new_state(as_seed(int(stored.seed or 0)))
    for number, name in enumerate(stored.moves, 1):
        try:
            state.apply(game.parse_action(name))
        except ValueError as error:
            raise ValueError(f"move {number}: {error}") from None
    return state


def _forfeit(stored: _StoredReplay) -> tuple[int, str] | None:
    ending = stored.ending
    if ending.kind != "forfeit":
        return None
    if ending.seat is None or ending.cause is None:
        raise ValueError("ending: a forfeit needs its seat and its cause")
    return ending.seat, ending.cause
