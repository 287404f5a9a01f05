"""The compiled loop that plays an update's games. It trusts its arguments."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.network.decisions import Encoded
from pastryzoo.agents.network.forward import (
    Choice,
    Network,
    Workspace,
    forward,
    sample_action,
    value_of,
)
from pastryzoo.agents.network.terms import MOST_TERMS
from pastryzoo.agents.policies import Policy, next_rng
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.kernels import ILLEGAL
from pastryzoo.envs.core.legal import count_legal, next_legal, random_legal
from pastryzoo.envs.core.records import Record, Records, int32
from pastryzoo.envs.core.rng import new_rng

LEARNER = 0
"""The learner's number among the players."""
IN_PYTHON, RANDOM, HEURISTIC, NETWORK, STRATEGY = range(5)


class Mover(Record):
    """How the loop moves for one player. All but `kind` is for a network."""

    kind: int = int32()
    first_layer: int = int32()
    stop_layer: int = int32()
    policy_at: int = int32()
    value_at: int = int32()


class Players(NamedTuple):
    """The first four have an entry for each player."""

    movers: Records
    styles: Records
    strategies: Records
    temperatures: NDArray[np.float64]
    numbers: NDArray[np.float32]
    layers: NDArray[np.int64]
    """With `numbers`, those of every `Network`, end to end."""
    teacher: int
    """A player's number, or `NOBODY`."""


class InPlay(NamedTuple):
    """The arrays of `Games`, and the rows to play."""

    tables: Records
    contents: Records
    rows: NDArray[np.int64]
    lineups: NDArray[np.int64]
    streams: NDArray[np.uint64]
    moves: NDArray[np.uint16]
    lengths: NDArray[np.int64]


class Storage(NamedTuple):
    """All else that the loop writes."""

    encoded: Encoded
    transitions: Records
    terms: Records
    work: Workspace


_new_choice = scratch_record(Choice)


@functools.cache
def loop_for(
    apply_one: Callable[..., int],
    encode_rows: Callable[..., int],
    heuristic: Policy,
    strategy: Policy,
    record: Callable[..., None],
) -> Callable[..., tuple[int, int, int]]:
    @compiled
    def ask(
        games: InPlay,
        place: int,
        players: Players,
        number: int,
        storage: Storage,
        free: int,
        choice: Choice,
    ) -> int:
        """A player's move in the game `games.rows[place]`, just as its agent would choose it.

        A network leaves its inputs in the decision `free`, and fills in the rest of `choice`.
        """
        row, mover, rng = games.rows[place], players.movers[number], new_rng()
        table, encoded = games.tables[row], storage.encoded
        next_rng(rng, games.streams, row, table.current_player)
        if count_legal(table.legal) == 1:
            return next_legal(table.legal, 0)
        if mover.kind == RANDOM:
            return random_legal(table.legal, rng)
        if mover.kind == HEURISTIC:
            return heuristic(table, games.contents[0], players.styles[number], rng)
        if mover.kind == STRATEGY:
            return strategy(table, games.contents[0], players.strategies[number], rng)
        sources = games.tables, games.contents, games.rows
        encode_rows(encoded, storage.terms, free - place, free, free + 1, sources)
        layers = players.layers[mover.first_layer : mover.stop_layer]
        network = Network(players.numbers, layers, mover.policy_at, mover.value_at)
        terms = encoded.terms[encoded.first_terms[free] : encoded.first_terms[free + 1]]
        legal, temperature = encoded.legal[free], players.temperatures[number]
        forward(network, storage.work, encoded.inputs[free], terms, legal)
        action, choice.probability = sample_action(storage.work, legal, temperature, rng)
        choice.value = value_of(network, storage.work)
        return action

    @compiled
    def play_on(
        games: InPlay, players: Players, storage: Storage, count: int, margin_reward: float
    ) -> tuple[int, int, int]:
        """Play each game until it ends or waits for Python. Add to the learner's `count` decisions.

        It stops early if an array is full, or at an illegal move. Returns how many of the rows are
        done, the new count, and that move or -1.
        """
        choice, unused, encoded = _new_choice(), _new_choice(), storage.encoded
        teacher = players.teacher
        for place in range(len(games.rows)):
            row = games.rows[place]
            table = games.tables[row]
            while table.current_player != NOBODY:
                number = games.lineups[row, table.current_player]
                if players.movers[number].kind == IN_PYTHON:
                    break
                if (
                    count == min(len(storage.transitions), len(encoded.inputs))
                    or encoded.first_terms[count] + MOST_TERMS > len(encoded.terms)
                    or games.lengths[row] + 1 == games.moves.shape[1]
                ):
                    return place, count, -1
                if number == LEARNER and count_legal(table.legal) == 1:
                    action = next_legal(table.legal, 0)
                else:
                    action = taught = ask(games, place, players, number, storage, count, choice)
                    if number == LEARNER:
                        if teacher != NOBODY:
                            taught = ask(games, place, players, teacher, storage, count, unused)
                        content, transition = games.contents[0], storage.transitions[count]
                        record(table, content, row, choice, taught, margin_reward, transition)
                        count += 1
                if apply_one(games.tables, games.contents, row, action) == ILLEGAL:
                    return place, count, action
                games.moves[row, games.lengths[row]] = action
                games.lengths[row] += 1
        return len(games.rows), count, -1

    return play_on
