"""The intervals of real habits, in small samples from a large match that stands for the truth."""

import numpy as np
import pytest

from pastryzoo.agents.runner.entrants import enter
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan
from pastryzoo.benchmarks.execution.workers import play_blocks
from pastryzoo.benchmarks.stats.habits import HabitMeasure
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.envs import load

POOL, SAMPLES = 5000, 400


def figures(why, agent):
    return {"score": why[agent].score, **why[agent].points, **why[agent].habits}


@pytest.mark.soak
@pytest.mark.parametrize(("name", "rival"), [("patissier", "hoarder"), ("sweet_mess", "rusher")])
def test_coverage(name, rival):
    game, names = load(name, num_players=2), ["heuristic", rival]
    contest = Contest(game, enter(game, names), plan("match", 0, ((0, 1),), 2 * POOL))
    pool = PlayedGames(contest.schedule, 2, play_blocks(contest), [HabitMeasure(game, 1)])
    why = pool.measured_fields(names)["why"]
    truth = {key: each for key, each in figures(why, why.rival).items() if each.value}
    generator = np.random.default_rng(0)
    for deals in (25, 250):
        covered = []
        for _ in range(SAMPLES):
            # The wins are set so that every sample has the pool's leader.
            sample, drawn = pool.first(2 * deals), generator.integers(POOL, size=deals)
            sample.measured = {"habits": pool.measured["habits"][drawn]}
            sample.win_shares = (sample.lineups == names.index(why.leader)).astype(float)
            found = figures(sample.measured_fields(names)["why"], why.rival)
            covered.append(
                [
                    [low <= each.value <= high, least <= each.gap <= most]
                    for key, each in truth.items()
                    for (low, high), (least, most) in [(found[key].ci, found[key].gap_ci)]
                ]
            )
        by_figure = np.mean(covered, axis=0)
        worst = [list(truth)[place] for place in by_figure.argmin(axis=0)]
        print(name, deals, by_figure.mean(axis=0), by_figure.min(axis=0), worst)
        assert (by_figure.mean(axis=0) > 0.94).all()
        assert by_figure.min() > 0.85
