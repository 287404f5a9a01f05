"""SOAP, which is Adam in the eigenbasis of each layer's gradients, and its state as arrays.

On networks this small it costs little more than Adam, and learns far more from each decision.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pytorch_optimizer import SOAP

from pastryzoo.training.ppo.threads import Map

_STEPS = "steps"
_WIDEST_BLOCK = 512
"""An eigenbasis costs the square of its width for each step, so wider layers have one for each
block, as in Shampoo."""


class Optimiser:
    def __init__(self, network: torch.nn.Module) -> None:
        self.parameters = {
            name: each for name, each in network.named_parameters() if each.requires_grad
        }
        self._begin(_WIDEST_BLOCK)

    def step(self, spread: Map = map) -> None:
        """Apply the parameters' gradients, and clear them."""
        for name, parameter in self.parameters.items():
            if parameter.grad is not None:
                for key, gradient in self._split(name, parameter.grad).items():
                    self._blocks[key].grad = gradient
            parameter.grad = None
        list(spread(_step, self.soaps))

    def make_contiguous(self) -> None:
        """Lay the state out as `restore` would, since the layout decides how sums are rounded."""
        for _, tensor in self._tensors():
            tensor.data = tensor.contiguous()

    def stored(self) -> dict[str, NDArray[Any]]:
        arrays = {name: tensor.cpu().numpy().copy() for name, tensor in self._tensors()}
        return arrays | {_STEPS: np.array([self.soaps[0].param_groups[0].get("step", 0)])}

    def restore(self, arrays: dict[str, NDArray[Any]]) -> None:
        if not (steps := int(arrays[_STEPS][0])):
            return
        stored = {name.rpartition("/")[0] for name in arrays}
        if stored & (self.parameters.keys() - self._blocks.keys()):
            self._begin(math.inf)  # Release 0.1.0 had no blocks, and its runs go on without.
        # SOAP's first step only makes the state. A parameter that was never used has none.
        for key in stored & self._blocks.keys():
            self._blocks[key].grad = torch.zeros_like(self._blocks[key])
        self.step()
        for soap in self.soaps:
            soap.param_groups[0]["step"] = steps
        for name, tensor in self._tensors():
            tensor.data = torch.tensor(arrays[name], device=tensor.device)

    def _begin(self, widest: float) -> None:
        self._widest, self._blocks = widest, dict[str, torch.Tensor]()
        for name, parameter in self.parameters.items():
            self._blocks |= self._split(name, parameter.detach())
        # One for each matrix, so that threads can share a step. The largest start first.
        blocks = sorted(self._blocks.values(), key=torch.numel, reverse=True)
        groups = [[each] for each in blocks if each.ndim > 1]
        groups.append([each for each in blocks if each.ndim < 2])
        self.soaps = [
            SOAP(group, betas=(0.9, 0.99), eps=1e-6, weight_decay=0, precondition_frequency=32)
            for group in groups
            if group
        ]

    def _split(self, name: str, tensor: torch.Tensor) -> dict[str, torch.Tensor]:
        """Views of it, by name. A vector has no eigenbasis, and stays whole."""
        if tensor.ndim < 2 or max(tensor.shape) <= self._widest:
            return {name: tensor}
        blocks = [tensor]
        for axis, length in enumerate(tensor.shape):
            count = math.ceil(length / self._widest)
            blocks = [part for block in blocks for part in block.tensor_split(count, axis)]
        return {f"{name}[{index}]": block for index, block in enumerate(blocks)}

    def _tensors(self) -> Iterator[tuple[str, torch.Tensor]]:
        states = {block: state for soap in self.soaps for block, state in soap.state.items()}
        for name, block in self._blocks.items():
            for part, held in states.get(block, {}).items():
                for index, each in enumerate(held if isinstance(held, list) else [held]):
                    if isinstance(each, torch.Tensor):
                        yield f"{name}/{part}.{index}", each


def _step(soap: SOAP) -> None:
    soap.step()
    soap.zero_grad()
