"""`Game`: one game with its options chosen. It makes states and batches."""

import abc
import functools
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, Literal

import numpy as np
import pydantic
from numpy.typing import DTypeLike, NDArray

from pastryzoo.envs.batch import Batch, batch_from
from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.events import EventKernels, RecordEvents, event_kernels
from pastryzoo.envs.core.features import Section
from pastryzoo.envs.core.full_state import FullState
from pastryzoo.envs.core.jit import workers
from pastryzoo.envs.core.parts import Parts
from pastryzoo.envs.core.records import Records, duplicate
from pastryzoo.envs.events import EventKind
from pastryzoo.envs.history import Entry, Event, History, Note, StoredEntry, seat_name
from pastryzoo.envs.state import STATE_FORMAT, State, View
from pastryzoo.envs.util.checks import Stored, WrongTypeError, in_range, unknown, validated
from pastryzoo.envs.util.moves import Move
from pastryzoo.envs.util.seeds import as_seed


class BaseOptions(pydantic.BaseModel):
    """The options of every game, as a pydantic model. A game extends it with its own."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, defer_build=True)

    num_players: int
    reward: Literal["win", "rank", "margin"] = "win"


class _StoredHeader(Stored):
    format: int
    game: str
    version: int
    history: list[StoredEntry]


class Game(abc.ABC):
    """A game and its options. Get one from `load`."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int]
    """It changes only when the same seed and moves would give another game."""
    parts: ClassVar[Parts] = Parts()
    """The optional parts that the game has."""

    _action_names: ClassVar[Sequence[str]]
    _options_model: ClassVar[type[BaseOptions]]

    def __init__(self, /, **options: Any) -> None:
        for key in options:
            if key not in self._options_model.model_fields:
                raise unknown(f"{self.name} option", key, self._options_model.model_fields)
        self._options = validated(self._options_model, options, f"bad option for {self.name}")
        self.num_players = self._options.num_players
        self.num_actions = len(self._action_names)
        self.engine = self._build_engine()
        """The compiled side, for pastryzoo's own use."""
        workers.expect(_first_step, type(self))

    def __repr__(self) -> str:
        options = "".join(f", {key}={value!r}" for key, value in self.options.items())
        return f"load({self.versioned_name if self.version else self.name!r}{options})"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **dict(self._options)), ()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self

    @property
    def versioned_name(self) -> str:
        """The name by which `load` gives this very version, such as "patissier_v0"."""
        return f"{self.name}_v{self.version}"

    @property
    def options(self) -> dict[str, Any]:
        """Every option, defaults included, ready for JSON and for `load`."""
        return self._options.model_dump(mode="json")

    @property
    def pack_hash(self) -> str | None:
        """What identifies the game's content pack; None for a game that has no packs."""
        return None

    @property
    def observation_size(self) -> int:
        """The length of an observation."""
        return self.engine.layout.size

    @property
    def observation_high(self) -> NDArray[np.float32]:
        """The upper bound of each value of an observation. The lower bounds are 0."""
        return self.engine.layout.high.copy()

    @property
    def observation_scale(self) -> NDArray[np.float32]:
        """What turns counts into the float observation: that is `counts * observation_scale`."""
        return self.engine.layout.scale.copy()

    @property
    def observation_layout(self) -> Mapping[str, Section]:
        """The named sections of an observation."""
        return MappingProxyType(self.engine.layout.sections)

    @property
    def event_layout(self) -> Mapping[str, EventKind]:
        """The kinds of event by name, and what the fields of each mean."""
        return self._event_layout()

    @property
    def full_state_size(self) -> int:
        """The length of a full state."""
        return self._full_state.size

    @property
    def full_state_layout(self) -> Mapping[str, Section]:
        """The named sections of a full state: an observation's, and then those of "hidden"."""
        return MappingProxyType(self._full_state.sections)

    def _portable_options(self) -> dict[str, Any]:
        """`options`, with the content itself in place of any folder, for files that travel."""
        return self.options

    def _has_same_rules(self, other: "Game") -> bool:
        """Whether the two play alike: the same game, content and options, but for `reward`."""
        return other is self or other._rules_key == self._rules_key

    def action_name(self, action: int) -> str:
        """An action in words.

        :param action: Its number.
        """
        return self._action_names[in_range(action, "an action", 0, self.num_actions - 1)]

    def parse_action(self, name: str) -> int:
        """An action's number.

        :param name: Exactly what `action_name` gives for it.
        """
        if not isinstance(name, str) or name not in self._action_numbers:
            raise unknown("action", name, self._action_names)
        return self._action_numbers[name]

    def new_state(self, seed: int | None = None) -> State:
        """Deal a new game.

        :param seed: From 0 to 2**64 - 1. None takes one from the operating system.
        """
        seed = as_seed(seed)
        return State(self, self.engine.deal(np.array([seed], np.uint64)), History(seed))

    def batch(
        self,
        num_games: int,
        seed: int | Iterable[int] | None = None,
        *,
        threads: int = 1,
        auto_reset: bool = True,
        copy: bool = True,
        dtype: DTypeLike = "float32",
        history: int = 0,
    ) -> Batch:
        """Many games that are stepped in one call.

        :param num_games: How many.
        :param seed: One for the batch, or one for each game, which then begins as `new_state` does.
        :param threads: The most threads to use. Results are the same for any number.
        :param auto_reset: Restart a finished game in the same step. If false, it stays over.
        :param copy: If false, each step overwrites the arrays of the one before.
        :param dtype: Of the observations. "uint8" gives the layout's plain counts, capped at 255.
        :param history: How many of each seat's latest events to keep, for `Batch.events`.
        """
        return Batch(
            self,
            num_games,
            seed,
            threads=threads,
            auto_reset=auto_reset,
            copy=copy,
            dtype=dtype,
            history=history,
        )

    def batch_from(
        self,
        states: Iterable[State],
        *,
        threads: int = 1,
        copy: bool = True,
        dtype: DTypeLike = "float32",
        history: int = 0,
    ) -> Batch:
        """A batch with copies of these games. It needs no reset, and never restarts a game.

        :param states: States of this game, with the same options.
        :param threads: As for `batch`.
        :param copy: As for `batch`.
        :param dtype: As for `batch`.
        :param history: As for `batch`. The games begin with their states' latest events.
        """
        return batch_from(self, states, threads=threads, copy=copy, dtype=dtype, history=history)

    def state_from_dict(self, data: Mapping[str, Any]) -> State:
        """Load a state. A damaged or impossible one is refused.

        :param data: What `State.to_dict()` gave, in a game with the same options.
        """
        if not isinstance(data, Mapping):
            raise WrongTypeError(f"a state must be a dictionary, not {reprlib.repr(data)}")
        if "seat" in data:
            raise ValueError("bad state: this is one seat's view, which lacks the hidden cards")
        expected = {"format": STATE_FORMAT, "game": self.name, "version": self.version}
        for key, value in expected.items():
            if data.get(key, value) != value:
                raise ValueError(
                    f"bad state: its {key} is {reprlib.repr(data[key])}, but {value!r} is needed"
                )
        position = dict(data)
        header = {key: position.pop(key) for key in _StoredHeader.model_fields if key in position}
        history = validated(_StoredHeader, header, "bad state").history
        table = self._restore(position)
        entries = [entry.restored() for entry in history]
        return State(self, table, History(duplicate(table), entries))

    def _drawing(self) -> Any:
        if self.parts.drawing is None:
            raise ValueError(f"{self.name} has no pictures: it has no drawing")
        return self.parts.load("drawing")

    def _draw(self, table: Records, seat: int | None) -> str:
        svg: str = self._drawing().draw(self._describe(table, seat), seat)
        return svg

    def _plain_rules(self) -> str:
        """`rules_text` for a person who clicks, and so needs no actions' names."""
        return self.rules_text()

    def _with_points(self, text: str) -> str:
        """An event's text, with any points that it leaves out.

        The text itself must stay, since a stored state's history is recognised by its words.
        """
        return text

    def _final_points(self, table: Records) -> list[Event]:
        """The points of a finished game that no event has told. They are public."""
        return []

    def _side_scores(self, table: Records) -> dict[str, int]:
        """By name, the score of each seat, and of any side that the rules play."""
        scores = self.engine.outcomes(table).scores[0].tolist()
        return {seat_name(seat): score for seat, score in enumerate(scores)}

    @functools.cached_property
    def _rules_key(self) -> tuple[str, bytes]:
        return self.versioned_name, self.engine.contents.tobytes()

    @functools.cached_property
    def _event_kernels(self) -> EventKernels:
        return event_kernels(self.engine.rules, self._record_events())  # type: ignore[arg-type]

    @functools.cached_property
    def _full_state(self) -> FullState:
        return self._build_full_state()

    @functools.cached_property
    def _action_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self._action_names)}

    # What each game provides. A `table` is an array of one record. A `seat` of None is a spectator.

    @abc.abstractmethod
    def rules_text(self) -> str:
        """The rules under these options, and the actions' names: enough to play by.

        It is Markdown that reads as plain text. Blank lines separate blocks, and each is a "#" or
        "##" heading, a paragraph on one line, or a list of "- " lines. Names are in `backticks`.
        """

    @abc.abstractmethod
    def _build_engine(self) -> Engine: ...

    @abc.abstractmethod
    def _build_full_state(self) -> FullState: ...

    @abc.abstractmethod
    def _event_layout(self) -> Mapping[str, EventKind]: ...

    @abc.abstractmethod
    def _record_events(self) -> RecordEvents: ...

    @abc.abstractmethod
    def _store(self, table: Records) -> dict[str, Any]:
        """The whole position, ready for JSON."""

    @abc.abstractmethod
    def _restore(self, position: dict[str, Any]) -> Records:
        """The inverse of `_store`. It must refuse all that compiled code cannot safely run."""

    @abc.abstractmethod
    def _describe(self, table: Records, seat: int | None) -> dict[str, Any]:
        """What a seat knows of the position, ready for JSON."""

    @abc.abstractmethod
    def _write_text(self, table: Records, seat: int | None) -> str:
        """What a seat knows of the position, in words."""

    @abc.abstractmethod
    def _legal_moves(self, view: View) -> list[Move]:
        """The choices of a seat that is to move, in words."""

    @abc.abstractmethod
    def _narrate(self, before: Records, action: int | None, notes: list[Note]) -> list[Entry]:
        """A move and all that followed from it; or the deal, if `action` is None."""


def _first_step(kind: type[Game]) -> None:
    """A compile worker's job. A blank table will do: it has no legal move, and no row is shown."""
    engine = kind().engine
    tables, no_rows = np.zeros(1, engine.table.dtype), np.zeros(0, np.int64)
    engine.kernels.apply_one(tables, engine.contents, 0, 0)
    engine.show_rows(tables, no_rows, no_rows)
