"""The set-up, the course of a turn, tools and the clean-up."""

from collections import Counter

import pytest

from pastryzoo.envs import load
from tests.envs.sweet_mess.hooks import pack_of
from tests.envs.sweet_mess.scenes import BOWLS, Scene, event, recipe, slots
from tests.support.frozen import FROZEN_PACK


@pytest.fixture(scope="module")
def game():
    return load("sweet_mess", num_players=3, pack=FROZEN_PACK)


@pytest.fixture(scope="module")
def deals(game):
    return [game.new_state(seed).to_dict() for seed in range(100)]


def test_the_rows_begin_with_recipes_and_the_events_are_shuffled_in(game, deals):
    pack = pack_of(game)
    for level in (1, 2):
        recipes = {card.name for card in pack.recipes if card.level == level}
        events = {card.name for card in pack.events if card.level == level}
        assert {card for deal in deals for card in deal["market"][level - 1]} == recipes
        decks = [deal["decks"][level - 1] for deal in deals]
        assert all(events <= set(deck) for deck in decks)
        assert all({deck[place] for deck in decks} & events for place in (0, 12, -1))


def test_the_bowls_are_laid_out_and_filled(deals):
    super_places = set()
    for deal in deals:
        showing = Counter(bowl["face"] for bowl in deal["bowls"])
        assert showing.pop("super") == 1
        assert sorted(showing.values()) == [2, 2, 2, 3, 3, 3]
        for name, bowl in zip(BOWLS, deal["bowls"], strict=True):
            assert bowl["tokens"] == [bowl["face"]] * (2 if showing[bowl["face"]] == 2 else 1)
            super_places.update([name] * (bowl["face"] == "super"))
        assert not any(map(any, deal["leftovers"].values()))
    assert super_places == {"b2", "c2", "b3", "c3"}
    assert len({deal["bowls"][0]["face"] for deal in deals}) == 6


def test_what_each_player_begins_with(deals):
    for deal in deals:
        assert deal["toque_golden"] == [True] * 4
        assert len({player["chef"] for player in deal["players"]}) == 3
        for player in deal["players"]:
            assert (player["marker"], player["golden"], player["tools"]) == ("centre", 0, [])
            assert len(player["waiting_tools"]) == 1
    assert len({deal["players"][0]["chef"] for deal in deals}) == 6


def test_sides_and_starting_tokens_are_chosen_in_seat_order(game):
    state = game.new_state(0)
    for seat, side in enumerate("aba"):
        known = state.to_dict(seat)["players"][seat]
        assert state.current_player == seat
        assert known["waiting_tools"]
        for move in (
            f"side {side}",
            f"store {known['favourite']} in quad",
            "store super in pair 1",
        ):
            assert game.parse_action("skip") not in state.legal_actions()
            state.apply(game.parse_action(move))
        player = state.to_dict()["players"][seat]
        assert player["storage"] == slots(f"| {known['favourite']} | super")
        assert player["chef_side"] == side
    assert (state.current_player, state.to_dict()["step"]) == (0, "action")


@pytest.mark.parametrize(
    ("marker", "legal"),
    [
        ("centre", ["left bowl", "left tool", "right bowl", "right advance"]),
        ("left", ["centre leftovers", "centre prepare", "right bowl", "right advance"]),
        ("right", ["left bowl", "left tool", "centre leftovers", "centre prepare"]),
    ],
)
def test_the_marker_must_move_to_another_box(marker, legal):
    market = {"1.1": recipe("1 candy")}
    scene = Scene(marker=marker, storage="candy", bowls={"a1": "jelly"}, market=market)
    assert scene.legal() == legal
    assert scene.play(legal[0]).me["marker"] == legal[0].split()[0]


def test_the_pack_says_what_the_boxes_hold():
    boxes = {"left": "bowl + prepare", "centre": "bowl + advance", "right": "leftovers + tool"}
    legal = Scene(board={"boxes": boxes}).legal()
    assert legal == ["centre advance", "right leftovers", "right tool"]


def test_a_golden_token_buys_the_boxs_other_action_once():
    scene = Scene(golden=2, bowls={"a1": "candy"}).play("right advance")
    assert scene.legal() == ["spend golden", "advance"]
    scene.play("spend golden", "store candy in quad")
    assert (scene.me["golden"], scene["golden"], scene.state.current_player) == (1, 21, 1)


def test_a_golden_token_from_the_first_action_can_buy_the_second():
    scene = Scene(storage="candy", market={"1.1": recipe("1 candy")})
    assert "spend golden" in scene.play("centre leftovers", "leftovers west").legal()


def test_an_action_that_cannot_be_taken_cannot_be_bought():
    assert "spend golden" not in Scene(golden=2, tools=["jar"]).play("right advance").legal()


def test_after_reserving_it_is_too_late_for_the_second_action():
    scene = Scene(golden=1, tools=["jar", "jar"], bowls={"a1": "candy"}).play("right advance")
    assert scene.legal() == ["spend golden", "reserve", "advance"]
    assert scene.play("reserve", "discard tool 1", "recipe 1.1", "slot 3").legal() == ["advance"]


def test_turns_go_to_the_next_higher_seat():
    scene, order = Scene(3), []
    for _ in range(3):
        scene.play("right advance")
        order.append((scene["round"], scene["active_player"]))
    assert order == [(1, 1), (1, 2), (2, 0)]


def test_a_turn_with_one_legal_move_still_asks():
    rivals = {1: {"marker": "centre", "waiting": ["jar"] * 4}}
    scene = Scene(tool_deck=[], rivals=rivals).play("right advance")
    assert (scene.state.current_player, scene.legal()) == (1, ["right advance"])


def test_a_tool_can_be_played_at_every_point_of_the_turn_but_not_within_an_action():
    scene = Scene(tools=["gain 1 golden"] * 2, bowls={"a1": "candy"})
    moves = ["right bowl", "store candy in quad", "reserve", "discard tool 1", "recipe 1.1"]
    offered = [bool(scene.legal("tool"))]
    offered += [bool(scene.play(move).legal("tool")) for move in [*moves, "slot 3", "advance"]]
    assert offered == [True, False, True, False, False, False, True, True]


def test_any_number_of_tools_are_played_each_for_one_effect():
    scene = Scene(tools=["gain 1 golden / gain 3 golden"] * 3)
    scene.play("tool 1 first", "tool 1 second", "tool 1 first")
    assert (scene.me["golden"], scene.me["tools"], len(scene["tool_discards"])) == (5, [], 3)


def test_a_tool_between_the_two_actions_keeps_the_second_on_offer():
    scene = Scene(tools=["gain 1 golden"], bowls={"a1": "candy"})
    assert "spend golden" in scene.play("right advance", "tool 1 first").legal()


def test_a_drawn_tool_waits_until_the_clean_up():
    scene = Scene(marker="right", golden=1, bowls={"a1": "candy"}, tool_deck=["gain 1 golden"] * 4)
    assert scene.play("left tool").legal() == ["spend golden", "advance"]
    assert (scene.me["tools"], scene.me["waiting_tools"]) == ([], ["tool 1"])
    scene.play("advance")
    assert (scene.me["tools"], scene.me["waiting_tools"]) == (["tool 1"], [])


def test_the_discards_become_the_deck_but_not_the_tool_being_played():
    scene = Scene(tools=["draw 2 tools"], tool_deck=["jar"], tool_discards=["swap 1"] * 2)
    scene.play("tool 1 first")
    assert scene.me["waiting_tools"][0] == "tool 2"
    assert sorted(scene.me["waiting_tools"][1:] + scene["tool_deck"]) == ["tool 3", "tool 4"]
    assert scene["tool_discards"] == ["tool 1"]


def test_with_no_tool_left_the_tool_action_is_not_offered():
    scene = Scene(marker="right", tool_deck=[], waiting=["jar"] * 4)
    assert scene.legal() == ["centre leftovers"]


def test_the_hand_is_cut_to_three_from_old_and_new_tools_alike():
    scene = Scene(tools=["jar"] * 3, waiting=["jar"] * 2, step="awards").play("end turn")
    assert len(scene.legal("discard")) == 4
    scene.play("discard tool 1", "discard tool 4")
    assert scene.me["tools"] == ["tool 2", "tool 3", "tool 4"]
    assert (scene["tool_discards"], scene.state.current_player) == (["tool 1", "tool 5"], 1)


def named(*names):
    return [name and recipe(name=name) for name in names]


def row(level, *names):
    return {f"{level}.{place}": card for place, card in enumerate(named(*names), 1)}


def test_the_rows_slide_right_and_fill_from_the_right():
    scene = Scene(market=row(1, "A", None, "B", None), decks={1: named("C", "D", "E")})
    assert scene.play("right advance")["market"][0] == ["D", "C", "A", "B"]
    assert scene["decks"][0] == ["E"]


def test_an_empty_deck_leaves_gaps():
    scene = Scene(market=row(2, "A", None, None, None), decks={2: named("B")})
    assert scene.play("right advance")["market"][1] == [None, None, "B", "A"]


def test_events_come_after_the_refill_level_1_first_and_from_the_right():
    decks = {
        1: [event("spill candy", "First"), event("spill jelly", "Second"), *named("A", "B")],
        2: [event("spill cream", "Third"), event("flip bowls", "Fourth"), *named("C")],
    }
    scene = Scene(market={"1.1": None, "1.2": None, "2.1": None}, decks=decks).play("right advance")
    told = [line for line in scene.told() if line.startswith("event") or line == "A is turned up"]
    assert [line.partition(":")[0] for line in told] == [
        *("event First", "event Second", "event Third", "A is turned up", "event Fourth")
    ]
    assert (scene["market"][0][:2], scene["market"][1][0]) == (["B", "A"], "C")
    assert set(scene["gone"]) == {"First", "Second", "Third", "Fourth"}


def test_the_card_that_replaces_an_event_takes_its_place_without_a_slide():
    decks = {1: [event("flip bowls"), *named("A", "B")]}
    scene = Scene(market=row(1, None, None, "C", "D"), decks=decks).play("right advance")
    assert scene["market"][0] == ["A", "B", "C", "D"]
