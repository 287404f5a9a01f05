import csv
import html
import io
import json
import re

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import stats

from pastryzoo.benchmarks.stats.intervals import Estimate, interquartile_mean
from pastryzoo.benchmarks.suite import run_suite, suite_table
from pastryzoo.benchmarks.suite.protocol import TRACKS
from tests.benchmarks.suite import bots


@pytest.fixture
def made_up(result):
    """A result with the given scores, by track."""

    def make(scores, **fields):
        template, tracks = result.tracks[0], []
        for name, score in zip(TRACKS, scores, strict=False):
            rungs = [template.rungs[0].model_copy(update={"digest": str(score)})]
            figures = {"track": name, "score": score, "ci": (score - 0.02, score + 0.02)}
            tracks.append(template.model_copy(update=figures | {"rungs": rungs}))
        return result.model_copy(update={"name": "mine", "tracks": tracks} | fields)

    return make


def table(results):
    return suite_table(results, baselines=False, verify=False)


def exact(scores):
    return [[Estimate(score, score, score) for score in track] for track in scores]


def test_the_interquartile_mean_and_its_interval_are_scipys():
    scores = np.random.default_rng(0).normal([[0.3], [0.5], [0.6]], 0.05, (3, 10))

    def pooled(*tracks, axis=-1):
        return stats.trim_mean(np.concatenate(tracks, axis), 0.25, axis)

    expected = stats.bootstrap(scores, pooled, method="percentile", random_state=0)
    ours = interquartile_mean(exact(scores))
    assert ours.value == pytest.approx(pooled(*scores))
    assert ours.ci == pytest.approx(expected.confidence_interval, abs=0.002)


def test_training_seeds_are_one_entry_that_a_failed_seed_hardly_moves(made_up):
    runs = [made_up([score] * 9) for score in (0.05, 0.6, 0.62, 0.64, 0.66)]
    (entry,) = table(runs).entries
    assert [entry.score, entry.iqm, entry.tracks[0].score] == pytest.approx([0.62] * 3)
    assert entry.iqm_ci[0] < 0.62 < entry.iqm_ci[1]
    assert table(runs[::-1] + runs[:2]).entries == [entry]
    assert [each.runs for each in entry.tracks] == [5] * 9


def test_two_runs_that_agree_keep_the_luck_of_their_games(made_up):
    board = table([made_up([0.5]), made_up([0.5001])])
    assert board.entries[0].tracks[0].ci == pytest.approx((0.486, 0.514), abs=0.001)
    assert "under 10 runs" in board.notes[-1]


def test_what_cannot_be_compared_is_kept_apart(made_up):
    board = table(
        [
            made_up([0.9] * 9),
            made_up([0.9], name="narrow", size="full"),
            made_up([0.3] * 9, size="full"),
            made_up([0.4] * 9, size="full", name="better"),
            made_up([0.8] * 9, size="full", deals="fresh", seed="1"),
        ]
    )
    assert [(entry.name, entry.heading) for entry in board.entries] == [
        ("better", "Protocol 1, full size, fixed deals"),
        ("mine", "Protocol 1, full size, fixed deals"),
        ("narrow", "Protocol 1, full size, fixed deals, some tracks only"),
        ("mine", "Protocol 1, full size, fresh deals"),
        ("mine", "Protocol 1, quick size, fixed deals"),
    ]
    assert [entry.score for entry in board.entries] == pytest.approx([0.4, 0.3, None, 0.8, 0.9])
    assert board.notes == ["These results were not verified."]


def test_files_of_single_tracks_make_one_entry(made_up):
    whole = made_up(np.linspace(0.1, 0.9, 9).tolist())
    parts = [whole.model_copy(update={"tracks": [track]}) for track in whole.tracks]
    assert table(parts) == table([whole])


def test_a_users_result_never_joins_a_baselines(made_up):
    entries = suite_table(made_up([0.1] * 9, name="ppo"), verify=False).entries
    quick = [each for each in entries if (each.name, each.size) == ("ppo", "quick")]
    assert [(each.baseline, each.tracks[0].runs) for each in quick] == [(True, 1), (False, 1)]


def test_fresh_deals_expose_an_agent_that_memorised_the_fixed_ones():
    results = [
        run_suite(agent, quick=True, tracks=["patissier-2"], seed=seed, workers=1)
        for agent in (bots.Crammer, "heuristic")
        for seed in (None, 0)
    ]
    _, note = table(results).notes
    assert re.match(r"tests.benchmarks.suite.bots:Crammer .* may have memorised", note)


def test_an_edited_result_gets_no_place(result):
    tracks = [result.tracks[0].model_copy(update={"score": 1.0})]
    with pytest.raises(ValueError, match="rejected: track patissier-2: score"):
        suite_table([result.model_copy(update={"tracks": tracks})])


@pytest.mark.parametrize(
    "name",
    ["=1+1|<img src=x> **[a](b)** `c` &amp; \\|", "- ~~x~~ _y_ <http://localhost>", "1. 蛋糕 #2"],
)
def test_names_stay_text(made_up, name):
    board = table([made_up([0.5], name=name), made_up([0.6], name=name)])
    page = MarkdownIt().enable(["table", "strikethrough"]).render(board.to_markdown())
    assert f"<td>{html.escape(name, quote=False)}</td>" in page
    assert f"<li>{html.escape(name, quote=False)} (quick" in page
    rows = list(csv.DictReader(io.StringIO(board.to_csv())))
    assert [row["track"] for row in rows] == ["iqm", "patissier-2"]
    assert rows[0]["name"] == (f"'{name}" if name[0] in "=-" else name)
    assert json.loads(json.dumps(board.to_dict()))["entries"][0]["name"] == name


@pytest.mark.soak
@pytest.mark.parametrize("tracks", [1, 9])
@pytest.mark.parametrize("runs", [3, 5, 10])
def test_coverage_over_training_seeds(tracks, runs):
    """Seeds differ by 3 points, and the games add 1, as they do at the full size."""
    generator, means = np.random.default_rng(0), np.linspace(0.5, 0.7, tracks)
    held = 0
    for _ in range(1000):
        scores = generator.normal(means[:, None], np.hypot(0.03, 0.01), (tracks, runs))
        estimates = [[Estimate(each, each - 0.02, each + 0.02) for each in row] for row in scores]
        held += not interquartile_mean(estimates, draws=1000).excludes(means.mean())
    print(f"\n{tracks} tracks, {runs} runs: {held / 10:.1f}%")
    assert held > {3: 700, 5: 820, 10: 890}[runs]
