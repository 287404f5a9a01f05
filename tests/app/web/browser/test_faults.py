"""The page when requests fail, the server restarts, or the person's timing is unlucky."""

import random
import threading

import pytest

from pastryzoo.app.web import routes
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.session import Session, advise
from pastryzoo.envs import Replay, load
from tests.app.web.browser.browsing import (
    forgive,
    make_move,
    point_at,
    problem,
    serving_to,
    shows,
    sit_at,
    wait_for,
    wait_for_decision,
    wait_for_frame,
)
from tests.app.web.serving import serving
from tests.support.positions import auction
from tests.support.sampling import after, play_out

either_way = pytest.mark.parametrize("is_delivered", [False, True], ids=["request", "reply"])


def start():
    return load("patissier", num_players=2).new_state(0)


def finished(name="patissier"):
    state = load(name, num_players=2).new_state(0)
    play_out(state, random.Random(0))
    return Replay(state)


def drop(page, pattern, is_delivered=False):
    """The next such request is lost, or else its reply is."""

    def lose(route):
        if is_delivered:
            route.fetch()
        route.abort()

    page.route(pattern, lose, times=1)


def view(page, served, key="file", moves=0, seat="mover"):
    page.goto(f"{served.address}#replay={key}&moves={moves}&seat={seat}")
    wait_for(page, "#loading[hidden]")


@pytest.mark.parametrize(("button", "title"), [("#show-rules", "Proud"), ("#give-up", "Give up?")])
@pytest.mark.parametrize("opponent", ["First", "Broken"])
def test_a_dialog_stays_while_a_bot_moves(page, served, monkeypatch, button, title, opponent):
    may_move, move = threading.Event(), Session.let_opponent_move
    monkeypatch.setattr(Session, "let_opponent_move", lambda self: may_move.wait() and move(self))
    key = served.seat_at(start(), 1, [f"tests.app.web.bots:{opponent}"])
    page.goto(f"{served.address}#game={key}")
    page.click(button)
    may_move.set()
    wait_for_decision(page, after=0)
    assert page.inner_text("#dialog-title:visible").startswith(title)
    if button == "#give-up":
        page.click("#confirm")
        assert ("gave up" in page.inner_text("#verdict")) == (opponent == "First")


def test_a_double_click_or_a_held_key_makes_one_move(page, served):
    session, card = sit_at(page, served, start()), '.legal[data-spot^="hand "]'
    page.focus('[data-spot="offer old"]')
    page.keyboard.down("Enter")
    wait_for_decision(page, after=0)
    page.focus(card)
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    # The second half of a double click, on what the first half brought up.
    page.hover(card)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.click("#hint")
    wait_for(page, "#hinted b")
    assert session.step == 1
    page.dblclick(card)
    wait_for_decision(page, after=1)
    own = [each.action for each in session.view().history() if each.seat == 0 and each.action]
    assert [name.split()[0] for name in own] == ["take", "play"]


@either_way
def test_a_lost_move_is_made_once(page, served, is_delivered):
    session = sit_at(page, served, start())
    drop(page, "**/move?*", is_delivered)
    make_move(page, session.view(), session.view().parse_move("take old"))
    assert "does not answer" in problem(page)
    page.click("#try-again")
    wait_for_decision(page, after=0)
    assert session.replay().moves == session.game.new_state(0).view(0).parse_move("take old")
    forgive(page, "ERR_FAILED")


@either_way
def test_a_lost_request_for_a_bots_move_is_explained_and_tried_again(page, served, is_delivered):
    key = served.seat_at(start(), 1)
    drop(page, "**/opponent?*", is_delivered)
    page.goto(f"{served.address}#game={key}")
    wait_for(page, "#retry")
    assert page.text_content("#advice").endswith("Is pastryzoo still running?")
    page.click("#retry")
    wait_for_decision(page)
    assert served.session(key).step == 1
    assert shows(page, served.session(key).state, 1)
    forgive(page, "ERR_FAILED", "409")


@pytest.mark.parametrize("lost", ["menu", "games", "games/*", "games/*/give-up?*", "*/*/file"])
def test_any_other_lost_request_can_be_tried_again(page, served, lost):
    retries = []
    drop(page, f"**/api/{lost}")
    page.goto(served.address)

    def reach(selector):
        page.wait_for_selector(f"{selector}:visible, #problem:visible")
        if page.is_visible("#problem"):
            retries.append(problem(page))
            page.click("#try-again")
        return selector

    for selector in ("#deal", "#give-up", "#confirm"):
        page.click(reach(selector))
    reach("#scores")
    with page.expect_download():
        page.click("text=Download the replay")
        if lost.endswith("file"):
            reach("#nothing")
    assert len(retries) == 1
    forgive(page, "ERR_FAILED")


@pytest.mark.parametrize("control", ["next", "run", "viewpoint"])
def test_the_viewers_controls_stay_true_when_a_request_is_lost(page, control):
    replay = finished()
    with serving_to(page, review=Review(replay)) as served:
        view(page, served, moves=5)
        wait_for(page, "#graph polyline")
        drop(page, "**/views/*/*?*")
        if control == "viewpoint":
            page.select_option("#viewpoint", "1")
        else:
            page.click(f"#{control}")
        assert "does not answer" in problem(page)
        controls = page.input_value("#scrubber"), page.input_value("#viewpoint")
        assert (*controls, page.inner_text("#run")) == ("5", "mover", "Play")
        page.click("#try-again")
        wait_for_frame(page, *((5, 1) if control == "viewpoint" else (6, "mover")))
    forgive(page, "ERR_FAILED")


def test_a_lost_graph_can_be_fetched_again(page):
    with serving_to(page, review=Review(finished())) as served:
        drop(page, "**/graph")
        page.goto(served.address)
        page.click("#try-again")
        wait_for(page, "#graph polyline")
    forgive(page, "ERR_FAILED")


def test_a_move_that_is_repeated_after_a_lost_reply_is_told_to_have_arrived(page, served):
    session = sit_at(page, served, start())
    seen = session.view()
    drop(page, "**/move?*", is_delivered=True)
    for words in ("does not answer", "had arrived"):
        point_at(page, seen, seen.parse_move("take old"))
        page.wait_for_selector(f"#problem:has-text('{words}')")
    assert session.step == 1
    forgive(page, "ERR_FAILED", "409")


def test_a_late_hint_leaves_the_bid_that_was_typed(page, served, monkeypatch):
    may_answer = threading.Event()
    monkeypatch.setattr(routes, "advise", lambda view, _: may_answer.wait() and advise(view, "ppo"))
    sit_at(page, served, auction("sealed", livres=50))
    page.click("#hint")
    page.fill("#sum-field", "47")
    may_answer.set()
    wait_for(page, "#hinted b")
    assert page.inner_text("#sum-button") == "Bid 47" != page.inner_text("#hinted b")


def test_a_bid_from_an_out_of_date_tab_gets_a_message(page, served):
    session = sit_at(page, served, auction("circuit", livres=50))
    old = session.view()
    session.play(old.parse_move("bid 2"))
    point_at(page, old, old.parse_move("bid 30"))
    assert problem(page).startswith("Your move was not made")
    page.wait_for_selector("#helpers:visible")
    assert problem(page).startswith("Your move was not made")
    assert "bids 30" not in page.inner_text("#log")
    forgive(page, "409")


def test_a_download_after_a_restart_gets_a_message(page):
    with serving() as served:
        sit_at(page, served, finished().state())
    with serving_to(page, port=served.server.port):
        page.click("text=Download the replay")
        assert "started again" in problem(page)
        page.click("#reload")
        page.wait_for_selector("#deal")
    forgive(page, "404", "ERR_CONNECTION", "ERR_SOCKET_NOT_CONNECTED")


def test_a_viewer_notices_another_server(page):
    first, second = finished(), finished("sweet_mess")
    with serving(review=Review(first)) as served:
        view(page, served, moves=5)
        wait_for(page, "#graph polyline")
    with serving_to(page, review=Review(second), port=served.server.port):
        page.click("#next")
        assert "started again" in problem(page)
        assert shows(page, first.state(5), first.state(5).current_player)
        page.click("#reload")
        wait_for_frame(page, 0)
        assert page.title().startswith("Sweet Mess")


def test_a_forfeits_cause_is_shown_to_the_offender_alone(page):
    replay = Replay(after(start(), [0]), forfeit=(0, "not among play attack, play earn"))
    with serving_to(page, review=Review(replay)) as served:
        for seat in ("1", "spectator", "0"):
            page.goto("about:blank")
            view(page, served, moves=1, seat=seat)
            page.click("#replay-scores")
            assert "forfeited" in page.inner_text("#verdict")
            assert ("play attack" in page.content()) == (seat == "0")


def test_a_rivals_large_sealed_bid_is_one_step(page):
    replay = Replay(auction("sealed", livres=150, opening=["bid +64", "bid 3"]))
    with serving_to(page, review=Review(replay)) as served:
        view(page, served, moves=2, seat="0")
        page.click("#next")
        wait_for_frame(page, 3, 0)
        assert page.inner_text("#counter") == "Move 3 of 3"
        assert page.inner_text("#log li >> nth=-1") == "player_1 makes a sealed bid"
        page.select_option("#viewpoint", "1")
        wait_for_frame(page, 4, 1)


@pytest.mark.parametrize("control", ["#viewpoint", "#pace", "#scrubber"])
def test_an_arrow_key_changes_the_move_wherever_the_focus_is(page, control):
    with serving_to(page, review=Review(finished())) as served:
        view(page, served, moves=5)
        page.select_option("#viewpoint", "0")
        wait_for_frame(page, 5, 0)
        for key, moves in (("ArrowRight", 6), ("ArrowLeft", 5), ("Home", 0)):
            page.press(control, key)
            wait_for_frame(page, moves, 0)
        assert page.input_value("#pace") == "0"


def test_the_log_has_every_line_and_stays_where_it_is_read(page):
    replay = finished("sweet_mess")
    with serving_to(page, review=Review(replay)) as served:
        view(page, served, moves=len(replay.moves) - 1, seat="0")
        page.evaluate(
            """() => new Promise((done) => {
                document.getElementById("log").addEventListener("scroll", done);
                document.getElementById("log").scrollTop = 0;
            })"""
        )
        page.click("#last")
        wait_for(page, "#replay-scores:not([hidden])")
        assert page.locator("#log li").count() == len(replay.state().history(0)) > 80
        assert page.evaluate("document.getElementById('log').scrollTop") == 0


def test_the_robots_points_are_told_in_play_and_in_the_viewer(page, served):
    state = load("sweet_mess", num_players=1, difficulty="hard").new_state(0)
    play_out(state, random.Random(0))
    sit_at(page, served, state)
    total = str(state.to_dict(0)["robot"]["score"])
    for _ in range(2):
        assert page.inner_text("#scores tbody tr:last-child td >> nth=1") == total
        assert "with a bonus of" in page.text_content("#log")
        page.keyboard.press("Escape")
        page.click("#show-rules")
        assert "robot" in page.inner_text("#dialog-body ul >> nth=0")
        page.goto(page.url.replace("#game=", "#replay=") + "&moves=99999")
        page.click("#replay-scores")
