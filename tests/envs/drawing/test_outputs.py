"""Render modes and picture files."""

import copy
import sys
import types

import gymnasium
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from pettingzoo.test import render_test
from PIL import Image

from pastryzoo.app.cli import main
from pastryzoo.envs import Replay, load, patissier_v0, rendering, sweet_mess_v0
from pastryzoo.envs.drawing.raster import to_image
from tests.support.tables import MODULES, decisions


def pixels(state, seat=None):
    return np.array(to_image(state.to_svg(seat)))


def step(env):
    env.step(env.game_state.legal_actions()[0])


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(rendering, "RENDER_FPS", 1000)


def test_pettingzoos_render_test_passes_for_a_solo_game_with_every_module():
    assert sweet_mess_v0.env().metadata["render_modes"] == ["human", "ansi", "rgb_array"]
    render_test(lambda **mode: sweet_mess_v0.env(**mode, num_players=1, **MODULES))


def test_rgb_array_is_a_spectators_picture_or_the_learners():
    env = patissier_v0.env(num_players=2, render_mode="rgb_array")
    single = gymnasium.make(
        "pastryzoo/Patissier-v0", num_players=2, render_mode="rgb_array", seat=0
    )
    env.reset(seed=0)
    single.reset(seed=0)
    assert np.array_equal(env.render(), pixels(env.game_state))
    own = single.render()
    assert np.array_equal(own, pixels(single.unwrapped.game_state, 0))
    assert not np.array_equal(own, pixels(single.unwrapped.game_state))


def test_text_is_drawn_with_the_packaged_font():
    svg = load("patissier").new_state(0).to_svg()
    assert to_image(svg) != to_image(svg.replace("Proud Patissier</text>", "Plain Baker</text>"))


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_human_keeps_one_window_until_it_is_closed(monkeypatch, capsys):
    monkeypatch.setattr(FigureCanvasAgg, "required_interactive_framework", "headless")
    pyplot.close("all")
    env = patissier_v0.env(num_players=2, render_mode="human")
    env.reset(seed=0)
    step(env)
    (number,) = pyplot.get_fignums()
    (image,) = pyplot.figure(number).axes[0].images
    assert np.array_equal(image.get_array(), pixels(env.game_state))
    assert copy.deepcopy(env).game_state.to_dict() == env.game_state.to_dict()
    pyplot.close(number)
    step(env)
    assert pyplot.get_fignums() == []
    env.close()
    env.reset(seed=0)
    assert len(pyplot.get_fignums()) == 1
    env.close()
    assert pyplot.get_fignums() == []
    assert capsys.readouterr().out == ""


def test_human_redraws_one_output_for_each_cell_of_a_notebook(monkeypatch):
    outputs = []

    def display(picture, raw, display_id):
        outputs.append(shown := dict(picture))
        return types.SimpleNamespace(update=lambda later, raw: shown.update(later))

    shell = types.SimpleNamespace(kernel=None, execution_count=1)
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    env = patissier_v0.env(render_mode="human")
    env.reset(seed=0)
    step(env)
    assert [output["image/svg+xml"] for output in outputs] == [env.game_state.to_svg()]
    shell.execution_count = 2
    step(env)
    assert len(outputs) == 2


@pytest.fixture
def saved(tmp_path, monkeypatch):
    state = load("patissier", num_players=2).new_state(0)
    for _ in range(8):
        state.apply(state.legal_actions()[0])
    monkeypatch.chdir(tmp_path)
    Replay(state).save("game.json")
    return Replay(state)


def test_a_replay_is_saved_as_svg_png_and_gif(saved, tmp_path, capsys):
    draw = ["replay", "game.json", "--picture"]
    assert main([*draw, "a.svg", "--moves", "3", "--seat", "1"]) == 0
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == saved.state(3).to_svg(1)
    assert main([*draw, "new/a.PNG"]) == 0
    assert np.array_equal(Image.open("new/a.PNG").convert("RGB"), pixels(saved.state()))
    assert main([*draw, "a.gif", "--frames", "3", "--moves", "6"]) == 0
    with Image.open("a.gif") as gif:
        assert gif.n_frames == 3
        for frame, moves in ((0, 0), (2, 6)):
            gif.seek(frame)
            error = np.array(gif.convert("RGB"), int) - pixels(saved.state(moves))
            assert np.abs(error).mean() < 0.6
    assert capsys.readouterr().out == "Wrote a.svg\nWrote new/a.PNG\nWrote a.gif\n"


def test_a_gif_does_not_show_in_how_many_steps_a_rival_bid(tmp_path):
    state = decisions("patissier-2")["sealed"]
    game, data = state.game, state.to_dict()
    bidder = 1 - data["host"]
    data |= {"current_player": bidder}
    data["players"][bidder] |= {"livres": 150, "bid": 0}
    for name, actions in (("small", ["bid 1"]), ("large", ["bid +64", "bid +64", "bid 1"])):
        state = game.state_from_dict(data)
        for action in actions:
            state.apply(game.parse_action(action))
        Replay(state).save_picture(tmp_path / f"{name}.gif", seat=data["host"])
    assert (tmp_path / "small.gif").read_bytes() == (tmp_path / "large.gif").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--picture a.jpg", "choose from .png, .svg, .gif"),
        ("--picture a.png --moves 9", "from 0 to 8"),
        ("--picture a.gif --seat 2", "a seat must be from 0 to 1"),
        ("--picture a.gif --frames 1", "frames must be from 2"),
        ("--picture a.png --frames 5", "only a .gif has frames"),
        ("--picture game.json/a.png", "Not a directory"),
        ("--moves 3", "need --picture"),
    ],
)
def test_a_bad_request_for_a_picture_writes_nothing(saved, flags, cause, tmp_path, capsys):
    assert main(["replay", "game.json", *flags.split()]) == 1
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]
