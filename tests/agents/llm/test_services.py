"""What real services do, and what becomes of a run when one fails."""

import csv
import socket
import time
from email.utils import formatdate

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.llm.endpoint import _is_home
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from tests.agents.llm.helpers import GAME, ask
from tests.support.model_server import completion, error, first_listed_move, raw

TOO_LONG = error(400, message="SECRET", code="context_length_exceeded")


@pytest.mark.parametrize(
    ("headers", "pause"),
    [
        ({"retry_after": 2.5}, 2.5),
        ({"retry_after_ms": 1500, "retry_after": 9}, 1.5),
        ({"retry_after_ms": "soon", "retry_after": 9}, 9),
        ({"retry_after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0.5),
        ({"retry_after": "Wed, 21 Oct 99999999999 07:28:00 GMT"}, 0.5),
        ({"retry_after": "nan"}, 0.5),
        ({"retry_after": -4}, 0.5),
        ({"retry_after": "inf"}, 60),
    ],
)
def test_the_pause_is_what_the_server_asks_for(server, pauses, headers, pause):
    server.script = [raw(b"", 429, **headers)]
    ask(server)
    assert pauses == [pause]


def test_retry_after_may_be_a_date(server, pauses):
    before = time.time()
    until = int(before) + 59
    server.script = [raw(b"", 503, retry_after=formatdate(until, usegmt=True))]
    ask(server)
    assert until - time.time() <= pauses[0] <= until - before


def test_a_model_that_wants_max_completion_tokens_gets_it(server):
    message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    server.script = [error(400, message=message), "no move"]
    ask(server, ",max_tokens=50,retries=0")
    ask(server, ",max_completion_tokens=60")
    assert [
        {name: value for name, value in request.body.items() if name.startswith("max")}
        for request in server.requests
    ] == [{"max_tokens": 50}, *[{"max_completion_tokens": 50}] * 2, {"max_completion_tokens": 60}]
    server.usual = error(400, message=message)
    with pytest.raises(ConnectionError, match="HTTP 400"):
        ask(server, ",max_tokens=50")


@pytest.mark.parametrize(
    ("is_home", "settings", "is_sent"),
    [(False, "", False), (True, ",key_env=", False), (True, "", True)],
)
def test_openais_variables_go_only_to_their_own_server(
    server, monkeypatch, is_home, settings, is_sent
):
    monkeypatch.setenv("OPENAI_ORG_ID", "SECRET-org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "SECRET-project")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: SECRET\nAuthorization: Bearer SECRET")
    if is_home:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    ask(server, settings)
    assert str(server.requests[0].headers).count("SECRET") == (4 if is_sent else 0)


def test_without_a_base_url_the_variables_are_for_openai_alone(server):
    assert _is_home("https://api.openai.com/v1")
    assert _is_home("https://eu.api.openai.com/v1")
    assert not _is_home("http://api.openai.com/v1")
    assert not _is_home("https://api.openai.com.example/v1")


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [
        (TOO_LONG, 1, "prompt is too long"),
        (error(400, message="request exceeds the available context size"), 1, "prompt is too long"),
        (error(429, code="insufficient_quota"), 1, "quota is used up"),
        (raw(completion("Move: take old", "error")), 3, "aborted"),
    ],
)
def test_a_failure_is_named_in_our_own_words(server, pauses, reply, requests, cause):
    server.usual = reply
    with pytest.raises(ConnectionError, match=f"after {requests} request.*{cause}") as raised:
        ask(server)
    assert "SECRET" not in str(raised.value)


@pytest.mark.parametrize(
    ("variable", "value"), [("MY_KEY", ""), ("SSL_CERT_FILE", "no-such-file.pem")]
)
def test_a_broken_environment_is_not_the_agents_fault(server, pauses, monkeypatch, variable, value):
    monkeypatch.setenv("MY_KEY", "key")
    agent = make_agent(f"{server.spec},key_env=MY_KEY", GAME)
    monkeypatch.setenv(variable, value)
    with pytest.raises(ConnectionError):
        agent.act(GAME.new_state(0).view(0))


def words(messages):
    return sum(len(message["content"].split()) for message in messages)


def like_ollama(context, answers, *, cuts_to=None, written=7, fingerprint="fp_ollama"):
    """With a token for each word. It drops the oldest turns first, and then cuts tokens."""

    def reply(request):
        system, *turns = request.body["messages"]
        answer = answers[len(turns) // 2]
        while len(turns) > 1 and words([system, *turns]) > context:
            turns.pop(0)
        read = words([system, *turns])
        read = read if read <= context else cuts_to or context
        usage = {"prompt_tokens": read, "completion_tokens": written}
        request.send(completion(answer, usage=usage, system_fingerprint=fingerprint))

    return reply


@pytest.fixture
def prompt(server):
    """Its length in words."""
    ask(server)
    return words(server.requests.pop().body["messages"])


def test_a_prompt_that_is_cut_in_silence_is_noticed(server, prompt):
    move = ["take new"]
    for server.usual in (
        like_ollama(prompt - 1, move),
        like_ollama(prompt - 1, move, cuts_to=prompt // 2),
        like_ollama(512, move, fingerprint=None),
        like_ollama(prompt + 50, move, written=51),
        like_ollama(prompt + 20, ["no move", *move]),
    ):
        with pytest.raises(ConnectionError, match=r"dropped part.*OLLAMA_CONTEXT_LENGTH"):
            ask(server)


def test_a_prompt_that_just_fits_is_played(server, prompt):
    server.usual = like_ollama(prompt + 50, ["take new"], written=50)
    name, counts = ask(server)
    assert (name, counts["requests"]) == ("take new", 2)
    assert server.requests[1].body["max_tokens"] == 1


def test_a_prompt_may_have_the_length_of_a_usual_context(server):
    server.script = [
        raw(completion(move, usage={"prompt_tokens": read, "completion_tokens": 7}))
        for move, read in (("take new", 4096), ("take old", 4103))
    ]
    assert ask(server)[0] == "take new"


def arena(spec, folder):
    command = f"arena petit_four --games 8 --workers 1 --seed 0 --agents random {spec}"
    return main([*command.split(), "--out", str(folder)])


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (raw(b"", 401), "HTTP 401"),
        (raw(b"", 404), "HTTP 404"),
        (TOO_LONG, "prompt is too long"),
        (lambda request: None, "connection failed"),
    ],
    ids=["401", "404", "context", "down"],
)
def test_an_outage_stops_an_arena_which_resumes(server, pauses, tmp_path, capsys, failure, cause):
    assert arena(server.spec, tmp_path / "calm") == 0
    needed = len(server.requests)
    server.script, server.usual = [first_listed_move] * (needed - 1), failure
    capsys.readouterr()
    assert arena(server.spec, tmp_path / "stopped") == 1
    assert cause in capsys.readouterr().err

    server.usual, server.requests = first_listed_move, []
    assert arena(server.spec, tmp_path / "stopped") == 0
    assert 0 < len(server.requests) < needed
    calm, resumed = ((tmp_path / name / "games.csv").read_text() for name in ("calm", "stopped"))
    assert resumed == calm
    assert not any(row["forfeit"] for row in csv.DictReader(resumed.splitlines()))


def test_a_match_with_no_server_stops_and_a_model_with_no_move_forfeits(server, pauses):
    game = load("petit_four")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        spec = f"llm:base_url=http://127.0.0.1:{deaf.getsockname()[1]}/v1,model=m,timeout=5"
        with pytest.raises(ConnectionError, match="the llm endpoint failed"):
            play_match(game, [spec, "random"], games=2, workers=1)
    server.usual = "no idea"
    result = play_match(game, [f"{server.spec},fallback=forfeit", "random"], games=2, workers=1)
    assert result.agents[0].forfeits == 2


def test_a_time_limit_does_not_turn_a_services_pause_into_a_forfeit(server, pauses):
    server.script = [raw(b"", 503, **{"Retry-After": "10"})]
    result = play_match(load("petit_four"), [server.spec, "random"], games=2, move_seconds=1e-6)
    assert (result.agents[0].forfeits, pauses) == (0, [10])
