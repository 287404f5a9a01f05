"""Random options and packs, for training. A pack is `house` with some of its parts drawn anew."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from pastryzoo.envs.sweet_mess.model.vocabulary import (
    BASIC_BOWLS,
    BASICS,
    BOXES,
    DIFFICULTIES,
    ICONS,
    MAX_BENCH_SLOTS,
    SIDES,
)
from pastryzoo.envs.sweet_mess.pack.board import can_be_turned
from pastryzoo.envs.sweet_mess.pack.reader import HOUSE, read_pack

Generator = np.random.Generator
Item = TypeVar("Item")

_MODULES = ("super_leftovers", "hands", "bench_benefits")
_SMALL_EFFECTS = (
    *("gain 1 {}", "gain 1 of your choice", "gain 1 super", "gain 1 golden"),
    *("swap 1", "swap 2", "draw 1 tool", "jar", "advance one"),
)
_LARGE_EFFECTS = (
    *("gain 2 {}", "gain 2 of your choice", "gain 2 golden", "draw 2 tools", "swap 3"),
    *("take bowl", "take leftovers", "prepare", "advance all"),
)


def draw_options(generator: Generator) -> dict[str, Any]:
    options: dict[str, Any] = {name: generator.random() < 0.3 for name in _MODULES}
    options["difficulty"] = _one_of(DIFFICULTIES, generator)
    return options | ({"pack": random_pack(generator)} if generator.random() < 0.85 else {})


def random_pack(generator: Generator) -> dict[str, Any]:
    """As `Pack.to_dict` gives it."""
    pack = _house()
    board = dict(pack["board"])
    for draw in (_boxes, _bench, _toque, _awards, _supply):
        if generator.random() < 0.75:
            board |= draw(generator)
    cards = {
        kind: [card | draw(card, generator) for card in pack[kind]]
        for kind, draw in (("recipes", _recipe), ("tools", _tool))
        if generator.random() < 0.75
    }
    return pack | cards | {"board": board}


@functools.cache
def _house() -> dict[str, Any]:
    return read_pack(HOUSE).to_dict()


def _one_of(items: Sequence[Item], generator: Generator) -> Item:
    return items[int(generator.integers(len(items)))]


def _shuffled(items: Sequence[Item], generator: Generator) -> list[Item]:
    return [items[place] for place in generator.permutation(len(items))]


def _between(least: int, most: int, generator: Generator) -> int:
    return int(generator.integers(least, most + 1))


def _reward(generator: Generator, large: float, second: float = 0) -> str:
    """`large` and `second` are the chances of a large effect, and of a small one after it."""
    effects = _LARGE_EFFECTS if generator.random() < large else _SMALL_EFFECTS
    text = _one_of(effects, generator).format(_one_of(BASICS, generator))
    return f"{text} then {_reward(generator, 0)}" if generator.random() < second else text


def _boxes(generator: Generator) -> dict[str, Any]:
    while True:
        others = _shuffled(("tool", "prepare", "advance"), generator)
        boxes = [f"{_one_of(('bowl', 'leftovers'), generator)} + {other}" for other in others]
        always_open = sum("leftovers" in box or "advance" in box for box in boxes)
        if always_open >= 2 and any("bowl" in box for box in boxes):
            return {"boxes": dict(zip(BOXES, boxes, strict=True))}


def _bench(generator: Generator) -> dict[str, Any]:
    slots = range(1, _between(2, MAX_BENCH_SLOTS, generator))
    rewards = ["nothing", *(_reward(generator, 0.06 * slot, 0.08 * slot) for slot in slots)]
    return {"bench": {f"slot_{slot}": reward for slot, reward in enumerate(rewards)}}


def _toque(generator: Generator) -> dict[str, Any]:
    return {"toque": [_reward(generator, 0.6, 0.3) for _ in range(4)]}


def _awards(generator: Generator) -> dict[str, Any]:
    def stack() -> list[int]:
        tiles = _between(5, 15, generator) * generator.uniform(0.65, 1) ** np.arange(8)
        return [max(round(each), 1) for each in tiles[: _between(4, 8, generator)].tolist()]

    return {"awards": {icon: stack() for icon in ICONS}}


def _supply(generator: Generator) -> dict[str, Any]:
    pairs = list(itertools.combinations(BASICS, 2))
    while not can_be_turned(bowls := [_one_of(pairs, generator) for _ in range(BASIC_BOWLS)]):
        pass
    return {
        "bowls": [" / ".join(faces) for faces in bowls],
        "tokens": {basic: _between(10, 18, generator) for basic in BASICS}
        | {"super": _between(5, 9, generator)},
        "jars": {basic: _between(2, 6, generator) for basic in BASICS},
        "golden": _between(16, 32, generator),
        "golden_spaces": {side: _one_of((1, 2, 3, "none"), generator) for side in SIDES},
        "supply_order": _shuffled(BASICS, generator),
    }


def _recipe(card: dict[str, Any], generator: Generator) -> dict[str, Any]:
    is_first = card["level"] == 1
    left = total = _between(*((3, 7) if is_first else (7, 10)), generator)
    terms, kinds = [], [*_shuffled(BASICS, generator)[:3], "matching", "matching"]
    for kind in _shuffled(kinds, generator)[: _between(1, 4, generator)]:
        if (count := _between(1 + (kind == "matching"), 3, generator)) <= left:
            terms.append(f"{count} {kind}")
            left -= count
    points = total * (0.7 if is_first else 1.1) + generator.normal(0, 1.2)
    icons = _between(1, 1 if is_first else 2, generator) + (generator.random() < 0.15)
    return {
        "cost": " + ".join(terms + [f"{left} any"] * bool(left)),
        "points": max(round(points), 1),
        "icons": " + ".join(_one_of(ICONS, generator) for _ in range(icons)),
        "bonus": _reward(generator, 0.1) if is_first else card["bonus"],
    }


def _tool(card: dict[str, Any], generator: Generator) -> dict[str, Any]:
    return {"first": _reward(generator, 0.8), "second": _reward(generator, 0.3)}
