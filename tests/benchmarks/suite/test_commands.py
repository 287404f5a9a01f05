import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pastryzoo.app.cli import main
from tests.docs.test_readme import examples


def suite(command):
    return main(["suite", *command.split()])


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_run_verify_and_table(capsys):
    assert suite("run random --quick --track patissier-2 --name [red]me --out mine/a.json") == 0
    stored = json.loads(Path("mine/a.json").read_text())
    score = 100 * stored["tracks"][0]["score"]
    assert re.search(rf"patissier-2 +{score:.1f} ", capsys.readouterr().out)
    assert suite("verify mine") == 0
    assert "a.json is verified. [red]me: protocol 1, quick size" in capsys.readouterr().out
    for name, start in (("b.md", "# Leaderboard"), ("b.CSV", "protocol,"), ("b.json", "{")):
        assert suite(f"table mine --no-baselines --out {name}") == 0
        assert Path(name).read_text(encoding="utf-8").startswith(start)
        assert re.search(rf"\[red\]me +1 +{score:.1f} ±", capsys.readouterr().out)

    stored["tracks"][0]["score"] = 0.9
    Path("mine/a.json").write_text(json.dumps(stored))
    for command in ("verify", "table"):
        assert suite(f"{command} mine/a.json") == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert "a.json is rejected: track patissier-2: score is 0.9, but should be" in line


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run", "Missing argument"),
        ("run heuristc", "did you mean 'heuristic'"),
        ("run random --out .", "Is a directory"),
        ("run random --track solo", "unknown track"),
        ("verify nowhere.json", "No such file"),
        ("verify empty", "holds no .json files"),
        ("table --no-baselines", "needs a result file"),
        ("table --out board.html", "must end in .md, .csv or .json"),
        ("table . --out kept.json", "one of the files to read"),
    ],
)
def test_a_mistake_is_one_line(command, message, capsys):
    Path("empty").mkdir()
    Path("kept.json").write_text("{}")
    assert suite(command) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert Path("kept.json").read_text() == "{}"


def test_the_pages_examples_run(capsys):
    exec("\n".join(examples("docs/suite.md")), {})
    assert capsys.readouterr().out


@pytest.mark.soak
def test_the_quick_suite_repeats_in_any_number_of_processes():
    command = [Path(sys.executable).with_name("pastryzoo"), "suite"]
    for workers in "12":
        run = f"run heuristic --quick --workers {workers} --out {workers}.json"
        subprocess.run([*command, *run.split()], check=True)
    assert Path("1.json").read_bytes() == Path("2.json").read_bytes()
    subprocess.run([*command, "verify", "1.json"], check=True)
