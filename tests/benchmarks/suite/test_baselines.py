"""The shipped results. `make baselines` writes them again."""

import re
import tomllib

import pytest

from pastryzoo.benchmarks.suite import SuiteResult, run_suite, suite_table, verify_suite
from pastryzoo.benchmarks.suite.ladder import pin_of
from pastryzoo.benchmarks.suite.leaderboard import BASELINES
from pastryzoo.benchmarks.suite.protocol import TRACKS, matchups_of
from pastryzoo.benchmarks.suite.refresh import LEADERBOARD_PAGE, baseline_runs
from tests.support.paths import ROOT

RUNS = {stem: (agent, settings) for stem, agent, settings in baseline_runs()}


def test_every_baseline_is_shipped_and_played_this_ladder():
    assert {path.stem for path in BASELINES.iterdir()} == set(RUNS)
    for path in BASELINES.iterdir():
        for track in SuiteResult.load(path).tracks:
            matchups = matchups_of(TRACKS[track.track], "quick", None)
            assert [rung.pin for rung in track.rungs] == [pin_of(matchup) for matchup in matchups]
            assert not track.forfeits


def test_the_leaderboard_page_is_that_of_the_shipped_results():
    assert LEADERBOARD_PAGE.read_text(encoding="utf-8") == suite_table().to_markdown()


def test_a_shipped_result_verifies_on_every_track():
    result = verify_suite(BASELINES / "heuristic-quick.json")
    assert result.score == pytest.approx(sum(track.score for track in result.tracks) / len(TRACKS))
    with pytest.raises(ValueError, match="overall: score"):
        verify_suite(result.model_copy(update={"tracks": result.tracks[:1]}))


def test_the_citation_is_of_this_release():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    cited = dict(re.findall(r"^(\w+): (.+)", (ROOT / "CITATION.cff").read_text(), re.MULTILINE))
    assert (cited["version"], cited["license"]) == (project["version"], project["license"])


@pytest.mark.soak
@pytest.mark.parametrize("stem", RUNS)
def test_a_shipped_result_verifies_and_its_agent_still_plays_so(stem):
    shipped, (agent, settings) = verify_suite(BASELINES / f"{stem}.json"), RUNS[stem]
    again = run_suite(agent, **settings, workers=1)
    digests = [
        [rung.digest for each in run.tracks for rung in each.rungs] for run in (again, shipped)
    ]
    assert digests[0] == digests[1]
