"""What the correction's mean of 0 rests on: each game's `redraw` and `draws`."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from pastryzoo.benchmarks.luck.kernels import redrawer_for
from pastryzoo.benchmarks.luck.sampling import SAMPLES
from pastryzoo.envs import State, load
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.history import History
from pastryzoo.envs.patissier.model.cards import SUPPLY
from pastryzoo.envs.state import table_of
from tests.benchmarks.luck.played import unknown
from tests.support.cases import CASES

LARGE = [case for case in CASES if not case.is_tiny]


def redrawn(game, table, groups=1, copies=1 + SAMPLES):
    """(groups, copies) of one table. The first of each group is left as it is."""
    tables = duplicate(table, groups * copies)
    streams = np.zeros((len(tables), game.num_players), np.uint64)
    redraw = redrawer_for(game.parts.load("luck").redraw)
    redraw(tables, game.engine.contents, np.arange(groups, dtype=np.uint64), streams)
    return tables.reshape(groups, copies)


def decisions(game, seed):
    """Each state of a game, with the move that follows. Random moves bring out rare rules."""
    agent, state = unknown(game, "heuristic", slips=0.2).build(game, 0), game.new_state(seed)
    streams = np.full((1, game.num_players), seed, np.uint64)
    while not state.is_over:
        action = int(agent.choose(table_of(state), np.zeros(1, np.int64), streams)[0])
        yield table_of(state), action
        state.apply(action)


def all_seen(game, tables):
    rows, seats = np.divmod(np.arange(len(tables) * game.num_players), game.num_players)
    return np.hstack(game.engine.show_rows(tables, rows, seats)).reshape(len(tables), -1)


@pytest.mark.bounds
@pytest.mark.parametrize("case", LARGE, ids=repr)
def test_no_seat_can_tell_a_redraw_until_a_move_draws_in_every_sample(case):
    game, draws, kinds = case.game, case.game.parts.load("luck").draws, Counter()
    for step, (table, action) in enumerate(decisions(game, seed=3)):
        tables = redrawn(game, table)[0]
        assert (all_seen(game, tables) == all_seen(game, table)).all()
        if step % 50 == 0:
            sample = State(game, tables[-1:], History(tables[-1:]))
            assert game.state_from_dict(sample.to_dict()).to_dict() == sample.to_dict()
        before, rows = draws(tables), np.arange(len(tables))
        game.engine.kernels.apply_rows(tables, game.engine.contents, rows, rows * 0 + action)
        (has_drawn,) = set((draws(tables) != before).tolist())
        seen = all_seen(game, tables)
        kinds[has_drawn, bool((seen != seen[0]).any())] += 1
    assert kinds[True, True] > 10
    assert kinds[False, False] > 10
    assert not kinds[False, True]


def test_two_stacks_are_redrawn_evenly_and_independently_in_each_sample():
    game = load("patissier", num_players=2)
    table = next(
        each
        for each in (table_of(game.new_state(seed)) for seed in itertools.count())
        if all(len(set(stack)) == 3 for stack in each["deck"][0, :2, :3].tolist())
    )
    samples = redrawn(game, table, groups=3000)
    for copy in (1, SAMPLES):
        orders = samples["deck"][:, copy, :2, :3].reshape(-1, 6)
        counts = np.unique(orders, axis=0, return_counts=True)[1]
        assert len(counts) == 6 * 6
        assert stats.chisquare(counts).pvalue > 0.001


def test_the_samples_spread_the_top_card_over_the_deck():
    game = load("sweet_mess", num_players=2)
    table = table_of(game.new_state(0))
    size = int(table["tool_deck_size"][0])
    tops = redrawn(game, table, groups=20)["tool_deck"][:, 1:, size - 1]
    assert size > SAMPLES
    assert all(len(set(each)) == SAMPLES for each in tops.tolist())


def test_the_supplies_lie_where_a_deal_can_put_them():
    game = load("patissier", num_players=2)
    deals = game.engine.deal(np.arange(3000, dtype=np.uint64))
    samples = redrawn(game, deals[:1], groups=3000)[:, 1]
    dealt, sampled = ((each["community"] == SUPPLY).mean(axis=0) for each in (deals, samples))
    assert np.count_nonzero(dealt) == 6 + 2
    assert sampled == pytest.approx(dealt, abs=0.03)


def test_buried_recipes_stay_under_their_deck():
    game = load("sweet_mess", num_players=2)
    table = next(
        table for seed in range(50) for table, _ in decisions(game, seed) if table["buried"][0, 1]
    )
    decks, buried = redrawn(game, table)["decks"][0, :, 1], table["buried"][0, 1]
    assert (decks[:, :buried] == decks[0, :buried]).all()
    assert (decks[:, buried] != decks[0, buried]).any()
