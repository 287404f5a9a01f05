"""Games whose truth is known: each seat's performance is its agent's strength plus Gumbel noise."""

import numpy as np
from scipy import stats

from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import balanced_tables, plan
from pastryzoo.benchmarks.stats.outcomes import PlayedGames


def schedule_for(agents, seats, games, seed=0):
    return plan("test", seed, balanced_tables(agents, seats), games, reorder=True)


def outcomes_of(schedule, performances, forfeits=()):
    places = stats.rankdata(-performances, axis=1)
    winners = places == places.min(axis=1, keepdims=True)
    nothing = np.zeros(schedule.games, int)
    shares = winners / winners.sum(axis=1, keepdims=True)
    block = Block(0, places.astype(int), shares, places, nothing, nothing, nothing, forfeits, [])
    return PlayedGames(schedule, 1 + np.max(schedule.tables), [block])


def simulate(strengths, seats, games, luck, seed):
    """In half of the deals, the same luck follows a "seat" or an "agent" through the rotations."""
    schedule = schedule_for(len(strengths), seats, games, seed)
    generator = np.random.default_rng(seed)
    lineups = schedule.lineups(np.arange(schedule.games))
    noise = generator.gumbel(size=(schedule.deals, seats, seats))
    for deal in np.flatnonzero(generator.random(schedule.deals) < 0.5 * (luck != "none")):
        for rotation in range(seats):
            noise[deal, rotation] = np.roll(noise[deal, 0], rotation * (luck == "agent"))
    return outcomes_of(schedule, np.array(strengths)[lineups] + noise.reshape(-1, seats))


def true_win_rates(strengths, seats):
    tables = np.array(balanced_tables(len(strengths), seats))
    chances = np.exp(strengths)[tables]
    chances /= chances.sum(axis=1, keepdims=True)
    return [chances[tables == agent].mean() for agent in range(len(strengths))]
