"""`seat_advantages`."""

import numpy as np
import pytest

from pastryzoo.agents import seat_advantages
from pastryzoo.envs import load


def textbook(players, rewards, values, dones, gamma, gae_lambda, last_values):
    """For one game's column: each advantage as the discounted sum of its seat's TD errors."""

    def errors(start):
        seat, earned = players[start], 0
        for step in range(start, len(players)):
            if step > start and players[step] == seat:
                return [earned + gamma * values[step] - values[start], *errors(step)]
            earned += rewards[step, seat]
            if dones[step]:
                return [earned - values[start]]
        return [] if last_values is None else [earned + gamma * last_values[seat] - values[start]]

    return [
        sum((gamma * gae_lambda) ** k * error for k, error in enumerate(errors(step)))
        if seat >= 0
        else 0
        for step, seat in enumerate(players)
    ]


@pytest.mark.parametrize("seats", [1, 2, 4])
@pytest.mark.parametrize("has_last_values", [False, True])
def test_they_are_the_textbook_sums_along_each_seats_decisions(seats, has_last_values):
    generator = np.random.default_rng(seats)
    players, dones = generator.integers(-1, seats, (40, 6)), generator.random((40, 6)) < 0.1
    rewards = generator.normal(size=(40, 6, seats))
    values = np.where(players < 0, np.nan, generator.normal(size=(40, 6)))
    last = generator.normal(size=(6, seats)) if has_last_values else None
    arrays = players, rewards, values, dones
    found = seat_advantages(*arrays, gamma=0.9, gae_lambda=0.7, last_values=last)
    assert found.dtype == np.float32
    for game in range(6):
        column = [each[:, game] for each in arrays]
        expected = textbook(*column, 0.9, 0.7, last[game] if has_last_values else None)
        assert found[:, game] == pytest.approx(expected, abs=1e-5)


def test_every_decision_of_a_real_game_is_credited_with_its_own_seats_result():
    batch = load("patissier", num_players=3).batch(4, seed=0, auto_reset=False)
    steps = [batch.reset()]
    while (steps[-1].player >= 0).any():
        steps.append(batch.step(batch.random_actions()))
    players = np.array([each.player for each in steps[:-1]])
    rewards, dones = [each.rewards for each in steps[1:]], [each.done for each in steps[1:]]
    found = seat_advantages(players, rewards, np.zeros(players.shape), dones, gae_lambda=1)
    for game in range(4):
        returns = np.array([*batch.state(game).returns(), 0])
        assert found[:, game] == pytest.approx(returns[players[:, game]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rewards": np.zeros((5, 3))}, r"rewards must have the shape \(steps, games, seats\)"),
        ({"values": np.zeros((5, 3, 1))}, r"values must have the shape \(5, 3\)"),
        ({"players": np.full((5, 3), 2)}, "each of players must be from -1 to 1, not 2"),
        ({"players": np.zeros((5, 3))}, "players must be .* integers"),
        ({"last_values": np.zeros(3)}, r"last_values must have the shape \(3, 2\)"),
        ({"gamma": 99}, "gamma must be from 0 to 1"),
    ],
)
def test_mistakes_are_named(change, message):
    flat = np.zeros((5, 3), int)
    arrays = {"players": flat, "rewards": np.zeros((5, 3, 2)), "values": flat, "dones": flat}
    with pytest.raises(ValueError, match=message):
        seat_advantages(**arrays | change)
