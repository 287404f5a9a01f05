"""SOAP, which is Adam in the eigenbasis of each layer's gradients, and its state as arrays.

On networks this small it costs little more than Adam, and learns far more from each decision.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pytorch_optimizer import SOAP

_STEPS = "steps"


class Optimiser:
    def __init__(self, network: torch.nn.Module) -> None:
        self._parameters = dict(network.named_parameters())
        self.soap = SOAP(
            network.parameters(),
            betas=(0.9, 0.99),
            eps=1e-6,
            weight_decay=0,
            precondition_frequency=32,
        )

    def make_contiguous(self) -> None:
        """Lay the state out as `restore` would, since the layout decides how sums are rounded."""
        for _, tensor in self._tensors():
            tensor.data = tensor.contiguous()

    def stored(self) -> dict[str, NDArray[Any]]:
        arrays = {name: tensor.contiguous().cpu().numpy() for name, tensor in self._tensors()}
        return arrays | {_STEPS: np.array([self.soap.param_groups[0].get("step", 0)])}

    def restore(self, arrays: dict[str, NDArray[Any]]) -> None:
        if not (steps := int(arrays[_STEPS][0])):
            return
        # SOAP's first step only makes its state.
        for parameter in self._parameters.values():
            parameter.grad = torch.zeros_like(parameter)
        self.soap.step()
        self.soap.param_groups[0]["step"] = steps
        for name, tensor in self._tensors():
            tensor.data = torch.tensor(arrays[name], device=tensor.device)

    def _tensors(self) -> Iterator[tuple[str, torch.Tensor]]:
        for name, parameter in self._parameters.items():
            for part, held in self.soap.state.get(parameter, {}).items():
                for index, each in enumerate(held if isinstance(held, list) else [held]):
                    if isinstance(each, torch.Tensor):
                        yield f"{name}/{part}.{index}", each
