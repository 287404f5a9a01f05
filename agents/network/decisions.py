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
from pastryzoo.envs.core.jit.memory import copy_record, empty_counts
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
        self.game, self.count = game, 0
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
        self._add(self._encoders.from_tables, len(rows), tables, self.game.engine.contents, rows)

    def add_observations(self, observations: NDArray[Any], masks: NDArray[Any] | None) -> int:
        """Add observations that may come from anywhere. Without masks, all actions are legal.

        Those of uint8 are counts. Returns the first row that was clipped to its bounds, or -1.
        """
        layout, num_actions = self.game.engine.layout, self.game.num_actions
        is_counts = observations.dtype == np.uint8
        units = np.ones_like(layout.scale) if is_counts else 1 / layout.scale
        values = np.require(observations, np.uint8 if is_counts else np.float32, ["C", "A", "W"])
        counts = np.empty(values.shape, np.int16)
        clipped = _write_counts(values, units, np.rint(layout.high / layout.scale), counts)
        bits = np.zeros((len(counts), 64 * words_for(num_actions)), np.bool_)
        bits[:, :num_actions] = True if masks is None else masks.reshape(-1, num_actions)
        legal = np.packbits(bits, axis=1, bitorder="little").view("<u8")
        self._add(self._encoders.from_counts, len(counts), counts, legal)
        return clipped

    def reserve(self, more: int) -> None:
        """Make room for `more` usual decisions, and at least for one of any size."""
        inputs, legal, first_terms, terms = self.arrays
        stop, room = self.count + more, first_terms[self.count] + _USUAL_TERMS * more + MOST_TERMS
        if len(inputs) < stop or len(terms) < room:
            inputs, legal = grown(inputs, stop), grown(legal, stop)
            first_terms = grown(first_terms, len(inputs) + 1)
            self.arrays = Encoded(inputs, legal, first_terms, grown(terms, room))

    def _add(self, encoder: Callable[..., int], more: int, *sources: Any) -> None:
        first, stop = self.count, self.count + more
        while self.count < stop:
            self.reserve(stop - self.count)
            self.count = encoder(self.arrays, self._scratch, first, self.count, stop, sources)


@compiled
def _write_counts(observations: Any, units: Any, most: Any, counts: Any) -> int:
    clipped, zero, half = -1, np.float32(0), np.float32(0.5)
    for row in range(len(counts) - 1, -1, -1):
        source, target, is_outside = observations[row], counts[row], np.int32(0)
        # With no branch and only 32-bit values, so that it is vectorised. NaN gives 0.
        for place in range(len(units)):
            exact = np.float32(source[place]) * units[place]
            count = exact if exact > zero else zero
            count = count if count < most[place] else most[place]
            is_outside = np.int32(is_outside | np.int32(not abs(count - exact) < half))
            target[place] = np.int32(count + half)
        clipped = row if is_outside else clipped
    return clipped


@compiled
def _clear(inputs: Any, terms: Terms) -> None:
    for place in range(len(inputs)):
        inputs[place] = 0
    terms.count = 0


def _over_rows(encode_row: Callable[..., None]) -> Callable[..., int]:
    @compiled
    def encode_rows(
        encoded: Encoded, scratch: Records, first: int, start: int, stop: int, sources: Any
    ) -> int:
        """Fill the decisions `start` to `stop` - 1, where `first` has the sources' first row.

        Returns `stop`, or the decision at which the room for terms ran short.
        """
        terms = scratch[0]
        for index in range(start, stop):
            at = encoded.first_terms[index]
            if at + MOST_TERMS > len(encoded.terms):
                return index
            encode_row(sources, index - first, encoded.inputs[index], encoded.legal[index], terms)
            for place in range(terms.count):
                copy_record(encoded.terms[at + place], terms.listed[place])
            encoded.first_terms[index + 1] = at + terms.count
        return stop

    return encode_rows


class Encoders:
    """An encoding's compiled functions, for tables and for observations' counts."""

    def __init__(self, rules: Rules, encoding: Encoding) -> None:
        observation_size, encode = len(rules.SCALE), encoding.encode

        @compiled
        def encode_table(table: Any, content: Any, inputs: Any, terms: Terms) -> None:
            counts = empty_counts(observation_size)
            rules.observe(table, content, table.current_player, counts)
            _clear(inputs, terms)
            encode(counts, table.legal[:], inputs, terms)

        @compiled
        def from_table(sources: Any, row: int, inputs: Any, legal: Legal, terms: Terms) -> None:
            tables, contents, rows = sources
            encode_table(tables[rows[row]], contents[0], inputs, terms)
            for word in range(len(legal)):
                legal[word] = tables[rows[row]].legal[word]

        @compiled
        def from_counts(sources: Any, row: int, inputs: Any, legal: Legal, terms: Terms) -> None:
            counts, masks = sources
            for word in range(len(legal)):
                legal[word] = masks[row, word]
            _clear(inputs, terms)
            encode(counts[row], legal, inputs, terms)

        self.encode_table = encode_table
        self.from_tables, self.from_counts = _over_rows(from_table), _over_rows(from_counts)


@functools.cache
def encoders_for(rules: Rules, encoding: Encoding) -> Encoders:
    return Encoders(rules, encoding)
