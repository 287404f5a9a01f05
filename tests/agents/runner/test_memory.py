"""An agent with memory plays the same games in batches as it does view by view."""

import gymnasium
import numpy as np
import pytest

from pastryzoo.agents import make_agent, make_batch_agent
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load

GAME = load("patissier", num_players=3)


class ByViews:
    def __init__(self, game, seed):
        pass

    def reset(self):
        self.count = 0

    def act(self, view):
        self.count += 1
        return view.legal_actions()[self.count % len(view.legal_actions())]


class InBatches:
    def __init__(self, game, seed):
        self.count = {}

    def act_batch(self, observations, masks, *, game_ids, seats, episode_starts):
        actions = []
        for mask, *key, is_first in zip(masks, game_ids, seats, episode_starts, strict=True):
            count = self.count[tuple(key)] = 1 if is_first else self.count[tuple(key)] + 1
            actions.append(np.flatnonzero(mask)[count % mask.sum()])
        return actions


@pytest.mark.parametrize("move_seconds", [None, 60])
def test_in_a_match(move_seconds):
    def scores(agent, **settings):
        result = play_match(GAME, [agent, agent, "random"], games=9, **settings)
        return [(each.mean_score, each.forfeits) for each in result.agents]

    assert scores(InBatches, move_seconds=move_seconds) == scores(ByViews)


@pytest.mark.parametrize("count", [1, 3])
def test_as_a_learners_opponent_over_several_games(count):
    def seen(name):
        env = gymnasium.make_vec(
            "pastryzoo/PetitFour-v0", count, num_players=3, opponents=f"{__name__}:{name}"
        )
        env.reset(seed=0)
        return [env.step(np.zeros(count, int))[0].tolist() for _ in range(12)]

    assert seen("InBatches") == seen("ByViews")


def test_through_act():
    agents, state = (
        [make_agent(f"{__name__}:{name}", GAME) for name in ("InBatches", "ByViews")],
        GAME.new_state(0),
    )
    for _ in range(2):
        for agent in agents:
            agent.reset()
        first, second = ([agent.act(state.view(0)) for _ in range(3)] for agent in agents)
        assert first == second


def by_events(events, mask):
    return np.flatnonzero(mask)[np.abs(events).sum() % mask.sum()]


class ReadsViews:
    def __init__(self, game, seed):
        pass

    def act(self, view):
        return by_events(view.events()[-20:], view.action_mask)


class ReadsEvents:
    history = 20

    def __init__(self, game, seed):
        pass

    def act_batch(self, observations, masks, *, events):
        assert (events.shape, events.dtype) == ((len(masks), 20, 4), np.int32)
        return list(map(by_events, events, masks))


@pytest.mark.parametrize("move_seconds", [None, 60])
def test_events_in_a_match(move_seconds):
    def scores(agent, **settings):
        result = play_match(GAME, [agent, agent, "random"], games=6, **settings)
        return [(each.mean_score, each.forfeits) for each in result.agents]

    assert scores(ReadsEvents, move_seconds=move_seconds) == scores(ReadsViews)


@pytest.mark.parametrize("count", [1, 3])
def test_events_as_a_learners_opponent(count):
    def seen(name):
        env = gymnasium.make_vec(
            "pastryzoo/PetitFour-v0", count, num_players=3, opponents=f"{__name__}:{name}"
        )
        env.reset(seed=0)
        return [env.step(np.zeros(count, int))[0].tolist() for _ in range(12)]

    assert seen("ReadsEvents") == seen("ReadsViews")


def test_events_in_a_batch_and_through_act():
    batch = GAME.batch(3, seed=0, history=24)
    agents = [make_batch_agent(each, GAME) for each in (ReadsEvents, ReadsViews)]
    single = make_agent(f"{__name__}:ReadsEvents", GAME)
    step, state = batch.reset(), GAME.new_state(batch.seeds[0])
    for _ in range(30):
        actions, by_views = (agent.act(batch) for agent in agents)
        assert np.array_equal(actions, by_views)
        assert single.act(state.view(step.player[0])) == actions[0]
        state.apply(actions[0])
        step = batch.step(actions)


def test_too_little_history_is_named():
    batch = GAME.batch(3, seed=0, history=8)
    batch.reset()
    with pytest.raises(ValueError, match="keeps 8 events: make it with history=20"):
        make_batch_agent(ReadsEvents, GAME).act(batch)
    with pytest.raises(ValueError, match="an agent's history must be at least 1"):
        make_batch_agent(type("Forgetful", (ReadsEvents,), {"history": 0}), GAME)
