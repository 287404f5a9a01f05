"""The weights of the control variates, on simulated deals."""

import numpy as np
import pytest

from pastryzoo.benchmarks.luck.regression import corrected_shares, weights
from pastryzoo.benchmarks.luck.values import COLUMNS


def simulated(generator, deals):
    """Wins with a mean of 0.1. Their luck is skewed, which biases a fit to the same deals."""
    luck = (generator.exponential(size=(deals, COLUMNS)) - 1) / 4
    return (luck[:, 1] > (np.log(10) - 1) / 4).astype(float), luck


def test_a_deals_weights_ignore_it_and_all_later_deals():
    generator = np.random.default_rng(0)
    (wins, luck), others = simulated(generator, 60), simulated(generator, 60)
    changed = (np.concatenate([a[:40], b[40:]]) for a, b in zip((wins, luck), others, strict=True))
    same = (weights(wins, luck) == weights(*changed)).all(axis=1)
    assert same.tolist() == [True] * 41 + [False] * 19


def test_the_weights_come_to_those_of_least_squares():
    wins, luck = simulated(np.random.default_rng(1), 6000)
    best = np.linalg.lstsq(np.column_stack([luck, np.ones(len(wins))]), wins, rcond=None)[0]
    assert weights(wins, luck)[-1] == pytest.approx(best[:-1], abs=0.02)


def test_runs_of_few_deals_have_no_bias():
    generator, errors = np.random.default_rng(2), []
    for _ in range(3000):
        wins, luck = simulated(generator, 10)
        errors.append((wins - (weights(wins, luck) * luck).sum(axis=1)).mean() - 0.1)
    assert abs(np.mean(errors)) < 3 * np.std(errors) / len(errors) ** 0.5


def test_each_table_has_its_own_weights_and_a_games_shares_keep_their_sum():
    generator, deals = np.random.default_rng(3), 2000
    tables = np.arange(deals) % 2
    lineups = np.where(tables[:, None, None], [[0, 2], [2, 0]], [[0, 1], [1, 0]])
    luck = generator.normal(0, 0.2, (deals, 2, 1, COLUMNS)) * np.array([[1], [-1]])
    # Luck decides all at the first table, and nothing at the second.
    shares = np.where(tables[:, None, None], lineups == 0, 0.5 + luck[..., 0])
    corrected = corrected_shares(lineups, tables, shares, luck)
    assert corrected.sum(axis=2) == pytest.approx(1)
    assert corrected[-1000::2] == pytest.approx(0.5, abs=0.02)
    assert corrected[-999::2] == pytest.approx(shares[-999::2], abs=0.02)
