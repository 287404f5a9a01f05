"""The generic searches: on a game that can be solved by eye, and on a real one."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.search import halving, ismcts, tree
from pastryzoo.agents.search.base import guide_for
from pastryzoo.agents.search.greedy import Greedy
from pastryzoo.agents.search.guide import MOST_CANDIDATES, Candidates, Guide, propose_any
from pastryzoo.agents.search.ismcts import simulator_for
from pastryzoo.envs import load
from pastryzoo.envs.core.contract import BaseContent
from pastryzoo.envs.core.rng import RNG
from pastryzoo.envs.state import table_of
from tests.agents.search import coin

pytestmark = pytest.mark.bounds

NO_STYLE = np.zeros(1)
SECRET_COIN, OPEN_COIN = Guide(coin.policy, is_secret=coin.is_secret), Guide(coin.policy)


def coin_game(openings):
    """A stand-in for a `Game`, and three copies of its first position."""
    contents, content = BaseContent.blank()
    content.num_players = content.num_sides = 2
    tables = np.zeros(3, coin.Table.dtype)
    tables["num_players"], tables["legal"] = 2, sum(1 << move for move in openings)
    engine = SimpleNamespace(rules=coin, contents=contents, num_actions=4)
    return SimpleNamespace(num_players=2, engine=engine), tables


def opening_of(agent, tables):
    return agent.choose(tables, np.zeros(1, np.int64), np.zeros((1, 2), np.uint64))[0]


def mean_gains(guide, moves, nodes):
    game, tables = coin_game(moves)
    gains, samples = np.zeros((len(moves), 2)), 2000
    setting = (game.engine.contents, NO_STYLE, nodes, np.uint64(0), guide.horizon, guide.spread)
    simulator_for(coin, guide).compare(tables, *setting, 0, samples, np.array(moves), gains)
    return gains[1:, 0] / samples


@pytest.mark.parametrize(("simulations", "expected"), [(100, coin.DRAW), (4000, coin.DETOUR)])
def test_a_grown_tree_finds_a_line_that_the_policy_would_spoil(simulations, expected):
    game, tables = coin_game([coin.DRAW, coin.DETOUR])
    agent = ismcts.Ismcts(game, 0, OPEN_COIN, NO_STYLE, simulations)
    assert opening_of(agent, tables) == expected


def test_a_rival_in_the_tree_plays_for_itself_and_answers_only_what_it_saw():
    moves = [coin.DRAW, coin.HEADS, coin.TAILS]
    assert (mean_gains(OPEN_COIN, moves, tree.new_tree(1000)) < -0.4).all()
    assert abs(mean_gains(SECRET_COIN, moves, tree.new_tree(1000)).mean()) < 0.05


def test_a_full_tree_leaves_the_rest_to_the_policy():
    nodes = tree.new_tree(0)
    nodes["key"] = 1
    assert mean_gains(OPEN_COIN, [coin.DRAW, coin.DETOUR], nodes)[0] < -0.5
    assert tree.new_tree(10**9).nbytes < 16 * 2**20


def test_a_move_is_available_only_in_the_visits_that_offer_it():
    nodes, (array, candidates) = tree.new_tree(100), Candidates.blank()
    node = nodes[tree.locate(nodes, 7)]
    node["visits"] = 10_000
    for offered in ([0, 1], [0, 2], [0, 1]):
        candidates.moves[:2], candidates.count = offered, 2
        tree.select(nodes, node, array[0])
    places = [tree.locate(nodes, tree.extend(7, move)) for move in range(3)]
    assert nodes["available"][places].tolist() == [3, 2, 1]


def test_any_of_too_many_legal_moves_may_be_proposed():
    _, tables = coin_game(range(60))
    rng, seen = RNG.blank()[0][0], set()
    for _ in range(20):
        array, candidates = Candidates.blank()
        candidates.moves[0], candidates.count = 17, 1
        propose_any(tables[0], 0, 0, rng, array[0])
        moves = candidates.moves.tolist()
        assert moves[0] == 17
        assert len({*moves}) == candidates.count == MOST_CANDIDATES
        seen.update(moves)
    assert seen == {*range(60)}


def test_greedy_takes_the_points_on_offer():
    game, tables = coin_game([0, 1])
    tables["opening"] = coin.DETOUR
    assert opening_of(Greedy(game, 0, OPEN_COIN, NO_STYLE), tables) == 1


def test_a_forced_move_is_not_searched():
    game, tables = coin_game([coin.DETOUR])
    agent = ismcts.Ismcts(game, 0, OPEN_COIN, NO_STYLE, 1000)
    assert opening_of(agent, tables) == coin.DETOUR
    assert agent.simulated_decisions == 0


@pytest.mark.parametrize("simulations", [1, 2, 3, 7, 50, 333])
def test_the_budget_is_never_exceeded(simulations):
    game, tables = coin_game([0, 1])
    tables["opening"] = coin.DETOUR  # so that each simulation is one decision
    agent = ismcts.Ismcts(game, 0, OPEN_COIN, NO_STYLE, simulations)
    assert opening_of(agent, tables) == (simulations > 1)
    assert agent.simulated_decisions <= simulations


def test_a_timed_search_stops_by_the_clock(monkeypatch):
    view, work = load("patissier", num_players=2).new_state(0).view(0), []
    for seconds in (0.5, 10, 30):
        clock = itertools.count()
        monkeypatch.setattr(halving, "time", SimpleNamespace(perf_counter=clock.__next__))
        agent = make_agent(f"ismcts:seconds={seconds}", view.game, 0)
        assert view.action_mask[agent.act(view)]
        assert next(clock) < seconds + 10
        work.append(agent.simulated_decisions)
    assert 0 < work[0] < work[1] < work[2]


def test_rivals_sealed_bids_are_decided_again_by_the_policy():
    game = load("patissier", num_players=2)
    state, heuristic = game.new_state(0), make_agent("heuristic", game, 0)
    while (data := state.to_dict(0))["phase"] != "sealed" or data["host"] != state.current_player:
        rival = state.current_player
        action = heuristic.act(state.view(rival))
        state.apply(action)
    bid = int(game.action_name(action).split()[1])
    guide, styles = guide_for(game)
    for seed in range(20):
        tables = np.repeat(table_of(state), 3)
        simulator_for(game.engine.rules, guide).list_moves(
            tables, game.engine.contents, styles, np.uint64(seed), np.empty(32, np.int64)
        )
        assert abs(tables["bids"][1, rival] - bid) <= 0.3 * bid + 1


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("ismcts:simulations=0", "greater than or equal to 1"),
        ("ismcts:simulations=2.5", "valid integer"),
        (f"ismcts:simulations={10**30}", "less than or equal"),
        ("ismcts:seconds=0", "greater than 0"),
        ("ismcts:seconds=nan", "seconds"),
        ("ismcts:seconds=inf", "finite"),
        ("ismcts:simulation=5", "did you mean 'simulations'"),
        ("greedy:depth=2", "unknown greedy setting"),
    ],
)
def test_bad_settings_are_refused(spec, cause):
    with pytest.raises(ValueError, match=cause):
        make_agent(spec, load("patissier"), 0)


def test_searches_in_threads_give_the_same_moves():
    game = load("patissier")

    def play(seed):
        agent, state = make_agent("ismcts:simulations=40", game, seed), game.new_state(seed)
        for _ in range(30):
            state.apply(agent.act(state.view(state.current_player)))
        return state.to_dict()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(play, range(3))) == list(map(play, range(3)))
