import json
import subprocess
import sys

import pytest

from pastryzoo.app.cli import main

DUEL = ["match", "patissier", "random", "random"]


def test_match_prints_a_table_and_writes_json(tmp_path, capsys):
    file = tmp_path / "new" / "match.json"
    command = "match patissier heuristic random --games 9 --option recall=table --json"
    assert main([*command.split(), str(file)]) == 0
    assert "Played 10 games, not 9" in capsys.readouterr().out
    stored = json.loads(file.read_text())
    assert (stored["games"], stored["options"]["recall"]) == (10, "table")
    winner, loser = stored["agents"]
    assert (winner["agent"], winner["win_rate"], winner["ci"][1]) == ("heuristic", 1, 1)
    assert winner["ci"][0] < 0.6
    assert winner["mean_score"] > loser["mean_score"]


def test_a_forfeits_cause_is_shown_as_text(capsys):
    assert main(["match", "patissier", "tests.benchmarks.bots:Raises", "random", "--games=2"]) == 0
    assert r"</script>\x1b[2J" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mach"], "No such command"),
        (["match", "patissier"], "Missing argument"),
        (["match", "patisier", "random", "random"], "did you mean 'patissier'"),
        (["match", "patissier", "random"], "num_players"),
        (["match", "patissier", "random", "nowhere:Bot"], "cannot import"),
        (["match", "patissier", "random", "tests.benchmarks.bots:ExitsAtOnce"], "called exit(0)"),
        (["arena", "patissier", "--agents", "--out", "nowhere"], "--agents needs"),
        ([*DUEL, "--games", "many"], "--games"),
        ([*DUEL, "--option", "recall"], "KEY=VALUE"),
        ([*DUEL, "--option", "recal=table"], "did you mean 'recall'"),
        ([*DUEL, "--option", "num_players=3"], "seats 2"),
        ([*DUEL, "--json", "."], "Is a directory"),
        ([*DUEL, "--json", f"{__file__}/match.json"], "Not a directory"),
        (["pack", "check", "nowhere"], "cannot read the pack"),
    ],
)
def test_a_mistake_is_one_line(arguments, message, capsys):
    assert main(arguments) in (1, 2)
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert message in line
    assert not printed.out


def test_a_pack_gets_a_line_for_each_mistake(tmp_path, capsys):
    assert main(["pack", "check", str(tmp_path)]) == 1
    assert len(capsys.readouterr().err.splitlines()) >= 7


def test_ctrl_c_is_one_line(monkeypatch, capsys):
    def interrupt(*arguments, **settings):
        raise KeyboardInterrupt

    monkeypatch.setattr("pastryzoo.benchmarks.match.play_match", interrupt)
    assert main(DUEL) == 130
    assert capsys.readouterr().err.strip() == "pastryzoo: interrupted"


def test_help_and_version_import_no_game():
    script = (
        "import sys; from pastryzoo.app.cli import main;"
        "main(['--help']); main(['--version']); assert 'numpy' not in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "match" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("pastryzoo 0.")
