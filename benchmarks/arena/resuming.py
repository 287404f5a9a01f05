"""Deciding whether a folder's games are those of the run that is asked for."""

import contextlib
import dataclasses
import reprlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from pastryzoo.agents.network.shipped import FIRST_RELEASE, in_first_release
from pastryzoo.agents.runner.entrants import Entrant, Interface, enter
from pastryzoo.agents.runner.games import Games, Rows
from pastryzoo.agents.runner.loop import play_games
from pastryzoo.agents.runner.players import Player, player_for
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest

ASSUME = "if it plays as before, add --assume-unchanged (assume_unchanged=True)"
EARLIER_AGENTS = "earlier_agents"
"""In a run's description: those that go on playing as in release 0.1.0."""

_GAMES_CHECKED = 100
"""Of each built-in agent, before games are added to those of another release."""


def difference(stored: dict[str, Any], run: dict[str, Any]) -> str | None:
    """The first setting that would make the two runs' games differ, but for agents and games."""
    if (purpose := stored["schedule"]["purpose"]) != run["schedule"]["purpose"]:
        return "it is a match" if purpose == "match" else "it is an arena"
    # Worded apart, so that no message gives away a secret seed.
    if stored.get("seed") != run["seed"] and (stored.get("fresh") or run["fresh"]):
        return "it has a fresh seed" if stored.get("fresh") else f"it has seed {stored['seed']}"
    settings = ("game", "version", "pack_hash", "seed", "move_seconds", "shuffle_seats")
    # A pack is known by its hash, wherever it lies.
    options = [key for key in run["options"] if key != "pack"]
    pairs = [(key, stored.get(key), run.get(key)) for key in settings]
    pairs[1:1] = [(key, stored.get("options", {}).get(key), run["options"][key]) for key in options]
    for key, before, now in pairs:
        if before != now:
            return unlike(key, before, now)
    if stored.get("until_clear") and not run.get("until_clear"):
        return "it was played until clear, so the intervals of a fixed size would not hold"
    return None


def unlike(key: str, before: object, now: object) -> str:
    shown = reprlib.Repr()
    shown.maxlist, shown.maxstring = 20, 80
    return f"it has {key} {shown.repr(before)}, not {shown.repr(now)}"


def earlier_agents(stored: dict[str, Any], contest: Contest) -> dict[str, Entrant]:
    """By name, the stored agents whose spec named other weights in release 0.1.0, as they were."""
    is_old = stored["pastryzoo"] == FIRST_RELEASE
    names, found = stored["agents"] if is_old else stored.get(EARLIER_AGENTS, ()), {}
    for each in contest.entrants:
        spec = each.source
        if each.name in names and isinstance(spec, str) and in_first_release(spec) != spec:
            (old,) = enter(contest.game, {each.name: in_first_release(spec)})
            found[each.name] = dataclasses.replace(old, source=spec, identity=each.identity)
    return found


def doubted(stored: dict[str, Any], entrants: Sequence[Entrant]) -> Iterator[tuple[str, str]]:
    """The agents that may not be those of the stored games, each with the reason."""
    is_old = stored["pastryzoo"] == FIRST_RELEASE
    for entrant, before in zip(entrants, stored["fingerprints"], strict=False):
        now = entrant.fingerprint_0_1 if is_old else entrant.fingerprint
        if before is None or now is None:
            yield entrant.name, f"holds games of {entrant.name}, which cannot be identified"
        elif before != now:
            yield entrant.name, f"holds a different run: the agent {entrant.name} has changed"


def weakly_identified(stored: dict[str, Any], entrants: Sequence[Entrant]) -> list[str]:
    """The agents whose change the stored fingerprints would not show."""
    return [
        each.name
        for each in entrants
        if stored["pastryzoo"] == FIRST_RELEASE
        and (not isinstance(each.source, str) or each.source.startswith("__main__:"))
    ]


def first_to_differ(stored: Iterable[Block], again: Generator[Block]) -> int | None:
    """The first game that has other moves when it is played again."""

    def moves(blocks: Iterable[Block]) -> Iterator[list[int]]:
        return (block.moves_of(game) for block in blocks for game in block.numbers)

    with contextlib.closing(again):
        pairs = enumerate(zip(moves(stored), moves(again), strict=False))
        return next((game for game, (before, now) in pairs if before != now), None)


def first_changed_move(contest: Contest, stored: Iterable[Block]) -> tuple[int, str] | None:
    """A stored game in which a built-in agent would now move otherwise, and that agent.

    Only the first games of each built-in agent are checked. No other agent is asked for a move.
    """
    left = _GAMES_CHECKED * np.array([_is_checked(each) for each in contest.entrants])
    for block in stored:
        numbers = []
        for game, lineup in zip(
            block.numbers, contest.schedule.lineups(block.numbers), strict=True
        ):
            if (left[lineup] > 0).any():
                left[lineup] -= 1
                numbers.append(game)
        if numbers and (changed := _changed_move(contest, block, np.array(numbers))):
            return changed
    return None


def _is_checked(entrant: Entrant) -> bool:
    return entrant.interface is Interface.TABLES


def _changed_move(contest: Contest, block: Block, numbers: Rows) -> tuple[int, str] | None:
    schedule, records = contest.schedule, [block.moves_of(game) for game in numbers]
    seeds, lineups = schedule.deal_seeds(numbers), schedule.lineups(numbers)
    games = Games.dealt(contest.game, seeds, lineups, schedule.agent_seeds(numbers))
    players = [
        player_for(each) if _is_checked(each) else _Recorded(each, records)
        for each in contest.entrants
    ]
    play_games(games, players)
    for row, record in enumerate(records):
        state = contest.game.new_state(int(seeds[row]))
        for before, now in zip(record, games.moves[row].tolist(), strict=False):
            if before != now:
                return int(numbers[row]), contest.names[lineups[row, state.current_player]]
            state.apply(before)
    return None


class _Recorded(Player):
    """Makes the stored moves, and gives up where they end."""

    def __init__(self, entrant: Entrant, records: list[list[int]]) -> None:
        super().__init__(entrant)
        self._records = records

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        for row in rows.tolist():
            record, made = self._records[row], games.lengths[row]
            games.apply_answer(row, record[made] if made < len(record) else None)
