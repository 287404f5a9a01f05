"""The tuner."""

import ast
import sys

import pytest

from pastryzoo.agents.baselines import style_values
from pastryzoo.agents.patissier.heuristic import styles
from pastryzoo.benchmarks import tuning
from pastryzoo.envs import load

BRIEFLY = ["--generations=2", "--population=4", "--games=8"]


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["tuning", *arguments])
    with pytest.raises(SystemExit) as stopped:
        tuning.main()
    return stopped.value.code


def printed_entry(capsys):
    (entry,) = ast.literal_eval("{\n" + capsys.readouterr().out + "}").values()
    return entry


def test_tuning_repairs_a_timid_style_and_repeats_exactly(monkeypatch):
    game = load("patissier", num_players=2)
    sound = style_values(styles, "heuristic", game)
    timid = sound | {key: sound[key] / 3 for key in ("host_limit", "guest_limit")}
    monkeypatch.setitem(styles.STYLES, "timid", timid)
    fixed, effort = sound.keys() - {"host_limit", "guest_limit"}, tuning.Effort(16, 8, 100)
    tuned = tuning.tune([game], "timid", fixed, ["heuristic"], effort)
    assert tuned.keys() == {"host_limit", "guest_limit"}
    assert tuning.win_rate(game, timid, "heuristic", 1000, 0) < 0.2
    assert tuning.win_rate(game, timid | tuned, "heuristic", 1000, 0) > 0.4
    assert tuning.tune([game], "timid", fixed, ["heuristic"], effort) == tuned


def test_the_command_leaves_the_plan_the_fixed_and_other_counts_alone(monkeypatch, capsys):
    options = ["--style=spender", "--players=3", "--fix=bargain"]
    assert run(monkeypatch, "patissier", *options, *BRIEFLY) == 0
    entry, before = printed_entry(capsys), styles.STYLES["spender"]
    changed = {key for key in before if entry[key] != before[key]}
    assert changed
    assert not changed & {"bargain", *styles.PLANS["spender"]}
    assert all(entry[key][::2] == before[key][::2] for key in before)


def test_plain_values_are_tuned_for_all_counts_at_once(monkeypatch, capsys):
    plain = style_values(styles, "heuristic", load("patissier"))
    monkeypatch.setitem(styles.STYLES, "plain", plain)
    assert run(monkeypatch, "patissier", "--style=plain", *BRIEFLY) == 0
    entry = printed_entry(capsys)
    assert entry != plain
    assert all(isinstance(value, float) for value in entry.values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "unknown game"),
        (["patissier", "--style=horder"], "did you mean 'hoarder'"),
        (["patissier", "--against=nobody"], "unknown style"),
        (["patissier", "--fix=livres"], "unknown parameter"),
        (["patissier", "--players=5"], "num_players"),
        (["patissier", "--games=0"], "games must be"),
        (["patissier", "--step=nan"], "step must be"),
        (["patissier", "--seed=-1"], "seed"),
    ],
)
def test_mistakes_get_one_line(monkeypatch, arguments, cause):
    assert cause in run(monkeypatch, *arguments)
