import itertools

import numpy as np
import pytest

from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.core.jit import output
from pastryzoo.envs.core.jit.compiling import compiled

pytestmark = pytest.mark.bounds


def writer_for(size):
    @compiled
    def write(out, counts, scale, is_streamed):
        output.write_output(out, counts, scale, size, is_streamed)

    return write


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize("size", [1, 15, 16, 63, 64, 65, 385])
def test_a_row_of_any_length_and_alignment_is_written_whole_and_alone(dtype, size):
    rng, write = np.random.default_rng(0), writer_for(size)
    counts, scale = rng.integers(0, 400, size, np.int16), rng.random(size, np.float32)
    counts[size // 2] = 32_767
    values = counts * scale if dtype is np.float32 else counts.clip(max=255)
    for first, is_streamed in itertools.product(range(65), (False, True)):
        out, expected = np.full((2, size + 128), 7, dtype)
        write(out[first : first + size], counts, scale, is_streamed)
        expected[first : first + size] = values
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
            monkeypatch.setattr(output, "cache_bytes", lambda size=size: size)
            steps.append(batch.step(batch.random_actions()))
            is_streamed = output.is_worth_streaming(tables_of(batch), steps[-1].observation)
            assert is_streamed == (size == 0)
        assert all(map(np.array_equal, *steps))


@pytest.mark.parametrize(
    ("sizes", "largest"), [(["32K", "8192K", "512K"], 2**23), ([], np.inf), (["?"], np.inf)]
)
def test_the_size_of_the_cache_is_read_where_it_is_known(sizes, largest, tmp_path, monkeypatch):
    for index, size in enumerate(sizes):
        (tmp_path / f"index{index}").mkdir()
        (tmp_path / f"index{index}/size").write_text(size + "\n")
    monkeypatch.setattr(output, "_CACHES", tmp_path)
    assert output.cache_bytes.__wrapped__() == largest
