import os
import subprocess
import sys

import pytest

from pastryzoo.app.cli import main
from tests.support.paths import ROOT

COMMAND = [sys.executable, "-c", "from pastryzoo.app.cli import main; raise SystemExit(main())"]


def run(command, cache, **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), **variables}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def entries(cache):
    """But for the hashes of source files."""
    return {path.name for path in cache.glob("*/*.code") if not path.name.startswith("source_")}


@pytest.mark.parametrize(
    "game",
    [
        "petit_four",
        pytest.param("patissier", marks=pytest.mark.soak),
        pytest.param("sweet_mess", marks=pytest.mark.soak),
    ],
)
def test_nothing_is_left_to_compile(game, tmp_path):
    cache = tmp_path / "cache"
    compiling = run([*COMMAND, "compile", game, game, "--workers", "2"], cache)
    assert (compiling.returncode, compiling.stderr) == (0, "")
    assert compiling.stdout == f"The code for {game}_v0 is in {cache / 'pastryzoo'}\n"
    before = entries(cache)
    using = run([sys.executable, "-m", "tests.app.uses", game, "3", tmp_path], cache)
    assert using.returncode == 0, using.stderr
    assert entries(cache) - before == set()
    assert "compiling" not in using.stderr


def test_a_cache_that_cannot_be_written_is_an_error(tmp_path):
    (tmp_path / "file").touch()
    failed = run([*COMMAND, "compile", "petit_four", "--workers", "1"], tmp_path / "file")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.startswith(f"pastryzoo: cannot write to {tmp_path}")
    assert failed.stderr.count("\n") == 1


def test_it_is_refused_where_nothing_is_compiled(tmp_path):
    failed = run([*COMMAND, "compile"], tmp_path, NUMBA_DISABLE_JIT="1")
    assert (failed.returncode, "NUMBA_DISABLE_JIT" in failed.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["petit_four", "patisier"], "patissier"), (["--workers", "0"], "0")]
)
def test_a_mistake_is_refused(arguments, cause, capsys):
    assert main(["compile", *arguments]) == 1
    assert cause in capsys.readouterr().err
