"""Recurrent PPO on Proud Patissier with `recall="table"`, which hides a rival's livres.

    python examples/recurrent.py

Two networks of one design learn by playing each other. One carries its LSTM's state from decision
to decision, and the other starts each decision with an empty one. Both also learn to estimate the
rival's livres, and that error is printed as they go. In the end they play a match.
"""

import argparse
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from pastryzoo.agents import make_encoding, seat_advantages
from pastryzoo.agents.pytorch import EncodedNetwork
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load

GAME = load("patissier", num_players=2, recall="table")
ENCODING = make_encoding(GAME, "patissier-1")
HISTORY, MEMORY, WIDTH = 32, 64, 128
LEARNING_RATE, MINIBATCHES = 3e-3, 8
MOVE = GAME.event_layout["move"].number
# How many values an event's kind, seat and first detail get. The last two begin at -1.
SIZES = len(GAME.event_layout), GAME.num_players + 1, GAME.num_actions + 1
LIVRES = GAME.full_state_layout["hidden.players.livres"]


class Trunk(nn.Module):
    def __init__(self, has_memory: bool) -> None:
        super().__init__()
        self.has_memory = has_memory
        self.tokens = nn.EmbeddingBag(np.prod(SIZES), MEMORY, mode="sum")
        self.amounts = nn.EmbeddingBag(np.prod(SIZES), MEMORY, mode="sum")
        for table in (self.tokens, self.amounts):
            nn.init.normal_(table.weight, std=0.1)
        self.present = nn.Linear(ENCODING.num_inputs, MEMORY)
        self.lstm = nn.LSTM(MEMORY, MEMORY)
        nn.init.constant_(self.lstm.bias_hh_l0[MEMORY : 2 * MEMORY], 3)  # Slow to forget.
        self.belief = nn.Linear(MEMORY, 1)
        self.body = nn.Sequential(
            nn.Linear(ENCODING.num_inputs + MEMORY + 2, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
        )
        self.policy, self.value = nn.Linear(WIDTH, ENCODING.num_outputs), nn.Linear(WIDTH, 1)
        nn.init.zeros_(self.policy.weight)

    def forward(self, inputs: Any, events: Any, turns: Any, games: Any, state: Any = None) -> Any:
        """Row k is decision number `turns[k]`, counted from `state`, of the game `games[k]`."""
        news = torch.relu(self.present(inputs) + self.embed_news(events))
        if not self.has_memory:
            turns, games, state = 0 * turns, np.arange(len(turns)), None
        sequences = news.new_zeros(turns.max() + 1, games.max() + 1, MEMORY)
        sequences[turns, games] = news
        memories, state = self.lstm(sequences, state)
        memory = memories[turns, games]
        belief = self.belief(memory)
        livres = belief.detach()
        few_livres = torch.relu(2 - 5 * livres)
        hidden = self.body(torch.cat([inputs, memory, 2 * livres - 1, few_livres], dim=1))
        return self.policy(hidden), self.value(hidden)[:, 0], belief[:, 0], state

    def embed_news(self, events: np.ndarray) -> torch.Tensor:
        """The sum over the seat's last move and all the events since."""
        is_own_move = (events[:, :, 0] == MOVE) & (events[:, :, 1] == 0)
        later_moves = is_own_move[:, ::-1].cumsum(axis=1)[:, ::-1] - is_own_move
        is_new = (later_moves == 0) & (events[:, :, 0] > 0)
        kinds, seats, first, second = events[is_new].T
        tokens = np.ravel_multi_index((kinds, seats + 1, first + 1), SIZES, mode="clip")
        counts = is_new.sum(axis=1)
        bags = torch.as_tensor(tokens), torch.as_tensor(counts.cumsum() - counts)
        return self.tokens(*bags) + self.amounts(*bags, torch.as_tensor(second).float() / 3)


class Recurrent:
    """An agent that keeps a memory for each game. It has one seat in each."""

    history = HISTORY

    def __init__(self, network: EncodedNetwork, seed: int) -> None:
        self.network, self.rng = network, np.random.default_rng(seed)
        self.states = torch.zeros(2, 1, 0, MEMORY)

    def act_batch(
        self, observations: Any, masks: Any, *, game_ids: Any, episode_starts: Any, events: Any
    ) -> Any:
        return self.decide(ENCODING.encode(observations, masks), game_ids, episode_starts, events)[
            0
        ]

    @torch.no_grad()
    def decide(self, encoded: Any, game_ids: Any, episode_starts: Any, events: Any) -> Any:
        """Sampled actions, their log probabilities, and the values."""
        if (lacking := game_ids.max() + 1 - self.states.shape[2]) > 0:
            self.states = functional.pad(self.states, (0, 0, 0, lacking))
        self.states[:, :, game_ids[episode_starts]] = 0
        rows = np.arange(len(game_ids))
        before = tuple(self.states[:, :, game_ids])
        logits, values, _, after = self.network(encoded, events, 0 * rows, rows, before)
        self.states[:, :, game_ids] = torch.stack(after)
        probabilities = logits.softmax(dim=1).numpy()
        sums = probabilities.cumsum(axis=1)
        actions = (sums > self.rng.random((len(rows), 1)) * sums[:, -1:]).argmax(axis=1)
        return actions, np.log(probabilities[rows, actions]), values.numpy()


class Decisions(NamedTuple):
    """One network's decisions in a rollout, a row each."""

    steps: Any
    games: Any
    turns: Any
    events: Any
    actions: Any
    log_probabilities: Any
    rivals_livres: Any


def collect(agents: list[Recurrent], batch: Any) -> list[Any]:
    """Play every game to its end. Returns, for each agent, the last arguments of `update`."""
    step, count = batch.reset(), batch.num_games
    made, encodings = [[], []], [[], []]
    turns, timeline = np.zeros((2, count), int), []
    while not step.done.all():
        events, full_states = batch.events(step.player), batch.full_state()
        actions, values = np.zeros(count, int), np.zeros(count, np.float32)
        for number, agent in enumerate(agents):
            games = np.flatnonzero(step.player == (np.arange(count) + number) % 2)
            if len(games):
                encoded = ENCODING.encode(step.observation[games], step.action_mask[games])
                own = turns[number, games]
                actions[games], logs, values[games] = agent.decide(
                    encoded, games, own == 0, events[games]
                )
                steps, livres = (
                    np.full(len(games), len(timeline)),
                    full_states[games, LIVRES.index[1]],
                )
                made[number].append(
                    (steps, games, own, events[games], actions[games], logs, livres)
                )
                encodings[number].append(encoded)
                turns[number, games] += 1
        players, step = step.player, batch.step(actions)
        timeline.append((players, step.rewards, values, step.done))
    players, rewards, values, dones = map(np.stack, zip(*timeline, strict=True))
    advantages = seat_advantages(players, rewards, values, dones, gae_lambda=0.8)
    results = []
    for rows, encoded in zip(made, encodings, strict=True):
        data = Decisions(*map(np.concatenate, zip(*rows, strict=True)))
        own = data.steps, data.games
        results.append(
            (ENCODING.concatenate(encoded), data, advantages[own], (advantages + values)[own])
        )
    return results


def update(
    network: Any, optimiser: Any, encoded: Any, data: Decisions, advantages: Any, returns: Any
) -> float:
    """One epoch of PPO. A minibatch has whole games, so that gradients reach back to the deal."""
    advantages = (advantages - advantages.mean()) / advantages.std()
    for part in range(MINIBATCHES):
        rows = np.flatnonzero(data.games // 2 % MINIBATCHES == part)
        games = np.unique(data.games[rows], return_inverse=True)[1]
        logits, values, beliefs, _ = network(
            encoded[rows], data.events[rows], data.turns[rows], games
        )
        logs = logits.log_softmax(dim=1)
        chosen = logs[np.arange(len(rows)), data.actions[rows]]
        ratios = (chosen - torch.as_tensor(data.log_probabilities[rows])).exp()
        gains = torch.as_tensor(advantages[rows])
        policy_loss = -torch.minimum(ratios * gains, ratios.clamp(0.8, 1.2) * gains).mean()
        value_loss = functional.mse_loss(values, torch.as_tensor(returns[rows]))
        entropy = -(logs.exp() * logs).sum(dim=1).mean()
        # The full state is only a target for training, and never an input.
        belief_loss = functional.l1_loss(beliefs, torch.as_tensor(data.rivals_livres[rows]))
        optimiser.zero_grad()
        (policy_loss + value_loss - 0.01 * entropy + 2 * belief_loss).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
    return belief_loss.item() * LIVRES.unit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--updates", type=int, default=100)
    parser.add_argument("--batch", type=int, default=256, help="the games of each update")
    parser.add_argument("--games", type=int, default=4000, help="the games of the match")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.batch < 2 * MINIBATCHES:
        parser.error(f"--batch must be at least {2 * MINIBATCHES}")

    torch.manual_seed(args.seed)
    networks = [EncodedNetwork(Trunk(has_memory)) for has_memory in (True, False)]
    optimisers = [torch.optim.Adam(network.parameters(), fused=True) for network in networks]
    agents = [Recurrent(network, 2 * args.seed + number) for number, network in enumerate(networks)]
    batch = GAME.batch(args.batch, args.seed, auto_reset=False, history=HISTORY)
    for number in range(args.updates):
        errors = []
        for agent, optimiser, rollout in zip(
            agents, optimisers, collect(agents, batch), strict=True
        ):
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2 - 2 * number / args.updates)
            errors.append(update(agent.network, optimiser, *rollout))
        if (number + 1) % 10 == 0:
            print("update {}: error {:.1f} livres, or {:.1f} without".format(number + 1, *errors))

    entrants = {
        "with memory": lambda game, seed: Recurrent(networks[0], seed),
        "without": lambda game, seed: Recurrent(networks[1], seed),
    }
    result = play_match(GAME, entrants, games=args.games, seed=args.seed, workers=1).agents[0]
    print("with memory: {:.1%} of the wins ({:.1%} to {:.1%})".format(result.win_rate, *result.ci))


if __name__ == "__main__":
    main()
