"""The render modes that the environments share."""

from typing import Any

import gymnasium

from pastryzoo.envs.checks import unknown
from pastryzoo.envs.state import State

RENDER_MODES = ("human", "ansi")


class Renderer:
    def __init__(self, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise unknown("render_mode", mode, RENDER_MODES)
        self._mode = mode

    def follow(self, state: State, seat: int | None = None) -> None:
        """Called after each change, since the human mode shows the game without being asked."""
        if self._mode == "human":
            self.render(state, seat)

    def render(self, state: State, seat: int | None = None) -> Any:
        if self._mode is None:
            gymnasium.logger.warn("render() needs a render_mode when the environment is made")
        elif self._mode == "human":
            print(state.to_text(seat), end="\n\n")
        else:
            return state.to_text(seat)
        return None
