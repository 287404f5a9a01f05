"""`correct_luck` in matches and arenas, from Python and the command line."""

import hashlib
import json

import numpy as np
import pytest

from pastryzoo.app.cli import main
from pastryzoo.benchmarks import ArenaResult, MatchResult, play_match, run_arena
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.execution.block import play_block
from pastryzoo.benchmarks.luck.measure import LuckMeasure
from pastryzoo.benchmarks.luck.sampling import SAMPLES
from pastryzoo.benchmarks.match import match_contest
from pastryzoo.envs import load
from tests.benchmarks import bots
from tests.benchmarks.luck.played import FixedPrice, frozen_ppo, match, standard_errors, unknown
from tests.support import dice_game
from tests.support.cases import CASES
from tests.support.paths import ROOT


@pytest.fixture(scope="module")
def duel():
    return load("patissier", num_players=2)


def width(ci):
    return ci[1] - ci[0]


def test_the_corrected_figures_stand_beside_unchanged_plain_ones(duel, tmp_path):
    agents = [unknown(duel, frozen_ppo(duel)), "heuristic"]
    plain, result = (play_match(duel, agents, games=600, correct_luck=on) for on in (False, True))
    assert (plain.luck, plain.agents[0].corrected_win_rate) == (None, None)
    for before, after in zip(plain.agents, result.agents, strict=True):
        assert (after.win_rate, after.ci) == (before.win_rate, before.ci)
        assert after.corrected_ci[0] < after.corrected_win_rate < after.corrected_ci[1]
        assert (width(after.ci) / width(after.corrected_ci)) ** 2 > 1.5
    first, second = (each.corrected_win_rate for each in result.agents)
    assert first + second == pytest.approx(1)
    assert result.verdict.corrected
    assert result.verdict.lead == pytest.approx(first - second)

    digest = hashlib.sha256((ROOT / "agents/patissier/luck.safetensors").read_bytes()).hexdigest()
    assert result.luck.value_function == f"patissier-luck-{digest[:16]}"
    assert result.luck.known_policies == ("heuristic",)
    result.save(tmp_path / "match.json")
    assert MatchResult.load(tmp_path / "match.json") == result


def test_an_agent_that_forfeits_by_chance_brings_no_bias(duel):
    found = match(duel, [FixedPrice, "random"], 1600)
    assert 0.02 < found.played.forfeited.any(axis=2).mean() < 0.5
    assert np.abs(standard_errors(found.luck)).max() < 3.3


@pytest.mark.bounds
@pytest.mark.parametrize("case", CASES, ids=repr)
def test_a_games_luck_does_not_depend_on_its_block(case):
    game = case.game
    agents = [unknown(game, "random" if case.is_tiny else "heuristic"), *["random"] * 3]
    contest = match_contest(game, agents[: game.num_players], 3, 0, False, None)

    def luck(first, stop):
        block = play_block(contest, first, stop)
        return LuckMeasure(contest).per_game(contest.schedule.deal_seeds(block.numbers), block)

    whole = luck(0, 3)
    assert np.isfinite(whole).all()
    assert whole.any()
    assert (np.concatenate([luck(0, 1), luck(1, 3)]) == whole).all()


@pytest.mark.parametrize("is_known", [True, False])
def test_the_real_branch_of_each_event_is_the_game_itself(duel, is_known, monkeypatch):
    first = "spender" if is_known else unknown(duel, "spender")
    contest = match_contest(duel, [first, "random"], 2, 0, False, None)
    block, measure, valued = play_block(contest, 0, 1), LuckMeasure(contest), []
    values, seeds = measure._sampler.values, contest.schedule.deal_seeds(block.numbers)
    monkeypatch.setattr(
        measure._sampler, "values", lambda tables: valued.extend(tables) or values(tables)
    )
    measure.per_game(seeds, block)
    table = duel.engine.deal(seeds)
    real = {table.tobytes()}
    for move in block.moves_of(0):
        duel.engine.kernels.apply_one(table, duel.engine.contents, 0, move)
        real.add(table.tobytes())
    events = len(valued) // (1 + SAMPLES)
    assert events == 1 if is_known else events > 20
    assert [each.tobytes() in real for each in valued] == [True, *[False] * SAMPLES] * events


def test_an_agent_that_forfeits_every_game_at_once_gets_intervals_within_0_and_1(duel):
    result = play_match(duel, [bots.Cheats, "heuristic"], games=40, correct_luck=True)
    for each, truth in zip(result.agents, (0, 1), strict=True):
        assert each.corrected_win_rate == pytest.approx(truth, abs=0.03)
        assert 0 <= each.corrected_ci[0] <= truth <= each.corrected_ci[1] <= 1


def test_users_code_and_searches_are_never_asked_again(duel):
    class Counts(bots.FirstInBatches):
        def act_batch(self, observations, action_masks):
            asked.append(len(observations))
            return super().act_batch(observations, action_masks)

    totals = []
    for correct_luck in (False, True):
        asked = []
        result = play_match(duel, [Counts, "greedy"], games=4, correct_luck=correct_luck)
        totals.append(sum(asked))
    assert totals[0] == totals[1] > 0
    assert result.luck.known_policies == ()


def test_a_plugged_in_game_is_corrected_without_a_network():
    # Both roll twice, so chance decides all. The correction can see only the last roll.
    result = play_match(dice_game.Dice(), [bots.FirstInBatches] * 2, games=2, correct_luck=True)
    assert result.luck.value_function == "score"
    found = match(dice_game.Dice(), [bots.FirstInBatches, "random"], 3000)
    assert found.corrected.var() < 0.8 * found.plain.var()
    assert np.abs(standard_errors(found.luck)).max() < 3.3


def test_another_pack_is_corrected_too():
    game = load("sweet_mess", num_players=2, pack=ROOT / "benchmarks/suite/v1/fairground")
    found = match(game, [unknown(game, "heuristic"), unknown(game, "rusher")], 60)
    assert np.abs(standard_errors(found.luck)).max() < 3.5


def test_until_clear_stops_on_the_corrected_lead(duel):
    agents = ["heuristic", "trendsetter"]
    plain, result = (
        play_match(duel, agents, until_clear=True, correct_luck=on) for on in (False, True)
    )
    assert (plain.verdict.corrected, result.verdict.corrected) == (False, True)
    assert result.verdict.outcome != "unclear"
    assert result.games < plain.games


def test_a_finished_arena_is_corrected_without_playing(tmp_path, monkeypatch):
    game, agents = load("patissier", num_players=4), ["heuristic", bots.FirstInBatches, "spender"]
    plain = run_arena(game, agents, tmp_path, games=48, workers=1)
    monkeypatch.setattr(Store, "add", None)
    result = run_arena(game, agents, tmp_path, games=48, workers=1, correct_luck=True)
    assert [each.win_rate for each in result.agents] == [each.win_rate for each in plain.agents]
    seats = sum(each.corrected_win_rate * each.games for each in result.agents)
    assert seats == pytest.approx(48)
    assert ArenaResult.load(tmp_path / "results.json") == result
    assert result.luck.value_function in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "match patissier heuristic spender --json results.json",
        "match sweet_mess heuristic --json results.json",
        "arena petit_four --players 2 --agents random greedy --out .",
    ],
)
def test_the_commands_print_and_write_both_figures(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    assert not main([*command.split(), "--games", "20", "--correct-luck"])
    printed, written = capsys.readouterr().out, json.loads((tmp_path / "results.json").read_text())
    assert written["luck"]["value_function"] in printed
    for each in written["agents"]:
        (row, *_) = (line for line in printed.splitlines() if f"{each['ci'][0]:.1%} to" in line)
        assert f"{each['corrected_win_rate']:.1%}" in row
        assert f"{each['corrected_ci'][0]:.1%} to {each['corrected_ci'][1]:.1%}" in row
