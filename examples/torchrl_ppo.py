"""Self-play with TorchRL's PPO on a PettingZoo environment, then a match against `random`.

python examples/torchrl_ppo.py patissier
"""

import argparse

import numpy as np
import torch
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from pastryzoo.benchmarks import play_match
from pastryzoo.envs import Game, View, load, patissier_v0, sweet_mess_v0

GAMES = {"patissier": patissier_v0, "sweet_mess": sweet_mess_v0}
BATCH = 1000
OBSERVATION = ("observation", "observation")


def network(inputs: int, outputs: int, key: str) -> TensorDictModule:
    layers = nn.Sequential(nn.Linear(inputs, 128), nn.Tanh(), nn.Linear(128, outputs))
    return TensorDictModule(layers, in_keys=[OBSERVATION], out_keys=[key])


def make_env(game: str, players: int, seed: int) -> PettingZooWrapper:
    # raw_env raises on an illegal move, where env would end the game.
    env = GAMES[game].raw_env(num_players=players, reward="margin")
    return PettingZooWrapper(
        env, group_map={"seats": env.possible_agents}, use_mask=True, seed=seed
    )


def make_actor(game: Game) -> ProbabilisticActor:
    """Observations are relative to the seat, so one policy can play them all."""
    return ProbabilisticActor(
        network(game.observation_size, game.num_actions, "logits"),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        default_interaction_type="random",
        return_log_prob=True,
    )


def decisions(batch: TensorDict, advantage: GAE) -> TensorDict:
    """The rows to learn from.

    Each step has a row for every seat, and a reward can reach a seat on another's move. So the
    advantages run along all of a seat's rows, and only then are those without a move dropped.
    """
    rows = batch["seats"].set("next", batch["next", "seats"]).transpose(0, 1).contiguous()
    with torch.no_grad():
        advantage(rows)
    return rows[rows["mask"]]


def train(env: PettingZooWrapper, actor: ProbabilisticActor, steps: int) -> None:
    critic = network(env.game.observation_size, 1, "state_value")
    advantage = GAE(gamma=0.995, lmbda=0.95, value_network=critic, time_dim=1)
    loss = ClipPPOLoss(actor, critic, normalize_advantage=True, entropy_coeff=0.0)
    optimizer = torch.optim.Adam(loss.parameters(), lr=2e-3)

    def play(step: TensorDict) -> TensorDict:
        actor(step["seats"])
        return step

    for batch in Collector(env, play, frames_per_batch=BATCH, total_frames=steps):
        rows = decisions(batch, advantage)
        for _ in range(4):
            for chosen in torch.randperm(len(rows)).chunk(4):
                losses = loss(rows[chosen])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"]).backward()
                optimizer.step()


class Trained:
    """The policy as a pastryzoo agent."""

    def __init__(self, actor: ProbabilisticActor, seed: int) -> None:
        self.actor, self.generator = actor, torch.Generator().manual_seed(seed)

    def act(self, view: View) -> int:
        return int(self.act_batch(view.observation[None], view.action_mask[None])[0])

    @torch.no_grad()
    def act_batch(self, observations: np.ndarray, action_masks: np.ndarray) -> np.ndarray:
        seen = {OBSERVATION: observations, "action_mask": action_masks.astype(bool)}
        probabilities = self.actor.get_dist(TensorDict(seen, [len(observations)])).probs
        return torch.multinomial(probabilities, 1, generator=self.generator)[:, 0].numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--players", type=int, choices=(2, 3, 4), default=2)
    parser.add_argument("--steps", type=int, default=10_000, help="moves to learn from")
    parser.add_argument("--games", type=int, default=1000, help="in the match")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    game = load(args.game, num_players=args.players)
    actor = make_actor(game)
    train(make_env(args.game, args.players, args.seed), actor, args.steps)

    agents = [lambda game, seed: Trained(actor, seed)] + ["random"] * (args.players - 1)
    ours = play_match(game, agents, games=args.games).agents[0]
    print(f"win rate against random: {ours.win_rate:.1%} ({ours.ci[0]:.1%} to {ours.ci[1]:.1%})")
    print(f"forfeits: {ours.forfeits}")


if __name__ == "__main__":
    main()
