"""Self-play PPO in one file, on the public API: python examples/ppo.py --game sweet_mess

One network plays every seat of a batch of games, and meets no other agent until it is scored.
The weights that it saves are an agent, a guide for search, and a network for the replay viewer:

    pastryzoo match sweet_mess search:policy=ppo.safetensors ppo.safetensors --games 400
    pastryzoo replay game.json --web --network ppo.safetensors
"""

import argparse
import dataclasses
import time
from typing import Any

import numpy as np
import torch
from pytorch_optimizer import SOAP
from torch import Tensor, nn

from pastryzoo.agents import make_encoding, seat_advantages
from pastryzoo.agents.pytorch import EncodedNetwork, export_weights
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import Batch, Game, Step, load


@dataclasses.dataclass
class Args:
    game: str = "patissier"
    num_players: int = 2
    out: str = "ppo.safetensors"
    seed: int = 0
    threads: int = 1
    total_timesteps: int = 12_000_000
    num_envs: int = 512
    num_steps: int = 48
    num_minibatches: int = 12
    learning_rate: float = 4e-3  # it falls to 0
    gae_lambda: float = 0.8
    clip_coef: float = 0.2
    ent_coef: float = 0.05  # it falls to final_ent_coef
    final_ent_coef: float = 0.01
    vf_coef: float = 3.0
    win_coef: float = 0.1
    max_grad_norm: float = 1.0
    rival: str = "heuristic"  # only for the final score
    eval_games: int = 2000


def linear(inputs: int, outputs: int, gain: float = 2**0.5) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


class Trunk(nn.Module):
    """From an encoding's inputs to its outputs, a value, and the mover's share of the win."""

    def __init__(self, encoding: Any) -> None:
        super().__init__()
        self.seats = encoding.game.num_players
        self.shared = nn.Sequential(
            linear(encoding.num_inputs, 128), nn.ReLU(), linear(128, 64), nn.ReLU()
        )
        self.policy = linear(64, encoding.num_outputs, gain=0.01)
        # As in a weights file: the value, then a logit of the win for 4 seats from the mover on.
        self.value = linear(64, 5, gain=0.1)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        hidden = self.shared(inputs)
        estimates = self.value(hidden)
        share = estimates[:, 1 : 1 + self.seats].softmax(1)[:, 0]
        return self.policy(hidden), estimates[:, 0], share


def sample(probabilities: Tensor) -> Tensor:
    """An action for each row. It is several times as fast as `torch.multinomial`."""
    totals = probabilities.cumsum(1)
    return torch.searchsorted(totals, (1 - torch.rand(len(totals), 1)) * totals[:, -1:])


def win_shares(step: Step) -> np.ndarray:
    """Games × seats: 0 until a game ends. Seats with the best score share the win."""
    is_best = step.final_scores == step.final_scores.max(axis=1, keepdims=True)
    return step.done[:, None] * is_best / is_best.sum(axis=1, keepdims=True)


@torch.no_grad()
def collect(args: Args, batch: Batch, encoding: Any, network: nn.Module) -> tuple:
    """Move `num_steps` times in every game. Returns a row for each decision."""
    step, encoded, stored = batch.current(), [], []
    for _ in range(args.num_steps):
        encoded.append(encoding.encode(step.observation, step.action_mask))
        logits, value, share = network(encoded[-1])
        probabilities = logits.softmax(1)
        action = sample(probabilities)
        log_prob = probabilities.gather(1, action).log()
        before = step.player, action[:, 0].numpy(), log_prob[:, 0], value, share
        step = batch.step(before[1])
        stored.append((*before, step.rewards, win_shares(step), step.done))
    players, actions, log_probs, values, shares, rewards, wins, dones = (
        np.stack(column) for column in zip(*stored, strict=True)
    )
    # A seat's next state is at its own next decision, and it is paid on the others' moves too.
    advantages = seat_advantages(players, rewards, values, dones, gae_lambda=args.gae_lambda)
    share_errors = seat_advantages(players, wins, shares, dones, gae_lambda=0.95)
    columns = actions, log_probs, advantages, values + advantages, shares + share_errors
    return encoding.concatenate(encoded), *(torch.from_numpy(each.ravel()) for each in columns)


def update(args: Args, network: nn.Module, optimizer: SOAP, rollout: tuple, ent_coef: float) -> str:
    """One epoch of PPO. Returns the last minibatch's figures, for the log."""
    encoded, actions, old_log_probs, advantages, returns, shares = rollout
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    for rows in torch.randperm(len(encoded)).chunk(args.num_minibatches):
        logits, value, share = network(encoded[rows])
        log_probs = logits.log_softmax(1)
        ratio = (log_probs.gather(1, actions[rows, None])[:, 0] - old_log_probs[rows]).exp()
        clipped = ratio.clamp(1 - args.clip_coef, 1 + args.clip_coef)
        policy_loss = -torch.min(advantages[rows] * ratio, advantages[rows] * clipped).mean()
        entropy = -(logits.softmax(1) * log_probs).sum(1).mean()
        value_loss = (value - returns[rows]).square().mean()
        win_loss = (share - shares[rows]).square().mean()
        loss = policy_loss - ent_coef * entropy
        loss += args.vf_coef * value_loss + args.win_coef * win_loss
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), args.max_grad_norm)
        optimizer.step()
    return f"entropy {entropy.item():.2f}   value loss {value_loss.item():.4f}"


def train(args: Args) -> tuple[Game, nn.Module]:
    torch.manual_seed(args.seed)
    torch.set_num_threads(args.threads)
    # The margin is a dense reward: every change in a seat's lead.
    game = load(args.game, num_players=args.num_players, reward="margin")
    batch = game.batch(args.num_envs, seed=args.seed, threads=args.threads, dtype="uint8")
    batch.reset()
    encoding = make_encoding(game)
    trunk = Trunk(encoding)
    network = EncodedNetwork(trunk)
    # Adam in the eigenbasis of each layer's gradients. It learns far more from a decision.
    optimizer = SOAP(
        network.parameters(), betas=(0.9, 0.99), eps=1e-6, weight_decay=0, precondition_frequency=32
    )

    batch_size = args.num_envs * args.num_steps
    iterations = max(args.total_timesteps // batch_size, 1)
    for iteration in range(iterations):
        began, left = time.process_time(), 1 - iteration / iterations
        optimizer.param_groups[0]["lr"] = args.learning_rate * left
        ent_coef = args.final_ent_coef + (args.ent_coef - args.final_ent_coef) * left
        rollout = collect(args, batch, encoding, network)
        figures = update(args, network, optimizer, rollout, ent_coef)
        if iteration % 25 == 0:
            speed = f"{batch_size / (time.process_time() - began):,.0f} in a CPU second"
            print(
                f"{(iteration + 1) * batch_size:>11,} decisions   {figures}   {speed}", flush=True
            )

    export_weights(
        args.out,
        encoding,
        shared=trunk.shared,
        policy=trunk.policy,
        value=trunk.value,
        win_reward=0,  # Search needs to know what the value predicts.
        margin_reward=1,
        training=dataclasses.asdict(args),
    )
    return game, network


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    for field in dataclasses.fields(Args):
        flag = "--" + field.name.replace("_", "-")
        parser.add_argument(flag, type=field.type, default=field.default, help=" ")
    args = Args(**vars(parser.parse_args(argv)))
    game, _ = train(args)
    table = [args.out] + [args.rival] * (args.num_players - 1)
    result = play_match(game, table, games=args.eval_games, seed=args.seed + 1, workers=1).agents[0]
    low, high = result.ci
    print(f"win rate against {args.rival}: {result.win_rate:.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
