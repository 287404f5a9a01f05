import numpy as np
import pytest

from pastryzoo.agents import make_agent, make_batch_agent
from pastryzoo.envs import load
from tests.benchmarks import bots

GAME = load("patissier", num_players=3)


def mid_game(count=12):
    batch = GAME.batch(count, seed=0)
    batch.reset()
    for _ in range(30):
        batch.step(batch.random_actions())
    return batch


@pytest.mark.parametrize(
    "spec", ["ppo", "tests.benchmarks.bots:First", "tests.benchmarks.bots:FirstInBatches"]
)
def test_each_game_gets_the_move_that_the_agent_makes_alone(spec):
    batch, alone = mid_game(), make_agent(spec, GAME, 0)
    states = [batch.state(row) for row in range(12)]
    expected = [alone.act(state.view(state.current_player)) for state in states]
    agent, where = make_batch_agent(spec, GAME, 0), np.arange(12) % 3 == 0
    assert agent.act(batch, where).tolist() == np.where(where, expected, -1).tolist()
    assert agent.act(batch).tolist() == expected
    assert [batch.state(row).to_dict() for row in range(12)] == [each.to_dict() for each in states]


@pytest.mark.parametrize("spec", ["random", "heuristic", bots.Dicey, bots.DiceyInBatches])
def test_moves_follow_from_the_seed_and_from_no_hidden_fact(spec):
    batch = mid_game()
    moves = [
        make_batch_agent(spec, GAME, 1).act(each).tolist() for each in (batch, batch.resample(5))
    ]
    assert moves[0] == moves[1]


@pytest.mark.parametrize("spec", ["random", bots.Dicey, bots.DiceyInBatches])
def test_no_draw_is_repeated_for_another_batch_or_seed(spec):
    batch, agent = mid_game(40), make_batch_agent(spec, GAME, 1)
    moves = [
        agent.act(batch.clone()),
        agent.act(batch.clone()),
        make_batch_agent(spec, GAME, 2).act(batch),
    ]
    assert len({tuple(each) for each in moves}) == 3


def test_games_are_played_to_their_ends():
    batch, agent = GAME.batch(8, seed=0, auto_reset=False), make_batch_agent("heuristic", GAME, 0)
    step = batch.reset()
    while not step.done.all():
        actions = agent.act(batch)
        assert ((actions == -1) == step.done).all()
        step = batch.step(actions)
    assert agent.act(batch).tolist() == [-1] * 8


def test_an_agent_with_memory_is_told_of_each_new_game():
    told = []

    class Listening(bots.First):
        def act_batch(self, observations, masks, *, game_ids, seats, episode_starts):
            told[:] = game_ids.tolist(), seats.tolist(), episode_starts.tolist()
            return masks.argmax(axis=1)

    game = load("petit_four")
    batch, agent = game.batch(3, seed=0), make_batch_agent(Listening, game)
    step, moves_made = batch.reset(), np.zeros(3, int)
    for number in range(20):
        if number == 8:
            batch.assign([1], game.batch_from([game.new_state(int(batch.seeds[1]))]))
            step, moves_made[1] = batch.current(), 0
        actions = agent.act(batch)
        assert told == [[0, 1, 2], step.player.tolist(), (moves_made < 2).tolist()]
        step = batch.step(actions)
        moves_made = (moves_made + 1) * ~step.done


@pytest.mark.parametrize(
    ("spec", "batch", "error", "message"),
    [
        (bots.Cheats, mid_game, ValueError, "game 0 of the batch: .*Cheats: action .* is illegal"),
        (bots.Raises, mid_game, RuntimeError, "alert"),
        ("random", lambda: GAME.new_state(0), TypeError, "needs a Batch, not a State"),
        ("random", lambda: load("patissier").batch(1), ValueError, "was made for"),
        ("random", lambda: GAME.batch(1), ValueError, "call reset"),
    ],
)
def test_a_mistake_is_named(spec, batch, error, message):
    with pytest.raises(error, match=message):
        make_batch_agent(spec, GAME).act(batch())
