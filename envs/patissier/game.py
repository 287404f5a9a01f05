"""Proud Patissier as a `Game`."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.events import RecordEvents
from pastryzoo.envs.core.full_state import FullState, compiled_full_state
from pastryzoo.envs.core.parts import Parts
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.events import EventKind
from pastryzoo.envs.game import BaseOptions, Game
from pastryzoo.envs.history import Entry, Event, Note
from pastryzoo.envs.patissier import engine
from pastryzoo.envs.patissier.model.actions import ACTION_NAMES
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table
from pastryzoo.envs.patissier.observation import events, hidden
from pastryzoo.envs.patissier.observation.description import describe
from pastryzoo.envs.patissier.observation.tensor import LAYOUT
from pastryzoo.envs.patissier.serialization import saving
from pastryzoo.envs.patissier.text.moves import legal_moves
from pastryzoo.envs.patissier.text.narration import final_points, narrate
from pastryzoo.envs.patissier.text.rules import write_rules
from pastryzoo.envs.patissier.text.view import write_text
from pastryzoo.envs.state import View
from pastryzoo.envs.util.checks import Whole
from pastryzoo.envs.util.moves import Move
from pastryzoo.envs.util.rules_text import plain_rules, typed_rules


class Options(BaseOptions):
    num_players: Whole = Field(4, ge=2, le=4)
    sudden_decline: Literal["least", "most"] = "least"
    recall: Literal["perfect", "table"] = "perfect"


class Patissier(Game):
    name = "patissier"
    title = "Proud Patissier"
    version = 0
    parts = Parts(
        drawing="pastryzoo.envs.patissier.drawing",
        picks="pastryzoo.envs.patissier.picks",
        habits="pastryzoo.envs.patissier.habits:HABITS",
        heuristic="pastryzoo.agents.patissier.heuristic.styles",
        search_guide="pastryzoo.agents.patissier.guide:GUIDE",
        encodings="pastryzoo.agents.patissier.encoding:ENCODINGS",
        weights="pastryzoo.agents.network.shipped:FOLDER",
        champion="pastryzoo.agents.patissier.champion:CONFIG",
        luck="pastryzoo.agents.patissier.luck:MODEL",
        training="pastryzoo.agents.patissier:TRAINING",
        families="pastryzoo.agents.patissier.families",
        random_options="pastryzoo.envs.patissier.random_options:draw_options",
    )
    _action_names = ACTION_NAMES
    _options_model = Options
    _options: Options

    def rules_text(self) -> str:
        return typed_rules(self._rules_source())

    def _plain_rules(self) -> str:
        return plain_rules(self._rules_source())

    def _rules_source(self) -> str:
        return write_rules(self.num_players, self._options.sudden_decline, self._options.recall)

    def _final_points(self, table: Records) -> list[Event]:
        return final_points(Table(table[0]))

    def _build_engine(self) -> Engine:
        contents, content = Content.blank()
        content.num_players = content.num_sides = self.num_players
        content.declines_most_popular = self._options.sudden_decline == "most"
        content.has_perfect_recall = self._options.recall == "perfect"
        return Engine(engine, Table, contents, LAYOUT, self.num_actions, self._options.reward)

    def _build_full_state(self) -> FullState:
        return compiled_full_state(self.engine, hidden)

    def _event_layout(self) -> Mapping[str, EventKind]:
        return events.event_layout()

    def _record_events(self) -> RecordEvents:
        return events.record

    def _store(self, table: Records) -> dict[str, Any]:
        return saving.store(Table(table[0]))

    def _restore(self, position: dict[str, Any]) -> Records:
        return saving.restore(position, Content(self.engine.contents[0]))

    def _describe(self, table: Records, seat: int | None) -> dict[str, Any]:
        known = describe(Table(table[0]), seat, self._options.recall == "perfect")
        return known | {"sudden_decline": self._options.sudden_decline}

    def _write_text(self, table: Records, seat: int | None) -> str:
        return write_text(self._describe(table, seat), seat)

    def _legal_moves(self, view: View) -> list[Move]:
        return legal_moves(view)

    def _narrate(self, before: Records, action: int | None, notes: list[Note]) -> list[Entry]:
        return narrate(Table(before[0]), action, notes)
