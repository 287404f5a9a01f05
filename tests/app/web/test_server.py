"""What the server does with requests, good and bad."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.agents.specs import built_in_agents
from pastryzoo.app.web import routes
from pastryzoo.app.web.guards import MAX_BYTES, is_own_host
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.session import Session
from pastryzoo.envs import Replay, load
from pastryzoo.envs.registry import GAMES, Listing
from pastryzoo.envs.sweet_mess.pack import house
from tests.app.web.serving import serving
from tests.support.model_server import ModelServer
from tests.support.sampling import after
from tests.support.tables import game_at

SETUP = {"game": "patissier", "players": 2, "seat": 0, "opponents": ["random"], "options": {}}
TAKE = {"step": 0, "move": "take old"}


def deal(served, **changes):
    reply = served.ask("/api/games", SETUP | changes)
    assert reply.status == 200, reply.text
    return reply.json["key"]


def test_it_listens_on_loopback_and_its_page_may_load_nothing_from_elsewhere(served):
    assert served.server.socket.getsockname()[0] == "127.0.0.1"
    for path in ("/", "/static/main.js", "/fonts/bold.ttf", "/api/menu"):
        reply = served.ask(path)
        assert reply.status == 200
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert served.ask("/static/../routes.py").status == 404


def as_json(**changes):
    return json.dumps(TAKE | changes)


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (as_json(move="bid 3"), {}, 400, "'bid 3' is not a legal move"),
        (as_json(move="take"), {}, 400, "not a legal move"),
        (as_json(step=1), {}, 409, "moved on"),
        (as_json(step=-1), {}, 409, "moved on"),
        (as_json(step=False), {}, 400, "step"),
        (as_json(step="0"), {}, 400, "step"),
        (as_json(move=0), {}, 400, "move"),
        (as_json(move="\ud800"), {}, 400, "move"),
        (as_json(seat=1), {}, 400, "seat"),
        ('{"move": "take old"}', {}, 400, "step"),
        ("[]", {}, 400, "bad request"),
        ("", {}, 400, "not JSON"),
        ("{", {}, 400, "not JSON"),
        ("[" * 4000, {}, 400, "not JSON"),
        (b"\xff\xfe\xfa", {}, 400, "not JSON"),
        (as_json() + " " * MAX_BYTES, {}, 413, "at most 4096 bytes"),
        ([as_json().encode()], {}, 411, "Content-Length"),
        (as_json(), {"Content-Type": "text/plain"}, 415, "application/json"),
        (as_json(), {"Host": "pastry.example"}, 403, "Host"),
        (as_json(), {"Host": "localhost.pastry.example"}, 403, "Host"),
        (as_json(), {"Host": "pastry.example", "Origin": "http://pastry.example"}, 403, "Host"),
        (as_json(), {"Origin": "http://pastry.example"}, 403, "other sites"),
        (as_json(), {"Origin": "null"}, 403, "other sites"),
        (as_json(), {"Origin": "http://127.0.0.1:1"}, 403, "other sites"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_bad_move_is_refused_and_changes_nothing(served, body, headers, status, cause):
    path = f"/api/games/{deal(served)}"
    before = served.ask(path).text
    reply = served.ask(f"{path}/move", body, headers)
    assert reply.status == status
    assert cause in reply.json["error"]
    assert served.ask(path).text == before
    assert served.ask(f"{path}/move", TAKE, {"Origin": served.address[:-1]}).status == 200


@pytest.mark.parametrize("header", [{"Host": "pastry.example"}, {"Origin": "https://a.example"}])
def test_another_site_can_read_nothing(served, header):
    for path in ("/", "/static/main.js", "/api/menu", f"/api/games/{deal(served)}"):
        assert served.ask(path, headers=header).status == 403


@pytest.mark.parametrize(
    ("header", "host", "is_own"),
    [
        ("localhost:9000", "127.0.0.1", True),
        ("[::1]:9000", "::1", True),
        ("bakery:9000", "Bakery", True),
        ("192.0.2.7:9000", "0.0.0.0", True),
        ("192.0.2.7:9000", "127.0.0.1", False),
        ("pastry.example", "0.0.0.0", False),
        ("pastry.example@localhost", "127.0.0.1", False),
        ("", "127.0.0.1", False),
    ],
)
def test_which_names_the_server_answers_to(header, host, is_own):
    assert is_own_host(header, host) == is_own


def test_of_several_clicks_at_once_only_one_counts(served):
    key = deal(served)
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda _: served.ask(f"/api/games/{key}/move", TAKE), range(6))
    assert sorted(reply.status for reply in replies) == [200] + [409] * 5
    assert len(served.session(key).replay().moves) == 1


def test_nobody_moves_out_of_turn_or_after_the_end(served):
    waiting, asked = (f"/api/games/{deal(served, seat=seat)}" for seat in (1, 0))
    assert served.ask(f"{waiting}/move", TAKE).json == {"error": "it is not your move"}
    assert served.ask(f"{waiting}/hint", {"step": 0}).json == {"error": "it is not your move"}
    assert served.ask(f"{asked}/opponent", {"step": 0}).json == {"error": "no opponent is to move"}
    assert served.ask(f"{asked}/give-up", {"step": 0}).json["choices"] == []
    assert served.ask(f"{asked}/move", TAKE | {"step": 1}).json == {"error": "the game is over"}
    assert served.ask(f"{asked}/give-up", {"step": 1}).json == {"error": "the game is over"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"game": "chess"}, "unknown game"),
        ({"game": "pastryzoo.envs.patissier.game:Patissier"}, "unknown game"),
        ({"players": 5}, "num_players"),
        ({"seat": 2}, "the seat must be from 0 to 1"),
        ({"opponents": ["random"] * 2}, "need 1 opponent, not 2"),
        ({"opponents": ["ismcts:simulations=999999999"]}, "unknown opponent"),
        ({"opponents": ["guest 1"]}, "unknown opponent"),
        ({"options": {"recall": "none"}}, "recall"),
        ({"options": {"num_players": "3"}}, "unknown option"),
        ({"game": "sweet_mess", "options": {"pack": {}}}, "options.pack"),
        ({"seed": 1}, "seed"),
    ],
)
def test_a_bad_setup_is_refused(served, changes, cause):
    reply = served.ask("/api/games", SETUP | changes)
    assert reply.status == 400
    assert cause in reply.json["error"]


def test_a_request_can_name_no_class_file_or_url(served, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("open(__file__ + '.ran', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    weights = tmp_path / "agent.safetensors"
    weights.touch()
    with ModelServer() as model:
        specs = ["planted:Bot", "tests.app.web.bots:First", str(weights), f"weights:path={weights}"]
        specs += [f"sb3:path={weights}", f"llm:base_url={model.url},model=m,key_env="]
        for spec in specs:
            reply = served.ask("/api/games", SETUP | {"opponents": [spec]})
            assert reply.json["error"].startswith("unknown opponent")
    assert not (tmp_path / "planted.py.ran").exists()
    pack = {"game": "sweet_mess", "options": {"pack": str(Path(house.__path__[0]))}}
    assert served.ask("/api/games", SETUP | pack).json["error"].startswith("unknown option")


def test_the_commands_own_opponents_and_pack_are_on_the_menu():
    game, guest = game_at("sweet_mess-4-extreme"), "tests.app.web.bots:First"
    with serving(Lobby(game, 2, [guest, "random", guest])) as served:
        menu = served.ask("/api/menu").json
        assert menu["suggested"]["opponents"] == ["guest 1", "random", "guest 1"]
        offered = {name: dict(each["opponents"]["2"]) for name, each in menu["games"].items()}
        assert offered["sweet_mess"]["guest 1"] == guest
        assert set(offered["patissier"]) == set(built_in_agents(load("patissier", num_players=2)))
        key = deal(served, game="sweet_mess", seat=1, opponents=["guest 1"])
        assert served.ask(f"/api/games/{key}/opponent", {"step": 0}).json["mover"] == 1
        session = served.session(key)
        assert (session.names, session.game.pack_hash) == ([guest, "human"], game.pack_hash)
        solo = served.session(deal(served, game="sweet_mess", players=1, opponents=[]))
        assert solo.names == ["human"]
        assert served.ask("/api/games", SETUP | {"opponents": [guest]}).status == 400


def test_a_service_that_fails_leaves_the_game_as_it_was(served):
    state = load("patissier", num_players=2).new_state(0)
    path = f"/api/games/{served.seat_at(state, 1, ['tests.app.web.bots:Offline'])}"
    before = served.ask(path).text
    for _ in range(2):
        reply = served.ask(f"{path}/opponent", {"step": 0})
        assert reply.status == 503
        assert "bakery" in reply.json["error"]
        assert served.ask(path).text == before
    position = served.ask(f"{path}/opponent", {"step": 0}).json
    assert (position["mover"], position["ending"]) == (1, None)


def test_the_commands_weights_are_read_once(tmp_path):
    game, path = load("patissier", num_players=2), tmp_path / "agent.safetensors"
    shutil.copy(shipped_path(game), path)
    lobby, review = Lobby(game, 1, [str(path)], 0), Review(Replay(game.new_state(0)), str(path))
    guest = {"seat": 1, "opponents": ["guest 1"]}
    other_options = guest | {"options": {"recall": "table"}}
    with serving(lobby, review) as served:
        path.write_bytes(b"half a checkpoint")
        key = deal(served, **guest)
        assert served.ask(f"/api/games/{key}/opponent", {"step": 0}).json["mover"] == 1
        assert served.ask("/api/replays/file/frames/0?seat=0").json["policy"]
        refusal = served.ask("/api/games", SETUP | other_options).json["error"]
        assert "has changed since the server started" in refusal
    twin = Session(game, 1, ["ppo"], 0)
    twin.let_opponent_move()
    assert served.session(key).replay().moves == twin.replay().moves


@pytest.mark.filterwarnings("ignore:.*recall")
def test_unchanged_weights_can_play_with_other_options():
    game = load("patissier", num_players=2)
    with serving(Lobby(game, 1, [str(shipped_path(game))])) as served:
        key = deal(served, seat=1, opponents=["guest 1"], options={"recall": "table"})
        assert served.ask(f"/api/games/{key}/opponent", {"step": 0}).json["mover"] == 1


def test_the_menu_leaves_out_a_game_that_cannot_be_imported(monkeypatch):
    monkeypatch.setitem(GAMES, "broken", Listing("broken", 0, "no_such_package:Broken"))
    listed = Lobby(load("patissier")).menu["games"]
    assert {"broken", "petit_four", "patissier"} & listed.keys() == {"patissier", "petit_four"}


@pytest.mark.parametrize("seed", [7, None])
def test_a_seed_fixes_the_deals_and_each_deal_is_new(seed):
    seeds = []
    for _ in range(2):
        with serving(Lobby(load("patissier"), seed=seed)) as served:
            seeds += [served.session(deal(served)).replay().to_dict()["seed"] for _ in range(2)]
    assert len(set(seeds)) == (4 if seed is None else 2)
    assert (seeds[0] == "7") == (seed == 7)


def test_only_the_games_used_last_are_kept(served, monkeypatch):
    monkeypatch.setattr(routes, "MAX_GAMES", 2)
    first, second = deal(served), deal(served)
    served.ask(f"/api/games/{first}")
    third = deal(served)
    statuses = [served.ask(f"/api/games/{key}").status for key in (first, second, third)]
    assert statuses == [200, 404, 200]


def test_a_replay_refuses_a_seat_or_a_move_that_it_does_not_have():
    state = after(load("patissier", num_players=2).new_state(0), [0])
    with serving(review=Review(Replay(state))) as served:
        statuses = {
            path: served.ask(f"/api/replays/{path}").status
            for path in ("file/frames/1?seat=1", "file/frames/2", "file/frames/0?seat=2")
        }
        assert list(statuses.values()) == [200, 400, 400]
        assert served.ask("/api/replays/file/estimates/2").status == 404
        assert served.ask("/api/replays/other.json").status == 404
