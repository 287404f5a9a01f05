import functools
import itertools
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings

from pastryzoo.app.web.display import prompt_for, table_for
from pastryzoo.envs import load
from pastryzoo.envs.drawing import lettering
from pastryzoo.envs.drawing.canvas import FINGER, NARROW_WIDTH
from pastryzoo.envs.drawing.contract import drawing_for
from pastryzoo.envs.drawing.raster import to_image
from pastryzoo.envs.sweet_mess.drawing.teaching import PROMPTS
from pastryzoo.envs.sweet_mess.text.view import _STEPS, _TASKS
from tests.envs.sweet_mess.pack.strategies import packs
from tests.support.positions import auction, views
from tests.support.tables import HOSTILE_NAMES, MODULES, TABLES, decisions, game_at, legal_names

SVG = "{http://www.w3.org/2000/svg}"
every_table = pytest.mark.parametrize("table", TABLES)


@functools.cache
def svg_of(state, seat=None):
    """For the positions of `decisions`, which several tests draw and none changes."""
    return state.to_svg(seat)


def text_boxes(picture):
    for text in picture.iter(f"{SVG}text"):
        across, baseline = map(float, re.findall(r"-?[\d.]+", text.get("transform"))[:2])
        size = float(text.get("font-size"))
        width = lettering.width_of(text.text, size, "font-weight" in text.attrib)
        left = across - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        yield left, left + width, baseline - 0.75 * size, baseline + 0.2 * size, text.text


def check_layout(svg):
    picture = ElementTree.fromstring(svg)
    width, height = float(picture.get("width")), float(picture.get("height"))
    assert height <= 800 or width == NARROW_WIDTH
    boxes = sorted(text_boxes(picture))
    for index, (left, right, top, bottom, text) in enumerate(boxes):
        assert 0 <= left <= right <= width, text
        assert 0 <= top <= bottom <= height, text
        for other in itertools.takewhile(lambda box: box[0] < right, boxes[index + 1 :]):  # noqa: B023
            assert other[2] >= bottom or other[3] <= top, f"{text!r} overlaps {other[4]!r}"
    return picture


@every_table
def test_no_text_overlaps_or_leaves_the_picture(table):
    sizes = set()
    for state in decisions(table).values():
        picture = check_layout(svg_of(state, max(state.current_player, 0)))
        sizes.add(picture.get("viewBox"))
        if "extreme" not in table:
            assert not [text for *_, text in text_boxes(picture) if "…" in text]
        check_layout(svg_of(state))
    assert len(sizes) == 1


@every_table
def test_a_phones_picture_has_every_spot_large_enough_and_text_that_can_be_read(table):
    for state in decisions(table).values():
        seat = max(state.current_player, 0)
        for viewer in (None, seat):
            picture = check_layout(table_for(state, viewer, True)["picture"])
            assert min(float(each.get("font-size")) for each in picture.iter(f"{SVG}text")) >= 10
        spots = {each.get("data-spot"): each for each in picture.iter(f"{SVG}rect")}
        legal = legal_names(state)
        moves = drawing_for(state.game).list_controls(state.to_dict(seat), legal) if legal else []
        for spot in (spots[name] for move in moves for name in move.spots):
            assert min(float(spot.get("width")), float(spot.get("height"))) >= FINGER


@settings(max_examples=5, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(packs())
def test_any_pack_is_drawn(pack):
    state = load("sweet_mess", num_players=3, pack=pack, **MODULES).new_state(0)
    for step in range(90):
        if state.is_over:
            break
        legal = state.legal_actions()
        state.apply(legal[step % len(legal)])
        if step % 15 == 0:
            check_layout(state.to_svg(0))


def test_names_from_a_pack_stay_text():
    tags, tips = set(), ""
    for state in decisions("sweet_mess-4-extreme").values():
        picture = ElementTree.fromstring(svg_of(state, 0))
        tags |= {element.tag.removeprefix(SVG) for element in picture.iter()}
        tips += "".join(title.text for title in picture.iter(f"{SVG}title"))
    assert tags == {"svg", "defs", "g", "path", "circle", "rect", "use", "text", "title"}
    assert HOSTILE_NAMES[0] in tips
    assert to_image(state.to_svg(0)).size == (1008, 800)


@every_table
def test_a_picture_shows_its_own_seats_secrets_and_no_others(table):
    own_secrets_matter = False
    for state in list(decisions(table).values())[::3]:
        seat, rival = 0, state.game.num_players - 1
        twin, picture = state.resample(seat, seed=1), svg_of(state, seat)
        assert twin.to_svg(seat) == state.view(seat)._repr_svg_() == picture
        assert twin.to_svg() == state._repr_svg_()
        own_secrets_matter = own_secrets_matter or twin.to_svg(rival) != svg_of(state, rival)
    assert own_secrets_matter == (state.game.num_players > 1)


@every_table
def test_every_legal_action_can_be_clicked_in_one_way(table):
    for state in decisions(table).values():
        if state.is_over:
            continue
        game, seat, legal = state.game, state.current_player, legal_names(state)
        moves = drawing_for(game).list_controls(state.to_dict(seat), legal)
        assert {move.actions[0] for move in moves} == set(legal)
        drawn = set(re.findall(r'data-spot="([^"]*)"', svg_of(state, seat)))
        for move in moves:
            assert move.spots or move.has_button or move.amount
            assert drawn >= set(move.spots)
        for one, other in itertools.permutations([move for move in moves if move.spots], 2):
            assert one.spots != other.spots[: len(one.spots)]


@every_table
def test_every_kind_of_decision_has_a_prompt_of_its_own(table):
    asked = [state for state in decisions(table).values() if not state.is_over]
    prompts = [prompt_for(state.view(state.current_player)) for state in asked]
    assert all(task and advice and "{" not in task + advice for task, advice in prompts)
    # Two kinds advance the bench, and with the hands module two move the hand.
    assert len(set(prompts)) >= len(asked) - 2


def test_sweet_mess_has_a_prompt_for_every_task_that_it_can_put_into_words():
    assert set(PROMPTS) == {*_STEPS, *_TASKS}
    sampled = {kind for table in TABLES if "sweet_mess" in table for kind in decisions(table)}
    assert sampled == {*PROMPTS, "over"}


def test_a_prompt_offers_only_what_can_be_done():
    offers = {
        "Claim an award": "claim",
        "play a tool": "tool",
        "A golden token buys": "spend",
        "Reserve, or": "reserve",
    }
    made = set()
    for view in itertools.islice(views(game_at("sweet_mess-2"), 0), 400):
        said, verbs = " ".join(prompt_for(view)), {name.split()[0] for name in legal_names(view)}
        offered = {verb for words, verb in offers.items() if words in said}
        assert offered <= verbs
        assert offered >= verbs & {"claim", "tool", "spend"}
        made |= offered
    assert made == {*offers.values()}
    outbid = auction("circuit", livres=5, opening=["bid 5"])
    assert "too few livres" in prompt_for(outbid.view(0)).advice


@pytest.mark.parametrize("phase", ["circuit", "sealed"])
def test_every_affordable_bid_is_one_move(phase):
    state = decisions("patissier-4")[phase]
    game, seat, data = state.game, state.current_player, state.to_dict()
    data["players"][seat]["livres"] = 150
    state = game.state_from_dict(data)
    controls = drawing_for(game).list_controls(state.to_dict(seat), legal_names(state))
    bids = [move for move in controls if move.amount]
    lowest = max(player["bid"] for player in data["players"]) + 1 if phase == "circuit" else 0
    assert [move.amount[1] for move in bids] == list(range(lowest, 151))
    for move in bids:
        bidder = state.clone()
        for name in move.actions:
            bidder.apply(game.parse_action(name))
        assert f"player_{seat} bids {move.amount[1]}" in [
            each.text for each in bidder.history(seat)
        ]


@every_table
def test_the_score_sheet_adds_up(table):
    for state in decisions(table).values():
        known = state.to_dict(0)
        sheet = drawing_for(state.game).score_sheet(known, state.scores())
        expected = state.scores() + ([known["robot"]["score"]] if known.get("robot") else [])
        assert [sum(column) for column in zip(*sheet.lines.values(), strict=True)] == expected
        assert len(sheet.sides) == len(expected)


def test_nothing_is_imported_until_a_picture_is_asked_for():
    script = """
import sys
import pastryzoo.app.cli
from pastryzoo.envs import patissier_v0
patissier_v0.env(render_mode="rgb_array").reset()
print([name for name in sys.modules if "drawing" in name or name in ("resvg_py", "flask", "PIL")])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "[]\n", result.stderr
