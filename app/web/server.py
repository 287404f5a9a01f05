"""The HTTP server of the browser table."""

import ipaddress
import socket

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.routes import Games, make_app
from pastryzoo.envs.util.checks import in_range

LOOPBACK = "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    timeout = 60
    """In seconds. Browsers open spare connections, and each holds a thread."""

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
