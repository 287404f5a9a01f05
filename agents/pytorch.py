"""Encodings and weights for PyTorch. Nothing else in the core imports this module."""

import os
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from pastryzoo.agents.network.batch_encoding import (
    ILLEGAL_LOGIT,
    BatchEncoding,
    EncodedRows,
    check_outputs,
)
from pastryzoo.agents.network.weights import Activation, save_weights
from pastryzoo.envs.util.checks import WrongTypeError

__all__ = ["EncodedNetwork", "export_weights"]

_ACTIVATIONS: dict[type[nn.Module], Activation] = {nn.ReLU: "relu", nn.Tanh: "tanh"}


class EncodedNetwork(nn.Module):
    """Any trunk, between an encoding's inputs and the actions' logits. It adds no parameters.

    :param trunk: It takes the inputs (rows × `num_inputs`), and returns the outputs (rows ×
        `num_outputs`), or a tuple that begins with them.
    """

    _anchor: torch.Tensor

    def __init__(self, trunk: nn.Module) -> None:
        super().__init__()
        self.trunk = trunk
        # It follows `to`, and so gives the inputs their device and dtype.
        like = next(trunk.parameters(), torch.empty(0))
        self.register_buffer("_anchor", like.new_empty(0), persistent=False)

    def forward(self, encoded: EncodedRows, *args: Any, **kwargs: Any) -> Any:
        """What the trunk returns, with logits (rows × actions) in place of its outputs.

        An illegal action's logit is -1e8.

        :param encoded: From an encoding's `encode`.
        :param args: For the trunk, after the inputs: a recurrent state, say, or a critic's input.
        :param kwargs: For the trunk too.
        """
        if not isinstance(encoded, EncodedRows):
            raise WrongTypeError(
                "the network takes encoding.encode(observations, action_masks), "
                f"not a {type(encoded).__name__}"
            )
        result = self.trunk(_tensor(encoded.inputs).to(self._anchor), *args, **kwargs)
        if isinstance(result, torch.Tensor):
            return _logits(encoded, result)
        return _logits(encoded, result[0]), *result[1:]


def _tensor(array: NDArray[Any]) -> torch.Tensor:
    # PyTorch takes no negative stride, as `encoded[::-1]` has.
    return torch.from_numpy(np.ascontiguousarray(array))


def _logits(encoded: EncodedRows, outputs: torch.Tensor) -> torch.Tensor:
    check_outputs(encoded, outputs.shape)
    sources, targets, values, masks = (
        _tensor(each).to(outputs.device) for each in (*encoded.terms(), encoded.action_masks)
    )
    # At least float32, whatever the trunk's precision, since float16 cannot hold -1e8.
    terms = outputs.flatten().index_select(0, sources) * values
    logits = masks.to(terms.dtype).sub_(1).mul_(-ILLEGAL_LOGIT)
    return logits.flatten().index_add_(0, targets, terms).view(masks.shape)


def export_weights(
    path: str | os.PathLike[str],
    encoding: BatchEncoding,
    *,
    policy: nn.Module,
    value: nn.Module,
    shared: nn.Module | None = None,
    **settings: Any,
) -> None:
    """Write a multilayer perceptron as a weights file, which plays without PyTorch.

    Each part is an `nn.Linear` or an `nn.Sequential`. All have one activation, `nn.ReLU` or
    `nn.Tanh`, after every layer but the last of `policy` and of `value`.

    :param path: The file, by convention `NAME.safetensors`.
    :param encoding: The network's encoding, from `make_encoding`.
    :param policy: It gives the encoding's outputs.
    :param value: It gives the value alone, or also 4 win logits.
    :param shared: The layers between the inputs and both of those, if there are any.
    :param settings: `win_reward`, `margin_reward`, `temperature` and `training`, as for
        `save_weights`.
    """
    tensors, activations = {}, set()
    for stack, module in (("shared", shared), ("policy", policy), ("value", value)):
        parts = [] if module is None else _flattened(module)
        layers, between = parts[::2], {type(each) for each in parts[1::2]}
        activations |= between
        if (
            any(type(each) is not nn.Linear for each in layers)
            or len(parts) % 2 != (stack != "shared")
            or not activations <= _ACTIVATIONS.keys()
            or len(activations) > 1
        ):
            raise ValueError(
                f"weights cannot hold {stack}=[{', '.join(type(each).__name__ for each in parts)}]"
                ": they have Linear layers, with the same ReLU or Tanh after each but a head's "
                "last. Any other network can play and search from a class with evaluate"
            )
        for index, layer in enumerate(layers):
            bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias
            for name, tensor in (("weight", layer.weight.T), ("bias", bias)):
                tensors[f"{stack}.{index}.{name}"] = tensor.float().numpy(force=True)
    activation = _ACTIVATIONS[activations.pop()] if activations else "relu"
    save_weights(path, encoding, tensors, activation=activation, **settings)


def _flattened(module: nn.Module) -> list[Any]:
    """Without the modules that do nothing at play time."""
    if type(module) is nn.Sequential:
        return [part for each in module for part in _flattened(each)]
    return [] if type(module) in (nn.Dropout, nn.Identity) else [module]
