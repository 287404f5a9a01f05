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

some_cases = pytest.mark.parametrize("case", [CASES[0], *ONE_PER_GAME], ids=repr)


def replies(served, state, seat):
    """All that the page can ask without changing the game."""
    key = served.seat_at(state, seat)
    asked = [
        served.ask(f"/api/games/{key}"),
        served.ask(f"/api/games/{key}?layout=narrow"),
        served.ask(f"/api/games/{key}/hint", {"step": 0}),
        served.ask(f"/api/games/{key}/move", {"step": 0, "move": "no such move"}),
        served.ask(f"/api/replays/{key}/file"),
    ]
    assert [reply.status for reply in asked] == [
        200,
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
            paths = ["frames/0?seat={}", "views/{}/0", "views/{}/0?layout=narrow"]
            asked = [path.format(who) for path in paths for who in (seat, "spectator")]
            seen.append([served.ask(f"/api/replays/file/{path}").json for path in asked])
            points = served.ask(f"/api/replays/file/views/{seat}/graph").json["lines"]
            seen[-1].append([[each for each in line["points"] if not each[0]] for line in points])
        assert seen[0] == seen[1]
        has_policy = seat == state.current_player and bool(served.games.file_review.network)
        assert [bool(frame["policy"]) for frame in seen[0][:-1]] == [has_policy, False] * 3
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
                for path in (
                    "",
                    "/file",
                    "/frames/0",
                    "/estimates/1",
                    "/views/1/0",
                    "/views/1/graph",
                ):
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


def whole_view(served, replay, seat):
    served.games.file_review = Review(replay)
    path = f"/api/replays/file/views/{seat}"
    frames = [served.ask(f"{path}/{moves}").text for moves in range(len(replay.moves) + 3)]
    return [*dict.fromkeys(frames), served.ask(f"{path}/graph").text]


def test_the_viewer_does_not_show_in_how_many_steps_a_rival_bid(served):
    small, large = (
        Replay(auction("sealed", livres=150, opening=opening))
        for opening in (["bid 3"], ["bid +64", "bid +64", "bid 3"])
    )
    for seat in (0, "spectator"):
        assert whole_view(served, small, seat) == whole_view(served, large, seat)
    assert whole_view(served, small, 1) != whole_view(served, large, 1)
    assert small.to_text(0) == large.to_text(0)


def test_only_the_offender_is_told_a_forfeits_cause(served):
    state = auction("sealed", livres=150)
    one, other = (Replay(state, forfeit=(0, f"not among {card}")) for card in ("earn", "attack"))
    for seat in (1, "spectator"):
        assert whole_view(served, one, seat) == whole_view(served, other, seat)
        assert (
            "attack"
            not in served.ask(f"/api/replays/file/frames/3?seat={seat}").json["ending"]["verdict"]
        )
    assert "not among attack" in "".join(whole_view(served, other, 0))
    assert one.to_text(1) == other.to_text(1)
