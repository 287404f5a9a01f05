"""Objects with `evaluate(observations, action_masks)`: checking their outputs, and playing them."""

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Policy = Callable[[NDArray[Any], NDArray[Any]], Floats]
"""From observations and masks to each action's probability."""

_ILLEGAL_TOLERANCE = 1e-4
_SUM_TOLERANCE = 0.02
"""Enough for the rounding of bfloat16."""
_SHARE_TOLERANCE = 0.25
"""A linear value head overshoots a little. One for rewards from -1 to 1 goes further."""


class Evaluator:
    """An object's `evaluate`, with a ValueError for any output that breaks the contract."""

    def __init__(self, source: Any, name: str) -> None:
        self._source, self._name = source, name

    def evaluate(
        self, observations: NDArray[Any], action_masks: NDArray[Any]
    ) -> tuple[Floats, Floats]:
        """Probabilities that sum to 1 over the legal actions, and finite values."""
        is_legal = action_masks != 0
        answer = self._source.evaluate(observations, action_masks)
        if not (isinstance(answer, tuple | list) and len(answer) == 2):
            raise self._fault(f"a {type(answer).__name__}, not the pair (probabilities, values)")
        probabilities = self._array(answer[0], "probabilities", is_legal.shape)
        values = self._array(answer[1], "values", (len(is_legal),), (len(is_legal), 1)).ravel()
        if (lowest := probabilities.min(initial=0)) < 0:
            raise self._fault(f"the probability {lowest:.3g}; logits need a softmax")
        legal = probabilities * is_legal
        totals = legal.sum(axis=1)
        if (illegal := (probabilities.sum(axis=1) - totals).max(initial=0)) > _ILLEGAL_TOLERANCE:
            raise self._fault(
                f"illegal actions a probability of {illegal:.3g}; apply action_masks to the logits"
            )
        for total in totals[np.abs(totals - 1) > _SUM_TOLERANCE][:1]:
            raise self._fault(f"a row of probabilities whose sum is {total:.3g}, not 1")
        return legal / totals[:, None], values

    def as_shares(self, values: Floats) -> Floats:
        """Values, for whoever relies on their scale. Playing and teaching do not."""
        for value in values[np.abs(values - 0.5) > 0.5 + _SHARE_TOLERANCE][:1]:
            raise self._fault(f"the value {value:.3g}, which is no share of the win from 0 to 1")
        return values.clip(0, 1)

    def _array(self, given: Any, what: str, *shapes: tuple[int, ...]) -> Floats:
        # A PyTorch tensor may have a gradient, another device, or a dtype that NumPy lacks.
        given = given.detach().cpu().double() if hasattr(given, "detach") else given
        try:
            array = np.asarray(given).astype(np.float64, casting="same_kind")
        except (TypeError, ValueError):
            raise self._fault(f"{what} that are no numbers: {reprlib.repr(given)}") from None
        if array.shape not in shapes:
            raise self._fault(f"{what} of shape {array.shape}, not {shapes[0]}")
        if not np.isfinite(array).all():
            raise self._fault(f"{what} that hold NaN or infinity")
        return array

    def _fault(self, what: str) -> ValueError:
        return ValueError(f"{self._name}: evaluate gave {what}")


def can_evaluate(agent: Any) -> bool:
    return callable(getattr(agent, "evaluate", None))


def evaluator_of(agent: Any, name: str) -> Evaluator | None:
    """None for an agent that has no `evaluate`."""
    return Evaluator(agent, name) if can_evaluate(agent) else None


def policy_of(agent: Any) -> Policy | None:
    """The probabilities with which an agent plays, if it is known to play by any."""
    policy = getattr(agent, "move_probabilities", None)
    # A user's own method of that name could mean anything.
    return policy if getattr(policy, "__module__", "").startswith("pastryzoo.") else None


def draw(weights: Floats, fractions: Floats) -> NDArray[np.int64]:
    """An index for each row, in proportion to its weights, given a uniform number below 1."""
    totals = weights.cumsum(axis=1)
    drawn: NDArray[np.int64] = (totals > fractions[:, None] * totals[:, -1:]).argmax(axis=1)
    return drawn


class Sampler:
    """Gives `act_batch` to an object that has only `evaluate`: it samples the probabilities."""

    def __init__(self, agent: Any, name: str, seed: int) -> None:
        self.agent, self._evaluator = agent, Evaluator(agent, name)
        # Spawned, since the object has the same seed for its own generator.
        self._generator = np.random.default_rng(seed).spawn(1)[0]

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("agent"), name)

    def move_probabilities(self, observations: NDArray[Any], action_masks: NDArray[Any]) -> Floats:
        return self._evaluator.evaluate(observations, action_masks)[0]

    def act_batch(
        self, observations: NDArray[Any], action_masks: NDArray[Any]
    ) -> NDArray[np.int64]:
        probabilities = self.move_probabilities(observations, action_masks)
        return draw(probabilities, self._generator.random(len(probabilities)))
