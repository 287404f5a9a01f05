import pytest

from tests.app.web.serving import serving


@pytest.fixture
def served():
    with serving() as running:
        yield running
