"""Nothing that a seat is given depends on what it cannot know.

The checker has only the game's own word for what is hidden. The hooks have it from the rules.
"""

import functools
import gc
import json
import pickle
import random
import types

import numpy as np
import pytest

from pastryzoo.envs import Event, Game
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.state import table_of
from tests.support.sampling import (
    after,
    games,
    mid_game,
    random_action,
    record,
    seated_positions,
    sight,
)


def disguised(case, state, seat, rng):
    """A state that differs only in what the seat cannot know, made without `resample`."""
    data = state.to_dict()
    case.hooks.disguise(case.game, data, seat, rng)
    return case.game.state_from_dict(data)


@functools.cache
def _twins(case):
    rng = random.Random(0)
    return [disguised(case, state, seat, rng) for state, seat in seated_positions(case)]


def disguised_positions(case):
    """Each position, with a seat and a twin that it cannot tell from it."""
    pairs = zip(seated_positions(case), _twins(case), strict=True)
    return [(state, seat, twin.clone()) for (state, seat), twin in pairs]


def test_changing_hidden_facts_changes_nothing_that_a_seat_gets(case):
    for state, seat, twin in disguised_positions(case):
        assert record(twin) != record(state)
        assert sight(twin, seat) == sight(state, seat)
        assert record(twin.resample(seat, seed=5)) == record(state.resample(seat, seed=5))
        assert pickle.dumps(twin.view(seat)) == pickle.dumps(state.view(seat))


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
def test_changing_hidden_facts_changes_nothing_that_a_batch_shows_a_seat(case, dtype):
    states, seats, twins = zip(*disguised_positions(case), strict=True)

    def shown(positions):
        batch = case.game.batch_from(positions, dtype=dtype)
        step = batch.current()
        samples = batch.resample(5, seats=seats)
        return [
            *(array[step.player == seats] for array in step),
            batch.observe(seats),
            batch.observe_all()[np.arange(len(seats)), seats],
            samples.observe_all(),
            samples.full_state(),
        ]

    for first, second in zip(shown(states), shown(twins), strict=True):
        assert first.size
        assert np.array_equal(first, second)
    # The twins do differ, where a batch is meant to show it.
    assert not np.array_equal(
        *(case.game.batch_from(each).full_state() for each in (states, twins))
    )


def test_changing_hidden_facts_changes_no_picture(case):
    if not case.game.parts.drawing:
        pytest.skip("the game has no pictures")
    for state, seat, twin in disguised_positions(case)[::2]:
        assert twin.to_svg(seat) == state.to_svg(seat)
        assert twin.to_svg() == state.to_svg()


def test_what_a_seat_gets_follows_from_its_history_alone(case):
    """Two hidden worlds are played alike, until the seat sees them differ."""
    rng, compared = random.Random(0), 0
    for state, seat, twin in disguised_positions(case):
        for _ in range(6):
            if state.is_over or (action := random_action(state, rng)) not in twin.legal_actions():
                break
            state.apply(action)
            twin.apply(action)
            if twin.history(seat) != state.history(seat):
                break
            assert np.array_equal(twin.observe(seat), state.observe(seat))
            assert record(twin.view(seat)) == record(state.view(seat))
            compared += 1
    assert compared > 10


def test_everything_is_accounted_for_in_a_sample(case):
    for state, seat in seated_positions(case):
        case.hooks.check_invariants(case.game, state.resample(seat, seed=1).to_dict())


def test_samples_vary_in_more_than_their_generator(case):
    state, _ = mid_game(case)
    for seat in range(case.game.num_players):
        samples = [state.resample(seat, seed) for seed in (0, 1, 2, None, None)] + [state.clone()]
        assert len({int(table_of(sample)["seed"][0]) for sample in samples}) == len(samples)
        for sample in samples:
            table_of(sample)["seed"] = 0
        # A tiny game has too few hidden states for that. The checker sees that its samples vary.
        assert case.is_tiny or len({record(sample) for sample in samples}) == len(samples)


def test_a_view_shows_what_the_state_shows_its_seat_and_stays_as_it_was(case):
    state, moves = mid_game(case)
    seats = range(case.game.num_players)
    views, sights = [state.view(seat) for seat in seats], [sight(state, seat) for seat in seats]
    samples = [record(state.resample(seat, seed=3)) for seat in seats]
    after(state, moves)
    for view, expected, sample in zip(views, sights, samples, strict=True):
        assert view.observation.tolist() == expected["observation"]
        assert view.action_mask.tolist() == expected["mask"]
        assert json.loads(json.dumps(view.to_dict())) == expected["dictionary"]
        assert view.to_text() == expected["text"]
        assert view.history() == view.resample(3).history(view.seat) == expected["history"]
        assert record(view.resample(3)) == sample


def reachable(root):
    """Every object that can be reached, short of code and of the `Game`, which all states share."""
    shared = (type, types.ModuleType, types.FunctionType, Game)
    found, waiting = {}, [root]
    while waiting:
        item = waiting.pop()
        if id(item) not in found and not isinstance(item, shared):
            found[id(item)] = item
            waiting += [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
    return list(found.values())


def secrets_in(root, state, seed, unseen_events):
    packed, found = seed.to_bytes(8, "little"), set()
    for item in reachable(root):
        if item is state or item is table_of(state):
            found.add("state")
        elif isinstance(item, np.ndarray | bytes | bytearray) and packed in bytes(item):
            found.add("table")
        elif isinstance(item, int) and item == seed:
            found.add("seed")
        elif isinstance(item, Event) and item in unseen_events:
            found.add("event")
    return found


def test_nothing_in_a_view_or_its_pickle_leads_to_the_truth(case):
    (state, _), seed = mid_game(case), games(case)[-1].seed
    seats = range(case.game.num_players)
    all_events = {event for seat in seats for event in state.history(seat)}
    for seat in seats:
        unseen = all_events - {*state.history(seat), *state.history()}
        view = state.view(seat)
        for holder in (view, pickle.loads(pickle.dumps(view)), view.resample(0)):
            assert not secrets_in(holder, state, seed, unseen)
        assert seed.to_bytes(8, "little") not in pickle.dumps(view)
        # The same search does find them where they are.
        assert secrets_in(state, state, seed, unseen) >= {"state", "seed"}
        assert "table" in secrets_in(state.clone(), state, seed, unseen)
        assert ("event" in secrets_in(state, state, seed, unseen)) == bool(unseen)


def test_observing_seats_that_are_not_to_move_changes_nothing(case):
    env, (seed, moves) = case.env(), games(case)[0]
    env.reset(seed=seed)
    for action in moves[:30]:
        for seat, agent in enumerate(env.agents):
            seen = env.observe(agent)
            assert np.array_equal(seen["observation"], env.game_state.observe(seat))
            assert seen["action_mask"].any() == (agent == env.agent_selection)
        env.step(action)
    assert record(env.game_state) == record(after(case.game.new_state(seed), moves[:30]))


@functools.cache
def observer_for(rules):
    @compiled
    def observe(tables, contents, seat, counts):
        rules.observe(tables[0], contents[0], seat, counts)

    return observe


def test_an_observation_keeps_nothing_of_the_one_before_it(case):
    """A batch writes all its games' observations through one buffer."""
    engine = case.game.engine
    for state, seat in seated_positions(case):
        counts = np.full(engine.layout.size, -1, np.int16)
        observer_for(engine.rules)(table_of(state), engine.contents, seat, counts)
        assert counts.min() >= 0
        assert np.array_equal(counts * engine.layout.scale, state.observe(seat))
