import json
import logging
import pickle
import sys
import traceback

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.specs import built_in_agents
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import arena_replay, play_match
from pastryzoo.envs import load
from tests.agents.llm.helpers import GAME, ask
from tests.docs.test_readme import examples
from tests.support.model_server import ModelServer, completion, first_listed_move, raw
from tests.support.positions import auction

KEY = "sk-SECRET-0123456789"


def test_the_request_has_the_rules_the_view_and_the_settings(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    state = GAME.new_state(0)
    assert ask(server, ",temperature=0.5,max_tokens=99,history=2", state)[0] == "take old"
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    system, user = (message["content"] for message in request.body.pop("messages"))
    assert request.body == {"model": "pastry:8b", "temperature": 0.5, "max_tokens": 99}
    assert GAME.rules_text() in system
    assert state.to_text(0) in user
    assert state.view(0).moves_text() in user
    assert "events:\n{}\n{}\n\n".format(*(event.text for event in state.history(0)[-2:])) in user


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_hidden_cards_do_not_change_the_request(server, name):
    state = load(name, num_players=3).new_state(0)
    for each in (state, state.resample(0, seed=5)):
        ask(server, state=each)
    assert server.requests[0].body == server.requests[1].body


@pytest.mark.parametrize(
    "reply",
    [
        "take new",
        "Not take old, since the other is better.\n\n**Move:** `take new`",
        "Move: take old\nOn second thoughts:\nFinal answer: Take New.",
        "<think>Move: take old</think>\ntake new",
        '```json\n{"reason": "cheap", "move": "take new"}\n```',
        '{"move": "take new", "reason": "cheap"}',
        "Move:\ntake new",
        "Move: take new (it is the better card)",
        "- take new: as listed",
        "I'll take the new card, because it scores.",
        "I choose `take new`.",
        "1. take old is worse\n2. take new",
        "words " * 10**4 + "\nMove: take new",
    ],
    ids=lambda reply: reply[:24],
)
def test_a_move_is_found_in_a_models_prose(server, reply):
    server.script = [reply]
    name, counts = ask(server)
    assert (name, counts["illegal_answers"]) == ("take new", 0)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Move: pass",
        "I will not take old",
        "take old or take new",
        "<think>Move: take old",
        "\x00\x1b[2J 🍰",
        raw(completion(None)),
    ],
    ids=range(7),
)
def test_an_illegal_answer_is_counted_and_asked_again(server, reply):
    server.script = [reply, "take new"]
    assert ask(server) == (
        "take new",
        {
            "requests": 2,
            "failed_requests": 0,
            "prompt_tokens": 200,
            "completion_tokens": 14,
            "illegal_answers": 1,
            "random_moves": 0,
        },
    )
    messages = server.requests[1].body["messages"]
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "user"]
    assert messages[-1]["content"].startswith("That did not work")


def test_the_number_of_a_lists_item_is_no_bid(server):
    server.script = ["These are my thoughts:\n1. Deal the cards.", "Move: bid 3"]
    name, counts = ask(server, state=auction("sealed", 20))
    assert (name, counts["illegal_answers"]) == ("bid 3", 1)


@pytest.mark.parametrize("content", ["Move: bid 1", None])
@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_an_answer_that_was_cut_off_is_counted_and_not_played(server, content, reason):
    server.script = [raw(completion(content, reason)), "Move: bid 12"]
    name, counts = ask(server, state=auction("sealed", 20))
    assert (name, counts["truncated_answers"], counts["illegal_answers"]) == ("bid 12", 1, 0)
    assert "cut off" in server.requests[1].body["messages"][-1]["content"]


def test_content_in_parts_is_read_without_its_reasoning(server):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Move: take old"}]},
        {"type": "text", "text": "Move: take "},
        {"type": "text", "text": "new"},
        {"type": "reasoning", "text": "\nMove: take old"},
    ]
    server.script = [raw(completion(parts))]
    name, counts = ask(server)
    assert (name, counts["requests"]) == ("take new", 1)


def test_after_the_last_attempt_it_moves_at_random_or_forfeits(server):
    server.usual = "no idea"
    name, counts = ask(server, ",attempts=2")
    assert name in ("take old", "take new")
    assert (counts["requests"], counts["illegal_answers"], counts["random_moves"]) == (2, 2, 1)
    with pytest.raises(ValueError, match="no legal move in 3 answers"):
        ask(server, ",fallback=forfeit")


def test_a_large_bid_takes_one_answer(server):
    state, server.usual = auction("sealed", 200), "bid 130"
    agent = make_agent(server.spec, state.game, 0)
    made = []
    while state.to_dict()["phase"] == "sealed":
        made.append(agent.act(state.view(0)))
        state.apply(made[-1])
    assert list(map(GAME.action_name, made)) == ["bid +64", "bid +64", "bid 2"]
    assert len(server.requests) == 1


def test_the_rest_of_a_bid_is_not_played_in_another_position(server):
    view, server.script = auction("sealed", 200).view(0), ["bid 70", "bid 3"]
    agent = make_agent(server.spec, GAME, 0)
    assert [GAME.action_name(agent.act(view)) for _ in range(2)] == ["bid +64", "bid 3"]


def test_a_forced_move_costs_no_request(server):
    assert ask(server, state=auction("sealed", 0, ["bid 0"]))[0] == "bid 0"
    assert not server.requests


def test_a_reply_may_lack_usage(server):
    server.script = [raw(completion("take new", usage=None))]
    name, counts = ask(server)
    assert (name, counts["prompt_tokens"]) == ("take new", 0)


def test_temporary_failures_are_retried_after_a_bounded_pause(server, pauses):
    server.script = [raw(b"", 503), raw(b"", 429, retry_after=3), raw(b"", 429, retry_after=9999)]
    name, counts = ask(server, ",retries=3")
    assert (name, counts["requests"], counts["failed_requests"]) == ("take old", 4, 3)
    assert pauses == [0.5, 3, 60]


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [
        (raw(b"", 500), 3, "HTTP 500 Internal Server Error"),
        (raw(b"", 401), 1, "HTTP 401 Unauthorized; check the key"),
        (raw(b"", 404), 1, "check base_url"),
        (raw(b"", 307, location="/elsewhere"), 1, "HTTP 307"),
        (raw(b"<html>\xff"), 3, "not a chat completion"),
        (raw(b'{"choices": []}'), 3, "not a chat completion"),
        (raw(completion({"move": 1})), 3, "not a chat completion"),
        (raw(b"[" * 10**5), 3, "not a chat completion"),
        (raw(b" " * 5 * 2**20), 3, "larger than 4 MB"),
        (raw(b"{", content_length=99), 3, "connection failed"),
        (lambda request: None, 3, "connection failed"),
    ],
    ids=range(11),
)
def test_a_failing_endpoint_is_given_up(server, pauses, reply, requests, cause):
    server.usual = reply
    with pytest.raises(ConnectionError, match=f"after {requests} requests?: .*{cause}"):
        ask(server)
    assert len(server.requests) == requests == len(pauses) + 1


def silent(request):
    request.server.closing.wait()


def trickling(request):
    request.send(b"", content_length=10**6)
    while not request.server.closing.wait(0.01):
        request.wfile.write(b" ")


@pytest.mark.parametrize("reply", [silent, trickling])
def test_a_slow_endpoint_times_out(server, pauses, reply):
    server.usual = reply
    with pytest.raises(ConnectionError, match=r"after 2 requests: no answer within 0\.2 s"):
        ask(server, ",timeout=0.2,retries=1")


@pytest.mark.parametrize(
    ("settings", "sent"), [("", KEY), (",key_env=OTHER_KEY", "other"), (",key_env=", "none")]
)
def test_the_key_comes_from_the_chosen_variable(server, monkeypatch, settings, sent):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OTHER_KEY", "other\n")
    ask(server, settings)
    assert server.requests[0].headers["Authorization"] == f"Bearer {sent}"


def test_there_is_no_default_endpoint(server, monkeypatch):
    with ModelServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        for spec in ("llm", "llm:model=m", "llm:model=m,base_url="):
            with pytest.raises(ValueError, match="base_url"):
                make_agent(spec, GAME)
        with pytest.raises(ValueError, match="model: field required"):
            make_agent(f"llm:base_url={server.url}", GAME)
        ask(server)
    assert (len(server.requests), len(other.requests)) == (1, 0)
    assert "llm" not in built_in_agents(GAME)


@pytest.mark.parametrize(
    "settings",
    [
        "model=m,base_url=http://me:SECRET@{host}/v1",
        "model=m,base_url=http://me:SECRET,SECRET=@{host}/v1",
        "model=m,base_url=http://me:SECRET/@{host}/v1",
        "model=m,base_url=http://{host}/v1?key=SECRET",
        "model=m,base_url=http://{host}/v1#SECRET",
        "model=m,base_url=http://{host}/{key}/v1",
        "model=m,base_url=http://{host}SECRET/v1",
        "model=m,base_url={host}/SECRET",
        "http://me:SECRET@{host}/v1",
        "model={key},base_url=http://{host}/v1",
        "model=m,base_url=http://{host}/v1,{key}",
        "model=m,base_url=http://{host}/v1,api_key={key}",
        "model=m,base_url=http://{host}/v1,key_env={key}",
        "model=m,base_url=http://{host}/v1,timeout=SECRET",
        "model=m,base_url=http://{host}/v1,key_env=BROKEN_KEY",
    ],
)
def test_a_spec_with_a_secret_is_refused_without_repeating_it(
    server, settings, monkeypatch, tmp_path, capsys
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("BROKEN_KEY", "SECRET\nSECRET")
    spec = "llm:" + settings.format(host=f"127.0.0.1:{server.server_port}", key=KEY)
    with pytest.raises(ValueError, match="llm") as raised:
        make_agent(spec, GAME)
    assert "SECRET" not in "".join(traceback.format_exception(raised.value))
    assert main(["arena", "patissier", "--agents", spec, "random", "--out", str(tmp_path)]) == 1
    assert "SECRET" not in "".join(capsys.readouterr())
    assert not server.requests
    assert not list(tmp_path.iterdir())


def test_the_arena_reports_counts_and_never_a_key_that_the_server_repeats(
    server, pauses, monkeypatch, tmp_path, capsys, caplog
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    caplog.set_level(logging.INFO, "matplotlib")
    caplog.set_level(logging.DEBUG)
    refusal = json.dumps({"error": {"message": f"Incorrect key: {KEY}"}}).encode()
    cut_off = raw(completion(KEY, "length"))
    server.script = [f"Move: {KEY}", first_listed_move, raw(refusal, 500), cut_off]
    command = f"arena patissier --players 2 --games 2 --workers 1 --agents random {server.spec}"
    assert main([*command.split(), "--out", str(tmp_path)]) == 0

    printed = "".join(capsys.readouterr())
    results = json.loads((tmp_path / "results.json").read_text())
    (model,) = (agent for agent in results["agents"] if agent["agent"] == server.spec)
    answers = len(server.requests) - 1
    assert answers > 20
    assert model["forfeits"] == 0
    assert model["counts"] == {
        "requests": answers + 1,
        "failed_requests": 1,
        "prompt_tokens": 100 * answers,
        "completion_tokens": 7 * answers,
        "illegal_answers": 1,
        "random_moves": 0,
        "truncated_answers": 1,
    }
    for report in (printed, (tmp_path / "report.html").read_text()):
        assert f"illegal_answers 1, prompt_tokens {100 * answers:,}" in report
        assert "truncated_answers 1" in report

    arena_replay(tmp_path, 0).save(tmp_path / "replay.json")
    assert caplog.records
    assert "SECRET" not in printed + caplog.text
    for file in tmp_path.iterdir():
        assert b"SECRET" not in file.read_bytes()
    assert b"SECRET" not in pickle.dumps(make_agent(server.spec, GAME))


def test_it_plays_sweet_mess_alone(server):
    game = load("sweet_mess", num_players=1, max_rounds=3, hands=True)
    (model,) = play_match(game, [server.spec], games=1).agents
    assert (model.forfeits, model.counts["illegal_answers"]) == (0, 0)
    assert model.counts["requests"] == len(server.requests) > 6


def test_without_the_extra_it_says_what_it_needs(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.delitem(sys.modules, "pastryzoo.agents.llm.endpoint", raising=False)
    with pytest.raises(ValueError, match="needs openai, which comes with the llm extra"):
        make_agent(server.spec, GAME)


def test_the_pages_example_runs():
    (code,) = examples("docs/language-models.md")
    exec(code, {})
