"""Monte Carlo search in many games at once, with no loop over games in Python.

    python examples/rollout_search.py patissier --games 100

Each legal move is tried in the same few determinizations, and another agent plays those out. That
agent's own move is made, unless another is clearly better. The script plays this search against
that agent, and then times the same search on `State` objects.
"""

import argparse
import time

import numpy as np

from pastryzoo.agents import make_agent, make_batch_agent
from pastryzoo.envs import Batch, Game, View, load

CAUTION = 2
"""In standard errors. Of dozens of moves, some will look good by luck."""


def lower_bounds(gains: np.ndarray) -> np.ndarray:
    """For each row, which holds one move's gains over the other agent's move."""
    return gains.mean(axis=1) - CAUTION * gains.std(axis=1) / np.sqrt(gains.shape[1])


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
        root, usual = roots.current(), self.policy.act(roots)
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

        by_move = returns.reshape(len(moves), self.samples, -1)
        own = by_move[np.arange(len(moves)), :, root.player[games]]
        bounds = np.full(root.action_mask.shape, -np.inf)
        bounds[games, moves] = lower_bounds(own - own[moves == usual[games]][games])
        return np.where(bounds.max(axis=1) > 0, bounds.argmax(axis=1), usual)


class RolloutSearchOnStates:
    """The same search, one simulated move at a time."""

    def __init__(self, game: Game, seed: int, samples: int = 16, policy: str = "heuristic") -> None:
        self.samples, self.rng = samples, np.random.default_rng(seed)
        self.policy = make_agent(policy, game, seed)
        self.simulated = 0

    def act(self, view: View) -> int:
        samples = [view.resample(self.rng.integers(2**63)) for _ in range(self.samples)]
        moves, usual = view.legal_actions(), self.policy.act(view)
        own = np.zeros((len(moves), self.samples))
        for row, move in enumerate(moves):
            for column, sample in enumerate(samples):
                state = sample.clone()
                state.apply(move)
                self.simulated += 1
                while not state.is_over:
                    state.apply(self.policy.act(state.view(state.current_player)))
                    self.simulated += 1
                own[row, column] = state.returns()[view.seat]
        bounds = lower_bounds(own - own[moves.index(usual)])
        return moves[bounds.argmax()] if bounds.max() > 0 else usual


def play(game: Game, agent: RolloutSearch, rival_spec: str, games: int, seed: int) -> float:
    """The search's share of the wins, with each of the two seats in turn."""
    batch = game.batch(games, seed, auto_reset=False, dtype="uint8", copy=False)
    rival, seats = make_batch_agent(rival_spec, game, seed), np.arange(games) % 2
    step = batch.reset()
    while not step.done.all():
        is_mine = step.player == seats
        actions = rival.act(batch, where=~is_mine)
        if is_mine.any():
            actions[is_mine] = agent.search(batch.clone(np.flatnonzero(is_mine)))
        step = batch.step(actions)
    leads = (
        step.final_scores[np.arange(games), seats] - step.final_scores[np.arange(games), 1 - seats]
    )
    return (np.sign(leads).mean() + 1) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", default="patissier")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--policy", default="heuristic", help="the spec of the rollouts' agent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    game = load(args.game, num_players=2, reward="margin")  # Less noisy than a win or a loss.
    settings = game, args.seed, args.samples, args.policy
    batched, on_states = RolloutSearch(*settings), RolloutSearchOnStates(*settings)
    state = game.new_state(args.seed)
    view = state.view(state.current_player)
    for kind in (RolloutSearch, RolloutSearchOnStates):  # So that no compiling is timed.
        kind(game, args.seed, 1, args.policy).act(view)

    began = time.process_time()
    win_rate = play(game, batched, args.policy, args.games, args.seed)
    fast = batched.simulated / (time.process_time() - began)
    print(f"win rate against {args.policy}: {win_rate:.1%} of {args.games} games")

    began = time.process_time()
    on_states.act(view)
    slow = on_states.simulated / (time.process_time() - began)
    print(f"moves a second: {fast:,.0f} in batches, {slow:,.0f} on states: {fast / slow:.0f} times")


if __name__ == "__main__":
    main()
