"""An editable install finds files that a wheel would lack, so a real wheel is checked here."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.paths import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SETUPTOOLS = PYPROJECT["tool"]["setuptools"]
FOLDERS = sorted({path.parent.name for path in ROOT.glob("*/__init__.py")} - {"tests"})
FILES = [
    path
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
]


def test_a_wheel_holds_every_file_and_nothing_else(tmp_path):
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    for folder in (*FOLDERS, "tools"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {f"pastryzoo/{path.relative_to(ROOT).as_posix()}" for path in FILES}
    assert {f"pastryzoo/{folder}/py.typed" for folder in FOLDERS} < held


def test_every_folder_is_linted():
    linked = re.search(r"^FOLDERS := (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert sorted(linked[1].split()) == FOLDERS
    contracts = PYPROJECT["tool"]["importlinter"]
    assert set(contracts["root_packages"]) == set(SETUPTOOLS["package-dir"])
    assert set(contracts["contracts"][0]["layers"]) == set(SETUPTOOLS["package-dir"])


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pairs = (line.split("==") for line in lines if line and not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    project = PYPROJECT["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for requirement in map(Requirement, group):
            name = canonicalize_name(requirement.name)
            if name != project["name"]:
                assert name in pins, f"constraints.txt does not pin {name}"
                assert pins[name] in requirement.specifier


def test_without_the_train_extra_the_core_works_and_training_says_what_it_needs():
    script = """
import sys
sys.modules.update(torch=None, stable_baselines3=None, sb3_contrib=None)
import gymnasium, pastryzoo.envs
print(gymnasium.make_vec("pastryzoo/Patissier-v0", 2).reset()[0].shape[0])
import pastryzoo.training
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "2\n"
    assert "needs torch, which comes with the train extra" in result.stderr.splitlines()[-1]
