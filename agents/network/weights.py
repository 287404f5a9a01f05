"""A network's weights, and the safetensors file that holds them. docs/weights.md has the format."""

import dataclasses
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pydantic
import safetensors
import safetensors.numpy
from numpy.typing import ArrayLike, NDArray

from pastryzoo.agents.network.batch_encoding import BatchEncoding
from pastryzoo.agents.network.encoding import Encoding, encodings_for
from pastryzoo.agents.network.forward import ENCODED, LINEAR, RELU, TANH, Network
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.util.checks import Stored, WrongTypeError, validated
from pastryzoo.envs.util.files import read_bytes, replacing, user_path
from pastryzoo.envs.util.limits import WEIGHTS_BYTES

FORMAT = 1
VALUE_OUTPUTS = 1 + MAX_SEATS
"""The value, then a logit of the win for each side, counted from the observer."""

# One entry, because safetensors writes several in an order that changes from run to run.
_ENTRY = "pastryzoo"
STACKS = ("shared", "policy", "value")

Activation = Literal["relu", "tanh"]
Tensors = Mapping[str, NDArray[Any]]


class _CommonLabel(Stored):
    format: int
    game: str
    version: int
    layout: str
    encoding: str
    options: dict[str, Any]
    pack_hash: str | None
    temperature: float = pydantic.Field(ge=0, allow_inf_nan=False)
    win_reward: float = pydantic.Field(ge=0, allow_inf_nan=False)
    margin_reward: float = pydantic.Field(ge=0, allow_inf_nan=False)
    """The value is for these multiples of the game's "win" and "margin" rewards."""
    training: dict[str, Any]
    """How the weights were made. It changes no move."""


class Label(_CommonLabel):
    """The metadata of a weights file."""

    activation: Activation


class ModuleLabel(_CommonLabel):
    """The metadata of a file whose tensors are the `state_dict` of a user's PyTorch module."""

    policy: str
    """The module's class, as `module:Class`."""
    policy_kwargs: dict[str, Any]


@dataclasses.dataclass(frozen=True)
class WeightsFile:
    """Tensors and their label, whatever network they are for."""

    _LABEL: ClassVar[type[_CommonLabel]]

    label: _CommonLabel
    tensors: Tensors
    game: Game
    digest: str | None
    """SHA-256 of the bytes that were read; None if the weights came from no file."""

    def __reduce__(self) -> tuple[Any, ...]:
        # The encoding is compiled code, so the receiver looks it up again.
        # Sorted, since safetensors loads them in an order that differs between processes.
        return self._laid_out, (
            self.label,
            dict(sorted(self.tensors.items())),
            self.game,
            self.digest,
        )

    @classmethod
    def for_game(
        cls,
        game: Game,
        tensors: Tensors,
        encoding: str,
        *,
        win_reward: float = 1.0,
        margin_reward: float = 0.0,
        temperature: float = 0.0,
        training: Mapping[str, Any] | None = None,
        **own: Any,
    ) -> Self:
        fields = dict(
            format=FORMAT,
            game=game.name,
            version=game.version,
            layout=layout_digest(game),
            encoding=encoding,
            options=game.options,
            pack_hash=game.pack_hash,
            temperature=temperature,
            win_reward=win_reward,
            margin_reward=margin_reward,
            training=dict(training or {}),
            **own,
        )
        return cls._laid_out(validated(cls._LABEL, fields, "bad setting"), tensors, game, None)

    @classmethod
    def load(cls, path: str | os.PathLike[str], game: Game) -> Self:
        """Weights that fit the game, whatever its options and pack; or else a ValueError."""
        file = user_path(path)
        try:
            if file.exists() and not file.is_file():
                raise ValueError("it is not a file")
            stored = read_bytes(file, WEIGHTS_BYTES)
            label, tensors = _parse(stored, cls._LABEL, path)
            _check_fit(label, game)
            return cls._laid_out(label, tensors, game, hashlib.sha256(stored).hexdigest())
        except (OSError, ValueError) as error:
            cause = f"{getattr(error, 'strerror', None) or error}{_advice(file)}"
            raise ValueError(f"cannot use the weights {os.fspath(path)}: {cause}") from None

    @classmethod
    def _laid_out(cls, label: Any, tensors: Tensors, game: Game, digest: str | None) -> Self:
        _encoding_of(label, game)
        return cls(label, tensors, game, digest)

    def with_tensors(self, tensors: Tensors) -> Self:
        return self._laid_out(self.label, tensors, self.game, None)

    def warnings_for(self, game: Game) -> list[str]:
        """Each way in which `game` plays differently from the one that they were trained on."""
        trained, found = self.label.options, []
        varied = self.label.training.get("varied_options")
        varied = varied if isinstance(varied, list) else []
        for key, value in game.options.items():
            old = trained.get(key, value)
            if key not in ("pack", *varied) and old != value and _changes_play(game, key, old):
                found.append(f"with {key}={old!r}, not {value!r}")
        if self.label.pack_hash != game.pack_hash and "pack" not in varied:
            found.append(f"on the pack with the hash {self.label.pack_hash}, not {game.pack_hash}")
        return [f"its weights were trained {each}, and may play far worse here" for each in found]

    def save(self, path: str | os.PathLike[str]) -> None:
        """The same weights always give the same bytes."""
        tensors = {name: np.asarray(each, order="C") for name, each in self.tensors.items()}
        label = self.label.model_dump(mode="json")
        entry = json.dumps(label | {"checksum": _checksum(label, tensors)}, sort_keys=True)
        with replacing(path) as file:
            file.buffer.write(safetensors.numpy.save(tensors, {_ENTRY: entry}))


@dataclasses.dataclass(frozen=True)
class Weights(WeightsFile):
    """A multilayer perceptron, which compiled code runs."""

    _LABEL = Label

    label: Label
    encoding: Encoding
    network: Network

    @classmethod
    def for_game(cls, game: Game, tensors: Tensors, encoding: str, **label: Any) -> Self:
        label.setdefault("activation", "relu")
        return super().for_game(game, tensors, encoding, **label)

    @classmethod
    def _laid_out(cls, label: Label, tensors: Tensors, game: Game, digest: str | None) -> Self:
        encoding = _encoding_of(label, game)
        network = _lay_out(tensors, encoding, label.activation)
        return cls(label, tensors, game, digest, encoding, network)

    def widths(self, stack: str) -> list[int]:
        """The outputs of each of a stack's layers."""
        biases = (f"{stack}.{index}.bias" for index in range(len(self.tensors)))
        return [len(self.tensors[name]) for name in biases if name in self.tensors]


def save_weights(
    path: str | os.PathLike[str],
    encoding: BatchEncoding,
    tensors: Mapping[str, ArrayLike],
    *,
    activation: Activation = "relu",
    win_reward: float = 1.0,
    margin_reward: float = 0.0,
    temperature: float = 0.0,
    training: Mapping[str, Any] | None = None,
) -> None:
    """Write a network as a weights file. Its path is then an agent spec.

    :param path: The file, by convention `NAME.safetensors`. It is replaced in one step.
    :param encoding: The network's encoding, from `make_encoding`.
    :param tensors: `STACK.N.weight` (inputs × outputs) and `STACK.N.bias`, for the layers of the
        stacks `shared`, `policy` and `value`. The last gives the value alone, or also 4 win logits.
    :param activation: `"relu"` or `"tanh"`. It follows every layer but each head's last.
    :param win_reward: The value predicts this multiple of the game's `"win"` reward,
    :param margin_reward: plus this multiple of its `"margin"` reward. Search relies on both.
    :param temperature: How it plays by default: 0 is the most probable move, and 1 samples.
    :param training: Notes on how it was made, as JSON can hold them.
    """
    if not isinstance(encoding, BatchEncoding):
        raise WrongTypeError(f"the encoding must come from make_encoding(), not be {encoding!r}")
    arrays = {name: np.asarray(each) for name, each in tensors.items()}
    arrays |= {
        name: each.astype(np.float32) for name, each in arrays.items() if each.dtype == float
    }
    last = f"value.{sum(name.startswith('value.') for name in arrays) // 2 - 1}"
    for name in arrays.keys() & {f"{last}.weight", f"{last}.bias"}:
        if arrays[name].shape[-1:] == (1,):
            # Win logits of 0 give every side an even share.
            padding = [(0, 0)] * (arrays[name].ndim - 1) + [(0, VALUE_OUTPUTS - 1)]
            arrays[name] = np.pad(arrays[name], padding)
    try:
        WEIGHTS_BYTES.check(sum(each.nbytes for each in arrays.values()))
        if win_reward == margin_reward == 0:
            raise ValueError("win_reward or margin_reward must be above 0")
        weights = Weights.for_game(
            encoding.game,
            arrays,
            encoding.name,
            activation=activation,
            win_reward=win_reward,
            margin_reward=margin_reward,
            temperature=temperature,
            training=json.loads(json.dumps(training, allow_nan=False)),
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"cannot save the weights {os.fspath(path)}: {error}") from None
    weights.save(user_path(path))


def layout_digest(game: Game) -> str:
    """A hash of what each observed value and each action means."""
    sections = [
        [name, section.index.tolist(), section.unit]
        for name, section in game.observation_layout.items()
    ]
    actions = [game.action_name(action) for action in range(game.num_actions)]
    return hashlib.sha256(json.dumps([sections, actions]).encode()).hexdigest()[:16]


def _changes_play(game: Game, option: str, value: Any) -> bool:
    """`reward` does not, nor does the solo robot's `difficulty` in a game of several players."""
    try:
        return not game._has_same_rules(type(game)(**game._portable_options() | {option: value}))
    except ValueError:
        return True


def _advice(file: Path) -> str:
    """What to do with a file that is often mistaken for weights."""
    if file.suffix in (".pt", ".pth", ".ckpt"):
        return (
            "; to play a PyTorch model, load it in a class that has act_batch(observations, "
            "action_masks), and name that as module:Class"
        )
    if os.path.isdir(file) or file.name in ("model.zip", "checkpoint.safetensors"):
        return "; a training run's weights are the agent.safetensors in its folder"
    return ""


def _checksum(label: Mapping[str, Any], tensors: Tensors) -> str:
    digest = hashlib.sha256(json.dumps(label, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(json.dumps([name, tensor.dtype.name, tensor.shape]).encode())
        digest.update(tensor.tobytes())
    return digest.hexdigest()


def _parse(
    stored: bytes, kind: type[_CommonLabel], path: str | os.PathLike[str]
) -> tuple[_CommonLabel, Tensors]:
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
    if kind is Label and "policy" in label:
        raise ValueError(
            f"they are for the PyTorch module {label['policy']!r}, and opening them imports it: "
            f"if you trust them, ask for torch:path={os.fspath(path)}, or train with that policy"
        )
    if kind is ModuleLabel and "policy" not in label:
        raise ValueError("they are for no PyTorch module, and their path alone is their spec")
    return validated(kind, label, "bad metadata"), tensors


def _encoding_of(label: _CommonLabel, game: Game) -> Encoding:
    if (encoding := encodings_for(game).get(label.encoding)) is None:
        raise ValueError(f"their encoding {label.encoding!r} is unknown to this pastryzoo")
    return encoding


def _check_fit(label: _CommonLabel, game: Game) -> None:
    if label.game != game.name:
        raise ValueError(f"they are for the game {label.game!r}, not {game.name!r}")
    if label.version != game.version:
        raise ValueError(f"they are for {game.name} v{label.version}, not v{game.version}")
    if label.layout != layout_digest(game):
        raise ValueError(f"they are for another layout of {game.name}'s observations or actions")


def _lay_out(tensors: Tensors, encoding: Encoding, activation: Activation) -> Network:
    """Check all that compiled code relies on, and arrange the tensors for it."""
    left = dict(tensors)
    numbers: list[NDArray[Any]] = []
    layers: list[tuple[int, ...]] = []
    ends = {"shared": (ENCODED, encoding.inputs)}
    free, hidden = 0, RELU if activation == "relu" else TANH
    for stack in STACKS:
        source, inputs = ends["shared"]
        depth = sum(name.startswith(f"{stack}.") and name.endswith(".bias") for name in tensors)
        for index in range(max(depth, stack != "shared")):
            bias = _take(left, f"{stack}.{index}.bias", (None,))
            weight = _take(left, f"{stack}.{index}.weight", (inputs, len(bias)))
            kind = hidden if stack == "shared" or index < depth - 1 else LINEAR
            layers.append((source, inputs, free, len(bias), sum(map(len, numbers)), kind))
            numbers += [bias, weight.ravel()]
            source, inputs, free = free, len(bias), free + len(bias)
        ends[stack] = source, inputs
    if left:
        raise ValueError(f"the tensor {min(left)!r} is no part of format {FORMAT}")
    for stack, needed in (("policy", encoding.outputs), ("value", VALUE_OUTPUTS)):
        if ends[stack][1] != needed:
            raise ValueError(f"the {stack} stack has {ends[stack][1]} outputs, not {needed}")
    flat = np.concatenate(numbers, dtype=np.float32)
    if not np.isfinite(flat).all():
        raise ValueError("some weights are not finite numbers")
    return Network(flat, np.array(layers, np.int64), ends["policy"][0], ends["value"][0])


def _take(left: dict[str, NDArray[Any]], name: str, shape: tuple[int | None, ...]) -> NDArray[Any]:
    if name not in left:
        raise ValueError(f"the tensor {name!r} is missing")
    tensor = left.pop(name)
    if tensor.dtype.name not in ("float32", "float16"):
        raise ValueError(f"the tensor {name!r} is {tensor.dtype.name}, not float32 or float16")
    sizes = zip(shape, tensor.shape, strict=False)
    if tensor.ndim != len(shape) or any(wanted not in (None, size) for wanted, size in sizes):
        needed = str(shape).replace("None", "any")
        raise ValueError(f"the tensor {name!r} has the shape {tensor.shape}, not {needed}")
    return tensor
