"""A game needs no drawing, picks or heuristic. Proud Patissier is stripped of them here."""

import io

import pytest

from pastryzoo.app.cli import main
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.review import Review
from pastryzoo.benchmarks.speed import peers, run
from pastryzoo.envs import Replay, load, patissier_v0
from pastryzoo.envs.core.parts import Parts
from pastryzoo.envs.patissier.game import Patissier
from tests.app.web.serving import serving
from tests.app.web.test_server import deal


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
        ("replay game.json --picture end.png", "pictures"),
        ("balance patissier", "balance report"),
    ],
)
def test_a_command_names_the_part_that_it_lacks(stripped, command, lack, capsys):
    Replay(stripped.new_state(0)).save("game.json")
    assert main(command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"pastryzoo: patissier has no {lack}")


def test_the_browser_needs_no_optional_part(stripped):
    with serving(Lobby(stripped), Review(Replay(stripped.new_state(0)))) as served:
        position = served.ask(f"/api/games/{deal(served)}").json["position"]
        frame = served.ask("/api/replays/file/views/0/0").json
    assert [each["move"] for each in position["choices"]] == ["take old", "take new"]
    assert frame["text"] == stripped.new_state(0).to_text(0)
    assert position["picture"] is frame["picture"] is None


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
