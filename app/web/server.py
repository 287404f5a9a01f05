"""Listening, and opening the page."""

import contextlib
import ipaddress
import socket
import sys
import threading
import webbrowser

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from pastryzoo.app.commands.terminal import say
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.routes import Games, make_app
from pastryzoo.envs.util.checks import in_range

LOOPBACK = "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    timeout = 60
    """Browsers open connections that they never use."""

    def log(self, type: str, message: str, *args: object) -> None:
        pass


def listen(
    lobby: Lobby, games: Games, host: str | None = None, port: int | None = None
) -> BaseWSGIServer:
    host, port = host or LOOPBACK, in_range(port or 0, "the port", 0, 65535)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # Bound here, because Werkzeug would end the process over a port that is taken.
    try:
        bound = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise ValueError(f"cannot listen on {host}, port {port}: {cause}") from None
    with bound:
        address, port = bound.getsockname()[:2]
        return make_server(
            address,
            port,
            make_app(lobby, games, host),
            threaded=True,
            request_handler=_QuietHandler,
            fd=bound.fileno(),
        )


def address_of(server: BaseWSGIServer) -> str:
    host = ipaddress.ip_address(server.host)
    name = "localhost" if host.is_unspecified else f"[{host}]" if host.version == 6 else host
    return f"http://{name}:{server.port}/"


def serve(lobby: Lobby, games: Games, host: str | None, port: int | None, opens: bool) -> None:
    """Until Ctrl-C."""
    with listen(lobby, games, host, port) as server, contextlib.suppress(KeyboardInterrupt):
        if not ipaddress.ip_address(server.host).is_loopback:
            say("Anyone who can reach this port can use the table: it has no password.", sys.stderr)
        address = address_of(server)
        say(f"The table is at {address} (Ctrl-C stops it)")
        sys.stdout.flush()
        if opens:
            # In a thread, since some browsers are waited for.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
