"""Serving the browser table, for `pastryzoo play` and `pastryzoo replay --web`."""

import contextlib
import ipaddress
import sys
import threading
import webbrowser
from pathlib import Path

from pastryzoo.app.commands.terminal import say
from pastryzoo.app.web.arena.folder import Arena
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.routes import Games
from pastryzoo.app.web.server import address_of, listen
from pastryzoo.envs import Replay


def serve(lobby: Lobby, games: Games, host: str | None, port: int | None, no_browser: bool) -> None:
    """Print the page's address, open it, and answer requests until Ctrl-C."""
    with listen(lobby, games, host, port) as server, contextlib.suppress(KeyboardInterrupt):
        if not ipaddress.ip_address(server.host).is_loopback:
            say("Anyone who can reach this port can use the table: it has no password.", sys.stderr)
        address = address_of(server)
        say(f"The table is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser:
            # In a thread, since `webbrowser` waits for some browsers to exit.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()


def serve_replay(
    replay: Replay, network: str | None, host: str | None, port: int | None, no_browser: bool
) -> None:
    serve(Lobby(replay.game), Games(Review(replay, network)), host, port, no_browser)


def serve_arena(
    folder: Path, network: str | None, host: str | None, port: int | None, no_browser: bool
) -> None:
    arena = Arena(folder, network)
    serve(Lobby(arena.game), Games(arena=arena), host, port, no_browser)
