"""Invariants after every move of many games. `-m soak -s` runs the long form and shows counts."""

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from tests.envs.sweet_mess import checker
from tests.support.cases import CASES, SOAK_CASES

GRID = [case for case in (*CASES, *SOAK_CASES) if case.name == "sweet_mess"]
BATCH = 250


def decisions_in(game, spec, num_games):
    engine, agent, size = game.engine, make_agent(spec, game, seed=0), min(num_games, BATCH)
    batch, decisions = game.batch(size, seed=0, auto_reset=False, copy=False), 0
    streams = np.random.default_rng(0).integers(2**63, size=(size, game.num_players), dtype="u8")

    def move(rows):
        tables = tables_of(batch)
        actions = agent.choose(tables, rows, streams)
        assert engine.kernels.apply_rows(tables, engine.contents, rows, actions) == -1

    for _ in range(num_games // size):
        batch.reset()
        decisions += checker.checked_play(batch, move)
    return decisions


@pytest.mark.parametrize("spec", ["random", "heuristic"])
@pytest.mark.parametrize("case", GRID, ids=repr)
def test_invariants_hold_with_every_set_of_modules(case, spec):
    assert decisions_in(case.game, spec, 10) > 10 * 20


@pytest.mark.parametrize(
    ("path", "flaw"),
    [
        ("supply", "tokens"),
        ("players storage supers", "storage"),
        ("golden", "golden or jars"),
        ("jars", "golden or jars"),
        ("market", "cards"),
        ("players recipe_points", "cards"),
        ("tool_deck", "tools"),
        ("players waiting_count", "tools"),
        ("awards_taken", "awards"),
        ("round", "ending"),
    ],
)
def test_the_checker_finds_a_planted_flaw(path, flaw):
    engine = load("sweet_mess", num_players=2, max_rounds=1).engine
    field = tables = engine.deal(np.arange(3, dtype=np.uint64))
    for name in path.split():
        field = field[name]
    field[2] += 1
    found = checker.first_flaw(tables, engine.contents, np.arange(3))
    assert found == (2, checker.FLAWS.index(flaw))


def test_the_checker_finds_an_empty_mask():
    engine = load("sweet_mess", num_players=2).engine
    tables = engine.deal(np.arange(3, dtype=np.uint64))
    tables["legal"][1] = 0
    found = checker.first_flaw(tables, engine.contents, np.arange(3))
    assert found == (1, checker.FLAWS.index("ending"))


@pytest.mark.soak
def test_200_000_random_games():
    each = 200_000 // len(GRID)
    decisions = sum(decisions_in(case.game, "random", each) for case in GRID)
    print(f"{each * len(GRID):,} games, {decisions:,} decisions")
    assert each % BATCH == 0
