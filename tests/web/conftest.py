import pytest

from tests.web.serving import serving


@pytest.fixture
def served():
    with serving() as running:
        yield running
