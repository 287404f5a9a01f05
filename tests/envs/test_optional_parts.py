"""A game needs no drawing, picks or heuristic. Proud Patissier is stripped of them here."""

import io

import pytest

from pastryzoo.app.cli import main
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.benchmarks.speed import peers, run
from pastryzoo.envs import GAMES, Replay, load, patissier_v0
from pastryzoo.envs.core.parts import Parts
from pastryzoo.envs.patissier.game import Patissier


@pytest.fixture
def stripped(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Patissier, "parts", Parts())
    return load("patissier", num_players=2)


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_the_tests_of_optional_parts_do_not_pass_over_our_own_games(name):
    assert load(name).parts.drawing
    assert load(name).parts.picks


@pytest.mark.parametrize(
    ("command", "lack"),
    [
        ("play patissier --no-browser", "pictures or browser table"),
        ("replay game.json --web --no-browser", "pictures or browser table"),
        ("replay game.json --picture end.png", "pictures or browser table"),
        ("balance patissier", "balance report"),
    ],
)
def test_a_command_names_the_part_that_it_lacks(stripped, command, lack, capsys):
    Replay(stripped.new_state(0)).save("game.json")
    assert main(command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"pastryzoo: patissier has no {lack}")


def test_the_lobby_lists_only_the_games_that_it_can_show(stripped):
    listed = Lobby(load("sweet_mess")).menu["games"]
    assert "sweet_mess" in listed
    assert stripped.name in GAMES.keys() - listed


def test_the_terminal_needs_no_optional_part(stripped, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert main(["play", "patissier", "--players", "2", "--terminal", "--seed", "0"]) == 0
    printed = capsys.readouterr().out
    assert "player_1 is greedy" in printed
    assert "Your move:" in printed
    assert printed.splitlines()[-2].split() == ["Total", *map(str, stripped.new_state(0).scores())]


def test_a_notebook_and_the_human_mode_show_the_text(stripped, capsys):
    env = patissier_v0.env(num_players=2, render_mode="human")
    env.reset(seed=0)
    state = env.unwrapped.game_state
    assert capsys.readouterr().out == state.to_text() + "\n\n"
    assert state._repr_svg_() is state.view(0)._repr_svg_() is None


def test_the_benchmark_leaves_out_the_search(stripped, monkeypatch):
    monkeypatch.setattr(peers, "is_installed", lambda peer: False)
    result = run.measure_speed([stripped.name], ["search"], repeats=1, seconds=0.01)
    assert not result.rates
    assert "search in Proud Patissier: it needs a heuristic" in result.left_out
