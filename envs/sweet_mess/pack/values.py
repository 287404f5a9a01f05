"""A pack's cards and board as frozen values. `str` of an effect or a cost is a pack's wording."""

from collections import Counter
from dataclasses import dataclass

from pastryzoo.envs.sweet_mess.model.vocabulary import BASICS, CHOICE


@dataclass(frozen=True)
class Effect:
    """Something that one player does or gets."""

    kind: str  # one of EFFECT_KINDS
    count: int = 1  # tokens gained or swapped, or tools drawn; 1 for the other kinds
    tokens: tuple[str, ...] = ()  # for "gain": `count` words of GAINS, in the order of GAINS

    def __str__(self) -> str:
        match self.kind:
            case "gain":
                return "gain " + " and ".join(
                    f"{count} {'of your choice' if token == CHOICE else token}"
                    for token, count in Counter(self.tokens).items()
                )
            case "swap":
                return f"swap {self.count}"
            case "gain golden":
                return f"gain {self.count} golden"
            case "draw tools":
                return f"draw {self.count} tool{'s' if self.count > 1 else ''}"
        return self.kind


@dataclass(frozen=True)
class BoardEffect:
    """Something that an event does to the bowls, the leftovers or the market."""

    kind: str  # one of BOARD_EFFECT_KINDS
    basic: str | None = None  # for "spill" and "fill leftovers"
    level: int | None = None  # for "discard level" and "replace level"

    def __str__(self) -> str:
        if self.kind == "fill leftovers":
            return f"fill leftovers with {self.basic}"
        return f"{self.kind} {self.basic or self.level or ''}".strip()


Reward = tuple[Effect, ...]  # up to MAX_EFFECTS, resolved in order


def reward_text(reward: Reward) -> str:
    return " then ".join(map(str, reward)) or "nothing"


def event_text(effects: tuple[Effect | BoardEffect, ...]) -> str:
    return " then ".join(
        f"everyone: {effect}" if isinstance(effect, Effect) else str(effect) for effect in effects
    )


@dataclass(frozen=True)
class Cost:
    named: tuple[int, ...]  # a count for each of BASICS
    groups: tuple[int, ...] = ()  # the sizes of the matching groups, largest first
    any: int = 0

    @property
    def total(self) -> int:
        return sum(self.named) + sum(self.groups) + self.any

    def __str__(self) -> str:
        parts = [
            *zip(self.named, BASICS, strict=True),
            *((size, "matching") for size in self.groups),
            (self.any, "any"),
        ]
        return " + ".join(f"{count} {word}" for count, word in parts if count)


@dataclass(frozen=True)
class Recipe:
    name: str
    level: int  # one of LEVELS
    cost: Cost
    points: int
    icons: tuple[str, ...]  # a word for each icon, in the order of ICONS
    bonus: Reward  # on completion; never empty on level 1


@dataclass(frozen=True)
class Event:
    name: str
    level: int  # the deck that it is shuffled into
    effects: tuple[Effect | BoardEffect, ...]  # an Effect goes to everyone, in turn order


@dataclass(frozen=True)
class Tool:
    name: str
    first: Effect
    second: Effect

    @property
    def effects(self) -> tuple[Effect, Effect]:
        return self.first, self.second


@dataclass(frozen=True)
class Chef:
    name: str
    favourite: str  # one of BASICS


@dataclass(frozen=True)
class BenchBenefit:
    front: tuple[str, ...]  # two of BASICS, in that order; they may be the same
    reward: Reward


@dataclass(frozen=True)
class BotCard:
    name: str
    bowls: str  # one of LINES: the robot empties its fullest bowl
    leftovers: str | None  # one of SIDES
    recipe: int | None  # one of LEVELS


@dataclass(frozen=True)
class Box:
    ingredient: str  # one of INGREDIENT_ACTIONS
    other: str  # one of OTHER_ACTIONS


@dataclass(frozen=True)
class Difficulty:
    head_start: int  # tokens on the robot's stock track at the start
    discount: int  # tokens off each recipe
    bonus: int  # extra points for each recipe


@dataclass(frozen=True)
class Board:
    tokens: tuple[int, ...]  # a count for each of TOKENS
    supply_order: tuple[str, ...]  # the basics, in order round the supply
    bowls: tuple[tuple[str, ...], ...]  # the two faces of each bowl but the super bowl
    jars: tuple[int, ...]  # a count for each of BASICS
    golden: int
    golden_spaces: tuple[int | None, ...]  # for each of SIDES, the space (from 0) with the icon
    awards: tuple[tuple[int, ...], ...]  # for each of ICONS, the tiles' points, highest first
    bench: tuple[Reward, ...]  # indexed by slot, so slot 0 comes first
    toque: tuple[Reward, ...]
    boxes: tuple[Box, ...]  # one for each of BOXES
    robot: tuple[Difficulty, ...]  # one for each of DIFFICULTIES
