"""An editable install finds files that a wheel would lack, so the lists are checked here."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SETUPTOOLS = PYPROJECT["tool"]["setuptools"]
FOLDERS = sorted({path.parent.name for path in ROOT.glob("*/__init__.py")} - {"tests"})
FILES = [
    path
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
]


def package_of(path):
    return ".".join(("pastryzoo", *path.parent.relative_to(ROOT).parts))


def test_every_package_is_listed():
    assert sorted(SETUPTOOLS["packages"]) == sorted({package_of(path) for path in FILES})
    assert SETUPTOOLS["package-dir"] == {f"pastryzoo.{folder}": folder for folder in FOLDERS}


def test_every_data_file_is_listed():
    patterns = SETUPTOOLS["package-data"]
    data = [path for path in FILES if path.suffix != ".py"]
    assert {ROOT / folder / "py.typed" for folder in FOLDERS} < set(data)
    for path in data:
        own = patterns["*"] + patterns.get(package_of(path), [])
        assert any(path.match(pattern) for pattern in own), f"a wheel would lack {path}"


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
