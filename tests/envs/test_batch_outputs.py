"""What a batch writes, and where: counts in place of floats, and a caller's own buffers."""

import pickle

import numpy as np
import pytest

from pastryzoo.agents import make_batch_agent
from pastryzoo.envs import Step, load
from pastryzoo.envs.batch import tables_of
from tests.support.cases import CASES
from tests.support.sampling import positions


def started(name="patissier", count=4, **settings):
    batch = load(name).batch(count, seed=0, **settings)
    batch.reset()
    return batch


def assert_counts_of(counts, floats, game):
    assert (counts.dtype, floats.dtype) == (np.uint8, np.float32)
    assert np.array_equal(counts, np.rint(floats / game.observation_scale).clip(max=255))
    assert np.array_equal((counts * game.observation_scale)[counts < 255], floats[counts < 255])


@pytest.mark.parametrize("name", ["petit_four", "patissier", "sweet_mess"])
@pytest.mark.parametrize("auto_reset", [False, True])
def test_counts_are_the_float_observation_without_its_scale(name, auto_reset):
    compact, plain = (
        load(name).batch(16, seed=0, dtype=dtype, auto_reset=auto_reset)
        for dtype in ("uint8", "float32")
    )
    steps = compact.reset(), plain.reset()
    for _ in range(300):
        assert_counts_of(steps[0].observation, steps[1].observation, plain.game)
        assert all(map(np.array_equal, steps[0][1:], steps[1][1:]))
        actions = plain.random_actions()
        steps = compact.step(actions), plain.step(actions)


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_counts_in_used_buffers_are_what_single_states_show(case):
    game, states = case.game, positions(case)
    batch = game.batch_from(states, dtype="uint8")
    out = Step(*(np.full_like(each, 7) for each in batch.current()))
    actions = batch.random_actions()
    step = batch.step(actions, out=out)
    everything = batch.observe_all(out=np.full_like(batch.observe_all(), 7))
    full = batch.full_state(out=np.full_like(batch.full_state(), 7))
    for row, state in enumerate(states):
        if not state.is_over:
            state.apply(actions[row])
        seen = np.array([state.observe(seat) for seat in range(game.num_players)])
        assert_counts_of(everything[row], seen, game)
        movers = seen[state.current_player] * (not state.is_over)
        assert_counts_of(step.observation[row], movers, game)
        assert np.flatnonzero(step.action_mask[row]).tolist() == state.legal_actions()
        assert (step.player[row], step.done[row]) == (state.current_player, state.is_over)
        assert np.array_equal(full[row], state.full_state())


@pytest.mark.parametrize(
    "read",
    [
        lambda batch: batch.observe([0, -1, 3, 2]),
        lambda batch: batch.observe_all(),
        lambda batch: batch.clone([1, 1]).current().observation,
        lambda batch: batch.resample(5).observe_all(),
        lambda batch: pickle.loads(pickle.dumps(batch)).current().observation,
        lambda batch: batch.game.batch_from([batch.state(2)], dtype=batch.dtype).observe(1),
    ],
)
def test_all_that_comes_from_a_batch_follows_its_dtype(read):
    assert_counts_of(read(started(dtype=np.uint8)), read(started()), load("patissier"))


def test_counts_are_capped_and_do_not_wrap():
    batch = started(dtype="uint8")
    tables_of(batch)["livres"][:, 0] = [254, 255, 256, 300]
    own_livres = batch.game.observation_layout["players.livres"].index[0]
    assert batch.current().observation[:, own_livres].tolist() == [254, 255, 255, 255]
    assert batch.observe(0)[:, own_livres].tolist() == [254, 255, 255, 255]


@pytest.mark.parametrize("dtype", ["float64", "int8", "bytes please", None, 8, ">f4"])
def test_any_other_dtype_is_refused(dtype):
    with pytest.raises(ValueError, match='dtype must be "float32" or "uint8"'):
        load("petit_four").batch(1, dtype=dtype)


class Reader:
    def __init__(self, game, seed):
        self.weights = np.random.default_rng(0).random((game.observation_size, game.num_actions))

    def act_batch(self, observations, action_masks):
        return np.where(action_masks, np.sin(observations @ self.weights), -2).argmax(axis=1)


@pytest.mark.parametrize("spec", ["random", Reader])
def test_an_agent_plays_the_same_on_either_dtype(spec):
    def play(dtype):
        batch = started("petit_four", dtype=dtype)
        agent = make_batch_agent(spec, batch.game, seed=0)
        return [batch.step(agent.act(batch)).action_mask.tolist() for _ in range(30)]

    assert play("uint8") == play("float32")


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_a_callers_buffers_are_written_whole_and_alone(dtype):
    batch, twin = started(dtype=dtype), started(dtype=dtype)
    for method in ("reset", "step", "current"):
        arguments = [batch.random_actions()] * (method == "step")
        expected = getattr(twin, method)(*arguments)
        buffers = [np.full((3, *each.shape), 7, each.dtype) for each in expected]
        out = Step(*(each[1] for each in buffers))
        step = getattr(batch, method)(*arguments, out=out)
        for returned, given, buffer, values in zip(step, out, buffers, expected, strict=True):
            assert returned is given
            assert np.array_equal(given, values)
            assert (buffer[::2] == buffer.dtype.type(7)).all()
    for read in (batch.observe_all, lambda **out: batch.observe(2, **out)):
        buffer = np.full_like(read(), 7)
        assert read(out=buffer) is buffer
        assert np.array_equal(buffer, read())


@pytest.mark.parametrize("copy", [False, True])
def test_a_buffer_is_written_only_by_the_call_that_it_is_given_to(copy):
    batch, twin = started(copy=copy), started()
    buffer, actions = np.empty((4, batch.game.observation_size), np.float32), [0] * 4
    expected = twin.step(actions)
    assert all(map(np.array_equal, batch.step(actions, out={"observation": buffer}), expected))
    batch.step(batch.random_actions())
    assert np.array_equal(buffer, expected.observation)


SHARED = np.zeros(64, np.int64)


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (np.zeros((4, 385), np.float32), "out must be a Step, or a dict"),
        ({"observations": None}, "did you mean 'observation'"),
        ({"player": [0] * 4}, "out's player must be a NumPy array, not a list"),
        ({"player": np.zeros(5, np.int64)}, r"must have the shape \(4,\), not \(5,\)"),
        ({"observation": np.zeros((4, 385), np.uint8)}, "must have the dtype float32, not uint8"),
        ({"rewards": np.zeros((4, 4), np.float32).T}, "out's rewards must be C-contiguous"),
        ({"player": np.frombuffer(bytes(32), np.int64)}, "out's player is read-only"),
        ({"player": SHARED.view(np.uint8)[1:33].view(np.int64)}, "aligned to 8 bytes"),
        (
            {"player": SHARED[:4], "done": SHARED.view(np.bool_)[31:35]},
            "out's player and done overlap",
        ),
    ],
)
def test_a_bad_buffer_is_named_and_no_game_moves(out, message):
    batch = started()
    for call in (lambda: batch.step([0] * 4, out=out), lambda: batch.reset(9, out=out)):
        with pytest.raises(ValueError, match=message):
            call()
    assert batch.observe_all().tobytes() == started().observe_all().tobytes()
