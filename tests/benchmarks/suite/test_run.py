import json
import shutil

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.benchmarks.suite import SuiteResult, run_suite, suite_replay, verify_suite
from pastryzoo.benchmarks.suite.ladder import rung_agent
from pastryzoo.benchmarks.suite.protocol import FROZEN, TRACKS, matchups_of
from pastryzoo.benchmarks.suite.run import portable
from tests.benchmarks.suite import bots

DUEL = {"quick": True, "tracks": ["patissier-2"], "workers": 1}


def test_the_same_run_gives_the_same_file(result, tmp_path):
    again = run_suite("heuristic", quick=True, tracks=["sweet_mess-solo", "patissier-2"], workers=1)
    result.save(tmp_path / "first.json")
    again.save(tmp_path / "again.json")
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "again.json").read_bytes()
    assert SuiteResult.load(tmp_path / "again.json") == result
    assert (result.score, result.ci) == (None, None)


def test_the_figures_are_those_of_games_played_by_hand(result):
    matchup = matchups_of(TRACKS["patissier-2"], "quick", None)[3]
    deals, seeds = (
        matchup.schedule.deal_seeds(matchup.numbers),
        matchup.schedule.agent_seeds(matchup.numbers),
    )
    shares, points = [], []
    for game in range(24):
        state, moves = matchup.game.new_state(int(deals[game])), []
        replay = suite_replay(result, "patissier-2", "heuristic", game) if game == 5 else None
        agents = [make_agent("heuristic", matchup.game, int(seed)) for seed in seeds[game]]
        agents[1 - game % 2] = rung_agent("heuristic", matchup.game, int(seeds[game, 1 - game % 2]))
        while not state.is_over:
            moves.append(agents[state.current_player].act(state.view(state.current_player)))
            state.apply(moves[-1])
        assert replay is None or replay.moves == moves
        shares.append((state.returns()[game % 2] + 1) / 2)
        points.append(state.scores()[game % 2])
    track = result.tracks[0]
    assert (track.rungs[3].score, track.rungs[3].mean_points) == (np.mean(shares), np.mean(points))
    assert track.score == pytest.approx(np.mean([rung.score for rung in track.rungs]))
    assert track.ci[0] < track.score < track.ci[1]


def test_a_fresh_run_has_new_deals_and_its_seed_repeats_it(result):
    first, second = (run_suite("heuristic", fresh=True, **DUEL) for _ in range(2))
    digests = {each.tracks[0].rungs[0].digest for each in (first, second, result)}
    assert (first.deals, len(digests)) == ("fresh", 3)
    assert run_suite("heuristic", seed=int(first.seed), **DUEL) == verify_suite(first)


def test_forfeits_are_losses_and_are_verified():
    quitter = run_suite(bots.Quitter, **DUEL)
    against_random = verify_suite(quitter).tracks[0].rungs[0]
    assert 0 < against_random.forfeits < 24
    assert against_random.score == (24 - against_random.forfeits) / 24
    at_once, midway = sorted(against_random.forfeit_causes, key=lambda each: "None" in each.cause)
    assert at_once.cause.endswith("no '.../nets/book.bin'")
    replay = suite_replay(quitter, "patissier-2", "random", midway.first_game)
    assert replay.forfeit.seat == replay.state().current_player == midway.first_game % 2
    assert replay.agents[replay.forfeit.seat] == "tests.benchmarks.suite.bots:Quitter"


def test_each_track_gets_its_own_weights_and_no_path_is_stored(tmp_path):
    (tmp_path / "nets").mkdir()
    for players in (2, 3):
        shutil.copy(FROZEN / f"patissier-{players}.safetensors", tmp_path / "nets")
    spec = tmp_path / "nets" / "{game}-{players}.safetensors"
    result = run_suite(spec, **DUEL | {"tracks": ["patissier-2", "patissier-3"]})
    assert result.name == ".../nets/{game}-{players}.safetensors"
    assert result.tracks[1].agent == ".../nets/patissier-3.safetensors"
    assert tmp_path.name not in json.dumps(result.to_dict())
    # The top rung against itself.
    assert [track.rungs[-1].score for track in result.tracks] == pytest.approx([1 / 2, 1 / 3])


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("runs/a-/b/agent.safetensors", "runs/a-/b/agent.safetensors"),
        ("{here}/runs/agent.safetensors", "runs/agent.safetensors"),
        ("/home/someone/agent.safetensors", "~/agent.safetensors"),
        ("weights:path=/a/b c/d/e.st,temperature=1", "weights:path=.../d/e.st,temperature=1"),
        ("llm:base_url=https://me:secret@localhost/v1,model=a/b", "llm:base_url=URL,model=a/b"),
        ("raised in a / b / c", "raised in a / b / c"),
    ],
)
def test_places_are_taken_out_of_specs(text, stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/home/someone")
    assert portable(text.format(here=tmp_path)) == stored


@pytest.mark.parametrize(
    ("agent", "settings", "message"),
    [
        ("hoarder", {}, "cannot enter the track sweet_mess-2: unknown sweet_mess agent"),
        ("random", {"tracks": ["patisier-2"]}, "did you mean 'patissier-2'"),
        ("random", {"tracks": []}, "at least one track"),
        ("random", {"tracks": 2}, "list of names"),
        ("random", {"seed": -1}, "a seed must be"),
        ("random", {"protocol": 2}, "has protocol 1, not 2"),
        ("random", {"name": "a\nb"}, "printable"),
        ("random", {"workers": 0}, "workers"),
        (None, {}, "must be a spec"),
    ],
)
def test_mistakes_show_before_any_game(agent, settings, message):
    with pytest.raises(ValueError, match=message):
        run_suite(agent, progress=pytest.fail, **settings)


@pytest.mark.soak
def test_coverage_of_a_tracks_interval():
    tracks = [run_suite("heuristic", seed=seed, **DUEL).tracks[0] for seed in range(300)]
    truth = np.mean([track.score for track in tracks])
    held = np.mean([track.ci[0] <= truth <= track.ci[1] for track in tracks])
    print(f"\n{held:.1%} held {truth:.3f}")
    assert 0.92 < held < 0.995
