"""Proud Patissier's heuristic, its styles and its guide."""

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.baselines import PolicyAgent, style_record
from pastryzoo.agents.patissier.heuristic.styles import PLANS, STYLES, Style, choose
from pastryzoo.benchmarks.match import play_match
from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.patissier.model import actions, state

PLAYER_COUNTS = [2, 3, 4]
OTHER_STYLES = [name for name in STYLES if name != "heuristic"]


def random_positions(game, livres=None):
    """Tables from random play, in which any long bid that can be begun soon is."""
    batch, rng = game.batch(64, seed=0), np.random.default_rng(0)
    batch.reset()
    tables = tables_of(batch)
    for _ in range(40 * game.num_players):
        if livres:
            taking = tables["phase"] == state.TAKING
            tables["livres"][taking] = rng.integers(livres, size=(taking.sum(), 4))
        step = batch.step(batch.random_actions())
        yield tables, step.action_mask
        raises = step.action_mask[:, actions.BID_MORE] & (rng.random(64) < 0.5)
        step = batch.step(np.where(raises, actions.BID_MORE, batch.random_actions()))
        yield tables, step.action_mask


def assert_always_legal(agent, livres, rows):
    streams, begun = np.zeros((64, agent.game.num_players), np.uint64), 0
    for tables, masks in random_positions(agent.game, livres):
        assert masks[rows, agent.choose(tables, rows, streams)].all()
        begun += (tables["bids"][rows, tables["current_player"][rows]] > 0).sum()
    assert begun or not livres


@pytest.mark.bounds
@pytest.mark.parametrize("players", PLAYER_COUNTS)
@pytest.mark.parametrize("livres", [None, 300])
def test_every_style_is_legal_with_any_purse_and_after_any_bid(players, livres):
    game = load("patissier", num_players=players)
    for name in STYLES:
        assert_always_legal(make_agent(name, game, 0), livres, np.arange(64))


@pytest.mark.bounds
@pytest.mark.parametrize("spec", ["greedy", "ismcts:simulations=12"])
def test_the_searches_are_legal_with_any_purse_and_after_any_bid(spec):
    assert_always_legal(make_agent(spec, load("patissier", num_players=3), 0), 300, np.arange(6))


@pytest.mark.parametrize("size", [0, 1, 100])
def test_the_heuristic_is_legal_whatever_its_parameters(size):
    game, rng = load("patissier", num_players=3), np.random.default_rng(size)
    for _ in range(4):
        style = style_record(Style, {name: rng.normal(0, size) for name in Style.fields})
        assert_always_legal(PolicyAgent(game, 0, choose, style), 300, np.arange(64))


def test_every_style_has_every_parameter_and_a_plan():
    for values in STYLES.values():
        assert values.keys() == Style.fields.keys()
    for name in OTHER_STYLES:
        assert PLANS[name]
        assert {*PLANS[name]} <= Style.fields.keys()


def win_rate(players, spec, rival, games):
    game = load("patissier", num_players=players)
    return play_match(game, [spec] + [rival] * (players - 1), games=games).agents[0].win_rate


@pytest.mark.parametrize("players", PLAYER_COUNTS)
def test_the_heuristic_beats_random_play(players):
    assert win_rate(players, "heuristic", "random", 400) > 0.95


@pytest.mark.parametrize("players", [2, 4])
def test_greedy_beats_random_play(players):
    assert win_rate(players, "greedy", "random", 40) > 0.8


def test_a_small_search_beats_the_heuristic():
    assert win_rate(2, "ismcts:simulations=200", "heuristic", 60) > 0.6


@pytest.mark.parametrize("players", PLAYER_COUNTS)
@pytest.mark.parametrize("style", OTHER_STYLES)
def test_no_style_takes_its_share_from_the_heuristic(players, style):
    assert 0.05 < win_rate(players, style, "heuristic", 4000) < 1 / players
