"""The benchmark counts honestly and reports what it timed. No test here asserts a speed."""

import json
import sys

import pytest

from pastryzoo.app.cli import main
from pastryzoo.benchmarks.speed import installations, ours, peers, plan, run, trials
from pastryzoo.benchmarks.speed.installations import Installation
from pastryzoo.benchmarks.speed.results import SpeedResult
from pastryzoo.envs import load, patissier_v0
from tests.support.paths import FORMATS


def test_trials_take_turns_and_a_rate_is_steps_over_time(monkeypatch):
    clock, order = [0.0], []
    monkeypatch.setattr(trials.time, "perf_counter", lambda: clock[0])

    def trial(name, steps):
        def work():
            clock[0] += 0.5
            order.append(name)
            return steps

        return trials.Trial("aec", name, lambda: work)

    rates = trials.time_in_turns([trial("a", 10), trial("b", 30)], 2, 1.0, lambda: None)
    assert list(rates.values()) == [[20, 20], [60, 60]]
    assert "".join(order) == "aaabbb" * 2


def test_only_real_moves_count_as_steps():
    env = patissier_v0.env()
    steps = ours.aec_games(env)()
    moves = [event for event in env.game_state.history(0) if event.seat == 0 and event.action]
    assert env.game_state.is_over
    assert len(moves) < steps == len(env.game_state._history.moves)


def test_a_timed_batch_holds_games_at_every_stage():
    tables = ours._games_in_progress(load("patissier"))
    assert set(tables["supplies_drawn"]) == {0, 1, 2, 3}
    assert (tables["current_player"] >= 0).all()


def test_bench_writes_tables_json_and_a_plot(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(plan, "_LARGE_SIZE", 1024 + 256)
    parts = [word for part in ("aec", "batch", "playouts", "search") for word in ("--only", part)]
    files = ["--json", str(tmp_path / "speed.json"), "--plot", str(tmp_path / "speed.png")]
    assert main(["bench", "patissier", *parts, *files, "--repeats", "1", "--seconds", "0.01"]) == 0
    result = json.loads((tmp_path / "speed.json").read_text())
    assert all(reason.startswith("EnvPool") for reason in result["left_out"])
    rates = {
        (rate["measure"], rate["subject"], rate["threads"]): rate["per_second"]["median"]
        for rate in result["rates"]
        if rate["games"] <= 1024
    }
    ratios = {
        (each["measure"], each["against"]): each["ratio"]["median"] for each in result["ratios"]
    }
    title, cores = "Proud Patissier", result["machine"]["cores"]
    aec = ratios["env()", peers.CONNECT_FOUR.name]
    assert aec == rates["aec", title, 1] / rates["aec", peers.CONNECT_FOUR.name, 1]
    searched = rates["search", title, 1] / rates["search", peers.HEARTS.name, 1]
    assert ratios["decisions simulated in ismcts", peers.HEARTS.name] == searched
    for peer in (peers.PGX_CONNECT_FOUR, peers.SHARDED_CONNECT_FOUR, peers.LEDUC):
        for measure, label in (("batch", "batch"), ("batch, uint8", "uint8 batch")):
            expected = rates[measure, title, cores] / rates["batch", peer.name, cores]
            assert ratios[f"{label} of 1,024, all cores", peer.name] == expected
    share = rates["batch, uint8", title, 1] / rates["limit, uint8", title, 1]
    assert ratios["uint8 batch of 1,024, one thread", "its limit"] == share
    assert {("fill", title, 1), ("playouts", title, 1)} < set(rates)
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")
    assert f"{aec:.2f}x" in capsys.readouterr().out


def test_the_limit_fills_the_arrays_once_for_each_batch_of_moves(monkeypatch):
    fills = []
    monkeypatch.setattr(ours, "array_fills", lambda *_: lambda: fills.append(1) or 100)
    work = ours.limit(load("patissier"), 100, "uint8")
    moves = work() + work()
    assert len(fills) == moves // 100 > 0


def test_the_largest_batch_is_compared_with_the_usual_one_in_the_same_group():
    group = next(each for each in plan.Plan([load("patissier")], ["sizes"]).groups() if each.trials)
    compared = [each for each in group.comparisons if each.against == "1,024 games"]
    assert {each.own.measure for each in compared} == {"batch", "batch, uint8"}
    for _, own, _, other in compared:
        assert (own.games, other.games) == (65_536, 1024)
        assert (own.measure, own.threads) == (other.measure, other.threads)


def test_envpool_restarts_are_not_counted_as_moves():
    pytest.importorskip("envpool")
    work = peers.envpool_steps("LeducHoldem-v1", 64, 2)
    # A hand of Leduc hold'em has 1 to 8 moves.
    assert 1 / 2 <= sum(work() for _ in range(100)) / (100 * 32) <= 8 / 9


def test_another_installation_is_timed_in_turn_with_this_one(tmp_path, monkeypatch):
    cold = {}

    def seconds_from_cold(installation, script):
        return cold.setdefault(installation.python, 10.0 + 30 * len(cold))

    monkeypatch.setattr(Installation, "seconds_from_cold", seconds_from_cold)
    other = tmp_path / "other python"
    other.write_text(f'#!/bin/sh\necho >> "$0.log"\nexec "{sys.executable}" "$@"\n')
    other.chmod(0o755)
    result = run.measure_speed(["petit_four"], ["aec", "compile"], 1, 0.01, against=other)
    assert result.other_version == result.machine.versions["pastryzoo"]
    # For its version, for `env()`, and for two warm starts.
    assert (tmp_path / "other python.log").read_text() == "\n" * 4
    rates = {rate.measure: rate.per_second.median for rate in result.rates}
    ratios = {
        each.measure: each.ratio.median for each in result.ratios if each.against == plan.OTHER
    }
    assert ratios["env()"] == rates["env(), this installation"] / rates[f"env(), {plan.OTHER}"]
    assert ratios["time from an empty cache to the first step"] == 10 / 40
    assert [each.cold_seconds for each in result.start_ups] == [None, 10, 40]


def test_a_training_process_makes_one_update_for_each_request():
    with Installation().working(installations.updates("petit_four", 1)) as update:
        first, second = update(), update()
    assert 0.8 < second / first < 1.25


def test_a_process_that_fails_gives_its_cause():
    cause = "failed: ModuleNotFoundError: No module named 'no_such'"
    with pytest.raises(ChildProcessError, match=cause):
        Installation().seconds_for("import no_such")
    with (
        Installation().working("import no_such") as work,
        pytest.raises(ChildProcessError, match=cause),
    ):
        work()


def test_a_result_of_format_1_opens():
    stored = FORMATS / "speed-1.json"
    result = SpeedResult.load(stored)
    assert {each.subject for each in result.ratios} == {"Proud Patissier", "Sweet Mess"}


def test_a_missing_peer_is_named_and_the_rest_is_measured(monkeypatch):
    monkeypatch.setattr(peers, "is_installed", lambda peer: peer != peers.CONNECT_FOUR)
    result = run.measure_speed(["patissier"], ["aec", "start"], repeats=1, seconds=0.01)
    assert [rate.subject for rate in result.rates] == ["Proud Patissier"]
    assert result.left_out == [f"{peers.CONNECT_FOUR.name}: it needs the bench extra"]
    assert [each.subject for each in result.start_ups] == [
        installations.BARE_IMPORTS,
        "Proud Patissier",
    ]
    bare, own = (each.warm_seconds.median for each in result.start_ups)
    assert [each.ratio.median for each in result.ratios] == [own / bare]


@pytest.mark.parametrize(("game", "limit"), [("patissier", 1024), ("sweet_mess", 2048)])
def test_states_are_small(game, limit):
    assert load(game).engine.table.dtype.itemsize < limit


@pytest.mark.parametrize(
    ("game", "other"), [("patissier", "sweet_mess"), ("sweet_mess", "patissier")]
)
def test_one_game_loads_neither_the_other_nor_the_search(game, other):
    check = (
        "\nimport sys\n"
        f"unwanted = ('pastryzoo.envs.{other}.', 'pastryzoo.agents', 'torch', 'matplotlib')\n"
        "sys.exit(', '.join(name for name in sys.modules if name.startswith(unwanted)) or 0)"
    )
    assert Installation().seconds_for(installations.first_step(game) + check) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--only", "bach"], "did you mean 'batch'"),
        (["chess"], "unknown game 'chess'"),
        (["--repeats", "0"], "repeats must be"),
        (["--seconds", "nan"], "seconds must be"),
        (["--plot", "speed.txt"], "--plot needs"),
        (["--against", "no-such/python"], "no-such/python: No such file"),
    ],
)
def test_bad_input(arguments, cause, capsys):
    assert main(["bench", *arguments]) == 1
    assert cause in capsys.readouterr().err
