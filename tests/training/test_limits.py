"""Input past a limit is refused quickly, in little memory, and before anything is written."""

import sys

import pytest

from pastryzoo.training.config import Config, make_config
from tests.support.capped import refusals

SETUP = """
from functools import partial
from pastryzoo.app.commands.train import read_settings
from pastryzoo.training import exploit, run_sweep, train
run = partial(train, "patissier", "run", threads=1)
"""
ATTEMPTS = {
    "run(games=65536)": "games for each update must be at most 16,384",
    "run(layers=[4096] * 8)": "must be at most 30,000,000",
    "run(layers=[4096] * 2, policy='MlpPolicy')": "must be at most 30,000,000",
    "run(layers=[10**9])": "width of a hidden layer must be at most 4,096",
    "run(layers=[1] * 10**5)": "hidden layers must be at most 8",
    "run(batch_size=10**12)": "minibatch must be at most",
    "run(threads=10000)": "threads of a training run must be at most 256",
    "run(entropy=1e300)": "entropy: the weight",
    "run(league={'self': 1e308, 'past': 1e308})": "league.self: the weight",
    "run(league={f'ismcts:simulations={n}': 1 for n in range(1, 10**5)})": "at most 1,000",
    "run(start='huge')": "larger than the limit of 268,435,456 bytes",
    "run(league={'./huge': 1})": "larger than the limit of 268,435,456 bytes",
    "run(config='huge')": "larger than the limit",
    "run(config='deep.toml')": "nested too deeply",
    "run(**read_settings(['layers=' + '[' * 50000], None))": "layers: input should be a valid list",
    "train('patissier', 'huge-run')": "run.json is damaged",
    "train('patissier', 'deep-run')": "run.json is damaged",
    "run_sweep('patissier', 'run', range(10**12))": "seeds in a sweep must be at most 10,000",
    "exploit('patissier', 'random', out='run', match_games=10**12)": "at most 100,000,000",
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_too_much_is_refused_under_a_memory_cap(tmp_path):
    for name in ("huge", "huge-run/run.json", "deep-run/run.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("wb") as file:
            file.truncate(2**30)
    (tmp_path / "deep-run/run.json").write_text("[" * 50_000)
    (tmp_path / "deep.toml").write_text("layers = " + "[" * 50_000)
    messages = refusals(SETUP, *ATTEMPTS, cwd=tmp_path)
    for message, cause in zip(messages, ATTEMPTS.values(), strict=True):
        assert cause in message
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("key", sorted(Config.model_fields.keys() - {"game", "num_players"}))
def test_no_setting_takes_an_enormous_number(key):
    with pytest.raises(ValueError, match=f"bad training setting: {key}"):
        make_config("patissier", None, {key: 10**30})


def test_a_large_clip_range_may_turn_clipping_off():
    assert make_config("patissier", None, {"clip_range": 1e9}).clip_range == 1e9
