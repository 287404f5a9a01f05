"""Deciding whether the games in an arena's folder are those of the run that is asked for."""

import contextlib
import dataclasses
import reprlib
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

from pastryzoo.benchmarks.arena.store import Store, describe
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest

_ASSUME = "if it plays as before, add --assume-unchanged (assume_unchanged=True)"
_OLD_FINGERPRINTS = "0.1.0"


def open_run(
    store: Store,
    contest: Contest,
    play: Callable[[Contest], Generator[Block]],
    *,
    fresh: bool,
    assume_unchanged: bool,
) -> tuple[Contest, list[str]]:
    """Claim the store for a contest, or raise a ValueError that says why its games do not fit.

    Returns the contest, with the stored seed if the run is fresh, and warnings for the result.
    """
    store.create(_description(contest, fresh))
    stored, played = store.description(), store.games_played()
    unknown = [each.name for each in contest.entrants if each.fingerprint is None]
    warnings = [
        f"{name} cannot be identified, so a change to it goes unnoticed" for name in unknown
    ]
    if not played:
        store.claim(_description(contest, fresh), played)
        return contest, warnings

    if fresh and stored.get("fresh"):
        schedule = dataclasses.replace(contest.schedule, seed=stored["seed"])
        contest = dataclasses.replace(contest, schedule=schedule)
    run, folder, release = _description(contest, fresh), store.path.parent, stored["pastryzoo"]
    is_old = release == _OLD_FINGERPRINTS
    now = [each.fingerprint_0_1 if is_old else each.fingerprint for each in contest.entrants]
    if difference := _difference(stored, run):
        raise ValueError(
            f"{folder} holds a different run: {difference}; "
            "repeat that run to resume it, or choose another folder"
        )
    assumed = []
    for entrant, *both in zip(contest.entrants, stored["fingerprints"], now, strict=True):
        is_doubtful = None in both or both[0] != both[1]
        if is_doubtful and not assume_unchanged:
            if None in both:
                doubt = f"holds games of {entrant.name}, which cannot be identified"
            else:
                doubt = f"holds a different run: the agent {entrant.name} has changed"
            raise ValueError(f"{folder} {doubt}; choose another folder, or {_ASSUME}")
        if is_doubtful:
            assumed.append(f"{entrant.name} is assumed to be the agent of the stored games")
        elif is_old and played == run["games"] and not _is_importable(entrant.source):
            warnings.append(
                f"{entrant.name} may have changed since pastryzoo {release} played these games: "
                "that release did not record enough to tell"
            )
    if release != run["pastryzoo"] and played < run["games"]:
        if assume_unchanged:
            assumed.append(f"the first {played:,} games were played by pastryzoo {release}")
        elif (game := _first_to_differ(store.blocks(), play(contest))) is not None:
            raise ValueError(
                f"{folder} was begun by pastryzoo {release}, and its agents now play game {game} "
                f"differently; finish it with {release}, choose another folder, or {_ASSUME}"
            )
        stored = run | {"warnings": stored.get("warnings", [])}
    # What was assumed about games that are now mixed stays with them.
    kept = list(dict.fromkeys([*stored.get("warnings", ()), *assumed]))
    if played < run["games"]:
        store.claim(stored | {"warnings": kept}, played)
    return contest, warnings + kept


def _description(contest: Contest, fresh: bool) -> dict[str, Any]:
    return describe(contest) | {"fresh": fresh}


def _is_importable(source: object) -> bool:
    return isinstance(source, str) and not source.startswith("__main__:")


def _difference(stored: dict[str, Any], run: dict[str, Any]) -> str | None:
    """The first thing that would make the two runs' games differ."""
    # Worded apart, so that no message gives away a secret seed.
    if stored.get("seed") != run["seed"] and (stored.get("fresh") or run["fresh"]):
        return "it has a fresh seed" if stored.get("fresh") else f"it has seed {stored['seed']}"
    settings = ("game", "version", "pack_hash", "agents", "seed", "games", "move_seconds")
    # A pack is known by its hash, wherever it lies.
    options = [key for key in run["options"] if key != "pack"]
    pairs = [(key, stored.get(key), run[key]) for key in settings]
    pairs[1:1] = [(key, stored.get("options", {}).get(key), run["options"][key]) for key in options]
    shown = reprlib.Repr()
    shown.maxlist, shown.maxstring = 20, 80
    for key, before, now in pairs:
        if before != now:
            return f"it has {key} {shown.repr(before)}, not {shown.repr(now)}"
    return None if stored["schedule"] == run["schedule"] else "its seating differs"


def _first_to_differ(stored: Iterable[Block], again: Generator[Block]) -> int | None:
    """Built-in agents may change between releases, so another release's games are played again."""

    def moves(blocks: Iterable[Block]) -> Iterator[list[int]]:
        return (block.moves_of(game) for block in blocks for game in block.numbers)

    with contextlib.closing(again):
        pairs = enumerate(zip(moves(stored), moves(again), strict=False))
        return next((game for game, (before, now) in pairs if before != now), None)
