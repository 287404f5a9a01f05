"""Serving the browser table, for `pastryzoo play` and `pastryzoo replay --web`."""

import contextlib
import ipaddress
import sys
import threading
import webbrowser

from pastryzoo.app.commands.terminal import say
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.routes import Games
from pastryzoo.app.web.server import address_of, listen


def serve(
    lobby: Lobby, review: Review | None, host: str | None, port: int | None, no_browser: bool
) -> None:
    """Print the page's address, open it, and answer requests until Ctrl-C."""
    with listen(lobby, Games(review), host, port) as server, contextlib.suppress(KeyboardInterrupt):
        if not ipaddress.ip_address(server.host).is_loopback:
            say("Anyone who can reach this port can use the table: it has no password.", sys.stderr)
        address = address_of(server)
        say(f"The table is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser:
            # In a thread, since `webbrowser` waits for some browsers to exit.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
