import json

import numpy as np
import pytest

from pastryzoo.app.cli import main
from pastryzoo.envs import GAMES, Replay, load, packs, patissier_v0
from tests.support.paths import FORMATS


def played(state, moves=10**6):
    generator = np.random.default_rng(0)
    while moves and not state.is_over:
        state.apply(generator.choice(state.legal_actions()))
        moves -= 1
    return state


@pytest.fixture
def stored():
    return Replay(played(load("patissier", num_players=2).new_state(2**64 - 1))).to_dict()


@pytest.mark.parametrize("start", ["seed", "dictionary", "resample", "batch"])
@pytest.mark.parametrize("name", GAMES)
def test_any_state_saves_and_comes_back(name, start, tmp_path):
    game = load(name, num_players=3)
    state, batch = (
        played(game.new_state(1), 3 if name == "petit_four" else 30),
        game.batch(2, seed=0),
    )
    batch.reset()
    state = {
        "seed": state,
        "dictionary": game.state_from_dict(state.to_dict()),
        "resample": state.resample(1, seed=4),
        "batch": batch.state(1),
    }[start]
    for moves in (5, 10**6):
        Replay(played(state, moves)).save(tmp_path / "game.json")
        replay = Replay.load(tmp_path / "game.json")
        assert {**replay.state().to_dict(), "history": 0} == {**state.to_dict(), "history": 0}
        assert replay.to_text() == Replay(state).to_text()
        assert ("not played to its end" in replay.to_text()) != state.is_over


def test_an_envs_game_saves_and_later_steps_leave_the_replay_alone():
    env = patissier_v0.env(num_players=2)
    env.reset(seed=3)
    env.step(0)
    replay = Replay(env.unwrapped.game_state, forfeit=(0, "gave up"))
    env.step(env.unwrapped.game_state.legal_actions()[0])
    assert (replay.to_dict()["seed"], replay.to_dict()["moves"]) == ("3", ["take old"])
    assert Replay.from_dict(replay.to_dict()).to_text().endswith("player_0 forfeited: gave up")
    with pytest.raises(ValueError, match="game_state"):
        Replay(env)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"agents": "ab"}, "list of names"), ({"forfeit": 0}, "seat, cause")],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Replay(load("patissier", num_players=2).new_state(0), **settings)


def test_a_seats_text_is_its_history_and_the_full_text_has_every_move(stored):
    replay = Replay.from_dict(stored)
    seen = [line[6:] for line in replay.to_text(1).split("\n\n")[1].splitlines()]
    assert seen == [event.text for event in replay.state().history(1)]
    numbers = [line[:4].strip() for line in replay.to_text().split("\n\n")[1].splitlines()]
    assert list(map(int, filter(None, numbers))) == list(range(1, len(replay.moves) + 1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "news": 1}, "format: this pastryzoo reads format 1, not 2"),
        ({"game": "chess"}, "unknown game"),
        ({"version": 7}, "version: .* not 7"),
        ({"options": {"num_players": 9}}, "num_players"),
        ({"options": {"self": 1}}, "option"),
        ({"pack_hash": "abc"}, "pack_hash"),
        ({"agents": ["alone"]}, "agents: 2 seats"),
        ({"seed": "9" * 20}, "a seed must be"),
        ({"seed": "one"}, "seed: "),
        ({"seed": None}, "either a seed or a start"),
        ({"seed": None, "start": {}}, "start: bad state"),
        ({"moves": ["take old", "take new"]}, r"move 2: .*\(take new\) is illegal"),
        ({"moves": ["take olt"]}, "move 1: unknown action"),
        ({"moves": ["take old", 3]}, r"moves\[1\]"),
        ({"moves": []}, "ending.kind: the file has 'finished'"),
        ({"ending": {"kind": "finished", "scores": [1, 2]}}, "ending.scores"),
        ({"ending": {"kind": "forfeit", "scores": []}}, "needs its seat"),
        ({"extra": 1}, "extra"),
    ],
)
def test_damage_is_named(stored, change, message):
    with pytest.raises(ValueError, match=f"^bad replay: .*{message}"):
        Replay.from_dict(stored | change)


@pytest.mark.parametrize(
    "content", [b"", b'{"format": 1, "ga', b"[" * 10**5, b"[]", b"\xff\xfe\x00"]
)
def test_a_file_that_is_no_replay_gets_one_line(content, tmp_path, capsys):
    (tmp_path / "bad.json").write_bytes(content)
    assert main(["replay", str(tmp_path / "bad.json")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "bad replay" in line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_command_prints_a_file_as_windows_saves_it_with_names_as_text(
    stored, encoding, tmp_path, capsys
):
    stored["agents"] = ["[red]\x1b[2J", "two\nlines"]
    (tmp_path / "game.json").write_text(json.dumps(stored), encoding=encoding)
    assert main(["replay", str(tmp_path / "game.json")]) == 0
    assert "player_0 is [red]\\x1b[2J\nplayer_1 is two\\nlines\n" in capsys.readouterr().out


def test_the_command_saves_a_game_of_an_arena(tmp_path, capsys):
    folder, file = str(FORMATS / "arena-1"), str(tmp_path / "game.json")
    assert main(["replay", folder, "--game", "1", "--out", file]) == 0
    assert Replay.load(file).state().is_over
    assert main(["replay", folder]) == main(["replay", folder, "--game", "6"]) == 1
    assert main(["replay", str(tmp_path), "--game", "0"]) == 1
    lines = capsys.readouterr().err.splitlines()
    for line, cause in zip(lines, ["--game N", "from 0 to 5", "not an arena's"], strict=True):
        assert cause in line


@pytest.mark.parametrize(
    "file", sorted(FORMATS.glob("replay-1-*.json")), ids=lambda file: file.stem
)
def test_format_1_still_opens(file):
    assert Replay.load(file).to_dict()["ending"] == json.loads(file.read_text())["ending"]


def test_a_path_may_begin_with_a_tilde(tmp_path, monkeypatch):
    home, here = tmp_path / "home", tmp_path / "here"
    here.mkdir()
    replay = Replay(played(load("patissier").new_state(0), 3))
    # First, so that the caches of fonts and of compiled code stay in the real home folder.
    replay.state().to_svg()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(here)
    replay.save("~/game.json")
    replay.save_picture("~/table.svg")
    packs.write_pack(packs.read_pack("house"), "~/pack")
    assert sorted(path.name for path in home.glob("[!.]*")) == ["game.json", "pack", "table.svg"]
    assert list(here.iterdir()) == []
    assert Replay.load("~/game.json").moves == replay.moves
    assert packs.read_pack("~/pack") == packs.read_pack("house")
