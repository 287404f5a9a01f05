"""The benchmark counts honestly and reports what it timed. No test here asserts a speed."""

import json

import pytest

from pastryzoo.app.cli import main
from pastryzoo.benchmarks.speed import ours, peers, run, start_up, trials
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

    timings = trials.time_in_turns([trial("a", 10), trial("b", 30)], 2, 1.0, lambda: None)
    assert [timing.rates for timing in timings] == [[20, 20], [60, 60]]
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
    monkeypatch.setattr(run, "_LARGE_SIZE", 1024 + 256)
    parts = [word for part in ("aec", "batch", "playouts", "search") for word in ("--only", part)]
    files = ["--json", str(tmp_path / "speed.json"), "--plot", str(tmp_path / "speed.png")]
    assert main(["bench", "patissier", *parts, *files, "--repeats", "1", "--seconds", "0.01"]) == 0
    result = json.loads((tmp_path / "speed.json").read_text())
    assert result["left_out"] == []
    rates = {
        (rate["measure"], rate["subject"]): rate["per_second"]["median"] for rate in result["rates"]
    }
    ratios = {each["measure"]: each["ratio"]["median"] for each in result["ratios"]}
    title = "Proud Patissier"
    assert ratios["env()"] == rates["aec", title] / rates["aec", peers.CONNECT_FOUR]
    searched = rates["search", title] / rates["search", peers.HEARTS]
    assert ratios["decisions simulated in ismcts"] == searched
    assert {("batch", peers.LEDUC), ("fill", title), ("playouts", title)} < set(rates)
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")
    assert f"{ratios['env()']:.2f}x" in capsys.readouterr().out


def test_a_result_of_format_1_opens():
    stored = FORMATS / "speed-1.json"
    result = SpeedResult.load(stored)
    assert {each.subject for each in result.ratios} == {"Proud Patissier", "Sweet Mess"}


def test_a_missing_peer_is_named_and_the_rest_is_measured(monkeypatch):
    monkeypatch.setattr(peers, "is_installed", lambda peer: peer != peers.CONNECT_FOUR)
    result = run.measure_speed(["patissier"], ["aec", "start"], repeats=1, seconds=0.01)
    assert [rate.subject for rate in result.rates] == ["Proud Patissier"]
    assert result.left_out == [f"{peers.CONNECT_FOUR}: it needs the bench extra"]
    assert [each.subject for each in result.start_ups] == [start_up.BARE_IMPORTS, "Proud Patissier"]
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
    assert start_up.seconds_for(start_up.first_step(game) + check) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--only", "bach"], "did you mean 'batch'"),
        (["chess"], "unknown game 'chess'"),
        (["--repeats", "0"], "repeats must be"),
        (["--seconds", "nan"], "seconds must be"),
        (["--plot", "speed.txt"], "--plot needs"),
    ],
)
def test_bad_input(arguments, cause, capsys):
    assert main(["bench", *arguments]) == 1
    assert cause in capsys.readouterr().err
