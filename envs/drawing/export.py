"""A replay as a picture file."""

import io
import os
from pathlib import Path

import numpy as np
from PIL import Image

from pastryzoo.envs.drawing.raster import to_image, to_png
from pastryzoo.envs.state import State
from pastryzoo.envs.util.checks import in_range, unknown
from pastryzoo.envs.util.files import check_writable, replacing
from pastryzoo.envs.util.limits import GIF_FRAMES

_SUFFIXES = (".png", ".svg", ".gif")
_FRAMES = 100
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 700, 4000


def save_picture(
    path: str | os.PathLike[str],
    state: State,
    moves: list[int],
    seat: int | None,
    frames: int | None,
) -> None:
    """Make `moves` in `state`, and draw them all or only their result."""
    suffix = Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise unknown("kind of picture", suffix, _SUFFIXES)
    if frames is not None and suffix != ".gif":
        raise ValueError(f"only a .gif has frames, not a {suffix}")
    frames = _FRAMES if frames is None else in_range(frames, "frames", 2, GIF_FRAMES.most)
    check_writable(path)
    if suffix == ".gif":
        content = _animation(_pictures(state, moves, seat), frames)
    else:
        for move in moves:
            state.apply(move)
        last = state.to_svg(seat)
        content = to_png(last) if suffix == ".png" else last.encode()
    with replacing(path) as file:
        file.buffer.write(content)


def _pictures(state: State, moves: list[int], seat: int | None) -> list[str]:
    """One for each change that the seat can see, so that their number reveals no hidden move."""
    pictures = [state.to_svg(seat)]
    for move in moves:
        state.apply(move)
        if (picture := state.to_svg(seat)) != pictures[-1]:
            pictures.append(picture)
    return pictures


def _animation(pictures: list[str], frames: int) -> bytes:
    chosen = np.linspace(0, len(pictures) - 1, min(frames, len(pictures))).round().astype(int)
    # Pillow's default for a GIF would dither the flat colours.
    first, *others = (
        to_image(pictures[index]).quantize(255, Image.Quantize.MEDIANCUT) for index in chosen
    )
    durations = [_FRAME_MILLISECONDS] * len(others) + [_LAST_FRAME_MILLISECONDS]
    content = io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    return content.getvalue()
