"""A pack that passes the check can be played to the end, whatever it holds."""

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from pastryzoo.agents import make_agent
from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.sweet_mess.model.actions import ACTION_NAMES
from pastryzoo.envs.sweet_mess.model.tasks import AGENDA_SIZE
from tests.envs.sweet_mess import checker, hooks
from tests.envs.sweet_mess.pack.strategies import packs
from tests.envs.sweet_mess.scenes import Scene, event, recipe
from tests.support.cases import MODULES
from tests.support.sampling import record, without_history

GAMES = 8
DOING_WITHOUT = np.isin(ACTION_NAMES, ["skip", "done", "advance", "end turn"])

options = st.fixed_dictionaries(
    {
        "pack": packs(),
        "num_players": st.integers(1, 4),
        "difficulty": st.sampled_from(["easy", "normal", "hard"]),
        "max_rounds": st.sampled_from([12, 30]),
        **dict.fromkeys(MODULES, st.booleans()),
    }
)


def on_random_packs(count, check):
    # Shrinking a whole pack takes far too long.
    effort = settings(
        max_examples=count,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )

    @effort
    @given(options, st.integers(0, 2**32))
    def run(chosen, seed):
        check(load("sweet_mess", **chosen), seed)

    run()


def check_position(state):
    game, state = state.game, without_history(state)
    seat, data = max(state.current_player, 0), state.to_dict()
    hooks.check_invariants(game, data)
    assert record(game.state_from_dict(data)) == record(state)
    sample = state.resample(seat, seed=0)
    assert np.array_equal(sample.observe(seat), state.observe(seat))
    assert sample.legal_actions() == state.legal_actions()
    assert sample.to_text(seat) == state.to_text(seat)


def play_at_random(game, seed):
    """Half of the games pass nothing up, which makes the longest chains of effects."""
    batch, rng = game.batch(GAMES, seed, auto_reset=False, copy=False), np.random.default_rng(seed)
    step, high = batch.reset(), game.observation_high
    eagerness = np.outer(np.arange(GAMES) % 2, ~DOING_WITHOUT) + 1

    def move(rows):
        nonlocal step
        step = batch.step((step.action_mask * (eagerness + rng.random(eagerness.shape))).argmax(1))
        assert step.observation.min() >= 0
        assert np.all(step.observation <= high)
        if rng.random() < 0.01:
            check_position(batch.state(int(rng.choice(rows))))

    checker.checked_play(batch, move)
    check_position(batch.state(0))


def play_well(game, seed):
    batch, agent = game.batch(GAMES, seed, auto_reset=False), make_agent("heuristic", game, seed)
    batch.reset()
    streams, actions = np.zeros((GAMES, game.num_players), np.uint64), np.zeros(GAMES, np.int64)

    def move(rows):
        actions[rows] = agent.choose(tables_of(batch), rows, streams)
        batch.step(actions)

    checker.checked_play(batch, move)
    check_position(batch.state(0))


@pytest.mark.bounds
@pytest.mark.parametrize("count", [20, pytest.param(400, marks=pytest.mark.soak)])
def test_random_packs_are_played_to_the_end(count):
    on_random_packs(count, play_at_random)


@pytest.mark.bounds
@pytest.mark.parametrize("count", [8, pytest.param(200, marks=pytest.mark.soak)])
def test_the_heuristic_plays_random_packs_to_the_end(count):
    on_random_packs(count, play_well)


@pytest.mark.bounds
def test_the_longest_chain_of_effects_fits_the_agenda_and_can_be_saved():
    """In an event for four, each recipe taken and each one completed leaves an effect waiting."""
    board = {"bench": {f"slot_{slot}": "advance one then jar" for slot in range(6)}}
    link = recipe("1 any", bonus="prepare then gain 1 golden")
    scene = Scene(
        4,
        board=board,
        jars="candy",
        step="awards",
        bench=dict.fromkeys(range(6), link),
        market={f"{level}.{place}": link for level in "12" for place in "1234"} | {"1.1": None},
        decks={1: [event("everyone: advance all then everyone: prepare"), link]},
    ).play("end turn")
    deepest = 0
    while scene["agenda"]:
        deepest = max(deepest, len(scene["agenda"]))
        assert scene.game.state_from_dict(scene.data).to_dict() == scene.data
        scene.play(scene.legal()[0])
    assert 20 < deepest < AGENDA_SIZE
