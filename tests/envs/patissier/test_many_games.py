"""Invariants after every move of many games. `-m soak -s` runs the long forms and shows counts."""

import numpy as np
import pytest

from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.patissier.rules.resampling import MOST_ATTEMPTS
from tests.envs.patissier import checker
from tests.envs.patissier.scenes import game_with

BATCH = 500


def random_moves(batch, turn):
    return batch.random_actions()


def attacking_moves(batch, turn):
    moves = np.empty(batch.num_games, np.int64)
    checker.choose_attacks(tables_of(batch), turn, moves)
    return moves


def checked_play(game, num_games, choose, knowledge_every=1, seed=0):
    """Play games to their ends. After each move, yield their records and how many moved."""
    batch = game.batch(BATCH, seed=seed, auto_reset=False, copy=False)
    copies = checker.copies_for(game.num_players)
    for _ in range(num_games // BATCH):
        step, turn = batch.reset(), 0
        tables, money = tables_of(batch), np.full(BATCH, 30 * game.num_players + 1)
        while not step.done.all():
            moves, turn = choose(batch, turn), turn + 1
            step = batch.step(moves)
            deeply = turn % knowledge_every == 0
            row, flaw = checker.first_flaw(tables, copies, moves, money, deeply)
            assert not flaw, f"{checker.FLAWS[flaw]}: move {turn} of the deal {batch.seeds[row]}"
            assert turn < 1000
            yield tables, np.count_nonzero(moves >= 0)
        scores = tables["credits"] + tables["livres"] // 5
        assert np.array_equal(step.final_scores, scores[:, : game.num_players])


def most_attempts(players, num_games, choose):
    game, most, samples = game_with(num_players=players), 0, 0
    copies = checker.copies_for(players)
    for turn, (tables, _) in enumerate(checked_play(game, num_games, choose)):
        if turn % 5 == 0:
            attempts, bad = checker.try_samples(tables, copies, turn)
            assert not bad
            most, samples = max(most, attempts), samples + len(tables) * players
    print(f"{players} players: {samples:,} samples, at most {most} attempts")
    return most


@pytest.mark.bounds
@pytest.mark.parametrize("choose", [random_moves, attacking_moves])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_invariants_hold_and_no_sample_needs_the_last_resort(players, choose):
    assert most_attempts(players, BATCH, choose) < MOST_ATTEMPTS


@pytest.mark.parametrize(
    ("field", "change", "flaw"),
    [
        ("old_card", 1, "cards"),
        ("sweets", 1, "sweets"),
        ("popularity", 3, "numbers"),
        ("current_player", -1, "ending"),
        ("known", 1, "knowledge"),
        ("livres", 1, "the bank"),
    ],
)
def test_the_checker_finds_a_planted_flaw(field, change, flaw):
    tables = duplicate(game_with(num_players=2).engine.deal(np.arange(3, dtype=np.uint64)))
    tables[field][2] += change
    moves, money = np.zeros(3, np.int64), np.full(3, 61)
    found = checker.first_flaw(tables, checker.copies_for(2), moves, money, True)
    assert found == (2, checker.FLAWS.index(flaw))


@pytest.mark.soak
@pytest.mark.parametrize("reading", ["least", "most"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_million_random_games_in_all(players, reading):
    game, num_games = game_with(num_players=players, sudden_decline=reading), 167_000
    play = checked_play(game, num_games, random_moves, 16, seed=int(reading == "most"))
    decisions = sum(moved for _, moved in play)
    print(f"{players} players: {num_games:,} games, {decisions:,} decisions")


@pytest.mark.soak
@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_sample_of_many_attacking_games_needs_the_last_resort(players):
    assert most_attempts(players, 10_000, attacking_moves) < MOST_ATTEMPTS
