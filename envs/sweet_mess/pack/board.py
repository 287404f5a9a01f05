"""The values of board.toml: from nested data to a `Board`, and back."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from itertools import combinations
from typing import Any

from pastryzoo.envs.sweet_mess.model import vocabulary
from pastryzoo.envs.sweet_mess.model.vocabulary import (
    BASICS,
    BOXES,
    DIFFICULTIES,
    FORMAT,
    ICONS,
    MAX_PLAYERS,
    SIDES,
    SUPER,
    TOKENS,
)
from pastryzoo.envs.sweet_mess.pack import grammar
from pastryzoo.envs.sweet_mess.pack.entries import MISSING, Entry
from pastryzoo.envs.sweet_mess.pack.mistakes import PackError
from pastryzoo.envs.sweet_mess.pack.spelling import is_blank, parse_number
from pastryzoo.envs.sweet_mess.pack.values import Board, Box, Difficulty, Reward, reward_text

SLOTS = tuple(f"slot_{slot}" for slot in range(vocabulary.MAX_BENCH_SLOTS))
# At set-up a basic fills two bowls with two tokens each, or three bowls with one.
MOST_IN_BOWLS = 4


def read_board(root: Entry, favourites: Sequence[str]) -> Board:
    """The board, which is complete only if no mistake was noted. `favourites` are the chefs'."""
    entries = root.table(["format", *(field.name for field in fields(Board))])
    if (version := entries["format"].number(1, 999)) not in (None, FORMAT):
        # The rest would be judged by the wrong rules, so this is the only mistake worth telling.
        raise PackError(
            f"{entries['format'].place}: the pack has format {version}, "
            f"and this version of pastryzoo reads format {FORMAT}"
        )
    toque = entries["toque"].items(vocabulary.TOQUE_BONUSES, vocabulary.TOQUE_BONUSES, "bonuses")
    return Board(
        tokens=_tokens(entries["tokens"], favourites),
        supply_order=_supply_order(entries["supply_order"]),
        bowls=_bowls(entries["bowls"]),
        jars=tuple(
            jars.number(0, vocabulary.MAX_JARS) for jars in entries["jars"].table(BASICS).values()
        ),
        golden=entries["golden"].number(vocabulary.MIN_GOLDEN, vocabulary.MAX_GOLDEN),
        golden_spaces=tuple(
            side.parse(_golden_space) for side in entries["golden_spaces"].table(SIDES).values()
        ),
        awards=tuple(map(_award_stack, entries["awards"].table(ICONS).values())),
        bench=_bench(entries["bench"]),
        toque=tuple(bonus.parse(grammar.parse_reward) for bonus in toque),
        boxes=_boxes(entries["boxes"]),
        robot=tuple(map(_difficulty, entries["robot"].table(DIFFICULTIES).values())),
    )


def _tokens(entry: Entry, favourites: Sequence[str]) -> tuple[int, ...]:
    counts = []
    for token, supply in entry.table(TOKENS).items():
        count = supply.number(0, vocabulary.MAX_TOKENS)
        in_bowls = 1 if token == SUPER else MOST_IN_BOWLS
        dealt = MAX_PLAYERS if token == SUPER else min(MAX_PLAYERS, favourites.count(token))
        if count is not None and count < in_bowls + dealt:
            supply.refuse(
                f"the set-up can need {in_bowls + dealt} tokens ({in_bowls} in the bowls and "
                f"{dealt} for the players), but there are {count}"
            )
        counts.append(count)
    return tuple(counts)


def _supply_order(entry: Entry) -> tuple[str, ...]:
    items = entry.items(len(BASICS), len(BASICS), "basics")
    order = tuple(item.parse(grammar.parse_basic) for item in items)
    if order and all(order) and (absent := [basic for basic in BASICS if basic not in order]):
        entry.refuse(f"expected each basic once, but it lacks {', '.join(absent)}")
    return order


def _bowls(entry: Entry) -> tuple[tuple[str, ...], ...]:
    items = entry.items(vocabulary.BASIC_BOWLS, vocabulary.BASIC_BOWLS, "bowls")
    bowls = [item.parse(grammar.parse_two_basics) for item in items]
    if len(bowls) < vocabulary.BASIC_BOWLS or not all(bowls):
        return ()
    if not can_be_turned(bowls):
        entry.refuse(
            "the bowls cannot be turned so that three basics show three times and three twice"
        )
    return tuple(sorted(bowls, key=lambda faces: [BASICS.index(face) for face in faces]))


def can_be_turned(bowls: Sequence[Sequence[str]]) -> bool:
    """Whether the 15 bowls can lie with three basics showing three times and three twice.

    By Hall's theorem they can lie with given counts unless some set of basics has both faces of
    more bowls than it may show.
    """
    groups = [set(group) for size in range(1, len(BASICS)) for group in combinations(BASICS, size)]
    confined = [(group, sum(map(group.issuperset, bowls))) for group in groups]
    return any(
        all(count <= 2 * len(group) + len(group.intersection(thrice)) for group, count in confined)
        for thrice in combinations(BASICS, 3)
    )


def _golden_space(text: str) -> int | None:
    return None if is_blank(text) else parse_number(text, 1, vocabulary.DISPLAY_SPACES) - 1


def _award_stack(entry: Entry) -> tuple[int, ...]:
    tiles = entry.items(1, vocabulary.MAX_AWARD_TILES, "award values")
    points = (tile.number(0, vocabulary.MAX_AWARD_POINTS) or 0 for tile in tiles)
    return tuple(sorted(points, reverse=True))


def _bench(entry: Entry) -> tuple[Reward, ...]:
    slots = list(entry.table(SLOTS[:1], SLOTS[1:]).values())
    while slots and slots[-1].value is MISSING:
        slots.pop()
    for key, slot in zip(SLOTS[1:], slots[1:], strict=False):
        if slot.value is MISSING:
            entry.refuse(f"the key {key!r} is missing; slots count down to 0 without a gap")
    return tuple(slot.parse(grammar.parse_reward) for slot in slots)


def _boxes(entry: Entry) -> tuple[Box, ...]:
    boxes = tuple(box.parse(grammar.parse_box) for box in entry.table(BOXES).values())
    if all(boxes):
        always_open = sum(box.ingredient == "leftovers" or box.other == "advance" for box in boxes)
        if always_open < 2:
            entry.refuse(
                "at least two boxes must hold leftovers or advance, or a turn may have no action"
            )
    return boxes


def _difficulty(entry: Entry) -> Difficulty:
    values = entry.table([field.name for field in fields(Difficulty)])
    return Difficulty(
        head_start=values["head_start"].number(0, vocabulary.MAX_HEAD_START),
        discount=values["discount"].number(0, vocabulary.MAX_DISCOUNT),
        bonus=values["bonus"].number(0, vocabulary.MAX_ROBOT_BONUS),
    )


def write_board(board: Board) -> dict[str, Any]:
    def table(keys: Sequence[str], values: Any) -> dict[str, Any]:
        return dict(zip(keys, values, strict=True))

    spaces = ("none" if space is None else space + 1 for space in board.golden_spaces)
    return {
        "format": FORMAT,
        "golden": board.golden,
        "supply_order": list(board.supply_order),
        "bowls": [" / ".join(faces) for faces in board.bowls],
        "toque": list(map(reward_text, board.toque)),
        "tokens": table(TOKENS, board.tokens),
        "jars": table(BASICS, board.jars),
        "golden_spaces": table(SIDES, spaces),
        "awards": table(ICONS, map(list, board.awards)),
        "bench": {f"slot_{slot}": reward_text(reward) for slot, reward in enumerate(board.bench)},
        "boxes": table(BOXES, (f"{box.ingredient} + {box.other}" for box in board.boxes)),
        "robot": table(DIFFICULTIES, map(asdict, board.robot)),
    }
