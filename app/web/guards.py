"""Checks on every request: its host and origin, and the size and type of its body."""

import ipaddress
import json
import re
import secrets

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from pastryzoo.envs.util.checks import Model, validated

MAX_BYTES = 4096

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; object-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guard(app: Flask, host: str) -> None:
    """Add the checks and JSON error replies to `app`, which listens on `host`."""
    # By this, a page that was left open notices a new server, which may hold another game.
    headers = _HEADERS | {"Pastryzoo-Server": secrets.token_urlsafe(9)}

    @app.before_request
    def check_request() -> None:
        named = request.headers.get("Host", "").lower()
        if not is_own_host(named, host):
            abort(403, "this server does not answer to that Host")
        if request.headers.get("Origin", f"http://{named}").lower() != f"http://{named}":
            abort(403, "requests from other sites are refused")
        if (request.content_length or 0) > MAX_BYTES:
            abort(413, f"a request may have at most {MAX_BYTES} bytes")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in headers.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    @app.errorhandler(ValueError)
    def refuse_value(error: ValueError) -> tuple[Response, int]:
        return jsonify(error=str(error)), 400

    @app.errorhandler(OSError)
    @app.errorhandler(MemoryError)
    def report_failure(error: Exception) -> tuple[Response, int]:
        """A service or the machine failed. The game is kept, so the page can ask again."""
        return jsonify(error=str(error) or "out of memory"), 503


def is_own_host(header: str, host: str) -> bool:
    """Any port is allowed, for SSH tunnels. Other names are refused, against DNS rebinding."""
    match = _HOST.fullmatch(header)
    if not match:
        return False
    name = match["six"] or match["name"]
    if name in (*_LOOPBACK, host.lower()):
        return True
    try:
        ipaddress.ip_address(name)
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


def read_body(model: type[Model]) -> Model:
    # Another site's form cannot send this type, and its scripts would need a CORS preflight.
    if request.mimetype != "application/json":
        abort(415, "a request must be application/json")
    if request.content_length is None:
        abort(411, "a request must state its Content-Length")
    try:
        data = json.loads(request.get_data())
    except (ValueError, RecursionError):
        abort(400, "bad request: it is not JSON")
    return validated(model, data, "bad request")
