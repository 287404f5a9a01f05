"""The page's requests. Their routes are pinned: see docs/compatibility.md."""

import contextlib
import json
import mimetypes
import re
import reprlib
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from flask import Flask, Response, abort, request, send_file

from pastryzoo.app.web import payloads
from pastryzoo.app.web.arena.folder import Arena
from pastryzoo.app.web.arena.listing import Query
from pastryzoo.app.web.graph import graph_of
from pastryzoo.app.web.guards import guard, read_body
from pastryzoo.app.web.lobby import Lobby, Setup
from pastryzoo.app.web.payloads import Payload
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.session import Session, advise
from pastryzoo.app.web.viewpoint import SPECTATOR, Viewpoint
from pastryzoo.envs.drawing.lettering import font_file
from pastryzoo.envs.state import moves_of
from pastryzoo.envs.util.checks import Stored, validated

MAX_GAMES = 64
FILE_KEY = "file"
"""The key of the replay that `pastryzoo replay --web` opened."""
_ARENA_KEY = re.compile(r"game-([0-9]{1,12})")
_REPORT_POLICY = (
    "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"
)
"""The folder may be a stranger's, so its report can run no script and load nothing."""


class _Step(Stored):
    step: int


class _Move(_Step):
    move: str


@dataclass
class _Slot:
    session: Session
    review: Review | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Games:
    """What the command opened; and the sessions used last, under keys that cannot be guessed."""

    def __init__(self, file_review: Review | None = None, arena: Arena | None = None) -> None:
        self.file_review, self.arena = file_review, arena
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, session: Session) -> str:
        key = secrets.token_urlsafe(16)
        with self._lock:
            self._slots[key] = _Slot(session)
            if len(self._slots) > MAX_GAMES:
                self._slots.popitem(last=False)
        return key

    @contextlib.contextmanager
    def session(self, key: str, body: _Step | None = None) -> Iterator[Session]:
        slot = self._find(key)
        with slot.lock:
            if body and body.step != slot.session.step:
                abort(409, "the game has moved on since this page was drawn")
            yield slot.session

    def review(self, key: str) -> Review:
        if self.file_review and key == FILE_KEY:
            return self.file_review
        if self.arena and (numbered := _ARENA_KEY.fullmatch(key)):
            return self.arena.review(int(numbered[1]))
        slot = self._find(key)
        with slot.lock:
            if not slot.session.is_over:
                abort(409, "a replay shows the hidden cards, so finish the game or give up first")
            slot.review = slot.review or Review(slot.session.replay())
            return slot.review

    def _find(self, key: str) -> _Slot:
        with self._lock:
            if key not in self._slots:
                abort(404, "this server does not have that game; it may have been restarted")
            self._slots.move_to_end(key)
            return self._slots[key]


def make_app(lobby: Lobby, games: Games, host: str) -> Flask:
    # Windows may have another type on record, which a browser would not run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    guard(app, host)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/fonts/<any(regular, bold):weight>.ttf")
    def font(weight: str) -> Response:
        """The font with which the pictures' texts were measured."""
        return send_file(font_file(weight == "bold"), "font/ttf")

    @app.get("/api/menu")
    def menu() -> Payload:
        replay = FILE_KEY if games.file_review else None
        return lobby.menu | {"replay": replay, "arena": games.arena is not None}

    @app.post("/api/games")
    def deal() -> Payload:
        return {"key": games.add(lobby.deal(read_body(Setup)))}

    _add_playing(app, games)
    _add_reviewing(app, games)
    _add_arena(app, games)
    return app


def _add_playing(app: Flask, games: Games) -> None:
    @app.get("/api/games/<key>")
    def game(key: str) -> Payload:
        with games.session(key) as session:
            cover = payloads.cover(session.game, session.names)
            return {"cover": cover, "position": payloads.position(session, _is_narrow())}

    @app.post("/api/games/<key>/move")
    def move(key: str) -> Payload:
        body = read_body(_Move)
        with games.session(key, body) as session:
            legal = {each.name: each.actions for each in moves_of(session.decision())}
            if body.move not in legal:
                raise ValueError(f"{reprlib.repr(body.move)} is not a legal move now")
            session.play(legal[body.move])
            return payloads.position(session, _is_narrow())

    @app.post("/api/games/<key>/opponent")
    def opponent(key: str) -> Payload:
        with games.session(key, read_body(_Step)) as session:
            session.let_opponent_move()
            return payloads.position(session, _is_narrow())

    @app.post("/api/games/<key>/give-up")
    def give_up(key: str) -> Payload:
        with games.session(key, read_body(_Step)) as session:
            session.give_up()
            return payloads.position(session, _is_narrow())

    @app.post("/api/games/<key>/hint")
    def hint(key: str) -> Payload:
        with games.session(key, read_body(_Step)) as session:
            view, adviser = session.decision(), session.adviser
        # Outside the lock, so that the person need not wait for it.
        return {"adviser": adviser, "move": advise(view, adviser).name}


def _add_reviewing(app: Flask, games: Games) -> None:
    @app.get("/api/replays/<key>")
    def replay(key: str) -> Payload:
        review = games.review(key)
        return {
            "cover": payloads.cover(review.game, review.replay.agents),
            "moves": len(review.moves),
            "network": review.network,
        }

    @app.get("/api/replays/<key>/frames/<int:moves>")
    def frame(key: str, moves: int) -> Payload:
        """`moves` counts every action, as the replay's file does."""
        viewpoint = Viewpoint(games.review(key), request.args.get("seat", SPECTATOR))
        return payloads.frame(viewpoint, moves, _is_narrow())

    @app.get("/api/replays/<key>/views/<seat>/<int:moves>")
    def view(key: str, seat: str, moves: int) -> Payload:
        """`moves` counts those that this viewpoint noticed, or the one that `counted_by` names."""
        viewpoint = Viewpoint(review := games.review(key), seat)
        counter = Viewpoint(review, request.args.get("counted_by", seat))
        moves = viewpoint.moves_noticed(counter.actions_made(moves))
        shown = payloads.frame(viewpoint, viewpoint.actions_made(moves), _is_narrow())
        return shown | {"moves": moves, "length": viewpoint.length}

    @app.get("/api/replays/<key>/views/<seat>/graph")
    def graph(key: str, seat: str) -> Payload:
        return graph_of(Viewpoint(games.review(key), seat))

    @app.get("/api/replays/<key>/estimates/<int:seat>")
    def estimates(key: str, seat: int) -> Payload:
        review = games.review(key)
        if seat >= review.game.num_players:
            abort(404, "this game has no such seat")
        found = review.assessments_of(seat).items()
        return {"points": [(made, each.win_shares.round(4).tolist()) for made, each in found]}

    @app.get("/api/replays/<key>/file")
    def file(key: str) -> Response:
        replay = games.review(key).replay
        response = Response(json.dumps(replay.to_dict()) + "\n", mimetype="application/json")
        response.headers.set(
            "Content-Disposition", "attachment", filename=f"{replay.game.name}-replay.json"
        )
        return response


def _add_arena(app: Flask, games: Games) -> None:
    def opened() -> Arena:
        return games.arena or abort(404, "this server has no arena: run pastryzoo replay DIR --web")

    @app.get("/api/arena")
    def arena() -> Payload:
        return opened().summary()

    @app.get("/api/arena/games")
    def arena_games() -> Payload:
        return opened().listing().page(validated(Query, request.args.to_dict(), "bad filter"))

    @app.get("/api/arena/report")
    def report() -> Response:
        if not (path := opened().report).is_file():
            abort(404, "this run has no report, since it has not finished")
        response = send_file(path, "text/html")
        response.headers["Content-Security-Policy"] = _REPORT_POLICY
        return response


def _is_narrow() -> bool:
    return request.args.get("layout") == "narrow"
