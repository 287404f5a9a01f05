"""A program written against one release must work in every later one."""

import pytest

from tests.compatibility.surface import arguments, pinned, surface


@pytest.fixture(scope="module")
def today():
    return surface()


def test_no_public_name_or_flag_is_gone_or_changed(today):
    assert sorted(pinned() - today) == []


def test_every_public_name_and_flag_is_pinned(today):
    assert sorted(today - pinned()) == [], "run python -m tests.compatibility.surface"


@pytest.mark.parametrize(
    ("later", "is_kept"),
    [
        (lambda game, seed=0, *, games=1, more=None: None, True),
        (lambda game, seed=0, games=1: None, True),
        (lambda game, seed=0, *, games=1, more: None, False),
        (lambda game, more=None, seed=0, *, games=1: None, False),
        (lambda game, *, seed=0, games=1: None, False),
        (lambda name, seed=0, *, games=1: None, False),
        (lambda game, seed=1, *, games=1: None, False),
    ],
)
def test_the_pins_tell_a_break_from_an_addition(later, is_kept):
    released = set(arguments("play", lambda game, seed=0, *, games=1: None))
    assert (released <= set(arguments("play", later))) == is_kept
