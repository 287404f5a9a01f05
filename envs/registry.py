"""The registry of games: ours, those of installed packages, and those added by `register_game`."""

import importlib.metadata
import logging
import os
import pkgutil
import re
import reprlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pastryzoo.envs.game import Game
from pastryzoo.envs.util.checks import WrongTypeError, unknown

ENTRY_POINT_GROUP = "pastryzoo.games"
# Child processes inherit the environment, and so learn of their parent's `register_game` calls.
_INHERITED = "PASTRYZOO_GAMES"
_NAME = re.compile(r"([a-z][a-z0-9]*(?:_[a-z0-9]+)*?)(?:_v(0|[1-9][0-9]*))?")
_CLASS_PATH = re.compile(r"[\w.]+:[\w.]+")


class Listing(NamedTuple):
    """One version of a game."""

    name: str
    version: int
    path: str
    """The class as "module:Class", so that using one game never imports another."""
    given_class: type[Game] | None = None
    clash: str | None = None
    """Why the game cannot be loaded, if two packages claim its name."""

    @property
    def versioned_name(self) -> str:
        return f"{self.name}_v{self.version}"

    @property
    def gymnasium_id(self) -> str:
        return f"pastryzoo/{self.name.title().replace('_', '')}-v{self.version}"

    def game_class(self) -> type[Game]:
        if self.clash:
            raise ValueError(self.clash)
        try:
            found = self.given_class or pkgutil.resolve_name(self.path)
        except Exception as error:
            raise ValueError(
                f"the game {self.name} cannot be imported from {self.path}: "
                f"{type(error).__name__}: {error}"
            ) from error
        if not (isinstance(found, type) and issubclass(found, Game)):
            raise ValueError(f"{self.path} is not a game: it must be a subclass of kit.BaseGame")
        declared = f"{getattr(found, 'name', None)}_v{getattr(found, 'version', None)}"
        if declared != self.versioned_name:
            raise ValueError(
                f"{self.path} is registered as {self.versioned_name}, "
                f"but its name and version make it {declared}"
            )
        return found


GAMES: dict[str, Listing] = {}
"""The lowest version of each game, by name."""
VERSIONS: dict[str, Listing] = {}
"""Every version of every game, by names such as "patissier_v0"."""
_listeners: list[Callable[[Listing], None]] = []


def load(name: str, /, **options: Any) -> Game:
    """A game with its options chosen.

    :param name: A game's name, for its lowest version; or with a version, as in "patissier_v0".
    :param options: `num_players`, `reward` and the game's own options. Each has a default.
    """
    return listing_for(name).game_class()(**options)


def register_game(name: str, game: str | type[Game]) -> None:
    """Add a game, for this process and those that it starts. Repeating a call does no harm.

    :param name: The class's `name`. For a version other than 0, add it: "my_game_v1".
    :param game: The class, or "module:Class", which is imported on first use.
    """
    listing = _listing(name, game)
    is_new = listing.versioned_name not in VERSIONS
    _add(listing)
    if is_new and _CLASS_PATH.fullmatch(listing.path) and not listing.path.startswith("__"):
        os.environ[_INHERITED] = f"{os.environ.get(_INHERITED, '')} {name}={listing.path}"


def listing_for(name: str) -> Listing:
    listing = (GAMES.get(name) or VERSIONS.get(name)) if isinstance(name, str) else None
    if listing is None:
        later = [key for key, each in VERSIONS.items() if each != GAMES[each.name]]
        raise unknown("game", name, [*GAMES, *later])
    return listing


def gymnasium_id(name: str) -> str:
    return listing_for(name).gymnasium_id


def for_every_game(listener: Callable[[Listing], None]) -> None:
    """Call `listener` with each version that is registered now, and with each that follows."""
    _listeners.append(listener)
    for listing in list(VERSIONS.values()):
        listener(listing)


def _listing(name: str, game: str | type[Game]) -> Listing:
    if not isinstance(name, str) or not (match := _NAME.fullmatch(name)):
        raise ValueError(
            "a game's name must be lowercase words joined by underscores, such as 'my_game' "
            f"or 'my_game_v1', not {reprlib.repr(name)}"
        )
    name, version = match[1], int(match[2] or 0)
    if isinstance(game, str) and _CLASS_PATH.fullmatch(game):
        return Listing(name, version, game)
    if not isinstance(game, type):
        raise WrongTypeError(f"a game must be a class or 'module:Class', not {reprlib.repr(game)}")
    listing = Listing(name, version, f"{game.__module__}:{game.__qualname__}", game)
    listing.game_class()
    return listing


def _add(listing: Listing) -> None:
    key, old = listing.versioned_name, VERSIONS.get(listing.versioned_name)
    if old and old.path != listing.path and not _is_same_class(old, listing):
        raise ValueError(f"the name {key} is taken by {old.path}, so {listing.path} needs another")
    for other in VERSIONS.values():
        if other is not old and other.gymnasium_id == listing.gymnasium_id:
            raise ValueError(f"{key} would share the id {other.gymnasium_id} with {other.name}")
    VERSIONS[key] = listing
    if listing.version <= GAMES.get(listing.name, listing).version:
        GAMES[listing.name] = listing
    for listener in () if old else _listeners:
        listener(listing)


def _is_same_class(one: Listing, other: Listing) -> bool:
    """A package may export its class under a second path."""
    try:
        return one.game_class() is other.game_class()
    except ValueError:
        return False


def _from_outside() -> Iterator[tuple[str, str]]:
    for entry in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        yield entry.name, entry.value.replace(" ", "")
    for inherited in os.environ.get(_INHERITED, "").split():
        name, _, path = inherited.partition("=")
        yield name, path


def _add_installed_games() -> None:
    """A bad entry spoils no other game, and nothing is imported."""
    ours = set(VERSIONS)
    for name, path in _from_outside():
        try:
            listing = _listing(name, path)
            old = VERSIONS.get(key := listing.versioned_name)
            if key in ours:
                raise ValueError(f"{key} is built in")
            if old and old.path != path:
                listing = old._replace(clash=f"both {old.path} and {path} claim the name {key}")
            _add(listing)
        except ValueError as error:
            logging.getLogger("pastryzoo").warning("The game %s is left out: %s", path, error)


_add(Listing("patissier", 0, "pastryzoo.envs.patissier.game:Patissier"))
_add(Listing("sweet_mess", 0, "pastryzoo.envs.sweet_mess.game:SweetMess"))
_add(Listing("petit_four", 0, "pastryzoo.envs.petit_four:PetitFour"))
_add_installed_games()
