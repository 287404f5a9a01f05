"""`pastryzoo play` and `pastryzoo replay --web`."""

import contextlib
import io
import multiprocessing
import os
import shutil
import signal
import socket
import threading
import webbrowser

import pytest

from pastryzoo.agents.network import shipped
from pastryzoo.app.cli import main
from pastryzoo.app.commands import browser, terminal_play
from pastryzoo.app.web.lobby import Lobby, Setup
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.session import Session, advise
from pastryzoo.benchmarks import run_arena
from pastryzoo.envs import Replay, load
from tests.app.web.serving import Served
from tests.support.positions import auction

DUEL = "play patissier --players 2 --seed 5 --terminal"


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved = Replay(auction("sealed", livres=20))
    saved.save("saved.json")
    shutil.copy(shipped.shipped_path(saved.game), "own.safetensors")


@pytest.fixture
def typing(monkeypatch, capsys):
    def run(command, lines):
        typed = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        assert main([*command.split(), "--out", "game.json"]) == 0
        return capsys.readouterr().out, Replay.load("game.json")

    return run


@pytest.mark.parametrize(
    ("name", "players", "seat"), [("patissier", 3, 2), ("sweet_mess", 1, 0), ("petit_four", 2, 1)]
)
def test_a_whole_game_in_the_terminal(typing, name, players, seat):
    twin, lines = Session(load(name, num_players=players), seat, [], 5), []
    while not twin.is_over:
        if twin.mover == seat:
            move = advise(twin.view(), "heuristic" if twin.game.parts.heuristic else "random")
            lines.append(move.name.upper())
            twin.play(move.actions)
        else:
            twin.let_opponent_move()
    command = f"play {name} --players {players} --seat {seat} --seed 5 --terminal"
    printed, replay = typing(command, lines)
    assert replay.to_dict() == twin.replay().to_dict()
    *_, total, verdict, _ = printed.splitlines()
    assert list(map(int, total.split()[1 : players + 1])) == twin.state.scores()
    assert verdict == replay.to_text().splitlines()[-1]
    told = twin.game._with_points
    own = {told(event.text) for event in twin.state.history(seat)}
    others = {told(each.text) for other in range(players) for each in twin.state.history(other)}
    assert {line.lstrip("> ") for line in printed.splitlines()} & others == own


def test_words_that_are_no_move_cost_nothing(typing):
    lines = ["", "rules", "table", "moves", "hint", "take", "bid 3", "\udcff\x1b[2J", "old", "quit"]
    printed, replay = typing(DUEL, [*lines, "never read"])
    hint = advise(replay.state(0).view(0), "champion").name
    for words in (
        "## Auctions",
        f"champion suggests: {hint}",
        "could mean",
        "'bid 3' is not legal now",
    ):
        assert words in printed
    assert "\x1b" not in printed
    assert replay.to_dict()["moves"] == ["take old"]
    assert "not played to its end" in printed


def test_a_narrow_terminal_gets_whole_words_and_the_news_after_the_table(typing, monkeypatch):
    wide, _ = typing(DUEL, ["rules"])
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    narrow, _ = typing(DUEL, ["rules"])
    assert max(map(len, narrow.splitlines())) <= 60 < max(map(len, wide.splitlines()))
    assert narrow.split() == wide.split()
    assert wide.index("Popularity:") < wide.index("player_0 turns up") < wide.index("Take a card:")


def test_the_replay_is_saved_at_the_end_of_input_and_at_ctrl_c(typing, monkeypatch):
    assert typing(DUEL, ["take new"])[1].to_dict()["moves"] == ["take new"]
    answers = ["take old"]

    def interrupt(prompt):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop()

    monkeypatch.setattr("builtins.input", interrupt)
    assert main([*DUEL.split(), "--out", "game.json"]) == 130
    assert Replay.load("game.json").to_dict()["moves"] == ["take old"]


def test_an_opponent_that_fails_forfeits(typing):
    opponents = "--opponent tests.app.web.bots:Broken --opponent random"
    printed, replay = typing(f"play patissier --seat 1 {opponents} --terminal", [])
    assert replay.agents == ["tests.app.web.bots:Broken", "human", "random"]
    assert "player_0 forfeited: raised RuntimeError in bots.py, line " in printed
    assert r": <b>out of flour</b>\x1b[2J" in printed


OFFLINE = f"{DUEL} --opponent tests.app.web.bots:Offline --seat 1"


def test_a_service_that_fails_is_asked_again_and_forfeits_nothing(typing):
    _, undisturbed = typing(OFFLINE.replace("Offline", "First"), ["quit"])
    printed, replay = typing(OFFLINE, ["", "", "quit"])
    assert printed.count("Press Enter to try again") == 2
    assert replay.forfeit is None
    assert replay.moves == undisturbed.moves != []


def test_leaving_during_an_outage_saves_an_unfinished_game_and_fails(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert main([*OFFLINE.split(), "--out", "game.json"]) == 1
    assert "the <b>bakery</b> is closed" in capsys.readouterr().err
    assert Replay.load("game.json").to_dict()["ending"]["kind"] == "unfinished"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_the_replay_is_saved_when_the_terminal_is_closed_or_the_game_is_killed(name, monkeypatch):
    answers, number = ["take old"], getattr(signal, name)

    def answer(prompt):
        if not answers:
            assert signal.getsignal(number) is not signal.SIG_DFL
            signal.raise_signal(number)
        return answers.pop()

    monkeypatch.setattr("builtins.input", answer)
    before = signal.signal(number, signal.SIG_DFL)
    try:
        assert main([*DUEL.split(), "--out", "game.json"]) == 130
    finally:
        assert signal.signal(number, before) is signal.SIG_DFL
    assert Replay.load("game.json").to_dict()["moves"] == ["take old"]


def test_an_opponent_that_changes_folder_does_not_move_the_replay(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert main([*OFFLINE.replace("Offline", "Wanderer").split(), "--out", "game.json"]) == 0
    assert list(tmp_path.rglob("game.json")) == [tmp_path / "game.json"]


def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, monkeypatch):
    home = tmp_path / "home"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr("sys.stdin", io.StringIO())
    for command in (
        f"{DUEL} --out ~/game.json",
        "replay ~/game.json --out ~/copy.json --picture ~/end.svg",
        "pack new ~/pack",
        "pack check ~/pack",
    ):
        assert main(command.split()) == 0
    assert sorted(os.listdir(home)) == ["copy.json", "end.svg", "game.json", "pack"]
    assert not (tmp_path / "~").exists()


def test_replay_saves_all_its_outputs_before_it_prints(monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise BrokenPipeError

    monkeypatch.setattr("sys.stdout", Closed())
    assert main(["replay", "saved.json", "--picture", "end.svg", "--out", "copy.json"]) == 141
    assert {"end.svg", "copy.json"} <= set(os.listdir())


def test_a_saved_replay_is_not_passed_off_as_one_seats_view(capsys):
    assert main(["replay", "saved.json", "--seat", "1", "--out", "copy.json"]) == 0
    assert "copy.json has the whole game" in capsys.readouterr().err


def test_a_hint_is_a_whole_move():
    assert (
        advise(auction("sealed", livres=150).view(0), "tests.app.web.bots:Last").name == "bid 150"
    )


def test_a_slow_hint_says_why(typing, monkeypatch):
    said, has_explained = [], threading.Event()

    def say(text=""):
        said.append(text)
        if "compiles" in text:
            has_explained.set()

    def slow(view, adviser):
        assert has_explained.wait(600)
        return advise(view, "heuristic")

    for name, value in {"say": say, "advise": slow, "_NOTICE_DELAY": 0}.items():
        monkeypatch.setattr(terminal_play, name, value)
    typing(DUEL, ["hint"])
    assert said[said.index(terminal_play._FIRST_HINT) + 1].startswith("champion suggests")


@pytest.mark.parametrize(("name", "fewest"), [("patissier", 2), ("sweet_mess", 1)])
def test_hints_and_reviews_use_the_shipped_weights(name, fewest, tmp_path, monkeypatch):
    def judges(players):
        session = Session(load(name, num_players=players), 0, [], 0)
        return session.adviser, Review(session.replay()).network

    assert {judges(players) for players in range(fewest, 5)} == {("champion", "ppo")}
    # As for a game that has just been added.
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    assert judges(2) == ("ismcts", None)


@pytest.mark.parametrize(
    ("command", "path", "expected"),
    [
        (
            "play patissier --players 3 --seat 1 --opponent greedy",
            "/api/menu",
            {
                "suggested": {
                    "game": "patissier",
                    "players": 3,
                    "seat": 1,
                    "opponents": ["greedy"] * 2,
                }
            },
        ),
        (
            "replay saved.json --web --network own.safetensors",
            "/api/replays/file",
            {"moves": 3, "network": "own.safetensors"},
        ),
        ("replay run --web", "/api/arena", {"games": 4, "has_report": True}),
    ],
)
def test_the_command_serves_the_page_and_opens_it(command, path, expected, monkeypatch, capsys):
    started, seen, listen = [], [], browser.listen
    run_arena(load("patissier", num_players=2), ["random", "hoarder"], "run", games=4, workers=1)

    def record(lobby, games, *place):
        started.append(Served(listen(lobby, games, *place), games))
        return started[0].server

    def visit(address):
        try:
            seen.extend([address, started[0].ask(path).json])
        finally:
            started[0].server.shutdown()

    monkeypatch.setattr(browser, "listen", record)
    monkeypatch.setattr(webbrowser, "open", visit)
    assert main(command.split()) == 0
    address, reply = seen
    assert address.startswith("http://127.0.0.1:")
    assert address in capsys.readouterr().out
    assert {key: reply[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play patissier --seat 4", "the seat must be from 0 to 3"),
        ("play patissier --opponent herustic", "did you mean 'heuristic'"),
        ("play patissier --players 2 --opponent random --opponent random", "need 1 opponent"),
        ("play sweet_mess --players 1 --opponent random --terminal", "solo"),
        ("play patissier --seed -1", "a seed must be"),
        ("play patissier --move-seconds 0", "must be above 0"),
        ("play patissier --port 70000", "the port must be"),
        ("play patissier --port TAKEN", "Address already in use"),
        ("play patissier --out game.json", "needs --terminal"),
        ("play patissier --terminal --port 1", "no meaning with --terminal"),
        ("play patissier --terminal --out saved.json/game.json", "Not a directory"),
        ("replay saved.json --picture end.svg --out saved.json/copy.json", "Not a directory"),
        ("replay saved.json --picture end.svg --out end.svg", "would overwrite the replay"),
        ("replay saved.json --no-browser", "need --web"),
        ("replay saved.json --web --seat 1", "choose the seat on the page"),
        ("replay saved.json --web --network random", "gives no move probabilities"),
    ],
)
def test_a_mistake_is_one_line_before_anything_starts(command, cause, capsys, monkeypatch):
    monkeypatch.setattr(browser, "address_of", lambda server: pytest.fail("it began to serve"))
    with contextlib.closing(socket.create_server(("127.0.0.1", 0))) as taken:
        assert main(command.replace("TAKEN", str(taken.getsockname()[1])).split()) == 1
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert cause in line
    assert not printed.out


def test_an_opponent_that_hangs_forfeits(typing):
    command = f"{DUEL} --opponent tests.app.web.bots:Stuck --seat 1 --move-seconds 0.2"
    assert typing(command, [])[1].forfeit == (0, "took more than 0.2 s for a move")


def test_a_timed_opponent_plays_alike_and_its_process_ends_with_the_game():
    game, specs = load("patissier", num_players=2), ["tests.app.web.bots:First"]
    setup = Setup(game="patissier", players=2, seat=1, opponents=["guest 1"], options={})
    before = set(multiprocessing.active_children())
    timed, plain = (Lobby(game, 1, specs, 5, seconds).deal(setup) for seconds in (60, None))
    assert len(set(multiprocessing.active_children()) - before) == 1
    for session in (timed, plain):
        session.let_opponent_move()
        session.give_up()
    assert timed.replay().to_dict() == plain.replay().to_dict()
    assert set(multiprocessing.active_children()) <= before
