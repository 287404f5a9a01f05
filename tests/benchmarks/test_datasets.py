import csv
import errno
import json
import re
import shutil
import tracemalloc
import zipfile

import numpy as np
import pytest

from pastryzoo.app.cli import main
from pastryzoo.benchmarks import arena_replay, export_dataset, play_match, run_arena
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.datasets import episodes
from pastryzoo.benchmarks.datasets.export import DATASET_FORMAT
from pastryzoo.envs import load
from tests.benchmarks import bots
from tests.docs.test_readme import examples
from tests.support.dice_game import Dice
from tests.support.frozen import FROZEN_FOLDER
from tests.support.paths import FORMATS, ROOT

DUEL = ["heuristic", "random"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new" / "games.npz"


@pytest.fixture
def old_arena(tmp_path):
    return shutil.copytree(FORMATS / "arena-1", tmp_path / "arena")


def opened(path):
    with np.load(path, allow_pickle=False) as file:
        data = dict(file)
    return data, json.loads(data.pop("metadata").item())


def rows_of(replay, number, names):
    """What one game's rows must be, from single states."""
    state = replay.state(0)
    by_seat = [[] for _ in replay.agents]
    for move in replay.moves:
        seat = state.current_player
        view = state.view(seat)
        paid = state.returns()[seat] if by_seat[seat] else 0
        by_seat[seat].append((view.observation, view.action_mask, move, paid))
        state.apply(move)
    for seat, decisions in enumerate(by_seat):
        total = state.returns()[seat]
        for index, (observation, mask, move, paid) in enumerate(decisions, 1):
            is_last = index == len(decisions)
            yield {
                "observations": observation,
                "action_masks": mask,
                "actions": move,
                "rewards": (total if is_last else decisions[index][3]) - paid,
                "returns": total - paid,
                "terminals": is_last and not replay.forfeit,
                "timeouts": is_last and bool(replay.forfeit),
                "game_ids": number,
                "seats": seat,
                "agent_ids": names.index(replay.agents[seat]),
            }


def assert_holds_the_arena(path, folder, games):
    data, metadata = opened(path)
    names = [each["agent"] for each in metadata["agents"]]
    rows = [row for n in range(games) for row in rows_of(arena_replay(folder, n), n, names)]
    assert data.keys() >= rows[0].keys()
    for name in rows[0]:
        tolerance = 1e-5 * (name in ("rewards", "returns"))
        expected = np.array([row[name] for row in rows], float)
        np.testing.assert_allclose(data[name], expected, rtol=0, atol=tolerance, err_msg=name)
    return data, metadata


@pytest.mark.parametrize(
    ("name", "seats", "reward"),
    [
        ("petit_four", 2, "win"),
        ("petit_four", 3, "rank"),
        ("patissier", 3, "margin"),
        ("sweet_mess", 2, "margin"),
    ],
)
def test_rows_are_what_single_states_give(name, seats, reward, tmp_path, out):
    pack = {"pack": FROZEN_FOLDER, "max_rounds": 3} if name == "sweet_mess" else {}
    game = load(name, num_players=seats, reward=reward, **pack)
    agents = {"a": "random", "b": bots.Dicey, "flaky": bots.FlakyInAnyGame}
    result = run_arena(game, agents, tmp_path, games=12, workers=1)
    returned = export_dataset(tmp_path, out=out)
    data, metadata = assert_holds_the_arena(out, tmp_path, result.games)
    assert returned == metadata
    assert data["rewards"][data["terminals"]].any()
    assert [a["forfeits"] for a in metadata["agents"]] == [a.forfeits for a in result.agents]
    again = load(f"{metadata['game']}_v{metadata['version']}", **metadata["options"])
    assert again.pack_hash == metadata["pack_hash"] == game.pack_hash
    assert str(FROZEN_FOLDER) not in json.dumps(metadata)


def test_an_arena_of_the_first_release_exports_with_its_forfeits(old_arena, out):
    export_dataset(old_arena, out=out)
    data, metadata = assert_holds_the_arena(out, old_arena, 6)
    with (old_arena / "games.csv").open(encoding="utf-8") as file:
        lengths = {int(row["game"]): int(row["moves"]) for row in csv.DictReader(file)}
    assert np.bincount(data["game_ids"]).tolist() == list(lengths.values())
    assert data["game_ids"][data["timeouts"]].tolist() == [3, 3, 4, 4, 5, 5]
    assert not data["returns"][data["game_ids"] >= 3].any()
    (warning,) = metadata["warnings"]
    assert "3 of 6 games were forfeited (flaky 3), so 6 of 12 episodes" in warning


def test_each_format_has_a_file_that_opens(old_arena, out):
    fresh = export_dataset(old_arena, out=out, games=4)
    for number in range(1, DATASET_FORMAT + 1):
        _, metadata = assert_holds_the_arena(FORMATS / f"dataset-{number}.npz", old_arena, 4)
        assert (metadata["format"], metadata["game"]) == (number, "patissier")
    assert fresh.items() >= metadata.items()


def test_only_some_agents_and_games_are_kept(old_arena, out):
    export_dataset(old_arena, out=out)
    whole, _ = opened(out)
    metadata = export_dataset(old_arena, out=out, only="flaky", games=5)
    is_kept = (whole["agent_ids"] == 2) & (whole["game_ids"] < 5)
    for name, array in opened(out)[0].items():
        np.testing.assert_array_equal(array, whole[name][is_kept])
    assert [each["decisions"] for each in metadata["agents"]] == [0, 0, is_kept.sum()]
    assert metadata["agents"][2].items() >= {"episodes": 3, "forfeits": 2}.items()


def test_an_unfinished_arena_says_so_and_keeps_its_secret_seed(tmp_path, out):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    arena = (load("petit_four"), ["random", bots.First], tmp_path)
    with pytest.raises(KeyboardInterrupt):
        run_arena(*arena, games=20, fresh=True, workers=1, progress=stop)
    metadata = export_dataset(tmp_path, out=out)
    assert_holds_the_arena(out, tmp_path, Store(tmp_path).games_played())
    assert metadata["seed"] is None
    assert f"it holds {metadata['games']} of 20 games" in metadata["warnings"][0]
    result = run_arena(*arena, games=20, fresh=True, workers=1)
    assert export_dataset(tmp_path, out=out)["seed"] == result.seed


def test_the_warnings_of_a_match_or_an_arena_are_kept(tmp_path, out):
    game, agents = load("patissier", num_players=2, recall="table"), ["ppo:release=0.1.0", "random"]
    with pytest.warns(UserWarning, match="recall"):
        result = run_arena(game, agents, tmp_path, games=2, workers=1)
    with pytest.warns(UserWarning, match="recall"):
        played = export_dataset(game, agents, out=out, games=2)
    stored = export_dataset(tmp_path, out=out)
    assert played["warnings"] == stored["warnings"] == list(result.warnings) != []


@pytest.mark.parametrize("game", [load("petit_four"), Dice()], ids=["petit_four", "plugged in"])
def test_agents_play_the_games_of_a_match(game, out):
    agents = {"mine": bots.Dicey, "other": "random"}
    result = play_match(game, agents, games=39, seed=5)
    metadata = export_dataset(game, agents, out=out, games=39, seed=5)
    data, _ = opened(out)
    assert (metadata["games"], metadata["seed"]) == (40, 5)
    mine = data["rewards"][data["agent_ids"] == 0]
    assert (mine.sum() / 40 + 1) / 2 == pytest.approx(result.agents[0].win_rate)


def test_the_bytes_depend_on_the_games_alone(out, monkeypatch):
    def written(**settings):
        export_dataset(load("petit_four"), ["random"] * 2, out=out, games=60, **settings)
        return out.read_bytes()

    first = written()
    assert {each.date_time[0] for each in zipfile.ZipFile(out).infolist()} == {1980}
    assert written(seed=1) != first
    monkeypatch.setattr(episodes, "_BYTES_AT_ONCE", 3000)
    monkeypatch.setattr("pastryzoo.benchmarks.execution.workers._LARGEST_BLOCK", 7)
    assert written() == first


def test_memory_does_not_grow_with_the_export(out, monkeypatch):
    game = load("patissier", num_players=2)
    export_dataset(game, DUEL, out=out, games=2)
    monkeypatch.setattr(episodes, "_BYTES_AT_ONCE", 2**20)
    tracemalloc.start()
    try:
        metadata = export_dataset(game, DUEL, out=out, games=300)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < sum(a["decisions"] for a in metadata["agents"]) * episodes.row_bytes(game) / 4


def test_too_large_an_export_is_refused_at_its_first_game(out):
    reports = []
    with pytest.raises(ValueError, match="larger than the limit of 274,877,906,944 bytes"):
        export_dataset(
            load("patissier", num_players=2),
            DUEL,
            out=out,
            games=10**8,
            progress=lambda done, total: reports.append(done),
        )
    assert reports == [0]
    assert not out.parent.exists()


def test_a_failed_write_leaves_the_old_file_and_nothing_else(old_arena, out, monkeypatch):
    def full_disk(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    export_dataset(old_arena, out=out, games=1)
    before = out.read_bytes()
    monkeypatch.setattr(shutil, "copyfileobj", full_disk)
    with pytest.raises(OSError, match="No space"):
        export_dataset(old_arena, out=out)
    assert [each.read_bytes() for each in out.parent.iterdir()] == [before]


def test_an_outage_stops_the_export_and_is_no_forfeit(tmp_path, out, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "calls left").write_text("3")
    with pytest.raises(OSError, match="the service is down"):
        export_dataset(load("petit_four"), [bots.NeedsAService, "random"], out=out, games=20)
    assert not out.exists()


@pytest.mark.parametrize("damage", ["moves", "scores", "lengths"])
def test_a_game_that_does_not_replay_is_refused(damage, old_arena, out, monkeypatch):
    block = Store(old_arena).block_of(0)
    getattr(block, damage)[0] = {"moves": 125, "scores": -7, "lengths": 50}[damage]
    monkeypatch.setattr(Store, "block_of", lambda self, game: block)
    with pytest.raises(ValueError, match="game 0 does not replay"):
        export_dataset(old_arena, out=out, games=1)


def test_no_decisions_make_no_file(out):
    with pytest.raises(ValueError, match=r"no decision.*4 of 4 games were forfeited"):
        export_dataset(load("petit_four"), [bots.Raises] * 2, out=out, games=4)
    assert not out.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("arena --out arena/games.sqlite", "must end in .npz"),
        ("petit_four random nowhere:Bot --out arena/games.csv/a.npz", "Not a directory"),
        ("arena --only flakey", "did you mean 'flaky'"),
        ("arena --games 7", "holds 6 games, not 7"),
        ("arena --games 0", "at least 1"),
        ("arena --seed 0", "already played"),
        ("arena --option reward=margin", "already played"),
        ("arena flaky", "--only"),
        (".", "not an arena's folder"),
        ("petit_four", "an agent for each seat"),
        ("petit_four random random --games 1e19", "at most 100,000,000"),
    ],
)
def test_a_mistake_is_named(arguments, message, old_arena, monkeypatch, capsys):
    monkeypatch.chdir(old_arena.parent)
    assert main(["dataset", "--out", "a.npz", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert list(old_arena.parent.iterdir()) == [old_arena]


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ([load("petit_four")], {}, "needs agents"),
        ([load("petit_four"), ["random"]], {}, "one agent per seat"),
        ([load("petit_four"), ["random"] * 2], {"only": []}, "at least one"),
        ([load("petit_four"), ["random"] * 2], {"only": bots.First}, "agents' names"),
        (["petit_four", ["random"] * 2], {}, "a game from load"),
        ([None], {}, "folder or a game"),
    ],
)
def test_a_mistake_in_python_is_named(arguments, settings, message, out):
    with pytest.raises(ValueError, match=message):
        export_dataset(*arguments, out=out, **settings)


def test_the_command_plays_or_reads_and_says_what_it_wrote(old_arena, monkeypatch, capsys):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(old_arena.parent))
    assert main(["dataset", "~/arena", "--out", "~/a.npz"]) == 0
    assert "3 of 6 games were forfeited" in capsys.readouterr().out
    command = "dataset patissier heuristic random --games 4 --fresh --option reward=rank --only"
    assert main([*command.split(), "random", "--out", "~/a.npz"]) == 0
    data, metadata = opened(old_arena.parent / "a.npz")
    assert set(data["agent_ids"]) == {1}
    assert metadata["options"]["reward"] == "rank"
    assert f"seed {metadata['seed']}" in capsys.readouterr().out


def test_the_page_runs_and_gives_every_array_and_key(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    made = {}
    exec("\n".join(examples("docs/datasets.md")), made)
    data, page = made["data"], (ROOT / "docs/datasets.md").read_text(encoding="utf-8")
    assert capsys.readouterr().out == f"{data['observations'].shape} 20\n"
    listed = re.findall(r"^\| `(\w+)` \| N.*? \| `(\w+)` \|", page, re.MULTILINE)
    assert listed == [(name, array.dtype.name) for name, array in data.items()]
    assert sum(array[0].nbytes for array in data.values()) == episodes.row_bytes(made["game"])
    assert [key for key in made["metadata"] if f"`{key}`" not in page] == []
