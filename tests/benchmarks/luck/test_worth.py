"""The figures of docs/luck.md: `pytest -m soak -s tests/benchmarks/luck`."""

import numpy as np
import pytest

from pastryzoo.benchmarks.luck.regression import weights
from pastryzoo.benchmarks.stats.intervals import rate
from pastryzoo.envs import load
from tests.benchmarks.luck.played import FixedPrice, frozen_ppo, match, standard_errors, unknown

pytestmark = pytest.mark.soak


def table(game, specs):
    """`?` hides a policy from the correction, and `??` also makes a tenth of its moves random."""
    agents = []
    for spec in specs.split():
        name = spec.lstrip("?").replace("ppo", frozen_ppo(game))
        hidden = unknown(game, name, 0.1 * spec.startswith("??")) if spec[0] == "?" else name
        agents.append(FixedPrice if spec == "fixed" else hidden)
    return agents + agents[-1:] * (game.num_players - len(agents))


def played(name, players, specs, games):
    game = load(name, num_players=players)
    match(game, table(game, specs), 1)  # So that no compiling is timed.
    found = match(game, table(game, specs), games)
    result, bias = found.played.agent_result(0, ""), standard_errors(found.corrected - found.plain)
    worth = (np.ptp(result.ci) / np.ptp(result.corrected_ci)) ** 2
    times = " + ".join(f"{1000 * each / games:.2f}" for each in found.seconds)
    print(
        f"\n{name}, {players}, {specs}, {games} games: {result.win_rate:.1%} plain, "
        f"{result.corrected_win_rate:.1%} corrected ({bias:+.1f} standard errors), "
        f"worth {worth:.2f} times the games, {times} ms a game, {result.forfeits} forfeits"
    )
    assert np.abs(standard_errors(found.luck)).max() < 3.5
    assert abs(bias) < 3.5
    return found, worth


@pytest.mark.parametrize(
    ("name", "players", "specs", "games", "least"),
    [
        ("patissier", 2, "?ppo ?heuristic", 4000, 1.5),
        ("patissier", 2, "?heuristic ?trendsetter", 4000, 1.3),
        ("patissier", 2, "?ppo heuristic", 4000, 1.5),
        ("patissier", 2, "ppo heuristic", 2000, 4),
        ("patissier", 4, "?ppo ?heuristic", 1200, 0.95),
        ("patissier", 4, "ppo heuristic", 1200, 4),
        ("sweet_mess", 2, "?ppo ?heuristic", 1000, 0.95),
        ("sweet_mess", 2, "?ppo heuristic", 1000, 0.95),
        ("sweet_mess", 2, "ppo heuristic", 1000, 4),
        ("sweet_mess", 4, "?heuristic ?rusher", 600, 0.95),
        ("sweet_mess", 4, "heuristic rusher", 600, 4),
    ],
)
def test_what_the_correction_is_worth(name, players, specs, games, least):
    assert played(name, players, specs, games)[1] > least


@pytest.mark.parametrize(
    ("name", "specs", "games"),
    [
        ("patissier", "fixed ?random", 8000),
        ("patissier", "??heuristic spender", 8000),
        ("patissier", "heuristic trendsetter", 8000),
        ("sweet_mess", "??heuristic ?preserver", 3000),
    ],
)
def test_coverage(name, specs, games):
    """Runs are drawn from the deals of one long match, whose plain win rate is their truth."""
    found, generator = played(name, 2, specs, games)[0], np.random.default_rng(0)
    wins, luck = found.plain, found.luck.astype(float)
    for deals in (25, 100):
        runs = []
        for rows in generator.integers(len(wins), size=(2000, deals)):
            corrected = wins[rows] - (weights(wins[rows], luck[rows]) * luck[rows]).sum(axis=1)
            runs.append(rate(corrected, np.ones(deals)))
        coverage = np.mean([not each.excludes(wins.mean()) for each in runs])
        print(f"  {2 * deals} games a run: coverage {coverage:.1%}")
        assert coverage >= 0.94
