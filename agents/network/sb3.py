"""A Stable-Baselines3 model as an agent. Opening a `.zip` runs pickle, so only `sb3:` does it."""

import contextlib
import copy
import functools
import io
import json
import os
import pickle
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.vec_env import VecNormalize

from pastryzoo.agents.user_modules import import_from_here
from pastryzoo.envs import Game, View
from pastryzoo.envs.core.engine import as_counts
from pastryzoo.envs.util.files import read_bytes, user_path
from pastryzoo.envs.util.limits import MODEL_BYTES

_NEEDED = {
    "policy_class",
    "policy_kwargs",
    "observation_space",
    "action_space",
    "_last_obs",
    "_last_original_obs",
}
"""The rest of a model's data, such as its schedules, may name code that is not here."""


class Sb3Agent:
    """Plays the likeliest legal move of a `MaskablePPO`, `RecurrentPPO`, `PPO` or `A2C` model.

    It reads its files once. A copy or a pickle holds their bytes, and not their paths.
    """

    # The defaults are for pickles of release 0.1.0, which hold only `_policy`.
    _files: tuple[bytes, bytes | None] | None = None
    _statistics: VecNormalize | None = None
    _lstm_states: tuple[NDArray[np.float32], ...] | None = None
    _scale: NDArray[np.float32] | None = None
    """The game's, if the model was trained on counts."""

    def __init__(self, game: Game, path: Path, normalize: Path | None = None) -> None:
        # As in Stable-Baselines3, `mine` stands for `mine.zip`.
        if not os.path.isfile(user_path(path)) and os.path.isfile(user_path(f"{path}.zip")):
            path = Path(f"{path}.zip")
        statistics = None
        if normalize is not None:
            with _opening(f"the statistics {normalize}"):
                statistics = read_bytes(normalize, MODEL_BYTES)
                self._statistics = _load_statistics(statistics)
                _check_observations(self._statistics.observation_space, game)
        with _opening(f"the model {path}"):
            self._files = read_bytes(path, MODEL_BYTES), statistics
            model = _load_model(self._files[0])
            self._policy = model.policy
            _check_spaces(model.policy, game)
            _check_normalization(model, self._statistics)
            self._scale = _scale_for(model.policy, game)

    def __getstate__(self) -> dict[str, Any]:
        if self._files is None:
            return vars(self)
        return {"_files": self._files, "_lstm_states": self._lstm_states, "_scale": self._scale}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        if self._files is not None:
            model, statistics = self._files
            self._policy = _load_model(model).policy
            self._statistics = None if statistics is None else _load_statistics(statistics)

    @property
    def classes(self) -> list[type]:
        """Those of the policy's parts. A user's own are in the model only by name."""
        return list(dict.fromkeys(type(each) for each in self._policy.modules()))

    def reset(self) -> None:
        self._lstm_states = None

    def act(self, view: View) -> int:
        return int(self._choose(view.observation[None], view.action_mask[None])[0])

    @property
    def act_batch(self) -> Callable[..., NDArray[np.int64]]:
        if isinstance(self._policy, RecurrentActorCriticPolicy):
            raise AttributeError("a recurrent model remembers one game, so it has no act_batch")
        return self._choose

    @torch.no_grad()
    def _choose(
        self, observations: NDArray[np.float32], action_masks: NDArray[np.int8]
    ) -> NDArray[np.int64]:
        policy, inputs = self._policy, self._inputs(observations, action_masks)
        distribution: Any
        if isinstance(policy, RecurrentActorCriticPolicy):
            before = self._lstm_states or np.zeros((2, *policy.lstm_hidden_state_shape), np.float32)
            states = torch.tensor(before[0]), torch.tensor(before[1])
            distribution, after = policy.get_distribution(inputs, states, torch.zeros(1))
            self._lstm_states = tuple(state.numpy() for state in after)
        else:
            distribution = policy.get_distribution(inputs)
        logits = distribution.distribution.logits.numpy()
        actions: NDArray[np.int64] = np.where(action_masks, logits, -np.inf).argmax(axis=1)
        return actions

    def _inputs(self, observations: NDArray[np.float32], action_masks: NDArray[np.int8]) -> Any:
        inputs: Any = observations if self._scale is None else as_counts(observations, self._scale)
        if isinstance(space := self._policy.observation_space, spaces.Dict):
            parts = {"observation": inputs, "action_mask": action_masks}
            inputs = {key: parts[key] for key in space.spaces}
        if self._statistics is not None:
            inputs = self._statistics.normalize_obs(inputs)
        if isinstance(inputs, dict):
            return {key: torch.tensor(part) for key, part in inputs.items()}
        return torch.tensor(inputs)


class _Snapshot(Sb3Agent):
    """Plays a copy of a policy that is in memory. Its shallow copies share that one."""

    def __init__(self, policy: Any, statistics: VecNormalize | None, game: Game) -> None:
        # After an update, the last distribution is part of an autograd graph and cannot be copied.
        left_out = (policy.optimizer, getattr(policy.action_dist, "distribution", None))
        twin = copy.deepcopy(policy, {id(each): None for each in left_out})
        self._policy = twin.to("cpu").requires_grad_(False)
        self._policy.set_training_mode(False)
        self._scale = _scale_for(policy, game)
        # As bytes, because an unpickled VecNormalize cannot be pickled again.
        self._pickled = pickle.dumps(statistics)
        self._statistics = pickle.loads(self._pickled)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_statistics": None}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored, _statistics=pickle.loads(stored["_pickled"]))


def snapshot(source: Any, game: Game, name: str) -> Sb3Agent:
    """An agent that plays as a model, a policy or an `Sb3Agent` does now, however that changes."""
    with _opening(f"the opponent {name}"):
        if isinstance(source, Sb3Agent):
            _check_spaces(source._policy, game)
            return copy.copy(source)
        is_model = isinstance(source, BaseAlgorithm)
        policy = source.policy if is_model else source
        _check_class(type(policy))
        _check_spaces(policy, game)
        statistics = source.get_vec_normalize_env() if is_model else None
        if is_model and statistics is None and _saw_normalized(source._last_obs):
            raise ValueError(
                "it was trained on normalized observations, but has no VecNormalize now; "
                "load it with its env, or give the spec sb3:path=FILE,normalize=FILE"
            )
        return _Snapshot(policy, statistics, game)


class _Model(NamedTuple):
    policy: Any
    had_vec_normalize: bool
    saw_normalized: bool | None
    """Whether its last observations in training were normalized. None if it kept none."""


@contextlib.contextmanager
def _opening(what: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ValueError(
            f"cannot use {what}: it needs the module {error.name}; "
            "install that, or run in the folder that holds it"
        ) from error
    except Exception as error:
        # Unpickling can raise anything.
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"cannot use {what}: {cause}") from error


@functools.lru_cache(maxsize=8)
def _load_model(content: bytes) -> _Model:
    data, parameters = _unzip(content)
    policy_class = data["policy_class"]
    _check_class(policy_class)
    # Building a policy initialises its weights, which must not advance the caller's RNG.
    with torch.random.fork_rng(devices=[]):
        policy = policy_class(
            data["observation_space"], data["action_space"], lambda _: 0.0, **data["policy_kwargs"]
        )
    policy.load_state_dict(parameters)
    policy.set_training_mode(False)
    saw_normalized = _saw_normalized(data.get("_last_obs"))
    return _Model(policy, data.get("_last_original_obs") is not None, saw_normalized)


def _saw_normalized(last: Any) -> bool | None:
    parts = last.values() if isinstance(last, dict) else [last]
    # No game's observation is negative, and values with their mean taken off are.
    return None if last is None else any(np.any(part < 0) for part in parts)


def _unzip(content: bytes) -> tuple[dict[str, Any], Any]:
    """A model's data, and its policy's parameters."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        raise ValueError("it is damaged, or is no zip file")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        MODEL_BYTES.check(sum(each.file_size for each in archive.infolist()), "its unpacked bytes")
        is_model = {"data", "policy.pth"} <= set(archive.namelist())
        names = set(json.loads(archive.read("data"))) if is_model else set()
    if "policy_class" not in names:
        raise ValueError("it is a zip file, but no Stable-Baselines3 model")
    # A model may hold classes of the user's, such as a feature extractor.
    import_from_here()
    with warnings.catch_warnings(record=True) as caught:
        # The library only warns when a class is missing from its module, and leaves the entry out.
        warnings.simplefilter("always")
        data, parameters, _ = load_from_zip_file(
            io.BytesIO(content), custom_objects=dict.fromkeys(names - _NEEDED), device="cpu"
        )
    if data is None or names - set(data):
        causes = (str(each.message).rpartition("Exception: ")[2] for each in caught)
        raise ValueError(f"part of it cannot be unpickled: {'; '.join(causes)}")
    return data, parameters["policy"]


@functools.lru_cache(maxsize=8)
def _load_statistics(content: bytes) -> VecNormalize:
    import_from_here()
    try:
        statistics = pickle.loads(content)
    except (pickle.UnpicklingError, EOFError):
        statistics = None
    if not isinstance(statistics, VecNormalize):
        raise ValueError("it is damaged, or is no file of VecNormalize.save")
    return statistics


def _check_class(policy_class: type) -> None:
    if not issubclass(policy_class, MaskableActorCriticPolicy | ActorCriticPolicy):
        raise ValueError(
            f"its policy is a {policy_class.__name__}; use MaskablePPO, RecurrentPPO, PPO or A2C"
        )


def _check_spaces(policy: Any, game: Game) -> None:
    _check_observations(policy.observation_space, game)
    if getattr(actions := policy.action_space, "n", None) != game.num_actions:
        raise ValueError(f"it acts in {actions}, not in Discrete({game.num_actions})")


def _scale_for(policy: Any, game: Game) -> NDArray[np.float32] | None:
    space = policy.observation_space
    part = space.get("observation") if isinstance(space, spaces.Dict) else space
    return game.observation_scale if part is not None and part.dtype == np.uint8 else None


def _check_observations(space: spaces.Space[Any], game: Game) -> None:
    offered = {"observation": (game.observation_size,), "action_mask": (game.num_actions,)}
    parts = space.spaces if isinstance(space, spaces.Dict) else {"observation": space}
    if not parts.keys() <= offered.keys():
        raise ValueError(
            f"it takes a dictionary with the keys {', '.join(map(str, parts))}, "
            "but can be given only observation and action_mask"
        )
    for key, part in parts.items():
        if part.shape != offered[key]:
            taken = f"of shape {part.shape}" if part.shape else f"in a {type(part).__name__}"
            raise ValueError(f"it takes {key}s {taken}, but {game.name} has {offered[key]}")


def _check_normalization(model: _Model, statistics: VecNormalize | None) -> None:
    """A `.zip` holds no statistics, but it does hold the last observations of its training."""
    needs_them = model.had_vec_normalize if model.saw_normalized is None else model.saw_normalized
    if statistics is None:
        if needs_them:
            raise ValueError(
                "it was trained on normalized observations; add normalize=FILE, with the file of "
                "VecNormalize.save, or play it from a class of your own that has its wrappers"
            )
    elif model.saw_normalized is not None and model.saw_normalized != statistics.norm_obs:
        trained_on = "normalized" if model.saw_normalized else "raw"
        raise ValueError(
            f"it was trained on {trained_on} observations, "
            f"but its statistics have norm_obs={statistics.norm_obs}"
        )
    elif statistics.observation_space.shape != model.policy.observation_space.shape:
        raise ValueError("only one of it and its statistics takes dictionary observations")
