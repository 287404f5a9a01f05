"""A network's weights, and the safetensors file that holds them. docs/weights.md has the format."""

import dataclasses
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pydantic
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from pastryzoo.agents.network.forward import Network
from pastryzoo.envs import Game
from pastryzoo.envs.checks import Stored, validated
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.files import replacing

FORMAT = 1
VALUE_OUTPUTS = 1 + MAX_SEATS
"""The reward to come, then a logit of the win for each side, counted from the observer."""

# One entry, because safetensors writes several in an order that changes from run to run.
_ENTRY = "pastryzoo"
_STACKS = ("shared", "policy", "value")

Tensors = Mapping[str, NDArray[Any]]


class Label(Stored):
    """What a file says of its tensors."""

    format: int
    game: str
    version: int
    layout: str
    options: dict[str, Any]
    pack_hash: str | None
    temperature: float = pydantic.Field(ge=0, allow_inf_nan=False)
    training: dict[str, Any]
    """How the weights were made. It is a record only, and playing reads none of it."""


@dataclasses.dataclass(frozen=True)
class Weights:
    label: Label
    tensors: Tensors
    network: Network

    @classmethod
    def for_game(
        cls,
        game: Game,
        tensors: Tensors,
        *,
        temperature: float = 0.0,
        training: Mapping[str, Any] | None = None,
    ) -> "Weights":
        label = Label(
            format=FORMAT,
            game=game.name,
            version=game.version,
            layout=layout_digest(game),
            options=game.options,
            pack_hash=game.pack_hash,
            temperature=temperature,
            training=dict(training or {}),
        )
        return cls(label, tensors, lay_out(tensors, game))

    @classmethod
    def load(cls, path: str | os.PathLike[str], game: Game) -> "Weights":
        """Weights that fit the game, whatever its options and pack; or else a ValueError."""
        try:
            label, tensors = _read(Path(path))
            _check_fit(label, game)
            return cls(label, tensors, lay_out(tensors, game))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ValueError(f"cannot use the weights {os.fspath(path)}: {cause}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """The same weights always give the same bytes."""
        tensors = {name: np.ascontiguousarray(each) for name, each in self.tensors.items()}
        label = self.label.model_dump(mode="json")
        entry = json.dumps(label | {"checksum": _checksum(label, tensors)}, sort_keys=True)
        with replacing(path) as file:
            file.buffer.write(safetensors.numpy.save(tensors, {_ENTRY: entry}))


def layout_digest(game: Game) -> str:
    """A hash of what each observed value and each action means."""
    sections = [
        [name, section.index.tolist(), section.unit]
        for name, section in game.observation_layout.items()
    ]
    actions = [game.action_name(action) for action in range(game.num_actions)]
    return hashlib.sha256(json.dumps([sections, actions]).encode()).hexdigest()[:16]


def _checksum(label: Mapping[str, Any], tensors: Tensors) -> str:
    digest = hashlib.sha256(json.dumps(label, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(json.dumps([name, tensor.dtype.name, tensor.shape]).encode())
        digest.update(tensor.tobytes())
    return digest.hexdigest()


def _read(path: Path) -> tuple[Label, Tensors]:
    if path.exists() and not path.is_file():
        raise ValueError("it is not a file")
    stored = path.read_bytes()
    try:
        tensors = safetensors.numpy.load(stored)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        raise ValueError(f"it is damaged, or is no safetensors file ({error})") from None
    # The library gives metadata only for a path, and a running trainer may have replaced that.
    header = json.loads(stored[8 : 8 + int.from_bytes(stored[:8], "little")])
    entry = (header.get("__metadata__") or {}).get(_ENTRY)
    if entry is None:
        raise ValueError("it is a safetensors file, but has no pastryzoo metadata")
    try:
        label = json.loads(entry)
    except (ValueError, RecursionError):
        label = None
    if not isinstance(label, dict) or not isinstance(label.get("format"), int):
        raise ValueError("it is damaged: its metadata cannot be read")
    if label["format"] != FORMAT:
        raise ValueError(f"its format is {label['format']}, and this pastryzoo reads {FORMAT}")
    if label.pop("checksum", None) != _checksum(label, tensors):
        raise ValueError("it is damaged: its checksum does not match")
    return validated(Label, label, "bad metadata"), tensors


def _check_fit(label: Label, game: Game) -> None:
    if label.game != game.name:
        raise ValueError(f"they are for the game {label.game!r}, not {game.name!r}")
    if label.version != game.version:
        raise ValueError(f"they are for {game.name} v{label.version}, not v{game.version}")
    if label.layout != layout_digest(game):
        raise ValueError(f"they are for another layout of {game.name}'s observations or actions")


def lay_out(tensors: Tensors, game: Game) -> Network:
    """Check all that compiled code relies on, and arrange the tensors for it."""
    left = dict(tensors)
    columns = _take(left, "columns", ("int32",), (None,))
    _check_range(columns, "a column", game.observation_size)
    numbers: list[NDArray[Any]] = []
    layers: list[tuple[int, ...]] = []
    ends = {"shared": (0, len(columns))}
    free = len(columns)
    for stack in _STACKS:
        source, inputs = ends["shared"]
        depth = sum(name.startswith(f"{stack}.") and name.endswith(".bias") for name in tensors)
        for index in range(max(depth, stack != "shared")):
            floats = ("float32", "float16")
            bias = _take(left, f"{stack}.{index}.bias", floats, (None,))
            weight = _take(left, f"{stack}.{index}.weight", floats, (inputs, len(bias)))
            is_hidden = stack == "shared" or index < depth - 1
            layers.append((source, inputs, free, len(bias), sum(map(len, numbers)), is_hidden))
            numbers += [bias, weight.ravel()]
            source, inputs, free = free, len(bias), free + len(bias)
        ends[stack] = source, inputs
    links = _take(left, "links", ("int32",), (None, 3))
    if left:
        raise ValueError(f"the tensor {min(left)!r} is no part of format {FORMAT}")
    (policy_at, policy_outputs), (value_at, value_outputs) = ends["policy"], ends["value"]
    if policy_outputs < game.num_actions:
        raise ValueError(f"the policy has {policy_outputs} outputs for {game.num_actions} actions")
    if value_outputs != VALUE_OUTPUTS:
        raise ValueError(f"the value stack has {value_outputs} outputs, not {VALUE_OUTPUTS}")
    _check_range(links[:, 0], "a link's action", game.num_actions)
    _check_range(links[:, 1], "a link's output", policy_outputs)
    _check_range(links[:, 2], "a link's column", game.observation_size)
    links = links[np.argsort(links[:, 0], kind="stable")]
    first_links = np.searchsorted(links[:, 0], np.arange(game.num_actions + 1)).astype(np.int64)
    flat = np.concatenate(numbers, dtype=np.float32)
    if not np.isfinite(flat).all():
        raise ValueError("some weights are not finite numbers")
    table = np.array(layers, np.int64)
    return Network(columns.copy(), flat, table, links, first_links, policy_at, value_at)


def _take(
    left: dict[str, NDArray[Any]], name: str, types: tuple[str, ...], shape: tuple[int | None, ...]
) -> NDArray[Any]:
    if name not in left:
        raise ValueError(f"the tensor {name!r} is missing")
    tensor = left.pop(name)
    if tensor.dtype.name not in types:
        raise ValueError(f"the tensor {name!r} is {tensor.dtype.name}, not {' or '.join(types)}")
    sizes = zip(shape, tensor.shape, strict=False)
    if tensor.ndim != len(shape) or any(wanted not in (None, size) for wanted, size in sizes):
        needed = str(shape).replace("None", "any")
        raise ValueError(f"the tensor {name!r} has the shape {tensor.shape}, not {needed}")
    return tensor


def _check_range(values: NDArray[Any], what: str, stop: int) -> None:
    if len(values) and not 0 <= values.min() <= values.max() < stop:
        raise ValueError(f"{what} is not from 0 to {stop - 1}")
