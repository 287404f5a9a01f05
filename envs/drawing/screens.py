"""Where `render_mode="human"` shows the table: a notebook's cell, a window, or the terminal."""

import logging
import sys
import time
from typing import Any

from pastryzoo.envs.drawing.raster import to_image
from pastryzoo.envs.game import Game
from pastryzoo.envs.state import State

_DOTS_PER_INCH = 100


class Screen:
    """The last resort, for a machine that can show no picture or a game that has none."""

    def show(self, state: State, seat: int | None, seconds: float) -> None:
        print(state.to_text(seat), end="\n\n")

    def close(self) -> None:
        pass


class _Cell(Screen):
    """One output, which each picture replaces. A later cell gets its own."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._output: Any = None
        self._cell = None

    def show(self, state: State, seat: int | None, seconds: float) -> None:
        picture = {"image/svg+xml": state.to_svg(seat), "text/plain": state.to_text(seat)}
        if self._cell == self._shell.execution_count:
            self._output.update(picture, raw=True)
        else:
            display = sys.modules["IPython.display"].display
            self._output = display(picture, raw=True, display_id=True)
            self._cell = self._shell.execution_count
        time.sleep(seconds)


class _Window(Screen):
    """Once a person has closed it, the game runs on unseen."""

    def __init__(self, pyplot: Any, figure: Any) -> None:
        self._pyplot, self._figure = pyplot, figure
        self._axes = figure.add_axes((0, 0, 1, 1))
        self._axes.set_axis_off()

    def show(self, state: State, seat: int | None, seconds: float) -> None:
        figure = self._figure
        if not self._pyplot.fignum_exists(figure.number):
            return
        image = to_image(state.to_svg(seat))
        if self._axes.images:
            self._axes.images[0].set_data(image)
        else:
            self._axes.imshow(image)
            figure.set_size_inches(image.width / _DOTS_PER_INCH, image.height / _DOTS_PER_INCH)
            figure.canvas.manager.set_window_title(state.game.title)
            figure.show()
        figure.canvas.draw_idle()
        figure.canvas.start_event_loop(seconds)

    def close(self) -> None:
        self._pyplot.close(self._figure)


def open_screen(game: Game) -> Screen:
    if not game.parts.drawing:
        return Screen()
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _Cell(shell)
    from matplotlib import pyplot

    with pyplot.rc_context({"toolbar": "none"}):
        figure = pyplot.figure(dpi=_DOTS_PER_INCH)
    if figure.canvas.required_interactive_framework:
        return _Window(pyplot, figure)
    pyplot.close(figure)
    logging.getLogger("pastryzoo").warning("Matplotlib can open no window here: printing instead.")
    return Screen()
