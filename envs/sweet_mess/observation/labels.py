"""The words by which dictionaries and texts name cards and tasks."""

from collections.abc import Iterable, Sequence
from typing import Any

from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.model.actions import BOWL_NAMES
from pastryzoo.envs.sweet_mess.model.components import NONE, SHELF_NAMES, SHELF_PRICES
from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.values import Event, Recipe, event_text, reward_text
from pastryzoo.envs.sweet_mess.rules.awards import MOST_WORTH
from pastryzoo.envs.util.checks import unknown


class Labels(Sequence[str]):
    """A label for each card of a list: its name, with a number if the name is repeated."""

    def __init__(self, what: str, names: Iterable[str]) -> None:
        self._what = what
        self._labels: list[str] = []
        # A pack's hash ignores letter case, so a state must open whatever the case of its names.
        self._numbers: dict[str, int] = {}
        for name in names:
            label, copy = name, 1
            while label.casefold() in self._numbers:
                copy += 1
                label = f"{name} #{copy}"
            self._numbers[label.casefold()] = len(self._labels)
            self._labels.append(label)

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, number: Any) -> Any:
        return self._labels[number]

    def number(self, label: str | None) -> int:
        if label is not None and label.casefold() not in self._numbers:
            raise ValueError(f"bad state: {unknown(self._what, label, self._labels)}")
        return NONE if label is None else self._numbers[label.casefold()]


class Catalogue:
    """A pack's cards, in the engine's numbering."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._cards: tuple[Recipe | Event, ...] = (*pack.recipes, *pack.events)
        self.cards = Labels("card", (card.name for card in self._cards))
        self.tools = Labels("tool", (tool.name for tool in pack.tools))
        self.chefs = Labels("chef", (chef.name for chef in pack.chefs))
        self.bot_cards = Labels("bot card", (card.name for card in pack.bot_cards))

    def card_face(self, number: int) -> dict[str, Any]:
        card = self._cards[number]
        if isinstance(card, Event):
            return {"level": card.level, "event": event_text(card.effects)}
        return {
            "level": card.level,
            "cost": str(card.cost),
            "points": card.points,
            "icons": list(card.icons),
            "bonus": reward_text(card.bonus) if card.bonus else None,
        }

    def tool_face(self, number: int) -> list[str]:
        return [str(effect) for effect in self.pack.tools[number].effects]


def name_of(number: int, names: Sequence[str]) -> str | None:
    return None if number == NONE else names[number]


_DETAIL_WORDS: dict[int, tuple[Sequence[Any], ...]] = {
    tasks.SWAP_IN: (words.TOKENS,),
    tasks.PAY_FOR_JAR: (words.BASICS,),
    tasks.EMPTY_BOWL: (BOWL_NAMES,),
    tasks.EMPTY_DISPLAY: (words.SIDES, range(1 << words.DISPLAY_SPACES - 1)),
    tasks.FLIP_RECIPES: (SHELF_NAMES, words.ICONS, range(max(SHELF_PRICES)), range(MOST_WORTH + 1)),
    tasks.SPILL: (words.BASICS,),
    tasks.FILL_LEFTOVERS: (words.BASICS,),
    tasks.DISCARD_LEVEL: (words.LEVELS,),
    tasks.REPLACE_LEVEL: (words.LEVELS,),
}


def detail_words(kind: int, count: int) -> tuple[Sequence[Any], ...]:
    """For each detail of a task, the words that its numbers stand for."""
    return (words.GAINS,) * count if kind == tasks.GAIN else _DETAIL_WORDS.get(kind, ())
