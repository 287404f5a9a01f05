"""Settings in the spec of a user's class."""

from pathlib import Path

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.runner.entrants import enter
from pastryzoo.envs import load

GAME = load("petit_four")


class Typed:
    def __init__(self, game, seed, width: int = 8, label="a", *, file: Path | None = None, copy=0):
        self.settings = width, label, file, copy

    def act(self, view):
        return 0


class Open(Typed):
    def __init__(self, game, seed, needed: "Unimported", **settings):  # noqa: F821
        self.settings = needed, settings


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("Typed", (8, "a", None, 0)),
        ("Typed:width=64, label=007,file=C:/a.pt", (64, "007", Path("C:/a.pt"), 0)),
        ("Typed:copy=1e-3", (8, "a", None, 0.001)),
        (
            "Open:needed=True,a=2,b=x y,c=None,d=false",
            (True, {"a": 2, "b": "x y", "c": None, "d": False}),
        ),
    ],
)
def test_settings_are_read_by_their_parameters(text, settings):
    assert make_agent(f"{__name__}:{text}", GAME).settings == settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Typed:widht=3", "did you mean 'width'"),
        ("Typed:width=wide", "width: input should be a valid integer"),
        ("Typed:width", "must be written key=value"),
        ("Typed:width=1,width=2", "given twice"),
        ("Typed:seed=1", "unknown .* setting 'seed'"),
        ("Open:a=1", "needed: field required"),
    ],
)
def test_a_bad_setting_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        make_agent(f"{__name__}:{text}", GAME)


def test_settings_are_part_of_an_agents_fingerprint():
    entrants = enter(GAME, [f"{__name__}:Typed:width={width}" for width in (1, 2)])
    assert len({None, *(each.fingerprint for each in entrants)}) == 3
