"""Events as integers: their layout, and the logs in which batches and states keep them."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.events import (
    FIELDS,
    KIND,
    MOVE,
    PADDING,
    EventKernels,
    count_seats_from,
    read_latest,
)
from pastryzoo.envs.core.records import Records, duplicate
from pastryzoo.envs.util.limits import BATCH_EVENTS, HISTORY
from pastryzoo.envs.util.log import Log

Events = NDArray[np.int32]
"""Its last axis is an event: kind, seat, first, second."""

_EVENT_BYTES = np.dtype((np.void, FIELDS * np.dtype(np.int32).itemsize))
_EVENTS_PER_MOVE = 8
"""A first guess at the room that moves need."""


class Detail(NamedTuple):
    """What one of an event's last two fields holds. Its value is -1 if hidden, or for none.

    :param about: What it means.
    :param most: The highest value.
    :param names: A name for each value, unless it is a plain number.
    """

    about: str
    most: int
    names: tuple[str, ...] = ()


class EventKind(NamedTuple):
    """A kind of event.

    :param number: What an event of this kind has in its first field.
    :param about: What happened.
    :param first: The meaning of the event's third field. With None, that is always 0.
    :param second: The same for its fourth.
    """

    number: int
    about: str
    first: Detail | None = None
    second: Detail | None = None


def one_of(about: str, names: Sequence[str]) -> Detail:
    return Detail(about, max(len(names) - 1, 0), tuple(names))


def layout_of(
    action_names: Sequence[str], own: Mapping[str, EventKind], of_move: Detail | None = None
) -> Mapping[str, EventKind]:
    """A game's own kinds, after those that every game has."""
    move = EventKind(MOVE, "The seat makes a move", one_of("action", action_names), of_move)
    return MappingProxyType({"padding": EventKind(PADDING, "No event"), "move": move, **own})


class Recorder(Protocol):
    """What a log needs of its `Game`."""

    engine: Engine
    num_players: int

    @property
    def _event_kernels(self) -> EventKernels: ...


def as_history(history: Any, num_games: int) -> int:
    """How many events to keep for each seat of so many games."""
    checked = HISTORY.count(history, lowest=0)
    BATCH_EVENTS.check(checked * num_games)
    return checked


def padded(events: Events, history: int) -> Events:
    """The latest of one seat's events, as a batch gives them."""
    rows = np.zeros((history, FIELDS), np.int32)
    rows[max(history - len(events), 0) :] = events[-history:]
    return rows


def with_journal(contents: Records) -> Records:
    """A copy of a game's content in which the rules write their journal."""
    contents = duplicate(contents)
    contents["journal"]["is_on"] = True
    return contents


class StateEvents(NamedTuple):
    """All the events of one game. It never changes, so copies of a state share it."""

    logs: tuple[Log[bytes], ...]
    """For each seat and then a spectator, the bytes of each event."""
    table: Records
    """The position at which they end."""
    moves: int = 0
    """How many of a history's moves they cover."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_events, (self.logs, self.table, self.moves)

    @classmethod
    def none_before(cls, game: Recorder, table: Records) -> "StateEvents":
        return cls((Log(),) * (game.num_players + 1), table)

    @classmethod
    def of_deal(cls, game: Recorder, seed: int) -> "StateEvents":
        blank = cls.none_before(game, game.engine.table.blank()[0])
        return blank._logged(game, game._event_kernels.log_deals, np.array([seed], np.uint64))

    def after(self, game: Recorder, moves: Sequence[int]) -> "StateEvents":
        """With the events of more moves, as far as they are legal."""
        return self._logged(game, game._event_kernels.log_moves, np.array(moves, np.int64))

    def known_to(self, seat: int, table: Records) -> "StateEvents":
        """For a sample at `table`, in which the other seats have seen only what was public."""
        kept = (own if index == seat else self.logs[-1] for index, own in enumerate(self.logs))
        return StateEvents(tuple(kept), table)

    def stored(self, observer: int, latest: int | None = None) -> Events:
        """An observer's events, or the latest of them, with the seats' own numbers."""
        items = self.logs[observer][-(latest or 0) :]
        return np.frombuffer(bytearray().join(items), np.int32).reshape(-1, FIELDS)

    def seen_by(self, game: Recorder, seat: int, latest: int | None = None) -> Events:
        events = self.stored(seat, latest)
        _count_seats_from(np.array([seat], np.int64), game, events[None])
        return events

    def _logged(self, game: Recorder, kernel: Callable[..., Any], given: Any) -> "StateEvents":
        contents, room = with_journal(game.engine.contents), _EVENTS_PER_MOVE * (len(given) + 4)
        while True:
            spare = duplicate(self.table, 2).view(game.engine.table.dtype)
            rings = _new_rings(game, 1, room)
            made = kernel(spare, contents, given, rings) or 0
            counts = rings[0, :, -1, 0].tolist()
            if max(counts) <= room:
                break
            room = max(counts)
        items = rings.view(_EVENT_BYTES)[0, :, :, 0]
        logs = zip(self.logs, items, counts, strict=True)
        longer = tuple(log + new[:count].tolist() for log, new, count in logs)
        return StateEvents(longer, duplicate(spare[:1]), self.moves + made)


def _unpickle_events(logs: tuple[tuple[bytes, ...], ...], table: Records, moves: int) -> Any:
    # A log is pickled as a tuple.
    return StateEvents(tuple(map(Log, logs)), table, moves)


class BatchEvents:
    """The latest events of each game of a batch. Its batch checks the arguments, and locks."""

    def __init__(self, game: Recorder, count: int, history: int) -> None:
        self.game, self.history = game, history
        self._rings = _new_rings(game, count, history)
        self._contents = with_journal(game.engine.contents)
        self._spare = game.engine.table.blank()[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return BatchEvents, (self.game, 0, self.history), {"_rings": self._rings}

    def log_deals(self, seeds: NDArray[np.uint64]) -> None:
        self.game._event_kernels.log_deals(self._spare, self._contents, seeds, self._rings)

    def log_step(self, *step: Any) -> None:
        """Call it before the step, with the tables, seeds, actions, `where` and `auto_reset`."""
        arguments: tuple[Any, ...] = (self._spare, self._contents, *step, self._rings)
        self.game._event_kernels.log_step(*arguments)

    def seen_by(self, rows: NDArray[np.int64], seats: NDArray[np.int64], latest: int) -> Events:
        events = self._latest(rows, seats, latest)
        _count_seats_from(seats, self.game, events)
        return events

    def clone(self, rows: NDArray[np.int64] | None = None) -> "BatchEvents":
        twin = BatchEvents(self.game, 0, self.history)
        twin._rings = self._rings.copy() if rows is None else self._rings[rows]
        return twin

    def keep_known_to(self, seats: NDArray[np.int64]) -> None:
        """As `StateEvents.known_to`, for a seat of each game. -1 leaves a game as it is."""
        for other in range(self.game.num_players):
            rows = (seats != other) & (seats >= 0)
            self._rings[rows, other] = self._rings[rows, -1]

    def assign(self, rows: NDArray[np.int64], other: "BatchEvents") -> None:
        """`other` has a game for each row, or one, and at least as long a history."""
        count, observers = other._rings.shape[:2]
        games, seats = np.divmod(np.arange(count * observers), observers)
        latest = other._latest(games, seats, self.history)
        self._rings[rows, :, :-1] = latest.reshape(count, observers, -1, FIELDS)
        self._rings[rows, :, -1, 0] = self.history

    def set_state(self, row: int, events: StateEvents) -> None:
        for observer, ring in enumerate(self._rings[row]):
            latest = events.stored(observer, self.history)
            ring[: len(latest)], ring[-1, 0] = latest, len(latest)

    def state(self, row: int, table: Records) -> StateEvents:
        observers = np.arange(self._rings.shape[1])
        latest = self._latest(np.full(len(observers), row), observers, self.history)
        real = (events[events[:, KIND] != PADDING] for events in latest)
        return StateEvents(
            tuple(Log(each.view(_EVENT_BYTES)[:, 0].tolist()) for each in real), table
        )

    def _latest(self, rows: NDArray[np.int64], observers: NDArray[np.int64], count: int) -> Events:
        events = np.zeros((len(rows), count, FIELDS), np.int32)
        read_latest(self._rings, rows, observers, events)
        return events


def _new_rings(game: Recorder, count: int, capacity: int) -> Events:
    return np.zeros((count, game.num_players + 1, capacity + 1, FIELDS), np.int32)


def _count_seats_from(seats: NDArray[np.int64], game: Recorder, events: Events) -> None:
    count_seats_from(seats, int(game.engine.contents["num_sides"][0]), events)
