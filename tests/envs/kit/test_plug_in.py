"""A renamed copy of Petit Four, installed from another package, is a game like any other."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pastryzoo.envs import petit_four

EDITS = {
    "mignardise": {},
    "leaky": {"if owner == seat or is_over:": "if True:"},
    "stuck": {"    allow(legal, PASS)\n": ""},
}
PROJECT = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "bakery"
version = "1.0"

[project.entry-points."pastryzoo.games"]
"""


@pytest.fixture(scope="module")
def pastryzoo(tmp_path_factory):
    """Installs the package, and gives a function that runs the command beside it."""
    project, target, folder = map(tmp_path_factory.mktemp, ("project", "target", "work"))
    (project / "bakery").mkdir()
    (project / "bakery" / "__init__.py").touch()
    for name, edits in EDITS.items():
        source = Path(petit_four.__file__).read_text(encoding="utf-8")
        for old, new in ({"petit_four": name} | edits).items():
            assert old in source
            source = source.replace(old, new)
        (project / "bakery" / f"{name}.py").write_text(source, encoding="utf-8")
    entry_points = "".join(f'{name} = "bakery.{name}:PetitFour"\n' for name in EDITS)
    (project / "pyproject.toml").write_text(PROJECT + entry_points, encoding="utf-8")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", target, project]
    subprocess.run(install, check=True)

    def run(command, status=0):
        result = subprocess.run(
            [Path(sys.executable).with_name("pastryzoo"), *command.split()],
            env=os.environ | {"PYTHONPATH": str(target)},
            cwd=folder,
            capture_output=True,
            text=True,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    run.folder = folder
    return run


def test_the_copy_passes_every_check_at_every_player_count(pastryzoo):
    lines = pastryzoo("check mignardise").stdout.splitlines()
    assert [line for line in lines if not line.startswith("  passed  ")] == [
        "load('mignardise', num_players=2, reward='win')",
        "load('mignardise', num_players=3, reward='win')",
        "Every check passed.",
    ]
    for check in ("games end", "agents are legal and blind", "processes agree"):
        assert lines.count(f"  passed  {check}") == 2


def test_the_copy_plays_an_arena_and_trains(pastryzoo):
    pastryzoo("train mignardise --players 2 --steps 2000 --threads 1 --out run")
    agents = "random greedy run/agent.safetensors"
    pastryzoo(f"arena mignardise --players 2 --agents {agents} --games 60 --workers 2 --out arena")
    with open(pastryzoo.folder / "arena" / "games.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len({row["agent"] for row in rows}) == 3
    assert len({row["game"] for row in rows}) >= 60
    assert {(row["ending"], row["moves"]) for row in rows} == {("finished", "6")}


def test_the_copy_is_solved_exactly(pastryzoo):
    assert "NashConv is 1.542716." in pastryzoo("exploit mignardise random --exact").stdout


def test_a_planted_leak_is_named(pastryzoo):
    result = pastryzoo("check leaky --players 2", status=1)
    assert (
        "FAILED  nothing hidden is shown\n          leak in seat 0's observation:" in result.stdout
    )
    assert "To reproduce: load('leaky', num_players=2, reward='win'), then new_st" in result.stdout
    assert "failed these checks: nothing hidden is shown" in result.stderr


def test_a_planted_dead_end_is_named(pastryzoo):
    result = pastryzoo("check stuck", status=1)
    assert "FAILED  games end\n          dead end: seat " in result.stdout
    assert ", then the moves [" in result.stdout
    assert result.stderr.endswith("failed these checks: games end\n")
