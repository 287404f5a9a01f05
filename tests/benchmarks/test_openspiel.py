"""OpenSpiel's bots in our games, and the comparison with `ismcts`."""

import random

import numpy as np
import pytest
from open_spiel.python.algorithms import ismcts, mcts

from pastryzoo.benchmarks import play_match
from pastryzoo.benchmarks.openspiel import CompiledPlayouts, Peer, duel
from pastryzoo.envs import load
from pastryzoo.envs.openspiel import to_openspiel
from tests.docs.test_readme import examples, run
from tests.support.cases import Case
from tests.support.sampling import after, games, mid_game

PATISSIER = Case("patissier", num_players=2)
SETTINGS = {"is_guided": True, "uct_c": 1.4, "final": "MAX_VISIT_COUNT"}


def test_the_pages_examples_run(tmp_path):
    assert "pastryzoo_patissier_v0" in run("\n".join(examples("docs/other-libraries.md")), tmp_path)


@pytest.mark.parametrize("case", [PATISSIER, Case("sweet_mess", num_players=2)], ids=repr)
def test_the_quick_keys_give_the_search_of_the_stock_bot(case):
    state, moves = mid_game(case)
    peers = [
        Peer(case.game, 0, simulations=25, bot_class=ismcts.ISMCTSBot, **SETTINGS),
        Peer(case.game, 0, simulations=25, **SETTINGS),
    ]
    for action in moves[:4]:
        view = state.view(state.current_player)
        assert peers[0].act(view) == peers[1].act(view)
        stock, quick = (
            [
                {move: vars(child) for move, child in node.child_info.items()}
                for node in peer._bot._node_pool
            ]
            for peer in peers
        )
        assert stock == quick
        state.apply(action)


def test_the_compiled_random_playouts_agree_with_openspiels():
    game = PATISSIER.load(reward="margin")
    seed, moves = games(PATISSIER)[0]
    state = to_openspiel(game).wrap_state(after(game.new_state(seed), moves[:-25]))
    stock, compiled = (
        np.array([evaluator.evaluate(state)[0] for _ in range(300)])
        for evaluator in (
            mcts.RandomRolloutEvaluator(1, np.random.RandomState(0)),
            CompiledPlayouts(game, 0, is_guided=False),
        )
    )
    assert abs(stock.mean() - compiled.mean()) < 3 * stock.std() * (2 / 300) ** 0.5
    assert compiled.std() == pytest.approx(stock.std(), rel=0.25)


def test_the_peer_beats_random():
    def peer(game, seed):
        return Peer(game, seed, simulations=16, **SETTINGS)

    theirs, rival = play_match(PATISSIER.game, [peer, "random"], games=4).agents
    assert theirs.forfeits == 0
    assert theirs.win_rate > rival.win_rate
    assert theirs.mean_score > rival.mean_score


def test_a_duel_repeats():
    game, results = load("patissier", num_players=3), []
    for seed in (0, 1):
        random.seed(seed)
        results.append(duel(game, 2, "random", 3, 1.4, "MAX_VALUE", 0).agents)
    assert results[0] == results[1]
    assert [(each.games, each.forfeits) for each in results[0]] == [(3, 0)] * 3


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ((0, "random", 2, 1.0, "MAX_VALUE"), "simulations must be at least 1"),
        ((2, "wise", 2, 1.0, "MAX_VALUE"), "unknown kind of play-outs"),
        ((2, "random", 2, float("nan"), "MAX_VALUE"), "uct-c must be"),
        ((2, "random", 2, 1.0, "best"), "unknown final policy"),
    ],
)
def test_a_duel_refuses_bad_settings(settings, cause):
    with pytest.raises(ValueError, match=cause):
        duel(PATISSIER.game, *settings, 0)
