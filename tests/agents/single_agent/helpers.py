import zlib

import gymnasium
import numpy as np
import pytest

from pastryzoo.envs import GAMES, load


def _player_counts(name):
    for num_players in range(1, 5):
        try:
            yield load(name, num_players=num_players).num_players
        except ValueError:
            continue


TABLES = [(name, num_players) for name in GAMES for num_players in _player_counts(name)]
every_table = pytest.mark.parametrize(("name", "num_players"), TABLES)
every_game = pytest.mark.parametrize("name", GAMES)


def env_id(name):
    return f"pastryzoo/{name.title().replace('_', '')}-v{GAMES[name].version}"


def make(name, num_players, **settings):
    return gymnasium.make(env_id(name), num_players=num_players, **settings)


def make_vec(name, num_players, num_envs, **settings):
    return gymnasium.make_vec(env_id(name), num_envs, num_players=num_players, **settings)


def pick(observation, mask):
    """A legal action that looks random, but follows from what is shown."""
    legal = np.flatnonzero(mask)
    return int(legal[zlib.crc32(observation.tobytes()) % len(legal)]) if len(legal) else 0


def pick_all(observations, masks):
    return np.array([pick(*row) for row in zip(observations, masks, strict=True)])


def play(env, observation, limit=100_000):
    """The results of each step, until the game ends."""
    steps = []
    while len(steps) < limit and not (steps and steps[-1][2]):
        steps.append(env.step(pick(observation, env.action_masks())))
        observation = steps[-1][0]
    return steps


def episode(env, seed, limit=100_000):
    start = env.reset(seed=seed)
    return [start, *play(env, start[0], limit)]


def assert_same(first, second):
    np.testing.assert_equal(first, second)
