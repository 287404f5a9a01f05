"""The value function of luck correction: each seat's prospects in a full state."""

import hashlib
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from pastryzoo.agents.luck import LuckModel
from pastryzoo.agents.network.forward import ENCODED, LINEAR, RELU, Network, new_workspace
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.search.base import guide_for
from pastryzoo.benchmarks.luck.kernels import describer_for, forward_rows
from pastryzoo.benchmarks.stats.intervals import Values, even_share
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.kernels import MARGIN
from pastryzoo.envs.core.records import Records

COLUMNS = 4
"""A seat's expected share of the win; the same if it is stronger, and if it is weaker, than its
rivals; and its expected lead, in the unit of the game's `margin` reward."""
POINTS_UNIT = 10.0
"""Of the network's first output: the points that a side has yet to gain."""
SPREAD_UNIT = 4.5
"""The second output is the log of this over the lead that multiplies a side's odds by e."""
_SKILL = np.array([0.0, 0.3, -0.3])
"""Logits for each point of that spread. It shrinks as the game goes on, and so does what skill
can still change."""

Floats = NDArray[np.float32]


class Describer:
    """Gives the network's inputs for tables that are in play."""

    def __init__(self, game: Game, model: LuckModel) -> None:
        self._contents, self._styles = game.engine.contents, guide_for(game)[1]
        self._describe, self._width = (
            describer_for(model.describe),
            model.inputs.dtype.itemsize // 4,
        )
        self.sides = int(self._contents["num_sides"][0])
        self._shared, self._own = (
            model.inputs.fields[name].dtype.itemsize // 4 for name in ("shared", "sides")
        )
        self.inputs = self._shared + 2 * (self._own - 1)

    def __call__(self, tables: Records, rows: NDArray[np.int64]) -> Floats:
        described = np.zeros((len(rows), self._width), np.float32)
        self._describe(tables, self._contents, self._styles, rows, described)
        return described[:, : self._shared + self.sides * self._own]

    def by_side(self, described: Floats) -> tuple[Floats, Floats]:
        """Each side's points, and its inputs: the shared ones, its own, and its rivals' mean."""
        own = described[:, self._shared :].reshape(len(described), -1, self._own)
        points, own, first = own[..., 0], own[..., 1:], self._shared + self._own - 1
        inputs = np.empty((*points.shape, self.inputs), np.float32)
        inputs[..., : self._shared] = described[:, None, : self._shared]
        inputs[..., self._shared : first] = own
        rivals, sides = inputs[..., first:], own.shape[1]
        np.subtract(own.sum(axis=1, keepdims=True), own, out=rivals)
        if sides > 2:
            rivals /= sides - 1
        return points, inputs


class ValueFunction:
    """Without a model, it gives each seat an even share until the end, and its lead so far."""

    def __init__(self, game: Game, model: LuckModel | None) -> None:
        self._engine, self._describer = game.engine, model and Describer(game, model)
        self.name = "score"
        if model:
            stored = Path(model.network).read_bytes()
            self.name = f"{game.name}-luck-{hashlib.sha256(stored).hexdigest()[:16]}"
            self._network = _laid_out(safetensors.numpy.load(stored))

    def __call__(self, tables: Records) -> Values:
        """(tables, seats, `COLUMNS`). A table's values do not depend on the other tables."""
        _, shares, leads = self._engine.outcomes(tables, MARGIN)
        values = np.stack([shares, shares, shares, leads], axis=2)
        rows, seats = np.flatnonzero(tables["current_player"] != NOBODY), shares.shape[1]
        values[rows, :, :-1] = even_share(seats)
        if self._describer and len(rows):
            values[rows] = self._predict(self._describer, tables, rows)[:, :seats]
        return values

    def _predict(self, describer: Describer, tables: Records, rows: NDArray[np.int64]) -> Values:
        points, inputs = describer.by_side(describer(tables, rows))
        outputs, sides = np.empty((*points.shape, 2)), describer.sides
        forward_rows(
            self._network,
            new_workspace(self._network, 1),
            inputs.reshape(points.size, -1),
            np.zeros(1, Terms.dtype)["listed"][0, :0],
            np.zeros(1, np.uint64),
            outputs.reshape(-1, 2),
        )
        leads = points + POINTS_UNIT * outputs[..., 0]
        leads -= leads.mean(axis=1, keepdims=True)
        # The bounds keep the values finite on a pack that is unlike any in the training.
        spread = SPREAD_UNIT / np.exp(outputs[..., 1].mean(axis=1, keepdims=True).clip(-3, 5))
        odds = np.exp((leads / spread).clip(-30, 30))
        others = np.sum([np.roll(odds, shift, axis=1) for shift in range(1, sides)], axis=0)
        odds = odds[..., None] * np.exp(_SKILL * spread[..., None])
        margins = leads * sides / (sides - 1) / self._engine.rules.MARGIN_UNIT
        return np.concatenate([odds / (odds + others[..., None]), margins[..., None]], axis=2)


def _laid_out(tensors: dict[str, Floats]) -> Network:
    numbers: list[Floats] = []
    layers, source, target, depth = [], ENCODED, 0, len(tensors) // 2
    for index in range(depth):
        weight, kind = tensors[f"{index}.weight"], RELU if index < depth - 1 else LINEAR
        inputs, outputs = weight.shape
        layers.append((source, inputs, target, outputs, sum(map(len, numbers)), kind))
        numbers += [tensors[f"{index}.bias"], weight.ravel()]
        source, target = target, target + outputs
    return Network(np.concatenate(numbers, dtype=np.float32), np.array(layers), source, source)
