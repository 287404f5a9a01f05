"""Every stored format has a committed file of each number. The files are opened by the tests
of what reads them, and those of results and packs here."""

import json

import pytest

from pastryzoo.agents.network import weights
from pastryzoo.app.cli import main
from pastryzoo.benchmarks.arena.store import STORE_FORMAT
from pastryzoo.benchmarks.results import RESULTS_FORMAT
from pastryzoo.envs import load
from pastryzoo.envs.replay import REPLAY_FORMAT
from pastryzoo.envs.state import STATE_FORMAT
from pastryzoo.envs.sweet_mess.model import vocabulary
from pastryzoo.training import folder
from tests.support.frozen import FROZEN_FOLDER
from tests.support.paths import FORMATS

FIXTURES = {
    "playthroughs/states/format-{}-patissier-*.json": STATE_FORMAT,
    "playthroughs/states/format-{}-sweet_mess-*.json": STATE_FORMAT,
    "formats/replay-{}-*.json": REPLAY_FORMAT,
    "formats/arena-{}/games.sqlite": STORE_FORMAT,
    "formats/arena-{}/results.json": RESULTS_FORMAT,
    "formats/nash-conv-{}.json": RESULTS_FORMAT,
    "formats/speed-{}.json": RESULTS_FORMAT,
    **{f"formats/{name}-{{}}.json": RESULTS_FORMAT for name in ("match", "balance", "exploit")},
    "formats/weights-{}.safetensors": weights.FORMAT,
    "formats/run-{}/run.json": folder.FORMAT,
    "formats/suite-{}.json": RESULTS_FORMAT,
}
PACKS = {1: (FROZEN_FOLDER, "6a158c563bf8da10")}
COMMANDS = {
    "match": "match patissier heuristic random --games 4",
    "balance": "balance patissier --players 2 --games 4 --versus recall=table",
    "exploit": "exploit patissier random --players 2 --steps 1 --games 4 --threads 1 --set games=4",
    "nash-conv": "exploit petit_four greedy --exact --samples 20",
}


@pytest.mark.parametrize("pattern", FIXTURES)
def test_each_number_of_each_format_has_a_file(pattern):
    for number in range(1, FIXTURES[pattern] + 1):
        assert list(FORMATS.parent.glob(pattern.format(number)))


def fields(value, path=""):
    if isinstance(value, list):
        return {path}.union(*(fields(item, f"{path}[]") for item in value))
    if isinstance(value, dict):
        return {path}.union(*(fields(item, f"{path}.{key}") for key, item in value.items()))
    return {path}


@pytest.mark.parametrize("name", COMMANDS)
def test_results_keep_every_field_of_format_1(name, tmp_path):
    assert main([*COMMANDS[name].split(), "--json", str(tmp_path / "new.json")]) == 0
    old, new = (
        json.loads(path.read_text()) for path in (FORMATS / f"{name}-1.json", tmp_path / "new.json")
    )
    assert old["format"] == 1
    assert fields(old) <= fields(new)


@pytest.mark.parametrize("number", range(1, vocabulary.FORMAT + 1))
def test_a_pack_of_each_format_opens_with_the_hash_that_stored_files_know_it_by(number):
    pack, pack_hash = PACKS[number]
    assert f"format = {number}" in (pack / "board.toml").read_text(encoding="utf-8")
    assert load("sweet_mess", pack=pack).pack_hash == pack_hash
