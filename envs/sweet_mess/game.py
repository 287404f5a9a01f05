"""Sweet Mess as a `Game`."""

import os
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, field_validator

from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.events import RecordEvents
from pastryzoo.envs.core.full_state import FullState, compiled_full_state
from pastryzoo.envs.core.parts import Parts
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.events import EventKind
from pastryzoo.envs.game import BaseOptions, Game
from pastryzoo.envs.history import Entry, Event, Note
from pastryzoo.envs.state import View
from pastryzoo.envs.sweet_mess import engine
from pastryzoo.envs.sweet_mess.model.actions import ACTION_NAMES
from pastryzoo.envs.sweet_mess.model.components import MOST_ROUNDS
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.observation import events, hidden
from pastryzoo.envs.sweet_mess.observation.description import describe
from pastryzoo.envs.sweet_mess.observation.labels import Catalogue
from pastryzoo.envs.sweet_mess.observation.tensor import LAYOUT
from pastryzoo.envs.sweet_mess.pack.loading import load_pack
from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.reader import HOUSE, read_pack
from pastryzoo.envs.sweet_mess.serialization import saving
from pastryzoo.envs.sweet_mess.text.moves import legal_moves
from pastryzoo.envs.sweet_mess.text.narration import narrate
from pastryzoo.envs.sweet_mess.text.points import final_points, with_points
from pastryzoo.envs.sweet_mess.text.rules import MODULES, write_rules
from pastryzoo.envs.sweet_mess.text.view import ROBOT_NAME, write_text
from pastryzoo.envs.util.checks import Whole
from pastryzoo.envs.util.moves import Move
from pastryzoo.envs.util.rules_text import plain_rules, typed_rules


class Options(BaseOptions):
    num_players: Whole = Field(4, ge=1, le=4)
    super_leftovers: bool = False
    hands: bool = False
    bench_benefits: bool = False
    difficulty: Literal["easy", "normal", "hard"] = "normal"
    max_rounds: Whole = Field(60, ge=1, le=MOST_ROUNDS)
    pack: Any = HOUSE
    """The word "house", a folder, or a pack's whole content: a `Pack`, or its dictionary."""

    @field_validator("pack")
    @classmethod
    def _as_plain_data(cls, pack: Any) -> Any:
        if isinstance(pack, Pack):
            return pack.to_dict()
        if not isinstance(pack, os.PathLike):
            return pack
        # `Path` drops a leading "./", which would turn a folder called house into the word.
        is_own_house = os.fspath(pack) == HOUSE and os.path.isdir(pack)
        return f"./{HOUSE}" if is_own_house else os.fspath(pack)


class SweetMess(Game):
    name = "sweet_mess"
    title = "Sweet Mess"
    version = 0
    parts = Parts(
        drawing="pastryzoo.envs.sweet_mess.drawing",
        picks="pastryzoo.envs.sweet_mess.picks",
        habits="pastryzoo.envs.sweet_mess.habits:HABITS",
        heuristic="pastryzoo.agents.sweet_mess.heuristic.styles",
        search_guide="pastryzoo.agents.sweet_mess.guide:GUIDE",
        encodings="pastryzoo.agents.sweet_mess.encoding:ENCODINGS",
        champion="pastryzoo.agents.sweet_mess.champion:CONFIG",
        weights="pastryzoo.agents.network.shipped:FOLDER",
        luck="pastryzoo.agents.sweet_mess.luck:MODEL",
        training="pastryzoo.agents.sweet_mess:TRAINING",
        families="pastryzoo.agents.sweet_mess.families",
        random_options="pastryzoo.envs.sweet_mess.pack.generator:draw_options",
    )
    _action_names = ACTION_NAMES
    _options_model = Options
    _options: Options

    def __reduce__(self) -> tuple[Any, ...]:
        # The content travels too: the folder may have changed, or not exist where this is opened.
        options = dict(self._options)
        if options["pack"] == HOUSE:
            return super().__reduce__()
        return _unpickle, (options, self._catalogue.pack.to_dict())

    def __repr__(self) -> str:
        text, source = super().__repr__(), self._options.pack
        return text.replace(repr(source), "{...}") if isinstance(source, dict) else text

    @property
    def pack_hash(self) -> str:
        return self._catalogue.pack.hash

    def rules_text(self) -> str:
        return typed_rules(self._rules_source())

    def _plain_rules(self) -> str:
        return plain_rules(self._rules_source())

    def _with_points(self, text: str) -> str:
        return with_points(text, self._content.robot_bonus)

    def _final_points(self, table: Records) -> list[Event]:
        return final_points(self._describe(table, None))

    def _side_scores(self, table: Records) -> dict[str, int]:
        robot = self._describe(table, None)["robot"]
        return super()._side_scores(table) | ({ROBOT_NAME: robot["score"]} if robot else {})

    def _rules_source(self) -> str:
        options = self._options
        modules = [name for name in MODULES if getattr(options, name)]
        return write_rules(
            self._catalogue.pack, self.num_players, modules, options.difficulty, options.max_rounds
        )

    def _portable_options(self) -> dict[str, Any]:
        if self._options.pack == HOUSE:
            return self.options
        return self.options | {"pack": self._catalogue.pack.to_dict()}

    def _build_engine(self) -> Engine:
        options = self._options
        if isinstance(options.pack, dict):
            pack = Pack.from_dict(options.pack)
            # A copy, since the caller may go on to edit its dictionary for another game.
            self._options = options.model_copy(update={"pack": pack.to_dict()})
        else:
            pack = read_pack(options.pack, name_folder=True)
        self._catalogue = Catalogue(pack)
        contents, content = Content.blank()
        self._content = content
        content.num_players, content.num_sides = self.num_players, max(self.num_players, 2)
        content.has_super_leftovers, content.has_hands = options.super_leftovers, options.hands
        content.max_rounds = options.max_rounds
        load_pack(
            content, pack, bench_benefits=options.bench_benefits, difficulty=options.difficulty
        )
        return Engine(engine, Table, contents, LAYOUT, self.num_actions, options.reward)

    def _build_full_state(self) -> FullState:
        return compiled_full_state(self.engine, hidden)

    def _event_layout(self) -> Mapping[str, EventKind]:
        return events.event_layout(self._catalogue)

    def _record_events(self) -> RecordEvents:
        return events.record

    def _store(self, table: Records) -> dict[str, Any]:
        return saving.store(Table(table[0]), self._content, self._catalogue)

    def _restore(self, position: dict[str, Any]) -> Records:
        return saving.restore(position, self._content, self._catalogue)

    def _describe(self, table: Records, seat: int | None) -> dict[str, Any]:
        return describe(Table(table[0]), self._content, self._catalogue, seat)

    def _write_text(self, table: Records, seat: int | None) -> str:
        return write_text(self._describe(table, seat), seat)

    def _legal_moves(self, view: View) -> list[Move]:
        return legal_moves(view)

    def _narrate(self, before: Records, action: int | None, notes: list[Note]) -> list[Entry]:
        return narrate(self._catalogue, self.num_players, action, notes)


def _unpickle(options: dict[str, Any], content: dict[str, Any]) -> SweetMess:
    game = SweetMess(**options | {"pack": content})
    game._options = Options(**options)
    return game
