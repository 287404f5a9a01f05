import numpy as np
import pytest

from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.core.jit import streaming

pytestmark = pytest.mark.bounds


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_a_row_of_any_length_and_alignment_is_written_whole_and_alone(dtype):
    rng, line = np.random.default_rng(0), 64 // np.dtype(dtype).itemsize
    counts, scale = rng.integers(0, 400, 3 * line, np.int16), rng.random(3 * line, np.float32)
    values = counts * scale if dtype is np.float32 else counts.clip(max=255)
    for first in range(line + 1):
        for length in range(3 * line + 1):
            out, expected = np.full((2, 5 * line), 7, dtype)
            streaming.stream_counts(out[first : first + length], counts, scale)
            expected[first : first + length] = values[:length]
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
