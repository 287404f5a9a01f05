"""The examples in the README and the docs, run as they are written."""

import os
import re
import subprocess
import sys

import pytest

from pastryzoo import envs
from tests.support.paths import ROOT


def examples(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run(code, folder):
    result = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


TRAINING, *OTHERS = [
    code
    for page in ("README.md", "docs/single-agent.md", "docs/training.md", "docs/weights.md")
    for code in examples(page)
]


def test_the_training_example_beats_random(tmp_path):
    printed = re.fullmatch(r"win rate against random: ([\d.]+)%\n", run(TRAINING, tmp_path))
    assert float(printed[1]) >= 80


@pytest.mark.parametrize("index", range(len(OTHERS)))
def test_the_other_examples_run(index, tmp_path):
    run(OTHERS[index], tmp_path)


@pytest.mark.parametrize("page", ["agents", "arena", "balance"])
def test_a_pages_examples_run_one_after_another(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples(f"docs/{page}.md")), {"__name__": page})
    assert capsys.readouterr().out


def test_the_api_page_names_all_that_is_public_in_envs():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))
    classes = (envs.Game, envs.State, envs.View, envs.Batch, envs.Step, envs.Event, envs.Replay)
    members = {name for each in classes for name in vars(each) if not name.startswith("_")}
    assert {*envs.__all__, *members} - named == set()
