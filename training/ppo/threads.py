"""A run's threads. Its work is cut into the same parts for any number of them.

PyTorch itself is kept to one thread, since the way that it splits a sum among several decides how
the sum is rounded.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

Map = Callable[..., Iterable[Any]]
"""As the built-in `map`: the results come in order."""


@contextlib.contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextlib.contextmanager
def thread_map(threads: int) -> Iterator[Map]:
    """A `map` whose calls are shared among this many threads."""
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    with torch_threads(1), pool:
        yield pool.map if threads > 1 else map
