"""From SVG to pixels, with our own font alone, so that every machine draws the same."""

import io

import resvg_py
from PIL import Image

from pastryzoo.envs.drawing.lettering import font_file


def to_png(svg: str) -> bytes:
    fonts = [str(font_file(bold)) for bold in (False, True)]
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_files=fonts))


def to_image(svg: str) -> Image.Image:
    return Image.open(io.BytesIO(to_png(svg))).convert("RGB")
