"""The font, and making text fit. Matplotlib ships the font, so no machine needs its own."""

import functools
import unicodedata
from pathlib import Path

import matplotlib
from fontTools.ttLib import TTFont

FONT_FAMILY = "DejaVu Sans"
CONDENSED = 0.9
"""Letters are narrowed by this much, as in the font's own condensed cut."""
_MOST_ACCENTS = 2


def font_file(bold: bool) -> Path:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(matplotlib.get_data_path(), "fonts", "ttf", name)


@functools.cache
def _advances(bold: bool) -> dict[str, float]:
    with TTFont(font_file(bold), lazy=True) as font:
        metrics, units = font["hmtx"], font["head"].unitsPerEm
        return {chr(code): metrics[glyph][0] / units for code, glyph in font.getBestCmap().items()}


def is_in_font(text: str, bold: bool) -> bool:
    return text.isascii() or all(letter in _advances(bold) for letter in text)


@functools.lru_cache(4096)
def _ems(text: str, bold: bool) -> float:
    advances = _advances(bold)
    return sum(advances.get(letter, 1.0) for letter in text)


def width_of(text: str, size: float, bold: bool = False) -> float:
    return _ems(text, bold) * size * CONDENSED


@functools.lru_cache(4096)
def printable(text: str) -> str:
    """Without the characters that XML forbids, or a tower of accents that would leave its line."""
    if text.isascii() and text.isprintable():
        return text
    kept, accents = [], 0
    for letter in text:
        accents = accents + 1 if unicodedata.combining(letter) else 0
        if accents <= _MOST_ACCENTS:
            is_joiner = letter in "\u200c\u200d"
            kept.append(letter if letter.isprintable() or is_joiner else "\ufffd")
    return "".join(kept)


@functools.lru_cache(4096)
def shortened(text: str, size: float, bold: bool, room: float) -> str:
    if width_of(text, size, bold) <= room + 0.01:
        return text
    while text and width_of(f"{text}…", size, bold) > room:
        text = text[:-1]
    return f"{text.rstrip()}…"


@functools.lru_cache(4096)
def wrapped(text: str, size: float, bold: bool, room: float) -> tuple[str, ...]:
    """Lines broken between words. A word that is too long has a line of its own."""
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size, bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines)
