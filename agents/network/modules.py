"""A user's PyTorch module as a policy: building and running it, its file, and the `torch` agent.

The file names the module's class, but holds none of its code. Importing what a file names is
running code, so only the spec `torch:` does it.
"""

import copy
import dataclasses
import re
import reprlib
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import nn

from pastryzoo.agents.base import check_view
from pastryzoo.agents.evaluators import Floats, draw
from pastryzoo.agents.network.batch_encoding import BatchEncoding, make_encoding
from pastryzoo.agents.network.weights import (
    VALUE_OUTPUTS,
    ModuleLabel,
    Tensors,
    WeightsFile,
)
from pastryzoo.agents.user_modules import import_user_module
from pastryzoo.envs import View
from pastryzoo.envs.util.checks import unknown
from pastryzoo.envs.util.limits import NETWORK_PARAMETERS

CLASS_SPEC = re.compile(r"(?P<module>\w+(\.\w+)*):(?P<name>\w+)")
_PROBE_ROWS = 3


def find_module(spec: str) -> type[nn.Module]:
    """The class that `module:Class` names."""
    if not (match := CLASS_SPEC.fullmatch(spec)):
        raise ValueError(f"a policy's class is named as module:Class, not {reprlib.repr(spec)}")
    try:
        held = vars(import_user_module(match["module"]))
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot import the policy {spec}: {_cause(error)}") from error
    known = {
        name: each
        for name, each in held.items()
        if isinstance(each, type) and issubclass(each, nn.Module)
    }
    if match["name"] not in known:
        raise unknown(f"torch.nn.Module in {match['module']}", match["name"], known)
    return known[match["name"]]


def build_module(
    kind: type[nn.Module], encoding: BatchEncoding, settings: Mapping[str, Any]
) -> nn.Module:
    """A new instance, in evaluation mode. It is tried once, so that a mistake shows at once."""
    name = kind.__name__
    try:
        module = kind(encoding, **copy.deepcopy(dict(settings))).eval()
    except Exception as error:
        raise ValueError(
            f"the policy failed as {name}(encoding, **policy_kwargs): {_cause(error)}"
        ) from error
    try:
        with torch.no_grad():
            answer = module.cpu()(torch.zeros(_PROBE_ROWS, encoding.num_inputs))
    except Exception as error:
        shape = f"(rows, {encoding.num_inputs})"
        raise ValueError(
            f"{name} failed on float32 inputs of shape {shape}: {_cause(error)}"
        ) from error
    _checked(name, answer, _PROBE_ROWS, encoding.num_outputs)
    state = module.state_dict()
    for key, each in state.items():
        if not isinstance(each, torch.Tensor) or each.dtype == torch.bfloat16:
            raise ValueError(f"cannot store {key} of {name}: it is no tensor, or one of bfloat16")
    NETWORK_PARAMETERS.check(sum(map(torch.numel, state.values())), f"the parameters of {name}")
    return module


def run_module(
    module: nn.Module, inputs: torch.Tensor, num_outputs: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """The encoding's outputs, and a row for each value with any win logits after it."""
    return _checked(type(module).__name__, module(inputs), len(inputs), num_outputs)


def _checked(name: str, answer: Any, rows: int, width: int) -> tuple[torch.Tensor, torch.Tensor]:
    parts = answer if isinstance(answer, tuple | list) else [answer]
    if len(parts) != 2 or not all(isinstance(each, torch.Tensor) for each in parts):
        found = ", ".join(type(each).__name__ for each in parts)
        raise ValueError(f"{name} must return two tensors, (outputs, values), not ({found})")
    outputs, values = parts
    if outputs.shape != (rows, width):
        raise ValueError(
            f"{name}'s outputs must have the shape {rows, width}, which is rows × "
            f"encoding.num_outputs, not {tuple(outputs.shape)}"
        )
    if values.shape not in (shapes := [(rows,), (rows, 1), (rows, VALUE_OUTPUTS)]):
        raise ValueError(
            f"{name}'s values must have the shape {shapes[0]} or {shapes[1]}, or {shapes[2]} "
            f"with win logits, not {tuple(values.shape)}"
        )
    return outputs.float(), values.float().reshape(rows, values.shape[1:].numel())


def tensors_of(module: nn.Module) -> Tensors:
    return {name: each.numpy(force=True).copy() for name, each in module.state_dict().items()}


def load_tensors(module: nn.Module, tensors: Tensors) -> None:
    try:
        module.load_state_dict({name: torch.tensor(each) for name, each in tensors.items()})
    except RuntimeError as error:
        cause = " ".join(str(error).split("\n")[1].split())
        raise ValueError(f"the weights do not fit {type(module).__name__}: {cause}") from None


def _cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


@dataclasses.dataclass(frozen=True)
class ModuleWeights(WeightsFile):
    """Its tensors are a module's `state_dict`."""

    label: ModuleLabel

    _LABEL = ModuleLabel


class TorchAgent:
    """Get one from `make_agent`. At temperature 0 it plays its most probable move."""

    def __init__(
        self, seed: int, stored: ModuleWeights, kind: type[nn.Module], temperature: float
    ) -> None:
        self._stored, self._kind, self._temperature = stored, kind, temperature
        self._generator = np.random.default_rng(seed)
        self.warnings = stored.warnings_for(stored.game)
        self._build()

    def _build(self) -> None:
        label = self._stored.label
        self._encoding = make_encoding(self._stored.game, label.encoding)
        with torch.random.fork_rng(devices=[]):
            self.module = build_module(self._kind, self._encoding, label.policy_kwargs)
        load_tensors(self.module, self._stored.tensors)

    def __getstate__(self) -> dict[str, Any]:
        # The module may hold what cannot be pickled, such as a hook.
        return {key: each for key, each in vars(self).items() if key != "module"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._build()

    def with_seed(self, seed: int) -> Self:
        """A copy that shares the module."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _generator=np.random.default_rng(seed))
        return twin

    @property
    def classes(self) -> list[type]:
        return [self._kind]

    def evaluate(self, observations: ArrayLike, action_masks: ArrayLike) -> tuple[Floats, Floats]:
        """The policy at temperature 1 (rows × actions), and each mover's share of the win (rows).

        :param observations: Rows × size, each for the seat to move.
        :param action_masks: Rows × actions.
        """
        logits, values = self._run(observations, action_masks)
        label, sides = self._stored.label, max(self._stored.game.num_players, 2)
        if values.shape[1] > 1:
            shares = _softmax(values[:, 1 : 1 + sides])[:, 0]
        elif label.margin_reward:
            # The value leaves out the points that are already won, so it cannot tell.
            shares = np.full(len(values), 1 / sides)
        else:
            shares = ((values[:, 0] / label.win_reward * (sides - 1) + 1) / sides).clip(0, 1)
        return _softmax(logits), shares

    def move_probabilities(self, observations: NDArray[Any], action_masks: NDArray[Any]) -> Floats:
        logits = np.where(action_masks, self._run(observations, action_masks)[0], -np.inf)
        if self._temperature:
            return _softmax(logits, self._temperature)
        return np.asarray(np.eye(logits.shape[1])[logits.argmax(axis=1)])

    def act_batch(
        self, observations: NDArray[Any], action_masks: NDArray[Any]
    ) -> NDArray[np.int64]:
        probabilities = self.move_probabilities(observations, action_masks)
        return draw(probabilities, self._generator.random(len(probabilities)))

    def act(self, view: View) -> int:
        check_view(view, self._stored.game)
        return int(self.act_batch(view.observation[None], view.action_mask[None])[0])

    @torch.no_grad()
    def _run(self, observations: ArrayLike, action_masks: ArrayLike) -> tuple[Floats, Floats]:
        encoded = self._encoding.encode(observations, action_masks)
        inputs = torch.from_numpy(encoded.inputs)
        outputs, values = run_module(self.module, inputs, self._encoding.num_outputs)
        if not outputs.isfinite().all():
            raise ValueError(f"{self._kind.__name__} gave outputs that hold NaN or infinity")
        return encoded.logits(outputs.numpy()).astype(np.float64), values.double().numpy()


def _softmax(logits: Floats, temperature: float = 1.0) -> Floats:
    weights: Floats = np.exp((logits - logits.max(axis=1, keepdims=True)) / temperature)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
