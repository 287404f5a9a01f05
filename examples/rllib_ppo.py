"""Self-play with RLlib's PPO on a PettingZoo environment, then a match against `random`.

python examples/rllib_ppo.py patissier
"""

import argparse
import os
from typing import Any

import numpy as np
import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env import PettingZooEnv
from ray.tune import register_env
from torch import nn

from pastryzoo.benchmarks import play_match
from pastryzoo.envs import View, load, patissier_v0, sweet_mess_v0

GAMES = {"patissier": patissier_v0, "sweet_mess": sweet_mess_v0}
BATCH = 1000


def network(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 128), nn.Tanh(), nn.Linear(128, outputs))


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """Acting and learning both go through `_forward`, so both see the mask."""

    def setup(self) -> None:
        (size,) = self.observation_space["observation"].shape
        self.actor, self.critic = network(size, self.action_space.n), network(size, 1)

    def _forward(self, batch: dict, **kwargs: Any) -> dict:
        seen = batch[Columns.OBS]
        # Not -inf: a finished game's mask is all zero, and its row must not turn into NaN.
        logits = self.actor(seen["observation"]).masked_fill(seen["action_mask"] == 0, -1e9)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict, embeddings: Any = None) -> torch.Tensor:
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)


def make_env(config: dict) -> PettingZooEnv:
    # raw_env raises on an illegal move, where env would end the game.
    return PettingZooEnv(GAMES[config["game"]].raw_env(**config["options"]))


def configure(game: str, players: int, seed: int, workers: int) -> PPOConfig:
    register_env("pastryzoo", make_env)
    options = {"num_players": players, "reward": "margin"}
    return (
        PPOConfig()
        .environment("pastryzoo", env_config={"game": game, "options": options})
        # RLlib's own check of an environment makes a move without looking at the mask.
        .environment(disable_env_checking=True)
        .env_runners(num_env_runners=workers, batch_mode="complete_episodes")
        # Observations are relative to the seat, so one policy can play them all.
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule))
        .training(train_batch_size_per_learner=BATCH, minibatch_size=250, num_epochs=4)
        .training(lr=2e-3, gamma=0.99, lambda_=0.9, clip_param=0.2, use_kl_loss=False)
        .debugging(seed=seed)
    )


class Trained:
    """The policy as a pastryzoo agent."""

    def __init__(self, module: MaskedModule, seed: int) -> None:
        self.module, self.generator = module, torch.Generator().manual_seed(seed)

    def act(self, view: View) -> int:
        return int(self.act_batch(view.observation[None], view.action_mask[None])[0])

    def act_batch(self, observations: np.ndarray, action_masks: np.ndarray) -> np.ndarray:
        seen = {
            "observation": torch.tensor(observations),
            "action_mask": torch.tensor(action_masks),
        }
        logits = self.module.forward_inference({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS]
        return torch.multinomial(logits.softmax(-1), 1, generator=self.generator)[:, 0].numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--players", type=int, choices=(2, 3, 4), default=2)
    parser.add_argument("--steps", type=int, default=10_000, help="moves to learn from")
    parser.add_argument("--games", type=int, default=1000, help="in the match")
    parser.add_argument("--workers", type=int, default=0, help="more processes that play")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray.init(address="local", num_cpus=args.workers, include_dashboard=False)
    algorithm = configure(args.game, args.players, args.seed, args.workers).build_algo()
    steps = 0
    while steps < args.steps:
        steps = algorithm.train()["num_env_steps_sampled_lifetime"]
    module = algorithm.get_module("shared")
    algorithm.stop()
    ray.shutdown()

    agents = [lambda game, seed: Trained(module, seed)] + ["random"] * (args.players - 1)
    ours = play_match(load(args.game, num_players=args.players), agents, games=args.games).agents[0]
    print(f"win rate against random: {ours.win_rate:.1%} ({ours.ci[0]:.1%} to {ours.ci[1]:.1%})")
    print(f"forfeits: {ours.forfeits}")


if __name__ == "__main__":
    main()
