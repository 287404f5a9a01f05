import asyncio
import itertools
import os
from types import SimpleNamespace

import numpy as np
import pytest

from pastryzoo.agents.runner.entrants import enter
from pastryzoo.benchmarks import play_match
from pastryzoo.benchmarks.execution import executor, workers
from pastryzoo.benchmarks.execution.block import play_block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan
from pastryzoo.envs import GAMES, load
from tests.benchmarks import bots


def contest_of(game, agents, games, seed=0):
    table = tuple(range(len(agents)))
    return Contest(game, enter(game, agents), plan("match", seed, (table,), games))


def moves(game, agents, games=4):
    block = play_block(contest_of(game, agents, games), 0, games)
    return [block.moves_of(number) for number in range(games)]


@pytest.fixture
def duel():
    return load("patissier", num_players=2)


@pytest.mark.parametrize(
    ("name", "players"),
    sorted({(name, players) for name in GAMES for players in (2, 3, load(name).num_players)}),
)
def test_a_block_holds_what_states_give_for_the_same_moves(name, players):
    game = load(name, num_players=players, reward="rank")
    contest = contest_of(game, ["random"] * players, 12)
    block = play_block(contest, 0, 12)
    for number, seed in enumerate(contest.schedule.deal_seeds(block.numbers).tolist()):
        state = game.new_state(seed)
        for move in block.moves_of(number):
            state.apply(move)
        returns = np.array(state.returns())
        assert state.is_over
        assert state.scores() == block.scores[number].tolist()
        assert block.places[number] == pytest.approx(1 + (1 - returns) * (players - 1) / 2)
        winners = returns == returns.max()
        assert block.win_shares[number] == pytest.approx(winners / winners.sum())


@pytest.mark.parametrize("name", GAMES)
def test_games_do_not_depend_on_the_way_an_agent_is_asked(name):
    game = load(name, num_players=2)
    assert moves(game, ["random", "random"], 2) == moves(game, [bots.RandomByView, "random"], 2)
    assert moves(game, [bots.First, "random"], 2) == moves(game, [bots.FirstInBatches, "random"], 2)


def test_games_do_not_depend_on_the_blocks(duel):
    contest = contest_of(duel, ["random", "heuristic"], 10)
    singly = [play_block(contest, number, number + 1).moves_of(number) for number in range(10)]
    assert singly == moves(duel, ["random", "heuristic"], 10)


@pytest.mark.parametrize(("agent", "sizes"), [("random", [1, 3]), (bots.First, [1, 1, 1, 1])])
def test_waiting_shrinks_only_the_blocks_of_a_users_agent(duel, agent, sizes, monkeypatch):
    waiting = SimpleNamespace(perf_counter=itertools.count(0, 5).__next__, process_time=lambda: 0)
    monkeypatch.setattr(executor, "time", waiting)
    blocks = workers.play_blocks(contest_of(duel, [agent, "random"], 4))
    assert [len(block.scores) for block in blocks] == sizes


def test_results_do_not_depend_on_workers_even_for_a_batch_agent_with_its_own_rng(duel):
    agents = [bots.DiceyInBatches, "random"]
    assert play_match(duel, agents, games=300) == play_match(duel, agents, games=300, workers=2)


def test_seeds_differ_by_purpose_and_agents_never_get_a_deals_seed():
    numbers = np.arange(40)
    match, other = (plan(purpose, 5, ((0, 1),), 40) for purpose in ("match", "arena"))
    deals = match.deal_seeds(numbers)
    assert (deals[::2] == deals[1::2]).all()
    seeds = [deals, other.deal_seeds(numbers), match.agent_seeds(numbers).ravel()]
    assert len(np.unique(np.concatenate(seeds))) == 20 + 20 + 80


def test_games_are_rounded_up_and_agents_keep_their_order():
    result = play_match(
        load("patissier", num_players=3), ["random", "heuristic", "random"], games=100
    )
    assert (result.games, result.deals) == (102, 34)
    assert [each.agent for each in result.agents] == ["random", "heuristic", "random"]
    assert sum(each.win_rate for each in result.agents) == pytest.approx(1)
    assert result.agents[1].ci[0] > 0.7


def test_each_seat_of_each_game_has_a_new_instance_that_is_reset_and_sees_the_history(duel):
    instances = []

    class Diarist(bots.First):
        def reset(self):
            self.seats, self.events = set(), []
            instances.append(self)

        def act(self, view):
            self.seats.add(view.seat)
            self.events.append(len(view.history()))
            return super().act(view)

        def counts(self):
            return {"tokens": len(self.events)}

    result = play_match(duel, [Diarist, Diarist], games=2)
    assert sorted(seat for each in instances for seat in each.seats) == [0, 0, 1, 1]
    assert all(each.events == sorted(set(each.events)) for each in instances)
    counted = sum(each.counts["tokens"] for each in result.agents)
    assert counted == sum(len(each.events) for each in instances) > 40


def answering(answer):
    return type("Odd", (bots.First,), {"act": lambda self, view: answer})


def raising(error, method="act"):
    def fail(*arguments):
        raise error

    return type("Odd", (bots.First,), {method: fail})


def batching(answer):
    return type("Odd", (bots.First,), {"act_batch": lambda self, _, masks: answer(masks)})


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (bots.Raises, "raised RuntimeError in bots.py"),
        (bots.Exits, "raised SystemExit"),
        (raising(asyncio.CancelledError), "raised CancelledError"),
        (bots.Cheats, "is illegal for player_"),
        (answering(None), "must be an integer, not None"),
        (answering(True), "must be an integer, not True"),
        (answering(2**70), "out of range"),
        (type("Odd", (bots.First,), {"reset": lambda self: 1 / 0}), "ZeroDivisionError"),
        (batching(lambda masks: masks.argmin(axis=1)), "is illegal"),
        (batching(lambda masks: masks.argmax(axis=1) * 1.0), "must be an integer"),
        (batching(lambda masks: [-5] * len(masks)), "out of range"),
        (batching(lambda masks: masks), "shape"),
    ],
)
def test_a_forfeit_comes_last_and_the_others_share_the_win(agent, cause):
    result = play_match(load("patissier", num_players=3), [agent, "random", "heuristic"], games=6)
    offender = result.agents[0]
    assert [each.win_rate for each in result.agents] == [0, 0.5, 0.5]
    assert [each.forfeits for each in result.agents] == [6, 0, 0]
    assert cause in offender.forfeit_causes[0].cause
    assert " at 0x" not in offender.forfeit_causes[0].cause
    assert offender.mean_score is None


@pytest.mark.parametrize("method", ["act", "act_batch", "reset"])
def test_ctrl_c_inside_an_agent_stops_the_run_and_is_no_forfeit(duel, method):
    with pytest.raises(KeyboardInterrupt):
        play_match(duel, [raising(KeyboardInterrupt, method), "random"], games=2)


def test_a_batch_that_raises_loses_only_the_games_at_fault(duel):
    def fussy(masks):
        if (masks.sum(axis=1) == 9).any():
            raise ValueError("nine")
        return masks.argmax(axis=1)

    class Fussy(bots.First):
        def act(self, view):
            return fussy(view.action_mask[None])[0]

    batched = play_match(duel, [batching(fussy), "random"], games=20).agents[0]
    assert 0 < batched.forfeits < 20
    assert moves(duel, [batching(fussy), "random"], 20) == moves(duel, [Fussy, "random"], 20)


def test_a_dead_worker_is_an_error_and_not_a_hang(duel, monkeypatch):
    monkeypatch.setenv("TEST_PARENT", str(os.getpid()))
    with pytest.raises(ChildProcessError, match="worker process died"):
        play_match(duel, [bots.KillsWorkers, "random"], games=4, workers=2)


@pytest.mark.parametrize(
    ("agents", "settings", "message"),
    [
        (["random"], {}, "2 seats, for 1 agent"),
        ("random", {}, "list or a dictionary"),
        (["random", bots.First(None, 0)], {}, "must be a spec, or a class"),
        (["random"] * 2, {"games": 0}, "number of games"),
        (["random"] * 2, {"seed": -1}, "seed"),
        (["random"] * 2, {"workers": 0}, "workers"),
    ],
)
def test_bad_input_is_named(duel, agents, settings, message):
    with pytest.raises(ValueError, match=message):
        play_match(duel, agents, **settings)
