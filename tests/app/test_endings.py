"""How the program ends at a closed pipe, at Ctrl-C, and when the machine fails."""

import os
import signal
import subprocess
import sys

import pytest

# `--version` imports no game, so it stands in for any command, with `work` as its body.
PROGRAM = """
import atexit, importlib.metadata, signal, sys, time, warnings
signal.signal(signal.SIGINT, signal.default_int_handler)
def ctrl_c(): signal.raise_signal(signal.SIGINT)
def work(): pass
{}
importlib.metadata.version = lambda name: work() or "1"
from pastryzoo.app.cli import main
sys.exit(main())
"""


def run(code="", flag="--version", unbuffered="", **streams):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(code), flag],
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        text=True,
        timeout=600,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
    )
    return done.returncode, done.stderr


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    ("flag", "unbuffered"), [("--version", ""), ("--version", "1"), ("--help", "")]
)
def test_closed_output_ends_quietly_as_sigpipe_would(closed_pipe, flag, unbuffered):
    assert run("", flag, unbuffered, stdout=closed_pipe) == (141, "")


def test_work_that_is_stopped_by_a_closed_pipe_says_so(closed_pipe):
    status, errors = run("def work(): print('thinking', flush=True)", stdout=closed_pipe)
    assert status == 1
    assert errors.startswith("pastryzoo: stopped early, because something printed to a closed pipe")
    assert errors.count("\n") == 1


@pytest.mark.parametrize(("flag", "status"), [("--version", 0), ("--no-such-flag", 2)])
def test_closed_standard_error_changes_no_status(closed_pipe, flag, status):
    assert run("def work(): warnings.warn('stale')", flag, stderr=closed_pipe)[0] == status


def test_the_program_runs_without_any_standard_output():
    assert run(stdout=None, preexec_fn=lambda: os.close(1)) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device that is always full")
def test_output_that_meets_a_full_disk_is_a_failure():
    with open("/dev/full", "w") as full:
        assert run(stdout=full) == (1, "pastryzoo: No space left on device\n")


CTRL_C = {
    "in an import": """
class Finder:
    def find_spec(name, *rest):
        if name == "typer": ctrl_c()
sys.meta_path.insert(0, Finder)
""",
    "turned into another error": """
def work():
    try: ctrl_c()
    except KeyboardInterrupt: pass
    raise ImportError("the extension failed to load")
""",
    "in a finalizer": """
class Garbage:
    def __del__(self): ctrl_c()
def work():
    Garbage()
    for _ in range(3000): time.sleep(0.01)
""",
}


@pytest.mark.parametrize("moment", CTRL_C)
def test_ctrl_c_is_one_line_at_any_moment(moment):
    assert run(CTRL_C[moment]) == (130, "pastryzoo: interrupted\n")


def test_ctrl_c_while_python_shuts_down_prints_nothing():
    assert run("atexit.register(ctrl_c)") == (-signal.SIGINT, "")


def test_running_out_of_memory_is_one_line_with_the_runs_notes():
    code = "def work():\n error = MemoryError(); error.add_note('9 games are stored'); raise error"
    assert run(code) == (1, "pastryzoo: out of memory; 9 games are stored\n")


def test_a_warning_is_one_line():
    assert run("def work(): warnings.warn('stale')") == (0, "pastryzoo: warning: stale\n")


def test_a_bug_keeps_its_traceback():
    status, errors = run("def work(): 1 / 0")
    assert status == 1
    assert "Traceback" in errors
    assert errors.endswith("ZeroDivisionError: division by zero\n")


def test_pytorch_running_out_of_memory_is_one_line():
    code = "def work(): raise RuntimeError('CUDA out of memory.')"
    assert run(code) == (1, "pastryzoo: RuntimeError: CUDA out of memory.\n")
