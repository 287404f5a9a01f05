"""Which games `pastryzoo check` checks. tests/envs/kit runs the checks themselves."""

import pytest

from pastryzoo.agents import check
from pastryzoo.app.cli import main


@pytest.fixture
def checked(monkeypatch):
    games = []
    monkeypatch.setattr(check, "results", lambda game: games.append(game) or [])
    return games


@pytest.mark.parametrize(
    ("arguments", "counts"),
    [
        ("patissier", [2, 3, 4]),
        ("sweet_mess", [1, 2, 3, 4]),
        ("patissier --players 3", [3]),
        ("patissier --option num_players=2", [2]),
    ],
)
def test_every_player_count_is_checked_unless_one_is_named(checked, arguments, counts):
    assert main(["check", *arguments.split(), "--option", "reward=rank"]) == 0
    assert [game.num_players for game in checked] == counts
    assert {game.options["reward"] for game in checked} == {"rank"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("patisier", "did you mean 'patissier'"),
        ("patissier --players 1", "num_players"),
        ("patissier --option recall=none", "bad option for patissier: recall"),
        ("patissier --option recal=table", "did you mean 'recall'"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_checked(checked, capsys, arguments, cause):
    assert main(["check", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err
    assert not checked
