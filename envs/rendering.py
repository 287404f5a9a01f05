"""The render modes that the environments share."""

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np

from pastryzoo.envs.state import State
from pastryzoo.envs.util.checks import unknown

if TYPE_CHECKING:
    from pastryzoo.envs.drawing.screens import Screen

RENDER_MODES = ("human", "ansi", "rgb_array")
RENDER_FPS = 2


class Renderer:
    def __init__(self, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise unknown("render_mode", mode, RENDER_MODES)
        self._mode = mode
        self._screen: Screen | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # A window cannot be copied, so a copy opens its own.
        return Renderer, (self._mode,)

    def follow(self, state: State, seat: int | None = None) -> None:
        """Called after each change, since the human mode shows the game without being asked."""
        if self._mode == "human":
            self.render(state, seat)

    def render(self, state: State, seat: int | None = None) -> Any:
        if self._mode == "ansi":
            return state.to_text(seat)
        if self._mode == "rgb_array":
            from pastryzoo.envs.drawing.raster import to_image

            return np.array(to_image(state.to_svg(seat)))
        if self._mode == "human":
            from pastryzoo.envs.drawing.screens import open_screen

            self._screen = self._screen or open_screen(state.game)
            self._screen.show(state, seat, 1 / RENDER_FPS)
        else:
            gymnasium.logger.warn("render() needs a render_mode when the environment is made")
        return None

    def close(self) -> None:
        if self._screen:
            self._screen.close()
            self._screen = None
