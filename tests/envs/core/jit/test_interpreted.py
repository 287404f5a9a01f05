"""`NUMBA_DISABLE_JIT=1`, and the table of differences in docs/architecture.md."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import NumbaError

from pastryzoo.agents import make_agent
from pastryzoo.envs import load
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.interpreted import interpreted
from pastryzoo.envs.core.records import Record, flag, float32, int8, uint8
from tests.compatibility.playthroughs import test_playthroughs as recorded
from tests.support.cases import RECORDED

ROOT = Path(__file__).parents[4]
SHORT = (
    "petit_four-num_players=3",
    "patissier-num_players=2",
    "sweet_mess-num_players=1-bench_benefits=True",
)
PRICES = np.array([100], np.int8)
RATE = 2


def without_jit(function, *arguments):
    """What a function of this module returns, in a process where nothing is compiled."""
    script = (
        f"import json, {__name__} as module;"
        f"print(json.dumps(module.{function.__name__}(*{arguments!r})))"
    )
    result = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
        cwd=ROOT,
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def transcripts(*names):
    cases = {repr(case): case for case in RECORDED}
    return [recorded.transcript(cases[name].game) for name in names]


@pytest.mark.parametrize(
    "names",
    [SHORT]
    + [
        pytest.param((name,), marks=pytest.mark.soak)
        for name in map(repr, RECORDED)
        if name not in SHORT
    ],
    ids="+".join,
)
def test_games_go_as_recorded_in_plain_python(names):
    expected = [(recorded.FOLDER / f"{name}.txt").read_text(encoding="utf-8") for name in names]
    assert without_jit(transcripts, *names) == expected


def first_moves():
    moves = []
    for name in ("patissier", "sweet_mess"):
        game = load(name, num_players=2)
        for spec, count in {"heuristic": 20, "ismcts:simulations=4": 2, "ppo": 3}.items():
            state, agent = game.new_state(1), make_agent(spec, game, seed=0)
            for _ in range(count):
                moves.append(agent.act(state.view(state.current_player)))
                state.apply(moves[-1])
        batch = game.batch(3, seed=0)
        batch.reset()
        moves.append(batch.step(batch.random_actions()).observation.tolist())
    return moves


def first_moves_and_callers():
    """Also what a debugger would see on the stack when the rules make a move."""
    callers = []

    def watch(frame, event, argument):
        if frame.f_code.co_name == "apply" and "rules" in Path(frame.f_code.co_filename).parts:
            callers.append(frame.f_back.f_code.co_name)

    state = load("patissier").new_state(0)
    sys.settrace(watch)
    state.apply(state.legal_actions()[0])
    sys.settrace(None)
    return first_moves(), callers


def test_agents_and_batches_do_the_same_in_plain_python_and_a_debugger_sees_the_rules():
    assert without_jit(first_moves_and_callers) == [first_moves(), ["apply_one"]]


class Sample(Record):
    zero = int8()
    hundred = int8()
    row = int8(2, 2)
    unsigned = uint8(2)
    is_set = flag()
    third = float32()


def floor_division(sample):
    return 7 // sample.zero, 7 % sample.zero


def true_division(sample):
    return 7 / sample.zero


def root_of_a_negative(sample):
    return math.isnan(math.sqrt(-sample.hundred))


def negative_power(sample):
    return 2 ** (sample.zero - 1)


def narrow_numbers_widen(sample):
    return sample.hundred * 3, sample.row[0, 0] * 300, PRICES[0] * PRICES[0]


def a_store_wraps(sample):
    sample.hundred += 100
    sample.row[0, 0] = 300
    return sample.hundred, sample.row[0, 0], np.uint8(sample.zero - 1)


def overflow(sample):
    return (sample.hundred - 98) * 2**62


def unsigned_difference(sample):
    return sample.unsigned[0] - sample.unsigned[1]


def inverted_flag(sample):
    return ~sample.is_set


def float32_product(sample):
    return sample.third * sample.third


def negative_index(sample):
    return sample.row[0][-1]


def past_the_end(sample):
    return sample.row[0, 2]


def two_types(sample):
    return 1 if sample.is_set else 2.5


def allocation(sample):
    return len([sample.zero, sample.hundred])


THIRD = np.float32(1 / 3)
CHECKS_BOUNDS = os.environ.get("NUMBA_BOUNDSCHECK") == "1"


@pytest.mark.bounds
@pytest.mark.parametrize(
    ("function", "when_compiled", "in_python"),
    [
        (floor_division, (0, 0), ZeroDivisionError),
        (true_division, math.inf, ZeroDivisionError),
        (root_of_a_negative, True, ValueError),
        (negative_power, 0, 0.5),
        (narrow_numbers_widen, (300, 300, 10_000), (300, 300, 10_000)),
        (a_store_wraps, (-56, 44, 255), (-56, 44, 255)),
        (overflow, -(2**63), 2**63),
        (unsigned_difference, 2**64 - 1, -1),
        (inverted_flag, False, -2),
        (float32_product, float(THIRD * THIRD), float(THIRD) ** 2),
        (negative_index, 2, 2),
        (past_the_end, IndexError if CHECKS_BOUNDS else 3, IndexError),
        (two_types, 1.0, 1),
        (allocation, NumbaError, 2),
    ],
    ids=lambda value: value.__name__ if callable(value) else "",
)
def test_compiled_code_differs_from_python_as_documented(function, when_compiled, in_python):
    for version, expected in (interpreted, in_python), (compiled, when_compiled):
        sample = Sample.blank()[1]
        sample.hundred, sample.is_set, sample.third = 100, True, THIRD
        sample.row, sample.unsigned = [[1, 2], [3, 4]], [0, 1]
        if isinstance(expected, type):
            with pytest.raises(expected):
                version(function)(sample.raw)
        else:
            assert repr(version(function)(sample.raw)) == repr(expected)


@pytest.mark.parametrize("version", [compiled, interpreted])
def test_a_global_is_read_once(version, monkeypatch):
    @version
    def rate():
        return RATE

    assert rate() == 2
    monkeypatch.setitem(globals(), "RATE", 3)
    assert rate() == 2
