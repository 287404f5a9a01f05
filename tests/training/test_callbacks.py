"""Stable-Baselines3's stock callbacks, in `train`."""

import csv

import pytest
from stable_baselines3.common import callbacks

from pastryzoo.training import train

pytestmark = pytest.mark.usefixtures("no_curve")

SMALL = {"num_players": 2, "games": 8, "layers": [8], "threads": 1, "league": {"random": 1}}


def test_each_episode_is_counted_once_and_a_stopped_run_resumes(tmp_path):
    settings, shares = SMALL | {"steps": 6000}, []
    stop = callbacks.StopTrainingOnMaxEpisodes(1)  # for each of 64 envs
    train(
        "patissier", tmp_path, callback=stop, progress=lambda *at: shares.append(at[0]), **settings
    )
    # The learner has one seat in each of 8 games. The last episode may wait for the next on_step.
    assert 64 <= stop.n_episodes <= 66
    assert stop.model.updates in (7, 8)
    assert shares[-1] < 1
    whole = train("patissier", tmp_path / "whole", **settings)
    assert train("patissier", tmp_path, **settings).read_bytes() == whole.read_bytes()


def test_callbacks_know_the_budget_and_can_add_log_lines(tmp_path):
    def note_total(variables, _):
        totals.add(variables["total_timesteps"])  # the length of `ProgressBarCallback`'s bar
        return True

    totals = set()
    given = (note_total, callbacks.LogEveryNTimesteps(128))
    train("patissier", tmp_path, steps=640, callback=given, **SMALL)
    assert totals == {640}
    with (tmp_path / "progress.csv").open() as file:
        steps = {float(row["time/total_timesteps"]) for row in csv.DictReader(file)}
    assert steps >= {128, 256, 384, 512, 640}
