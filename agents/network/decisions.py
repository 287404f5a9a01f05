"""`Decisions`: a growing list of positions, encoded for a network."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.terms import MOST_TERMS, Term, Terms
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_counts
from pastryzoo.envs.core.legal import Legal, words_for
from pastryzoo.envs.core.records import Records

_USUAL_TERMS = 64


class Encoded(NamedTuple):
    """The arrays of `Decisions`, for compiled code. Each has room to spare."""

    inputs: NDArray[np.float32]
    legal: NDArray[np.uint64]
    first_terms: NDArray[np.int64]
    """Where each decision's terms begin, and where the last one's end."""
    terms: Records


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """The array, or a longer one that begins like it, with at least `length` rows."""
    if len(array) >= length:
        return array
    longer = np.empty((max(length, len(array) * 3 // 2), *array.shape[1:]), array.dtype)
    longer[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return longer


class Decisions:
    def __init__(self, game: Game, encoding: Encoding) -> None:
        self._game, self.count = game, 0
        self._encoders = encoders_for(game.engine.rules, encoding)  # type: ignore[arg-type]
        self._scratch = np.empty(1, Terms.dtype)
        self.arrays = Encoded(
            np.empty((0, encoding.inputs), np.float32),
            np.empty((0, words_for(game.num_actions)), np.uint64),
            np.zeros(1, np.int64),
            np.empty(0, Term.dtype),
        )

    def add_tables(self, tables: Records, rows: NDArray[np.int64]) -> None:
        """Add what the seat to move observes in each of `tables[rows]`."""
        self._add(self._encoders.from_tables, len(rows), tables, self._game.engine.contents, rows)

    def add_observations(self, observations: NDArray[Any], masks: NDArray[Any] | None) -> None:
        """Add observations that may come from anywhere. Without masks, all actions are legal."""
        layout, num_actions = self._game.engine.layout, self._game.num_actions
        bounded = np.clip(np.nan_to_num(observations), 0, layout.high)
        counts = np.ascontiguousarray(np.rint(bounded / layout.scale), np.int16)
        bits = np.zeros((len(counts), 64 * words_for(num_actions)), np.bool_)
        bits[:, :num_actions] = True if masks is None else masks.reshape(-1, num_actions)
        legal = np.packbits(bits, axis=1, bitorder="little").view("<u8")
        self._add(self._encoders.from_counts, len(counts), counts, legal)

    def _add(self, encoder: Callable[..., int], more: int, *sources: Any) -> None:
        first, stop = self.count, self.count + more
        while self.count < stop:
            inputs, legal, first_terms, terms = self.arrays
            room = first_terms[self.count] + _USUAL_TERMS * (stop - self.count) + MOST_TERMS
            if len(inputs) < stop or len(terms) < room:
                inputs, legal = grown(inputs, stop), grown(legal, stop)
                first_terms = grown(first_terms, len(inputs) + 1)
                self.arrays = Encoded(inputs, legal, first_terms, grown(terms, room))
            self.count = encoder(self.arrays, self._scratch, first, self.count, stop, *sources)


@compiled
def _keep(encoded: Encoded, index: int, legal: Legal, terms: Terms) -> None:
    for word in range(len(legal)):
        encoded.legal[index, word] = legal[word]
    first = encoded.first_terms[index]
    for place in range(terms.count):
        copy_record(encoded.terms[first + place], terms.listed[place])
    encoded.first_terms[index + 1] = first + terms.count


@compiled
def clear(inputs: Any, terms: Terms) -> None:
    """Make ready for an encoding."""
    for place in range(len(inputs)):
        inputs[place] = 0
    terms.count = 0


class Encoders:
    """Each fills the decisions `start` to `stop` - 1 from its sources, whose first row is for the
    decision `first`. It returns where it got to before the room for terms ran short."""

    def __init__(self, rules: Rules, encoding: Encoding) -> None:
        observation_size, encode = len(rules.SCALE), encoding.encode

        @compiled
        def encode_table(table: Any, content: Any, inputs: Any, terms: Terms) -> None:
            counts = scratch_counts(observation_size)
            rules.observe(table, content, table.current_player, counts)
            clear(inputs, terms)
            encode(counts, table.legal[:], inputs, terms)

        @compiled
        def from_tables(
            encoded: Encoded,
            scratch: Records,
            first: int,
            start: int,
            stop: int,
            tables: Records,
            contents: Records,
            rows: Any,
        ) -> int:
            for index in range(start, stop):
                if encoded.first_terms[index] + MOST_TERMS > len(encoded.terms):
                    return index
                table = tables[rows[index - first]]
                encode_table(table, contents[0], encoded.inputs[index], scratch[0])
                _keep(encoded, index, table.legal[:], scratch[0])
            return stop

        @compiled
        def from_counts(
            encoded: Encoded,
            scratch: Records,
            first: int,
            start: int,
            stop: int,
            counts: Any,
            legal: Any,
        ) -> int:
            for index in range(start, stop):
                if encoded.first_terms[index] + MOST_TERMS > len(encoded.terms):
                    return index
                clear(encoded.inputs[index], scratch[0])
                row = index - first
                encode(counts[row], legal[row], encoded.inputs[index], scratch[0])
                _keep(encoded, index, legal[row], scratch[0])
            return stop

        self.encode_table = encode_table
        self.from_tables, self.from_counts = from_tables, from_counts


@functools.cache
def encoders_for(rules: Rules, encoding: Encoding) -> Encoders:
    return Encoders(rules, encoding)
