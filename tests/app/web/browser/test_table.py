"""The page, in a real headless Chromium."""

import random
import threading

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.app.web import review as reviews
from pastryzoo.app.web import routes
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.session import advise
from pastryzoo.envs import Replay, load
from pastryzoo.envs.state import moves_of
from tests.app.web.browser.browsing import (
    SCREENS,
    click,
    click_move,
    layout_faults,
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
from tests.support.positions import auction
from tests.support.sampling import play_out
from tests.support.tables import (
    HOSTILE_NAMES,
    MODULES,
    TABLES,
    decision_of,
    decisions,
    extreme_pack,
)

both_screens = pytest.mark.parametrize("screen", SCREENS)


@both_screens
@pytest.mark.parametrize(
    ("name", "opponent", "options"),
    [("patissier", "random", {}), ("sweet_mess", "heuristic", MODULES)],
)
def test_a_whole_game_is_played_by_clicking(page, name, opponent, options, tmp_path):
    with serving_to(page, Lobby(load("patissier"), seed=3)) as served:
        page.goto(served.address)
        page.check(f'[name="game"][value="{name}"]')
        page.select_option("#players", "2")
        page.select_option("#own-seat", "1")
        page.select_option("#opponents select", opponent)
        for option in options:
            page.check(f'[name="{option}"]')
        assert layout_faults(page) == []
        page.click("#deal")
        wait_for_decision(page)
        session = served.session(page.url.partition("#game=")[2])
        assert session.game.options == load(name, num_players=2, **options).options
        assert session.names == [opponent, "human"]

        clicked, met = 0, set()
        while not session.is_over:
            if (decision := decision_of(session.state)) not in met:
                met.add(decision)
                assert layout_faults(page) == [], decision
            if clicked == 10:
                page.reload()
                wait_for_decision(page)
                assert shows(page, session.state, 1)
                assert not shows(page, session.state, 0)
            click_move(page, session, advise(session.view(), "heuristic").actions)
            clicked += 1
        assert clicked > 20
        assert session.state.is_over

        assert page.locator("#log li").count() == len(session.state.history(1))
        totals = page.locator("#scores tbody tr:last-child td").all_inner_texts()
        assert list(map(int, totals)) == session.state.scores()
        assert layout_faults(page) == []
        with page.expect_download() as download:
            page.click("dialog >> text=Download the replay")
        download.value.save_as(tmp_path / "game.json")
        replay = Replay.load(tmp_path / "game.json")
        assert replay.to_dict() == session.replay().to_dict()

        page.click("dialog >> text=Review the game")
        wait_for_frame(page, 0)
        assert layout_faults(page) == []
        if page.is_phone:
            page.tap("#turn")
        wait_for(page, "#graph polyline")
        assert page.locator("#policy .played").count() == 1
        assert layout_faults(page) == []
        page.click("#last")
        wait_for_frame(page, len(replay.moves))
        assert shows(page, replay.state(), 0)


@pytest.mark.soak
@both_screens
@pytest.mark.parametrize("table", TABLES)
def test_every_kind_of_decision_fits_the_screen_and_can_be_clicked(page, served, table):
    page.goto(served.address)
    page.evaluate("document.getElementById('pace').value = 1800")
    for decision, state in decisions(table).items():
        if state.is_over:
            continue
        key = served.seat_at(state, state.current_player)
        page.evaluate(
            "key => { delete document.getElementById('table').dataset.step; location.hash = key }",
            f"game={key}",
        )
        wait_for_decision(page)
        assert layout_faults(page) == [], decision
        session = served.session(key)
        actions = moves_of(view := session.view())[0].actions
        make_move(page, view, actions)
        wait_for(page, '#table:not([data-step="0"])')
        assert session.replay().moves[len(Replay(state).moves) :][: len(actions)] == [*actions]


@pytest.mark.parametrize("screen", ["phone"])
def test_a_tap_explains_and_only_the_button_makes_the_move(page, served):
    session = sit_at(page, served, load("patissier", num_players=2).new_state(0))
    view = session.view()
    for name in ("take new", "take old", "take old"):
        control = point_at(page, view, view.parse_move(name))
        assert page.inner_text("#meaning b") == control.label
    click(page, '[data-spot^="hand "]')
    assert page.text_content('[data-spot^="hand "] title') == page.inner_text("#meaning")
    assert page.is_hidden("#confirm-move")
    assert session.step == 0
    click_move(page, session, view.parse_move("take old"))


@pytest.mark.parametrize("screen", ["phone"])
def test_four_players_of_sweet_mess_fit_a_phone(page, served):
    positions = decisions("sweet_mess-4-modules")
    sit_at(page, served, positions["pay"])
    assert layout_faults(page) == []
    in_view = """() => [...document.querySelectorAll(".legal")].some((spot) => {
        const { x, y, width, height } = spot.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === spot;
    })"""
    assert page.evaluate(in_view)
    sit_at(page, served, positions["over"])
    assert page.locator("#scores thead th").count() == 4
    assert layout_faults(page) == []


def test_a_game_without_a_drawing_is_played_with_words_and_buttons(page, served):
    session = sit_at(page, served, load("petit_four").new_state(0))
    assert page.text_content("#picture pre") == session.view().to_text()
    while not session.is_over:
        click_move(page, session, session.view().legal_actions()[:1])
    assert page.is_visible("#scores")


def test_the_lobby_says_what_each_opponent_is(page, served):
    page.goto(served.address)
    for game in ("patissier", "sweet_mess", "petit_four"):
        page.check(f'[name="game"][value="{game}"]')
        said = []
        for index in range(page.locator("#opponents select >> nth=0 >> option").count()):
            page.select_option("#opponents select", index=index)
            said.append(page.inner_text("#opponents small"))
        assert all(said)
        assert len(set(said)) == len(said) > 2


def test_rules_hints_large_bids_and_giving_up(page, served):
    session = sit_at(page, served, auction("sealed", livres=150))
    page.click("#show-rules")
    assert "Bids go from the host's left" in page.inner_text("#dialog-body")
    page.keyboard.press("Escape")

    page.click("#hint")
    wait_for(page, "#hinted b")
    hint = advise(session.view(), "champion")
    assert page.inner_text("#hinted").startswith("champion suggests")
    assert page.inner_text("#hinted b") == page.inner_text("#sum-button") == hint.name.capitalize()
    page.fill("#sum-field", "151")
    assert page.is_disabled("#sum-button")
    click_move(page, session, session.view().parse_move("bid 140"))
    assert "player_0 shows a bid of 140" in page.inner_text("#log")

    step = session.step
    page.click("#show-moves")
    assert page.locator("#moves button").count() == len(moves_of(session.view()))
    page.click("#moves button")
    wait_for_decision(page, after=step)

    assert page.is_hidden("#download")
    page.click("#give-up")
    page.click("#confirm")
    assert page.inner_text("#verdict") == "player_0 (you) forfeited: gave up"


def test_a_slow_hint_or_network_is_explained_and_the_game_goes_on(page, served, monkeypatch):
    is_compiled = threading.Event()

    def slowly(function):
        return lambda *arguments: is_compiled.wait(600) and function(*arguments)

    def wait_for_notice(selector):
        wait_for(page, selector)
        page.evaluate("document.getAnimations().forEach((delay) => delay.finish())")
        assert "compiles" in page.inner_text(selector)

    monkeypatch.setattr(routes, "advise", slowly(lambda view, _: advise(view, "heuristic")))
    monkeypatch.setattr(Review, "assessment", slowly(Review.assessment))
    session = sit_at(page, served, load("patissier", num_players=2).new_state(0))
    page.click("#hint")
    wait_for_notice("#hinted .busy")
    click_move(page, session, session.view().parse_move("take old"))
    assert page.is_hidden("#hinted")
    for button in ("#give-up", "#confirm", "dialog >> text=Review the game"):
        page.click(button)
    wait_for_notice("#loading:not([hidden])")
    is_compiled.set()
    wait_for(page, "#loading[hidden]")
    assert page.locator("#policy li").count() == 2


def test_an_opponent_whose_service_fails_can_be_asked_again(page, served):
    state = load("patissier", num_players=2).new_state(0)
    key = served.seat_at(state, 1, ["tests.app.web.bots:Offline"])
    page.goto(f"{served.address}#game={key}")
    for _ in range(2):
        wait_for(page, "#retry, #table[data-step] #after:not([hidden])")
        assert "the <b>bakery</b> is closed" in page.inner_text("#advice")
        assert "could not move" in page.inner_text("#task")
        page.click("#retry")
    wait_for_decision(page)
    assert served.session(key).mover == 1
    assert ["503" in fault for fault in page.faults] == [True, True]
    page.faults.clear()


def test_a_page_that_has_fallen_behind_catches_up_and_makes_no_move(page, served):
    session = sit_at(page, served, load("patissier", num_players=2).new_state(0))
    session.play(session.view().parse_move("take old"))
    page.focus('[data-spot="offer new"]')
    page.keyboard.press("Enter")
    assert problem(page).startswith("Your move was not made")
    assert page.inner_text("#task") == "Play a card"
    assert len(session.replay().moves) == 1
    assert "409" in page.faults.pop()

    page.goto(f"{served.address}#game=gone")
    page.wait_for_selector("#deal")
    assert "does not have that game" in problem(page)
    assert "404" in page.faults.pop()


def test_the_replay_viewer(page):
    state = load("patissier", num_players=2).new_state(0)
    play_out(state, random.Random(0))
    replay, network = Replay(state), make_agent("ppo", state.game)
    with serving_to(page, review=Review(replay)) as served:
        page.goto(served.address)
        wait_for_frame(page, 0)
        page.keyboard.press("ArrowRight")
        wait_for_frame(page, 1)
        page.fill("#scrubber", "40")
        wait_for_frame(page, 40)
        mover = replay.state(40).current_player
        assert shows(page, replay.state(40), mover)
        chances, shares, _ = network.assess(replay.state(40).view(mover))
        assert page.inner_text("#policy .played").endswith(f"{chances[replay.moves[40]]:.1%}")
        assert page.inner_text("#policy li >> nth=0").endswith(f"{chances.max():.1%}")
        graphed = dict(served.ask(f"/api/replays/file/estimates/{mover}").json["points"])
        assert graphed[40] == pytest.approx(shares, abs=1e-4)
        wait_for(page, "#graph polyline")
        lines = [each.get_attribute("points") for each in page.locator("#graph polyline").all()]
        assert sum(len(line.split()) for line in lines) == len(replay.moves)
        assert layout_faults(page) == []

        page.select_option("#viewpoint", str(1 - mover))
        wait_for_frame(page, 40, 1 - mover)
        page.reload()
        wait_for(page, "#graph polyline")
        wait_for(page, "#picture svg")
        assert shows(page, replay.state(40), 1 - mover)
        assert page.locator("#policy li").count() == 0

        page.fill("#scrubber", str(len(replay.moves) - 2))
        page.click("#run")
        page.click("#replay-scores")
        assert page.inner_text("#verdict") == replay.to_text().splitlines()[-1]


def hostile_pack():
    pack = extreme_pack()
    for recipe in pack["recipes"]:
        recipe["name"] = HOSTILE_NAMES[0]
    return pack


def test_names_from_packs_and_replays_stay_text(page, monkeypatch):
    monkeypatch.setattr(reviews, "DEFAULT_NETWORK", "none such")
    hostile, state = HOSTILE_NAMES[0], load("sweet_mess", pack=hostile_pack()).new_state(0)
    replay = Replay(state, agents=[hostile] * 4, forfeit=(1, hostile))
    with serving_to(page, review=Review(Replay.from_dict(replay.to_dict()))) as served:
        page.goto(served.address)
        page.click("#replay-scores")
        assert "no trained network" in page.inner_text("#graph-title")
        assert hostile in page.inner_text("#verdict")
        assert hostile[-18:] in page.text_content("#seats")
        assert hostile in page.get_attribute("#seats li", "title")
        assert page.locator("script, img").count() == 2

        sit_at(page, served, state)
        assert hostile in page.text_content("#log")
        assert hostile in page.text_content("#picture")
        assert page.locator("script, img").count() == 2
