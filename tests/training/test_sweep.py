"""Sweeps on one machine, and a cluster's segments without Ray."""

import pickle

import pytest

from pastryzoo.app.cli import main
from pastryzoo.training import run, run_sweep, segments, train
from pastryzoo.training.config import make_config
from pastryzoo.training.inputs import read_inputs

SMALL = {"num_players": 2, "steps": 300, "games": 4, "layers": [8]}
FLAGS = ["--players", "2", "--steps", "300", "--set", "games=4", "--set", "layers=[8]"]


def test_each_seed_is_an_ordinary_run_and_seeds_can_be_added(tmp_path, capsys):
    out, told = tmp_path / "sweep", []
    assert main(["sweep", "patissier", "--seeds", "5", "0", "--out", str(out), *FLAGS]) == 0
    assert str(out / "seed-5" / "agent.safetensors") in capsys.readouterr().out
    paths = run_sweep(
        "patissier", out, [5, 2], workers=1, progress=lambda *each: told.append(each), **SMALL
    )
    assert told == [(0, 2), (1, 2), (2, 2)]
    alone = train("patissier", tmp_path / "alone", seed=5, threads=1, **SMALL)
    assert alone.read_bytes() == paths[0].read_bytes() != paths[1].read_bytes()
    with pytest.raises(ValueError, match="seed-0 holds a different run: its epochs is 1, not 2"):
        run_sweep("patissier", out, [7], epochs=2, **SMALL)
    assert sorted(each.name for each in out.iterdir()) == ["seed-0", "seed-2", "seed-5"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seeds"], "--seeds needs one or more numbers"),
        (["--seeds", "1", "1"], "the seed 1 is given twice"),
        (["--seeds", "1", "two"], "--seeds"),
        (["--seeds", "1", str(2**64)], "a seed must be"),
        (["--seeds", "1", "--set", "seed=2"], "takes seeds"),
        (["--seeds", "1", "--set", "ray=auto"], "ray is not a setting"),
        (["--seeds", "1", "--set", "league={nobody = 1}"], "nobody"),
        (["--seeds", "1", "--set", "start=absent.safetensors"], "absent.safetensors"),
    ],
)
def test_a_mistake_gets_one_line_and_takes_no_folder(flags, cause, tmp_path, capsys):
    assert main(["sweep", "patissier", *flags, "--out", str(tmp_path / "out"), *FLAGS]) in (1, 2)
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


def run_segment(folder, versions, **settings):
    config = make_config("patissier", None, SMALL | settings)
    (folder / "inputs").write_bytes(pickle.dumps(read_inputs(config)))
    return segments._run_segment(config, str(folder / "inputs"), versions, None)


def test_segments_spend_a_budget_in_minutes_however_short_they_are(monkeypatch, tmp_path):
    monkeypatch.setattr(run, "_SECONDS_A_CHECKPOINT", 0)
    monkeypatch.setattr(run.logs, "draw_curve", lambda *arguments: None)
    assert run_segment(tmp_path, {}, steps=None, minutes=1e-9, threads=1)[1]


def test_a_node_with_another_pytorch_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"it has torch .*, but the run needs 1\.0"):
        run_segment(tmp_path, {"torch": "1.0"})


def test_a_folder_that_a_later_seed_cannot_use_is_refused_first(tmp_path):
    (tmp_path / "seed-2").write_text("")
    with pytest.raises(NotADirectoryError, match="seed-2"):
        run_sweep("patissier", tmp_path, [1, 2], workers=1, **SMALL)
    assert not (tmp_path / "seed-1").exists()
