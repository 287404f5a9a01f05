import pytest

from pastryzoo.training import logs


@pytest.fixture
def no_curve(monkeypatch):
    """Drawing takes longer than a small run."""
    monkeypatch.setattr(logs, "draw_curve", lambda *arguments: None)
