"""`BaseGame`: the class that a new game extends."""

import abc
import functools
import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

import pydantic

from pastryzoo.envs.core.contract import MAX_SEATS, NOBODY
from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.events import RecordEvents
from pastryzoo.envs.core.features import Layout
from pastryzoo.envs.core.full_state import FullState
from pastryzoo.envs.core.legal import words_for
from pastryzoo.envs.core.records import Records, duplicate, uint64
from pastryzoo.envs.events import EventKind
from pastryzoo.envs.game import BaseOptions, Game
from pastryzoo.envs.history import Entry, Event, Note, seat_name
from pastryzoo.envs.kit.events import event_layout, record_for
from pastryzoo.envs.kit.full_state import full_state
from pastryzoo.envs.kit.rules import Rules, engine_rules
from pastryzoo.envs.kit.storing import from_data, to_data
from pastryzoo.envs.registry import VERSIONS, register_game
from pastryzoo.envs.state import View
from pastryzoo.envs.util.checks import Stored, Whole, require, validated
from pastryzoo.envs.util.moves import Move

Known = dict[str, Any]

_NOT_STORED = ("legal", "seed", "num_players")


class _StoredPosition(Stored):
    generator: Annotated[str, pydantic.Field(pattern=r"^[0-9a-f]{16}$")]
    """The table's seed. As text, because many readers of JSON would round so large a number."""
    table: dict[str, Any]


class BaseGame(Game):
    """A game built from the kit.

    A subclass sets `name`, `title`, `action_names` and `rules`, and writes `rules_text`,
    `describe` and `validate`. All else has a default. A `table` is an instance of `rules.table`,
    and a `seat` of None is a spectator.
    """

    version: ClassVar[int] = 0
    min_players: ClassVar[int] = 2
    """Also the default of `num_players`."""
    max_players: ClassVar[int] = 2
    action_names: ClassVar[Sequence[str]]
    """In lowercase, and the same for every player count and option."""
    rules: ClassVar[Rules]
    options_model: ClassVar[type[BaseOptions]] = BaseOptions
    """A pydantic model of the game's options, each with a default."""

    def __init_subclass__(cls) -> None:
        if not 2 <= cls.min_players <= cls.max_players <= MAX_SEATS:
            raise ValueError(
                f"{cls.__name__}: min_players and max_players must be in order, and from 2 to "
                f"{MAX_SEATS}, not {cls.min_players} and {cls.max_players}"
            )
        count = pydantic.Field(cls.min_players, ge=cls.min_players, le=cls.max_players)
        cls._options_model = pydantic.create_model(
            "Options", __base__=cls.options_model, num_players=(Whole, count)
        )
        cls._action_names = getattr(cls, "action_names", ())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), dict(self._options))

    @abc.abstractmethod
    def describe(self, table: Any, seat: int | None) -> Known:
        """What a seat knows of a position, ready for JSON. The default texts are made from it.

        :param table: The position.
        :param seat: The seat whose knowledge it is, or None for a spectator.
        """

    @abc.abstractmethod
    def validate(self, table: Any) -> None:
        """Refuse, with `require`, a stored position that the rules cannot reach or safely run.

        :param table: The position. Its fields' types and `current_player` are checked already.
        """

    def fill_content(self, content: Any) -> None:
        """Write `self.options`, and whatever else never changes, where the rules can read it.

        :param content: An instance of `rules.content`, which is zero but for the player count.
        """

    def deal_probability(self, table: Any) -> float | None:
        """How likely a deal is. With it, a small game can be solved exactly. By default, None.

        The deal must be the game's only chance. Two deals are the same if their tables are.

        :param table: A position as `rules.deal` left it.
        """
        return None

    def write_text(self, known: Known, seat: int | None) -> str:
        """A position in words. By default, a line for each key.

        :param known: What `describe` gave for the seat.
        :param seat: The reader, or None for a spectator.
        """
        return "\n".join(_facts(known, {}))

    def explain(self, known: Known, action: int) -> str:
        """What a legal action amounts to, for people and language models. By default, nothing.

        :param known: What `describe` gave for the seat to move.
        :param action: The action's number.
        """
        return ""

    def narrate_deal(self, table: Any) -> list[Entry]:
        """The first entries of a history. By default, what `describe` shows each seat.

        :param table: The position as it was dealt.
        """
        return self._changes(None, table)

    def narrate(self, before: Any, action: int, after: Any) -> list[Entry]:
        """A move, and then all that followed from it.

        By default only the mover is told the action, and each seat what changed in `describe`.

        :param before: The position before the move.
        :param action: The action's number. The mover's own first event must have its name.
        :param after: The position after it.
        """
        seat, name = before.current_player, self.action_names[action]
        public = Event(seat, None, f"{seat_name(seat)} moves")
        private = Event(seat, name, f"{seat_name(seat)} chooses {name}")
        return [Entry(public, private, (seat,)), *self._changes(before, after)]

    def _changes(self, before: Any, after: Any) -> list[Entry]:
        def facts(seat: int | None) -> list[str]:
            old = {} if before is None else self.describe(before, seat)
            return _facts(self.describe(after, seat), old)

        public = facts(None)
        entries = [Entry(Event(None, None, "; ".join(public)))] if public else []
        for seat in range(self.num_players):
            if private := [fact for fact in facts(seat) if fact not in public]:
                text = f"{seat_name(seat)} sees {'; '.join(private)}"
                entries.append(Entry(None, Event(seat, None, text), (seat,)))
        return entries

    def _build_engine(self) -> Engine:
        contents, content = self.rules.content.blank()
        content.num_players = content.num_sides = self.num_players
        self.fill_content(content)
        rules, table, layout = _engine_parts(self.rules, self.num_actions, type(self).__module__)
        return Engine(rules, table, contents, layout, self.num_actions, self._options.reward)

    def _build_full_state(self) -> FullState:
        return full_state(self.engine, self._stored_fields)

    def _event_layout(self) -> Mapping[str, EventKind]:
        return event_layout(self.action_names, self.engine.layout)

    def _record_events(self) -> RecordEvents:
        return record_for(self.engine.rules)  # type: ignore[arg-type]

    def _store(self, table: Records) -> Known:
        fields = {name: to_data(table[0][name]) for name in self._stored_fields}
        return {"generator": f"{table['seed'][0]:016x}", "table": fields}

    def _restore(self, position: Known) -> Records:
        stored = validated(_StoredPosition, position, "bad state")
        tables, table = self.engine.table.blank()
        fields = tables[self._stored_fields]
        fields[0] = from_data(stored.table, fields[0], "table")
        table.seed, table.num_players = int(stored.generator, 16), self.num_players
        require(NOBODY <= table.current_player < self.num_players, "current_player is no seat")
        self.validate(table)
        self.engine.rules.update_first(tables, self.engine.contents)  # type: ignore[attr-defined]
        return tables

    @property
    def _stored_fields(self) -> list[str]:
        return [name for name in self.engine.table.fields if name not in _NOT_STORED]

    def _describe(self, table: Records, seat: int | None) -> Known:
        return self.describe(self.engine.table(table[0]), seat)

    def _write_text(self, table: Records, seat: int | None) -> str:
        return self.write_text(self._describe(table, seat), seat)

    def _legal_moves(self, view: View) -> list[Move]:
        known = view.to_dict()
        return [
            Move(self.action_names[action], (action,), self.explain(known, action))
            for action in view.legal_actions()
        ]

    def _narrate(self, before: Records, action: int | None, notes: list[Note]) -> list[Entry]:
        engine = self.engine
        if action is None:
            return self.narrate_deal(engine.table(before[0]))
        after = duplicate(before)
        engine.kernels.apply_one(after, engine.contents, 0, action)
        return self.narrate(engine.table(before[0]), action, engine.table(after[0]))


def _facts(known: Known, old: Known) -> list[str]:
    changed = (key for key in known if key not in old or known[key] != old[key])
    return [f"{key}: {json.dumps(known[key], ensure_ascii=False)}" for key in changed]


@functools.cache
def _engine_parts(rules: Rules, num_actions: int, module: str) -> tuple[Any, Any, Layout]:
    """Made once, so that all of a game's instances share their compiled code."""
    table = type("Table", (rules.table,), {"legal": uint64(words_for(num_actions))})
    layout = Layout(rules.observation)
    return engine_rules(rules, layout, module), table, layout


def _unpickle(kind: type[BaseGame], options: Known) -> BaseGame:
    game = kind(**options)
    # A worker that is sent a game may go on to ask for it by name.
    if game.versioned_name not in VERSIONS:
        register_game(game.versioned_name, kind)
    return game
