"""What is frozen: the ladder, the second pack and the deals."""

import ast
import hashlib
import tomllib

import numpy as np
import pytest

from pastryzoo.agents.network.shipped import FOLDER
from pastryzoo.agents.patissier.heuristic.styles import STYLES
from pastryzoo.benchmarks import play_match, run_arena
from pastryzoo.benchmarks.suite import ladder, run_suite
from pastryzoo.benchmarks.suite.protocol import FROZEN, SECOND_PACK, TRACKS, matchups_of
from pastryzoo.benchmarks.suite.recording import FORFEIT
from pastryzoo.envs import load
from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.sweet_mess.pack.reader import read_pack
from tests.support.paths import ROOT

# Of released data. If one differs, undo the change: see "Keeping it frozen" in docs/suite.md.
PINS_HASH = "acd3d3933b888377"
DEALS_HASH = "68c92eb8f505b116"


def all_matchups(size="full", seed=None):
    return [matchup for track in TRACKS.values() for matchup in matchups_of(track, size, seed)]


def deals_of(matchups):
    return [
        int(seed) for matchup in matchups for seed in matchup.schedule.deal_seeds(matchup.numbers)
    ]


def short_hash(data):
    return hashlib.sha256(data).hexdigest()[:16]


@pytest.mark.parametrize("track", TRACKS)
def test_no_rung_has_changed_its_moves(track):
    for matchup in matchups_of(TRACKS[track], "quick", None):
        assert ladder.measure_pin(track, matchup.rung) == ladder.pin_of(matchup), matchup


def test_the_pins_and_the_deals_are_the_released_ones():
    assert short_hash(ladder.PINS_FILE.read_bytes()) == PINS_HASH
    assert short_hash(repr(deals_of(all_matchups())).encode()) == DEALS_HASH


@pytest.fixture
def pins_measured_anew(monkeypatch):
    monkeypatch.setattr(ladder, "measure_pin", ladder.measure_pin.__wrapped__)


def test_a_run_refuses_a_rung_that_plays_otherwise(pins_measured_anew, monkeypatch):
    monkeypatch.setattr(ladder, "_NOVICE_RANDOM_ONE_IN", 11)
    with pytest.raises(ValueError, match=r"does not play protocol 1 .*rung novice"):
        run_suite("random", quick=True, tracks=["patissier-2"])


def test_retuning_the_heuristic_leaves_the_ladder_alone(pins_measured_anew, monkeypatch):
    monkeypatch.setitem(STYLES, "heuristic", STYLES["spender"])
    for matchup in matchups_of(TRACKS["patissier-2"], "quick", None):
        ladder.check_pin(matchup)


def test_every_track_has_its_games_and_every_seat_as_often():
    for size, games in (("quick", 120), ("full", 1200)):
        for track in TRACKS.values():
            matchups = matchups_of(track, size, None)
            seats = np.bincount(np.concatenate([matchup.seats for matchup in matchups]))
            assert seats.tolist() == [games // track.players] * track.players
            assert matchups[0].game.num_actions < FORFEIT


def test_quick_deals_are_among_the_full_ones_and_fresh_ones_are_not():
    fixed = set(deals_of(all_matchups()))
    assert len(fixed) == sum(matchup.schedule.deals for matchup in all_matchups())
    assert set(deals_of(all_matchups("quick"))) < fixed
    assert not fixed & set(deals_of(all_matchups("quick", seed=0)))


def test_training_matches_and_arenas_deal_none_of_the_suites_games(monkeypatch, tmp_path):
    from pastryzoo.training import train

    fixed, dealt, deal = set(deals_of(all_matchups())), set(), Engine.deal
    monkeypatch.setattr(
        Engine, "deal", lambda self, seeds: dealt.update(seeds.tolist()) or deal(self, seeds)
    )
    game = load("patissier", num_players=2)
    for play in (
        lambda: train("patissier", tmp_path / "run", num_players=2, steps=3000, games=8, threads=1),
        lambda: play_match(game, ["random", "random"], games=100),
        lambda: run_arena(game, ["random", "random"], tmp_path / "arena", games=20, workers=1),
        lambda: game.batch(100, seed=0).reset(),
    ):
        dealt.clear()
        play()
        assert len(dealt) >= 10
        assert not dealt & fixed
    # Nor does counting up from a small seed, as users of reset(seed=…) do, reach one.
    assert min(fixed) > 2**40
    run_suite("random", quick=True, tracks=["patissier-2"], workers=1)
    assert dealt & fixed


def test_only_the_suite_derives_seeds_for_its_purpose():
    def purposes(path):
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(
                ("derive_seed", "derive_seeds", "plan", "Schedule")
            ):
                texts = (each.value for each in ast.walk(call) if isinstance(each, ast.Constant))
                yield from (text for text in texts if isinstance(text, str))

    files = [
        path for folder in ("envs", "agents", "training") for path in (ROOT / folder).rglob("*.py")
    ]
    found = {
        text for path in [*files, *(ROOT / "benchmarks").glob("*.py")] for text in purposes(path)
    }
    assert {"training deals", "match", "tuning"} < found
    assert not [text for text in found if text.startswith("suite")]
    assert all(matchup.schedule.purpose.startswith("suite ") for matchup in all_matchups(seed=1))


def test_the_ladders_networks_never_met_the_generalisation_tracks():
    for track in TRACKS.values():
        if track.players > 1:
            game = matchups_of(track, "quick", None)[0].game
            label, plain = ladder._weights(game).label, load(game.name, num_players=track.players)
            assert label.pack_hash == plain.pack_hash
            assert label.options | {"reward": "win"} == plain.options
    configs = [tomllib.loads(path.read_text()) for path in FOLDER.glob("*.toml")]
    assert len(configs) == 7
    assert all(set(config.get("options", ())) <= {"difficulty"} for config in configs)


def test_the_second_pack_shares_no_recipe_with_house():
    house, second = read_pack("house"), read_pack(FROZEN / SECOND_PACK)
    for feature in (lambda card: card.name, lambda card: card.cost):
        assert not set(map(feature, house.recipes)) & set(map(feature, second.recipes))
    assert not {tool.effects for tool in house.tools} & {tool.effects for tool in second.tools}
    assert matchups_of(TRACKS["sweet_mess-pack"], "quick", None)[0].game.pack_hash == second.hash
