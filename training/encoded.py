"""Encoded decisions as PyTorch tensors, and the logits that follow from a network's outputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from pastryzoo.agents.network.decisions import Decisions, Encoded
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import Legal, count_bits, count_legal

_ILLEGAL = -1e8
"""A logit. An infinite one would make the entropy 0 times infinity."""


class EncodedBatch(NamedTuple):
    """A row for each decision. Its logits are those of the legal actions only, in their order."""

    inputs: torch.Tensor
    mask_logits: torch.Tensor
    """Logits before any term: 0, and `_ILLEGAL` where a row has run out of actions."""
    sources: torch.Tensor
    """For each term, its place in the flattened outputs."""
    targets: torch.Tensor
    """And in the flattened logits."""
    values: torch.Tensor

    def logits(self, outputs: torch.Tensor) -> torch.Tensor:
        terms = outputs.flatten().index_select(0, self.sources) * self.values
        return (
            self.mask_logits.flatten().index_add(0, self.targets, terms).view_as(self.mask_logits)
        )


def as_tensors(
    parts: Sequence[tuple[Decisions, NDArray[np.int64]]], outputs: int, device: torch.device
) -> EncodedBatch:
    """One batch from the given rows of each `Decisions`."""
    sizes = [_measure(decisions.arrays, rows) for decisions, rows in parts]
    count, terms = sum(len(rows) for _, rows in parts), sum(size[0] for size in sizes)
    arrays: tuple[NDArray[Any], ...] = (
        np.empty((count, parts[0][0].arrays.inputs.shape[1]), np.float32),
        np.full((count, max(1, *(size[1] for size in sizes))), _ILLEGAL, np.float32),
        np.empty(terms, np.int64),
        np.empty(terms, np.int64),
        np.empty(terms, np.float32),
    )
    row = term = 0
    for (decisions, rows), (more, _) in zip(parts, sizes, strict=True):
        _gather(decisions.arrays, rows, outputs, row, term, arrays)
        row, term = row + len(rows), term + more
    return EncodedBatch(*(torch.from_numpy(array).to(device) for array in arrays))


@compiled
def rank_of(legal: Legal, action: int) -> int:
    """The action's index among the legal ones."""
    rank = count_bits(legal[action >> 6] & (np.uint64(1) << np.uint64(action & 63)) - np.uint64(1))
    for word in range(action >> 6):
        rank += count_bits(legal[word])
    return rank


@compiled
def _measure(encoded: Encoded, rows: Any) -> tuple[int, int]:
    """The number of these decisions' terms, and the most legal actions that one has."""
    terms = width = 0
    for row in rows:
        terms += encoded.first_terms[row + 1] - encoded.first_terms[row]
        width = max(width, count_legal(encoded.legal[row]))
    return terms, width


@compiled
def _gather(
    encoded: Encoded, rows: Any, outputs: int, first_row: int, first_term: int, arrays: Any
) -> None:
    """Copy decisions into the arrays of an `EncodedBatch`."""
    inputs, mask_logits, sources, targets, values = arrays
    at = first_term
    for place in range(len(rows)):
        row, legal = first_row + place, encoded.legal[rows[place]]
        source, target = encoded.inputs[rows[place]], inputs[row]
        for column in range(len(source)):
            target[column] = source[column]
        for rank in range(count_legal(legal)):
            mask_logits[row, rank] = 0
        action = logit = -1
        for index in range(encoded.first_terms[rows[place]], encoded.first_terms[rows[place] + 1]):
            term = encoded.terms[index]
            if term.action != action:
                action, logit = (
                    term.action,
                    row * mask_logits.shape[1] + rank_of(legal, term.action),
                )
            sources[at], targets[at], values[at] = row * outputs + term.output, logit, term.value
            at += 1
