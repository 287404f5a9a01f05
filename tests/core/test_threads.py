import threading

import pytest

from pastryzoo.envs.threads import share_out


@pytest.mark.parametrize("threads", [0, 1, 2, 3])
def test_every_row_is_worked_on_once(threads):
    rows, workers = [], set()

    def work(first, stop):
        rows.extend(range(first, stop))
        workers.add(threading.current_thread())

    share_out(work, 10, threads)
    assert sorted(rows) == list(range(10))
    assert (len(workers) > 1) == (threads > 1)


def test_an_error_in_another_thread_reaches_the_caller():
    def work(first, stop):
        if first:
            raise IndexError(first)

    with pytest.raises(IndexError):
        share_out(work, 10, 2)
