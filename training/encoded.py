"""Encoded decisions as PyTorch tensors, and the logits that follow from a network's outputs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.training.ppo.kernels import gather, measure

_ILLEGAL = -1e8
"""A logit. An infinite one would make the entropy 0 times infinity."""


class EncodedBatch(NamedTuple):
    """A row for each decision. Its logits are those of the legal actions only, in their order."""

    inputs: torch.Tensor
    floor: torch.Tensor
    """Logits before any term: 0, and `_ILLEGAL` where a row has run out of actions."""
    sources: torch.Tensor
    """For each term, its place in the flattened outputs."""
    targets: torch.Tensor
    """And in the flattened logits."""
    values: torch.Tensor

    def logits(self, outputs: torch.Tensor) -> torch.Tensor:
        terms = outputs.flatten().index_select(0, self.sources) * self.values
        return self.floor.flatten().index_add(0, self.targets, terms).view_as(self.floor)


def as_tensors(
    parts: Sequence[tuple[Decisions, NDArray[np.int64]]], outputs: int, device: torch.device
) -> EncodedBatch:
    """From some rows of each of several lists of decisions."""
    sizes = [measure(decisions.arrays, rows) for decisions, rows in parts]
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
        gather(decisions.arrays, rows, outputs, row, term, *arrays)
        row, term = row + len(rows), term + more
    return EncodedBatch(*(torch.from_numpy(array).to(device) for array in arrays))
