"""No reply depends on what its seat cannot know."""

import random

import pytest

from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.review import Review
from pastryzoo.envs import Replay, load
from tests.app.web.serving import serving
from tests.app.web.test_server import deal
from tests.envs.battery.test_hidden import disguised
from tests.support.cases import CASES, ONE_PER_GAME
from tests.support.positions import auction
from tests.support.sampling import seated_positions

DRAWN = [case for case in (CASES[0], *ONE_PER_GAME) if case.game.parts.drawing]
some_cases = pytest.mark.parametrize("case", DRAWN, ids=repr)


def replies(served, state, seat):
    """All that the page can ask without changing the game."""
    key = served.seat_at(state, seat)
    asked = [
        served.ask(f"/api/games/{key}"),
        served.ask(f"/api/games/{key}/hint", {"step": 0}),
        served.ask(f"/api/games/{key}/move", {"step": 0, "move": "no such move"}),
        served.ask(f"/api/replays/{key}/file"),
    ]
    assert [reply.status for reply in asked] == [
        200,
        200 if seat == state.current_player else 400,
        400,
        409,
    ]
    return [reply.text for reply in asked]


@some_cases
def test_changing_hidden_facts_changes_no_reply(served, case):
    rng, rivals_see_a_change = random.Random(0), False
    for state, seat in seated_positions(case):
        if state.is_over:
            continue
        twin, rival = disguised(case, state, seat, rng), (seat + 1) % case.game.num_players
        assert replies(served, twin, seat) == replies(served, state, seat)
        if not rivals_see_a_change:
            rivals_see_a_change = replies(served, twin, rival) != replies(served, state, rival)
    assert rivals_see_a_change


@some_cases
def test_a_replay_shows_a_seat_or_a_spectator_no_more_than_they_saw(served, case):
    rng, policies = random.Random(0), 0
    for state, seat in [each for each in seated_positions(case) if not each[0].is_over][:8]:
        seen = []
        for world in (state.clone(), disguised(case, state, seat, rng)):
            # A move follows, since a replay's last frame has the scores, which are shown to all.
            world.apply(world.legal_actions()[0])
            served.games.file_review = Review(Replay(world))
            path = "/api/replays/file/frames/0?seat="
            seen.append([served.ask(f"{path}{who}").json for who in (seat, "spectator")])
        assert seen[0] == seen[1]
        assert [bool(frame["policy"]) for frame in seen[0]] == [seat == state.current_player, False]
        policies += seat == state.current_player
    assert 0 < policies < 8


def test_the_seed_and_the_replay_are_kept_back_until_the_end():
    seed = 0x9E3779B97F4A7C15
    with serving(Lobby(load("patissier"), seed=seed)) as served:
        key = deal(served)
        heard = [served.ask("/api/menu"), served.ask(f"/api/games/{key}")]
        position = heard[-1].json["position"]
        while not position["ending"]:
            if position["step"] % 20 == 0:
                for path in ("", "/file", "/frames/0?seat=1", "/estimates/1"):
                    heard.append(served.ask(f"/api/replays/{key}{path}"))
                    assert heard[-1].status == 409
            verb, body = "opponent", {"step": position["step"]}
            if position["choices"]:
                verb, body["move"] = "move", position["choices"][0]["move"]
            heard.append(served.ask(f"/api/games/{key}/{verb}", body))
            position = heard[-1].json
        everything = key + "".join(f"{reply.headers}{reply.text}" for reply in heard)
        assert str(seed) not in everything
        assert f"{seed:x}" not in everything.lower()
        assert served.ask(f"/api/replays/{key}/file").json["seed"] == str(seed)


def test_a_reply_does_not_show_in_how_many_steps_a_rival_bid(served):
    replay, seen, lengths = Replay(auction("sealed", livres=150)), [], []
    before_the_bid = replay.state(len(replay.moves) - 1)
    for bidder in ("First", "Last"):
        key = served.seat_at(before_the_bid, 0, [f"tests.app.web.bots:{bidder}"])
        seen.append(served.ask(f"/api/games/{key}/opponent", {"step": 0}).json)
        lengths.append(len(served.session(key).replay().moves))
    assert lengths[1] == lengths[0] + 2
    assert seen[0] == seen[1]
    assert seen[0]["log"][-1] == [1, "player_1 makes a sealed bid"]
