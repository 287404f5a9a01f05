"""Monte Carlo search in many games at once, with no loop over games in Python.

    python examples/rollout_search.py patissier --games 100

Each legal move is tried in the same few determinizations, each of those is played out by another
agent, and the move with the best mean return is made. The script plays that search against the
agent that it rolls out with, and then times the same search on `State` objects.
"""

import argparse
import time

import numpy as np

from pastryzoo.agents import make_agent, make_batch_agent
from pastryzoo.envs import Batch, Game, View, load


class RolloutSearch:
    """From this folder, its spec is `rollout_search:RolloutSearch:samples=8`."""

    def __init__(self, game: Game, seed: int, samples: int = 16, policy: str = "heuristic") -> None:
        self.game, self.samples = game, samples
        self.rng = np.random.default_rng(seed)
        self.policy = make_batch_agent(policy, game, seed)
        self.simulated = 0

    def act(self, view: View) -> int:
        # Rollouts read no observations, and counts are the cheapest to write.
        return self.search(self.game.batch_from([view.resample(0)], dtype="uint8", copy=False))[0]

    def search(self, roots: Batch) -> np.ndarray:
        """A move for each game of a batch, none of which is over."""
        root = roots.current()
        games, moves = np.nonzero(root.action_mask)
        # `resample` redraws all that the seat to move cannot know, so the search does not cheat.
        copies = roots.clone(np.arange(roots.num_games).repeat(self.samples))
        samples = copies.resample(self.rng.integers(2**63))
        rollouts = samples.clone((games[:, None] * self.samples + np.arange(self.samples)).ravel())

        actions = moves.repeat(self.samples)
        returns = np.zeros((rollouts.num_games, self.game.num_players))
        while (actions >= 0).any():  # An agent answers -1 in a game that is over.
            self.simulated += np.count_nonzero(actions >= 0)
            returns += rollouts.step(actions).rewards
            actions = self.policy.act(rollouts)

        means = returns.reshape(len(moves), self.samples, -1).mean(axis=1)
        values = np.full(root.action_mask.shape, -np.inf)
        values[games, moves] = means[np.arange(len(moves)), root.player[games]]
        return values.argmax(axis=1)


class RolloutSearchOnStates:
    """The same search, one simulated move at a time."""

    def __init__(self, game: Game, seed: int, samples: int = 16, policy: str = "heuristic") -> None:
        self.samples, self.rng = samples, np.random.default_rng(seed)
        self.policy = make_agent(policy, game, seed)
        self.simulated = 0

    def act(self, view: View) -> int:
        samples = [view.resample(self.rng.integers(2**63)) for _ in range(self.samples)]
        values = dict.fromkeys(view.legal_actions(), 0.0)
        for move in values:
            for sample in samples:
                state = sample.clone()
                state.apply(move)
                self.simulated += 1
                while not state.is_over:
                    state.apply(self.policy.act(state.view(state.current_player)))
                    self.simulated += 1
                values[move] += state.returns()[view.seat]
        return max(values, key=values.get)


def play(game: Game, agent: RolloutSearch, rival_spec: str, games: int, seed: int) -> float:
    """The search's mean return, with each seat in turn."""
    batch = game.batch(games, seed, auto_reset=False, dtype="uint8", copy=False)
    rival, seats = make_batch_agent(rival_spec, game, seed), np.arange(games) % game.num_players
    step, returns = batch.reset(), np.zeros(games)
    while not step.done.all():
        is_mine = step.player == seats
        actions = rival.act(batch, where=~is_mine)
        if is_mine.any():
            actions[is_mine] = agent.search(batch.clone(np.flatnonzero(is_mine)))
        step = batch.step(actions)
        returns += step.rewards[np.arange(games), seats]
    return returns.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", default="patissier")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--policy", default="heuristic", help="the spec of the rollouts' agent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    game = load(args.game, num_players=2)
    settings = game, args.seed, args.samples, args.policy
    batched, on_states = RolloutSearch(*settings), RolloutSearchOnStates(*settings)
    state = game.new_state(args.seed)
    view = state.view(state.current_player)
    for kind in (RolloutSearch, RolloutSearchOnStates):  # So that no compiling is timed.
        kind(game, args.seed, 1, args.policy).act(view)

    began = time.process_time()
    mean_return = play(game, batched, args.policy, args.games, args.seed)
    fast = batched.simulated / (time.process_time() - began)
    print(f"win rate against {args.policy}: {(mean_return + 1) / 2:.1%} of {args.games} games")

    began = time.process_time()
    on_states.act(view)
    slow = on_states.simulated / (time.process_time() - began)
    print(f"moves a second: {fast:,.0f} in batches, {slow:,.0f} on states: {fast / slow:.0f} times")


if __name__ == "__main__":
    main()
