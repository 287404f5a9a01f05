"""These tests start Ray, so they run only by `make trainers`, with nothing but loopback."""

import secrets
import tempfile

import pytest

from tools import loopback_only

# Here and not in a fixture, since the test modules import Ray.
loopback_only.check()


@pytest.fixture(scope="session", autouse=True)
def ray_keeps_to_a_temporary_folder():
    # Short, because the paths of Ray's sockets must be.
    folder = tempfile.TemporaryDirectory(prefix="", dir="/tmp")
    with folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_TMPDIR", folder.name)
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        yield
