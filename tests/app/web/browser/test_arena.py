"""From an arena's list to a game, and to where it was lost."""

import pytest

from pastryzoo.app.web.arena.folder import Arena
from pastryzoo.benchmarks import arena_replay
from tests.app.web.arenas import AGENTS, arena_folder, stored_games
from tests.app.web.browser.browsing import (
    SCREENS,
    layout_faults,
    serving_to,
    shows,
    wait_for,
    wait_for_frame,
)


def listed(page, count):
    page.wait_for_selector(f"#found:text-matches('^{count} games?,')")
    return [int(each) for each in page.locator("#rows a").all_inner_texts()]


@pytest.mark.parametrize("screen", SCREENS)
def test_a_lost_game_is_found_opened_and_left(page, tmp_path_factory):
    folder = arena_folder(tmp_path_factory)
    games, name = stored_games(folder), [*AGENTS][1]
    lost = [each for each in games if name in each.agents and not each.share_of(name)]
    with serving_to(page, arena=Arena(folder)) as served:
        page.goto(served.address)
        assert listed(page, len(games)) == list(range(50))
        assert layout_faults(page) == []
        page.click("#later-page")
        page.wait_for_url("**page=2")
        assert listed(page, len(games))[0] == 50

        page.click("#records tr:nth-child(3) td:nth-child(4) a")
        assert listed(page, len(lost)) == [each.number for each in lost][:50]
        page.select_option("[name=forfeit]", "none")
        page.wait_for_url("**forfeit=none")
        page.click("#rows [name=margin]")
        page.wait_for_url("**sort=margin")
        worst = min((each for each in lost if not each.offender), key=lambda g: g.margin_of(name))
        address, rows = page.url, page.inner_text("#rows")

        page.click("#rows tbody tr td:nth-child(2)")
        seat = worst.agents.index(name)
        page.wait_for_url(f"**#replay=game-{worst.number}&moves=0&seat={seat}")
        page.click("#next")
        wait_for_frame(page, 1, seat)
        page.reload()
        wait_for(page, "#picture svg")
        assert shows(page, arena_replay(folder, worst.number).state(1), seat)
        page.go_back()
        page.wait_for_selector("#rows a")
        assert (page.url, page.inner_text("#rows")) == (address, rows)
        assert page.input_value("[name=forfeit]") == "none"

        page.click("#report-tab")
        assert name in page.frame_locator("#report").locator("body").inner_text()
        page.go_back()
        page.wait_for_selector("#rows a")
        assert page.url == address


@pytest.mark.parametrize("screen", SCREENS)
def test_the_graph_has_axes_names_and_marks_that_lead_to_their_moves(page, tmp_path_factory):
    with serving_to(page, arena=Arena(arena_folder(tmp_path_factory))) as served:
        rows = served.ask("/api/arena/games?agent=1&forfeit=none").json["rows"]
        key, seat = f"game-{rows[0]['game']}", rows[0]["seat"]
        marks = served.ask(f"/api/replays/{key}/views/{seat}/graph").json["disagreements"]
        page.goto(f"{served.address}#replay={key}&seat={seat}")
        if page.is_phone:
            page.tap("#turn")
        wait_for(page, "#graph .mark")
        assert {"0%", "100%", "moves made"} < {*page.locator("#graph text").all_text_contents()}
        assert f"{seat} random" in page.inner_text("#graph .legend")
        assert page.locator("#graph .mark").count() == len(marks) > 1
        page.click("#graph .mark >> nth=-1")
        wait_for_frame(page, marks[-1]["moves"], seat)

        page.click("#show-graph")
        assert layout_faults(page) == []
        assert marks[0]["preferred"]["label"] in page.inner_text("#turning-points button")
        page.click("#turning-points button")
        wait_for_frame(page, marks[0]["moves"], seat)
        assert marks[0]["preferred"]["label"] in page.inner_text("#policy li")
        assert marks[0]["played"]["label"] in page.inner_text("#policy .played")


def test_agents_names_stay_text(page, tmp_path_factory):
    hostile = [*AGENTS][2]
    with serving_to(page, arena=Arena(arena_folder(tmp_path_factory))) as served:
        page.goto(f"{served.address}#arena=games&agent=2")
        page.wait_for_selector("#rows a")
        for selector in ("#records", "[name=agent]", "#rows"):
            assert hostile in page.text_content(selector)
        page.click("#rows a")
        wait_for(page, "#graph polyline")
        assert hostile in page.text_content("#graph .legend")
        assert page.locator("script, img").count() == 2
