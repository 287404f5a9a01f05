import numpy as np
import pytest

from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.core.jit import streaming

pytestmark = pytest.mark.bounds


def test_a_row_of_any_length_and_alignment_is_written_whole_and_alone():
    rng = np.random.default_rng(0)
    counts, scale = rng.integers(0, 999, 50, np.int16), rng.random(50, np.float32)
    for first in range(17):
        for length in range(51):
            out, expected = np.full((2, 70), -1, np.float32)
            streaming.stream_scaled(out[first : first + length], counts, scale)
            expected[first : first + length] = (counts * scale)[:length]
            assert np.array_equal(out, expected)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_shows_the_same_whatever_the_size_of_the_cache(threads, monkeypatch):
    game = load("sweet_mess", num_players=2)
    batches = {size: game.batch(513, seed=0, threads=threads) for size in (0, np.inf)}
    for batch in batches.values():
        batch.reset()
    for _ in range(30):
        steps = []
        for size, batch in batches.items():
            monkeypatch.setattr(streaming, "cache_bytes", lambda size=size: size)
            steps.append(batch.step(batch.random_actions()))
            is_streamed = streaming.is_worth_streaming(tables_of(batch), steps[-1].observation)
            assert is_streamed == (size == 0)
        assert all(map(np.array_equal, *steps))


@pytest.mark.parametrize(
    ("sizes", "largest"), [(["32K", "8192K", "512K"], 2**23), ([], np.inf), (["?"], np.inf)]
)
def test_the_size_of_the_cache_is_read_where_it_is_known(sizes, largest, tmp_path, monkeypatch):
    for index, size in enumerate(sizes):
        (tmp_path / f"index{index}").mkdir()
        (tmp_path / f"index{index}/size").write_text(size + "\n")
    monkeypatch.setattr(streaming, "_CACHES", tmp_path)
    assert streaming.cache_bytes.__wrapped__() == largest
