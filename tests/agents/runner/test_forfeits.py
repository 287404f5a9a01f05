import errno
import http.client
import urllib.error
from types import SimpleNamespace

import pytest

from pastryzoo.agents.runner.forfeits import kind_of
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from tests.benchmarks import bots

GAME = load("patissier", num_players=2)


def failing(error, method="act"):
    def fail(*arguments):
        raise error

    return type("Odd", (bots.First,), {method: fail})


def wrapping(cause):
    error = RuntimeError("the model failed")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize("method", ["act", "act_batch", "reset"])
@pytest.mark.parametrize(
    ("error", "words"),
    [
        (BrokenPipeError(errno.EPIPE, "Broken pipe"), "Broken pipe"),
        (OSError(errno.ENOSPC, "No space left on device"), "No space left"),
        (MemoryError(), "MemoryError"),
        (RuntimeError("CUDA out of memory."), "CUDA out of memory"),
        (RuntimeError("MPS backend out of memory"), "out of memory"),
        (RuntimeError("can't start new thread"), "new thread"),
        (http.client.IncompleteRead(b""), "IncompleteRead"),
        (ExceptionGroup("tasks", [KeyError(), ConnectionResetError("reset")]), "reset"),
        (urllib.error.URLError("no route"), "no route"),
        (wrapping(ConnectionRefusedError("refused")), "refused"),
        (type("HTTPError", (Exception,), {"response": SimpleNamespace(status_code=401)})(), "HTTP"),
    ],
)
def test_a_failure_of_the_machine_or_a_service_stops_the_run(error, words, method):
    with pytest.raises(OSError, match=f"Odd could not move in .*games? 0.*no forfeit: .*{words}"):
        play_match(GAME, [failing(error, method), "random"], games=2)


@pytest.mark.parametrize(
    "error", [FileNotFoundError(errno.ENOENT, "No such file"), RecursionError()]
)
def test_an_agents_own_error_is_a_forfeit(error):
    assert play_match(GAME, [failing(error), "random"], games=2).agents[0].forfeits == 2


def test_causes_that_differ_only_by_their_game_are_of_one_kind():
    causes = [
        "raised KeyError in bots.py, line 7: 12",
        "raised KeyError in bots.py, line 7: 'in a.py, line 3'",
        "raised KeyError in bots.py, line 8",
        "action 3 (bid 1) is illegal for player_0; the legal actions are 1 (take new)",
        "action 9 (bid 7) is illegal for player_1; the legal actions are 0 (take old)",
        "took more than 2 s for a move",
    ]
    kinds = [kind_of(cause) for cause in causes]
    assert [kinds.index(kind) for kind in kinds] == [0, 0, 2, 3, 3, 5]
    assert kinds[0] == "raised KeyError in bots.py, line 7"
