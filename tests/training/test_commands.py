"""`pastryzoo train`."""

import json

import pytest

from pastryzoo.app.cli import main

SMALL = ["--players", "2", "--threads", "1", "--set", "games=8", "--set", "layers=[8]"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_overrule_a_file_which_overrules_the_defaults(encoding, tmp_path, capsys):
    file, out = tmp_path / "settings.toml", tmp_path / "run"
    text = 'minutes = 5\r\nseed = 3\r\nepochs = 2\r\n[options]\r\nrecall = "table"\r\n'
    file.write_bytes(text.encode(encoding))
    flags = ["--config", str(file), "--steps", "1", "--option", "sudden_decline=most"]
    assert main(["train", "patissier", "--out", str(out), *SMALL, *flags]) == 0
    assert str(out / "agent.safetensors") in capsys.readouterr().out
    config = json.loads((out / "run.json").read_text())["config"]
    assert (config["steps"], config["minutes"], config["seed"], config["epochs"]) == (1, None, 3, 2)
    assert config["options"] == {"recall": "table", "sudden_decline": "most"}
    assert config["layers"] == [8]


@pytest.mark.parametrize(
    ("flags", "text", "cause"),
    [
        (["--seed", "1", "--set", "seed=2"], "", "seed is given twice"),
        (["--set", "out=x"], "", "out is not a setting"),
        (["--set", "epochs=many"], "", "epochs: input should be a valid integer"),
        ([], "epochs = ", "is not valid TOML"),
        ([], 'game = "sweet_mess"', "is for the game 'sweet_mess'"),
    ],
)
def test_a_mistake_gets_one_line(flags, text, cause, tmp_path, capsys):
    (tmp_path / "settings.toml").write_text(text)
    places = ["--out", str(tmp_path / "run"), "--config", str(tmp_path / "settings.toml")]
    assert main(["train", "patissier", *places, *flags]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_game_without_parts_trains(tmp_path):
    assert main(["train", "petit_four", "--steps", "1", "--out", str(tmp_path / "run")]) == 0
