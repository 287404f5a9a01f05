import pytest

from tests.app.web.browser import browsing


@pytest.fixture(scope="module")
def windows():
    """One of each size for a module's tests, because opening one costs more than some tests do."""
    if not (path := browsing.find_program("CHROMIUM", "chromium", "chromium-browser")):
        pytest.skip("Chromium is not installed; CHROMIUM may name its program")
    with browsing.chromium(path) as running:
        yield {screen: browsing.new_page(running, screen) for screen in browsing.SCREENS}


@pytest.fixture
def screen():
    """A test may be parametrized with others."""
    return "laptop"


@pytest.fixture
def page(windows, screen, served):
    """It asks for `served` so that it has left the page before that server stops."""
    page = windows[screen]
    page.faults.clear()
    yield page
    page.unroute_all(behavior="ignoreErrors")
    page.goto("about:blank")
    assert page.faults == []
