"""A game's history: its moves, and what each seat saw happen."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np

from pastryzoo.envs.core.contract import BaseContent
from pastryzoo.envs.core.records import Records, duplicate
from pastryzoo.envs.events import Recorder, StateEvents, with_journal
from pastryzoo.envs.util.checks import Stored
from pastryzoo.envs.util.log import Log


class Event(NamedTuple):
    """A move or a reveal, as one seat saw it.

    :param seat: Whom it concerns; None for the table as a whole.
    :param action: The action's name, if this is a move and the seat saw which.
    :param text: What happened, in words.
    """

    seat: int | None
    action: str | None
    text: str


class Entry(NamedTuple):
    """One thing that happened in a game, and who saw what of it.

    :param public: What all but the witnesses saw, spectators included. None if they saw nothing.
    :param private: What the witnesses saw instead.
    :param witnesses: The seats that saw `private`.
    """

    public: Event | None
    private: Event | None = None
    witnesses: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> Event | None:
        return self.private if seat in self.witnesses else self.public


class Note(NamedTuple):
    """A line of the journal."""

    what: int
    seat: int
    first: int
    second: int


class Narrator(Recorder, Protocol):
    """What a history needs of its `Game`."""

    @property
    def _action_numbers(self) -> dict[str, int]: ...

    def _narrate(self, before: Records, action: int | None, notes: list[Note]) -> list[Entry]: ...


def seat_name(seat: int) -> str:
    """What agents and texts call a seat, such as "player_0".

    :param seat: Its number.
    """
    return f"player_{seat}"


class History:
    """Moves are only listed as they are made. Words and events follow when someone asks."""

    __slots__ = ("_entries", "_events", "_past", "_seen", "_told", "_told_table", "moves", "start")

    def __init__(
        self,
        start: int | Records,
        entries: Iterable[Entry] = (),
        events: StateEvents | None = None,
    ) -> None:
        self.start = start
        """The seed of the deal, or the table on which the moves began."""
        self.moves: list[int] = []
        self._entries = entries if isinstance(entries, Log) else Log(entries)
        self._past = len(self._entries)
        """How many of the entries tell of the time before `start`."""
        self._events = events
        self._told = 0
        self._told_table = None if isinstance(start, int) else start
        self._seen: dict[int | None, tuple[int, Log[Event], Log[Entry]]] = {}
        """By seat: how many entries it has been through, and the two results of `known_to`."""

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        # Pickles of release 0.1.0 lack these.
        added = {"_events": None, "_past": 0 if state[1]["_told"] else len(state[1]["_entries"])}
        for name, value in (added | state[1]).items():
            setattr(self, name, value)
        # A log is pickled as a tuple.
        self._entries = Log(self._entries)
        self._seen = {
            seat: (count, Log(events), Log(kept))
            for seat, (count, events, kept) in self._seen.items()
        }

    def copy(self) -> "History":
        twin = History(self.start, self._entries, self._events)
        twin.moves, twin._seen, twin._past = self.moves.copy(), self._seen.copy(), self._past
        twin._told, twin._told_table = self._told, self._told_table
        return twin

    def entries(self, game: Narrator) -> Log[Entry]:
        if self._told_table is None or self._told < len(self.moves):
            self._catch_up(game)
        return self._entries

    def events(self, game: Narrator) -> StateEvents:
        events = self._events or self._events_at_start(game)
        if events.moves < len(self.moves):
            events = events.after(game, self.moves[events.moves :])
        self._events = events
        return events

    def known_to(self, game: Narrator, seat: int | None) -> tuple[Log[Event], Log[Entry]]:
        """What a seat saw, and the entries without all that it did not see."""
        entries = self.entries(game)
        count, events, kept = self._seen.get(seat) or (0, Log(), Log())
        fresh = [entry for entry in entries[count:] if entry.seen_by(seat)]
        events += [event for entry in fresh if (event := entry.seen_by(seat))]
        kept += [entry if seat in entry.witnesses else Entry(entry.public) for entry in fresh]
        self._seen[seat] = (len(entries), events, kept)
        return events, kept

    def redacted(self, game: Narrator, seat: int, start: Records) -> "History":
        """A history that begins at `start`, after a past with only what `seat` saw in it."""
        events, kept = self.known_to(game, seat)
        history = History(start, kept, self.events(game).known_to(seat, start))
        history._seen[seat] = (len(kept), events, kept)
        return history

    def _events_at_start(self, game: Narrator) -> StateEvents:
        """A stored state has only words, so its moves are played again from its table's seed.

        Each observer gets the events of that game, if it reads the same to that observer.
        """
        if isinstance(self.start, int):
            return StateEvents.of_deal(game, self.start)
        none, past = StateEvents.none_before(game, self.start), self._entries[: self._past]
        if not past:
            return none
        again = History(int(self.start["seed"][0]))
        names = (event.action for entry in past if (event := entry.private or entry.public))
        again.moves = [game._action_numbers.get(name, -1) for name in names if name]
        found = again.events(game)
        if found.moves < len(again.moves):
            return none
        logs = []
        for log, observer in zip(found.logs, [*range(game.num_players), None], strict=True):
            seen = [event for entry in past if (event := entry.seen_by(observer))]
            logs.append(log if seen == again.known_to(game, observer)[0][:] else Log())
        return none._replace(logs=tuple(logs))

    def _catch_up(self, game: Narrator) -> None:
        engine = game.engine
        contents = with_journal(engine.contents)
        journal = BaseContent(contents[0]).journal
        told: list[Entry] = []

        def take_notes() -> list[Note]:
            notes = journal.raw["notes"][: journal.count].tolist()
            journal.count = 0
            return [Note(*row) for row in notes]

        if self._told_table is None:
            table = np.empty(1, engine.table.dtype)
            engine.kernels.deal_all(table, contents, np.array([self.start], np.uint64))
            told += game._narrate(table, None, take_notes())
        else:
            table = self._told_table.view(engine.table.dtype)
        for action in self.moves[self._told :]:
            before, table = table, duplicate(table)
            engine.kernels.apply_one(table, contents, 0, action)
            told += game._narrate(before, action, take_notes())
        self._entries += told
        self._told, self._told_table = len(self.moves), table


class StoredEvent(Stored):
    seat: int | None
    action: str | None
    text: str


class StoredEntry(Stored):
    public: StoredEvent | None
    private: StoredEvent | None = None
    witnesses: list[int] = []  # noqa: RUF012 (pydantic copies defaults)

    def restored(self) -> Entry:
        public, private = (
            Event(event.seat, event.action, event.text) if event else None
            for event in (self.public, self.private)
        )
        return Entry(public, private, tuple(self.witnesses))


def entry_to_dict(entry: Entry) -> dict[str, Any]:
    stored: dict[str, Any] = {"public": entry.public and entry.public._asdict()}
    if entry.witnesses:
        stored["private"] = entry.private and entry.private._asdict()
        stored["witnesses"] = list(entry.witnesses)
    return stored
