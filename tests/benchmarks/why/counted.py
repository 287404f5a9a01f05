import numpy as np

from pastryzoo.agents.runner.entrants import enter
from pastryzoo.benchmarks.execution.block import play_block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.counting import count_games
from pastryzoo.benchmarks.execution.schedule import plan


def counted(game, agents, games, seed=0, threads=1):
    """The games of `play_match`: each one's seed and moves, and the counts by game and side."""
    schedule = plan("match", seed, (tuple(range(game.num_players)),), games)
    block = play_block(Contest(game, enter(game, agents), schedule), 0, schedule.games)
    seeds, habits = schedule.deal_seeds(block.numbers), game.parts.load("habits")
    counts = np.zeros((len(seeds), max(game.num_players, 2)), habits.counts.dtype)
    recorded = seeds, block.lengths, block.moves
    count_games(game.engine, habits.count_move, *recorded, counts, threads=threads)
    return [(seed, block.moves_of(number)) for number, seed in enumerate(seeds.tolist())], counts


def last_state(game, seed, moves):
    state = game.new_state(seed)
    for move in moves:
        state.apply(move)
    return state
