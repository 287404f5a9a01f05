"""`make_encoding`: a game's encodings on NumPy batches, for networks that users train."""

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.encoding import Encoding, encodings_for
from pastryzoo.agents.network.terms import Term
from pastryzoo.envs import Game
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.util.checks import WrongTypeError, unknown

ILLEGAL_LOGIT = -1e8
"""An infinite one would make the entropy 0 times infinity."""


def make_encoding(game: Game, name: str | None = None) -> "BatchEncoding":
    """One of a game's encodings: a network's inputs, and how its outputs score the moves.

    :param game: The game, from `load`.
    :param name: By default the game's own, which a later release may change. Every game has
        `"plain"`: the observation as it is, and an output for each action.
    """
    if not isinstance(game, Game):
        raise WrongTypeError(f"an encoding needs a game from load(), not {game!r}")
    known = list(encodings_for(game))
    if name is not None and name not in known:
        raise unknown(f"{game.name} encoding", name, sorted(known))
    return BatchEncoding(game, name or known[-1])


class BatchEncoding:
    """Get one from `make_encoding`. It holds no state, and can be copied and pickled."""

    def __init__(self, game: Game, name: str) -> None:
        self.game, self.name = game, name
        self.num_inputs, self.num_outputs = self._compiled.inputs, self._compiled.outputs

    def __repr__(self) -> str:
        return f"make_encoding({self.game!r}, {self.name!r})"

    @property
    def _compiled(self) -> Encoding:
        # Not stored, since compiled code cannot be pickled.
        return encodings_for(self.game)[self.name]

    def encode(self, observations: ArrayLike, action_masks: ArrayLike) -> "EncodedRows":
        """Each row's inputs, and the features of its legal moves.

        :param observations: Rows × size: floats, or the counts of a batch with `dtype="uint8"`.
        :param action_masks: Rows × actions. A row may have no legal action.
        """
        decisions = checked_decisions(self.game, self._compiled, observations, action_masks)
        count, (inputs, _, starts, terms) = decisions.count, decisions.arrays
        masks = np.asarray(action_masks).astype(np.bool_)
        own_terms = terms[: starts[count]].view(np.uint64)
        return EncodedRows(self, inputs[:count], masks, starts[: count + 1], own_terms)

    def concatenate(self, parts: Sequence["EncodedRows"]) -> "EncodedRows":
        """All their rows, in order.

        :param parts: One or more results of this encoding's `encode`.
        """
        own = self.game.name, self.name
        for part in parts:
            if not isinstance(part, EncodedRows) or part._source != own:
                raise ValueError(f"{reprlib.repr(part)} was not encoded by {self.name}")
        lengths = np.concatenate([np.diff(part._starts) for part in parts])
        return EncodedRows(
            self,
            np.concatenate([part.inputs for part in parts]),
            np.concatenate([part.action_masks for part in parts]),
            _starts_of(lengths),
            np.concatenate([part._terms for part in parts]),
        )


class EncodedRows:
    """Decisions as an encoding sees them. Index it as an array, to take a minibatch.

    `inputs` is rows × `num_inputs`, of float32. `action_masks` is rows × actions, of bool.
    """

    def __init__(
        self,
        encoding: BatchEncoding,
        inputs: NDArray[np.float32],
        action_masks: NDArray[np.bool_],
        starts: NDArray[np.int64],
        terms: NDArray[np.uint64],
    ) -> None:
        self.inputs, self.action_masks = inputs, action_masks
        self._encoding, self._source = encoding, (encoding.game.name, encoding.name)
        # Each `Term` as one number, since NumPy copies records field by field.
        self._starts, self._terms = starts, terms

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __repr__(self) -> str:
        return f"<{len(self)} rows of {self._encoding.name}>"

    def __getitem__(self, rows: Any) -> "EncodedRows":
        rows = np.asarray(rows) if hasattr(rows, "__array__") else rows
        firsts, stops = self._starts[:-1][rows], self._starts[1:][rows]
        if firsts.ndim != 1:
            raise WrongTypeError("choose encoded rows by a slice, or by a row of integers or bools")
        starts = _starts_of(stops - firsts)
        terms = np.empty(starts[-1], np.uint64)
        _gather(self._terms, firsts.copy(), starts, terms)
        return EncodedRows(
            self._encoding, self.inputs[rows], self.action_masks[rows], starts, terms
        )

    def terms(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
        """The sparse map from outputs to logits, for a framework that needs to differentiate it.

        Three arrays of one length, `sources`, `targets` and `values`. With both sides flattened,
        `logits[targets[k]] += outputs[sources[k]] * values[k]` for each `k`.
        """
        count, encoding = len(self._terms), self._encoding
        listed = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.float32)
        widths = encoding.num_outputs, encoding.game.num_actions
        _list_terms(self._terms.view(Term.dtype), self._starts, *widths, *listed)
        return listed

    def logits(self, outputs: ArrayLike) -> NDArray[np.float32]:
        """Each action's logit, and -1e8 for an illegal one: rows × actions.

        :param outputs: A network's outputs for `inputs`: rows × `num_outputs`.
        """
        outputs = np.asarray(outputs)
        check_outputs(self, outputs.shape)
        sources, targets, values = self.terms()
        sums = np.bincount(targets, outputs.ravel()[sources] * values, self.action_masks.size)
        logits = np.where(self.action_masks, sums.reshape(self.action_masks.shape), ILLEGAL_LOGIT)
        return logits.astype(np.float32)


def check_outputs(encoded: EncodedRows, shape: Sequence[int]) -> None:
    needed = len(encoded), encoded._encoding.num_outputs
    if tuple(shape) != needed:
        raise ValueError(
            f"{encoded._encoding.name} needs outputs of shape {needed}, which is rows × "
            f"num_outputs, not {tuple(shape)}"
        )


def checked_decisions(
    game: Game, encoding: Encoding, observations: ArrayLike, action_masks: ArrayLike
) -> Decisions:
    """A user's arrays, encoded; or a ValueError if they are not what this game shows."""
    observations, masks = np.asarray(observations), np.asarray(action_masks)
    if observations.ndim != 2 or observations.shape[1] != game.observation_size:
        raise ValueError(
            f"observations of {game.name} must have the shape (rows, {game.observation_size}), "
            f"not {observations.shape}"
        )
    if masks.shape != (needed := (len(observations), game.num_actions)):
        raise ValueError(f"action_masks must have the shape {needed}, not {masks.shape}")
    if observations.dtype.kind != "f" and observations.dtype != np.uint8:
        raise WrongTypeError(
            f"observations must be floats, or counts of uint8, not {observations.dtype}"
        )
    decisions = Decisions(game, encoding)
    if (row := decisions.add_observations(observations, masks)) >= 0:
        raise ValueError(
            f"row {row} is no observation of {game.name}: a value is NaN or out of its bounds. "
            "An encoding needs them as the game gives them: not normalised, nor counts as floats"
        )
    return decisions


def _starts_of(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths)])


@compiled
def _gather(terms: Any, firsts: Any, starts: Any, gathered: Any) -> None:
    for row in range(len(firsts)):
        source, target = terms[firsts[row] :], gathered[starts[row] : starts[row + 1]]
        for place in range(len(target)):
            target[place] = source[place]


@compiled
def _list_terms(
    terms: Records, starts: Any, outputs: int, actions: int, sources: Any, targets: Any, values: Any
) -> None:
    for row in range(len(starts) - 1):
        for place in range(starts[row], starts[row + 1]):
            term = terms[place]
            sources[place] = row * outputs + term.output
            targets[place], values[place] = row * actions + term.action, term.value
