"""The table's own server, on a free port of loopback."""

import contextlib
import http.client
import json
import threading
from typing import NamedTuple

from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.routes import Games
from pastryzoo.app.web.server import address_of, listen
from pastryzoo.app.web.session import Session
from pastryzoo.envs import load


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Served:
    def __init__(self, server, games):
        self.server, self.games, self.address = server, games, address_of(server)

    def ask(self, path, body=None, headers=None):
        """A GET, or a POST if there is a body. A dictionary is sent as JSON."""
        method = "GET" if body is None else "POST"
        body = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Content-Type": "application/json"} | (headers or {})
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            text = response.read().decode(errors="replace")
            return Reply(response.status, dict(response.headers), text)

    def seat_at(self, state, seat, opponents=("random",)):
        """The key of a game that stands at this position."""
        session = Session(state.game, seat, opponents[: state.game.num_players - 1], 0)
        session.state = state.clone()
        return self.games.add(session)

    def session(self, key):
        with self.games.session(key) as session:
            return session


@contextlib.contextmanager
def serving(lobby=None, review=None, arena=None, port=None):
    games = Games(review, arena)
    with listen(lobby or Lobby(load("patissier", num_players=2)), games, port=port) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield Served(server, games)
        finally:
            server.shutdown()
            thread.join()
