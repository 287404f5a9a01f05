"""Setting up new games. A page chooses from a menu, so it cannot name a file or class to load."""

import contextlib
import functools
import itertools
import os
import re
from collections.abc import Sequence
from typing import Any, get_args

from pastryzoo.agents.runner.entrants import Entrant
from pastryzoo.agents.specs import built_in_agents
from pastryzoo.app.web.display import drawn
from pastryzoo.app.web.session import DEFAULT_OPPONENT, Session, enter_opponents, opponents_for
from pastryzoo.benchmarks.runs import checked_move_seconds
from pastryzoo.envs import Game, load
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.registry import GAMES
from pastryzoo.envs.util.checks import Stored, in_range, unknown
from pastryzoo.envs.util.files import user_path
from pastryzoo.envs.util.seeds import as_seed, derive_seed

_DESCRIPTIONS = {
    "random": "Makes any legal move. The easiest.",
    "heuristic": "Follows rules of thumb. A fair first opponent.",
    "greedy": "Tries each move, and takes the one that looks best at once.",
    "ismcts": "Guesses the hidden cards, and searches ahead. Hard.",
    "equilibrium": "The game's exact solution. No strategy beats it in the long run.",
    "ppo": "A neural network, trained by self-play. Hard.",
    "champion": "The same network, with a search ahead. The hardest.",
}


class Setup(Stored):
    game: str
    players: int
    seat: int
    opponents: list[str]
    options: dict[str, bool | str]


class Lobby:
    """The arguments come from the command line. They fill in the form, and add to the menu.

    The game's options that the page does not offer, such as a pack, hold for all its deals.
    """

    def __init__(
        self,
        game: Game,
        seat: int = 0,
        opponents: Sequence[str] = (),
        seed: int | None = None,
        move_seconds: float | None = None,
    ) -> None:
        self._game = game
        self._seat = in_range(seat, "the seat", 0, game.num_players - 1)
        self._opponents = opponents_for(game, opponents)
        self._seed = None if seed is None else as_seed(seed)
        self._move_seconds = checked_move_seconds(move_seconds)
        self._deals = itertools.count()
        named = dict.fromkeys(spec for spec in opponents if spec not in built_in_agents(game))
        self._stamps = {spec: _file_stamps(spec) for spec in named}
        self._entered = enter_opponents(game, named)
        self._named = {f"guest {number}": spec for number, spec in enumerate(named, 1)}

    @functools.cached_property
    def menu(self) -> dict[str, Any]:
        keys = {spec: key for key, spec in self._named.items()}
        games = {}
        for name in GAMES:
            # A game whose package is broken is left out.
            with contextlib.suppress(ValueError):
                games[name] = self._menu_entry(name)
        return {
            "games": games,
            "usual_opponent": DEFAULT_OPPONENT,
            "suggested": {
                "game": self._game.name,
                "players": self._game.num_players,
                "seat": self._seat,
                "opponents": [keys.get(spec, spec) for spec in self._opponents],
            },
        }

    def deal(self, setup: Setup) -> Session:
        if setup.game not in GAMES:
            raise unknown("game", setup.game, GAMES)
        offered = drawn(self._load(setup.game, {}), "OPTION_LABELS", {})
        for name in setup.options:
            if name not in offered:
                raise unknown("option for this page", name, offered)
        game = self._load(setup.game, {**setup.options, "num_players": setup.players})
        specs = self._specs(game)
        for key in setup.opponents:
            if key not in specs:
                raise unknown("opponent", key, specs)
        opponents = opponents_for(game, [specs[key] for key in setup.opponents])
        seat = in_range(setup.seat, "the seat", 0, game.num_players - 1)
        entered = self._entered_for(game, self._entered.keys() & opponents)
        return Session(game, seat, opponents, self._next_seed(), entered, self._move_seconds)

    def _entered_for(self, game: Game, specs: set[str]) -> dict[str, Entrant]:
        """The command's opponents as they were loaded. Other options need them loaded again."""
        if self._game._has_same_rules(game):
            return self._entered
        for spec in specs:
            if _file_stamps(spec) != self._stamps[spec]:
                raise ValueError(
                    f"the file of {spec} has changed since the server started: "
                    "keep the command's players and options, or start the server again"
                )
        return enter_opponents(game, specs)

    def _load(self, name: str, options: dict[str, Any]) -> Game:
        if name != self._game.name:
            return load(name, **options)
        return load(self._game.versioned_name, **self._game._portable_options() | options)

    def _specs(self, game: Game) -> dict[str, str]:
        named = self._named if game.name == self._game.name else {}
        return {name: name for name in built_in_agents(game)} | named

    def _next_seed(self) -> int | None:
        number = next(self._deals)
        if self._seed is None or number == 0:
            return self._seed
        return derive_seed(self._seed, "deal", number)

    def _menu_entry(self, name: str) -> dict[str, Any]:
        game = self._load(name, {})
        opponents = {}
        for players in range(1, MAX_SEATS + 1):
            with contextlib.suppress(ValueError):
                specs = self._specs(self._load(name, {"num_players": players}))
                opponents[players] = list(specs.items())
        fields = game._options_model.model_fields
        return {
            "title": game.title,
            "summary": drawn(game, "SUMMARY", None) or _opening_of(game),
            "opponents": opponents,
            "descriptions": _DESCRIPTIONS
            | drawn(game, "OPPONENTS", {})
            | dict.fromkeys(self._named, "The agent that the command named."),
            "options": [
                {
                    "name": option,
                    "label": label,
                    "value": game.options[option],
                    "words": get_args(fields[option].annotation),
                }
                for option, label in drawn(game, "OPTION_LABELS", {}).items()
            ],
        }


def _opening_of(game: Game) -> list[str]:
    """The first paragraph of the rules."""
    return [block for block in game._plain_rules().split("\n\n") if not block.startswith("#")][:1]


def _file_stamps(spec: str) -> list[tuple[int, int]]:
    """The size and time of change of each file that a spec names."""
    names = [spec, *(value.strip() for value in re.findall("=([^,]+)", spec))]
    # Stable-Baselines3 adds ".zip" to a path that lacks it.
    paths = [user_path(name + suffix) for name in names for suffix in ("", ".zip")]
    found = [path.stat() for path in paths if os.path.isfile(path)]
    return [(each.st_size, each.st_mtime_ns) for each in found]
