"""The list of games, and `load`."""

import pkgutil
from typing import Any, NamedTuple

from pastryzoo.envs.game import Game
from pastryzoo.envs.util.checks import unknown


class Listing(NamedTuple):
    game_class: str
    """Named by text, so that using one game never imports another."""
    version: int


GAMES = {
    "patissier": Listing("pastryzoo.envs.patissier.game:Patissier", 0),
    "sweet_mess": Listing("pastryzoo.envs.sweet_mess.game:SweetMess", 0),
}


def gymnasium_id(name: str) -> str:
    return f"pastryzoo/{name.title().replace('_', '')}-v{GAMES[name].version}"


def load(name: str, /, **options: Any) -> Game:
    """A game by its name, with `num_players` (4 by default) and its other options."""
    if not isinstance(name, str) or name not in GAMES:
        raise unknown("game", name, GAMES)
    game: Game = pkgutil.resolve_name(GAMES[name].game_class)(**options)
    return game
