"""`Parts`: what a game may provide beside its rules."""

import dataclasses
import pkgutil
from typing import Any


@dataclasses.dataclass(frozen=True, kw_only=True)
class Parts:
    """A game's optional parts. Each is the object itself, or text that names it.

    Text has the form `"module"` or `"module:name"`, and is imported on first use.
    docs/adding-a-game.md says where the types below are defined.

    :param drawing: Pictures, also for the browser table: a `Drawing`.
    :param picks: What `pastryzoo balance` counts: `PickRules`.
    :param habits: The points by source and the habits that matches report: `Habits`.
    :param heuristic: The `heuristic` agent and its styles: `Heuristics`.
    :param search_guide: What `greedy` and `ismcts` are told of the game: a `Guide`.
    :param encodings: A list of `Encoding`s for networks, with the best last.
    :param weights: A `Path` to a folder of `NAME-PLAYERS.safetensors`, for `ppo` and `champion`.
    :param champion: How `champion` searches: a `SearchConfig`.
    :param luck: The decks and the value network that luck correction uses: a `LuckModel`.
    :param training: A dictionary of default training settings.
    :param families: Simple strategies with random parameters: a module that fits `Families`.
    :param random_options: A function from a NumPy `Generator` to a dictionary of options.
    """

    drawing: Any = None
    picks: Any = None
    habits: Any = None
    heuristic: Any = None
    search_guide: Any = None
    encodings: Any = None
    weights: Any = None
    champion: Any = None
    luck: Any = None
    training: Any = None
    families: Any = None
    random_options: Any = None

    def load(self, name: str) -> Any:
        """The part called `name`, or None if the game has none."""
        part = getattr(self, name)
        return pkgutil.resolve_name(part) if isinstance(part, str) else part
