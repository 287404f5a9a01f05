"""A Stable-Baselines3 `.zip` as an agent. Opening one runs pickle, so only `sb3:path=` does it."""

import functools
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.save_util import load_from_zip_file

from pastryzoo.envs import Game, View


class Sb3Agent:
    """Plays the likeliest legal move of a `MaskablePPO`, `PPO` or `A2C` model."""

    def __init__(self, game: Game, path: Path) -> None:
        try:
            status = path.stat()
            self._policy = _load_policy(path.resolve(), status.st_mtime_ns, status.st_size)
        except Exception as error:
            # Unpickling can raise anything.
            cause = getattr(error, "strerror", None) or error
            raise ValueError(f"cannot use the model {path}: {cause}") from error
        observations, actions = self._policy.observation_space, self._policy.action_space
        needed = (game.observation_size,), game.num_actions
        if (observations.shape, getattr(actions, "n", None)) != needed:
            raise ValueError(
                f"cannot use the model {path}: it takes observations of shape {observations.shape} "
                f"and acts in {actions}, but {game.name} has {needed[0]} and Discrete({needed[1]})"
            )

    def act(self, view: View) -> int:
        return int(self.act_batch(view.observation[None], view.action_mask[None])[0])

    def act_batch(
        self, observations: NDArray[np.float32], action_masks: NDArray[np.int8]
    ) -> NDArray[np.int64]:
        with torch.no_grad():
            logits = self._policy.get_distribution(torch.tensor(observations)).distribution.logits
        actions: NDArray[np.int64] = np.where(action_masks, logits.numpy(), -np.inf).argmax(axis=1)
        return actions


@functools.lru_cache(maxsize=8)
def _load_policy(path: Path, modified: int, size: int) -> Any:
    """The time and the size are only there so that a changed file is read again."""
    if not zipfile.is_zipfile(path):
        raise ValueError("it is damaged, or is no zip file")
    with path.open("rb") as file:
        data, parameters, _ = load_from_zip_file(file, device="cpu")
    if not data or "policy_class" not in data or "policy" not in parameters:
        raise ValueError("it is a zip file, but no Stable-Baselines3 model")
    policy_class = data["policy_class"]
    if not issubclass(policy_class, MaskableActorCriticPolicy | ActorCriticPolicy):
        raise ValueError(f"its policy is a {policy_class.__name__}; use MaskablePPO, PPO or A2C")
    spaces = data["observation_space"], data["action_space"]
    # Building a policy initialises its weights, which must not advance the caller's RNG.
    with torch.random.fork_rng(devices=[]):
        policy = policy_class(*spaces, lambda _: 0.0, **data["policy_kwargs"])
    policy.load_state_dict(parameters["policy"])
    policy.set_training_mode(False)
    return policy
