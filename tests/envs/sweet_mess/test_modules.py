"""Super leftovers, hands and bench benefits."""

import pytest

from pastryzoo.envs import load
from tests.envs.sweet_mess.scenes import BOARD, BOWLS, FULL, Scene, event, recipe, rewarding

SUPER_LEFTOVERS, HANDS = {"super_leftovers": True}, {"hands": True}
EVERY_BOWL = dict.fromkeys(BOWLS, "candy")


def super_leftovers(side="north", spaces="- - -", **setting):
    scene = Scene(options=SUPER_LEFTOVERS, leftovers={side: spaces}, **setting)
    return scene.play("centre leftovers", f"leftovers {side}")


def test_the_north_display_gives_a_super_after_its_tokens_and_no_golden_token():
    scene = super_leftovers(spaces="candy - -")
    assert scene.legal("store super") == []
    scene.play("store candy in quad", "store super in quad")
    assert (scene.stored(), scene.me["golden"], scene["supply"]["super"]) == ("candy super", 0, 13)


def test_the_other_displays_keep_their_golden_icon():
    scene = super_leftovers("south")
    assert (scene.stored(), scene.me["golden"]) == ("", 1)


def test_a_covered_super_icon_gives_nothing():
    scene = super_leftovers(spaces="- candy -").play("store candy in quad")
    assert (scene.stored(), scene.state.current_player) == ("candy", 1)


@pytest.mark.parametrize("setting", [{"storage": FULL}, {"supply": {"super": 0}}])
def test_the_super_needs_room_and_supply(setting):
    scene = super_leftovers(**setting)
    assert ("super" in scene.stored(), scene.state.current_player) == (False, 1)


@pytest.mark.parametrize(("spaces", "task"), [("candy - candy", "gain"), ("- candy -", None)])
def test_a_north_display_without_an_icon_gets_the_super_on_its_middle_space(spaces, task):
    board = {"golden_spaces": BOARD["golden_spaces"] | {"north": "none"}}
    assert super_leftovers(spaces=spaces, board=board).play("done").task == task


def test_hands_begin_at_the_centre():
    players = load("sweet_mess", hands=True).new_state(0).to_dict()["players"]
    assert [player["hand"] for player in players] == ["centre"] * 4


@pytest.mark.parametrize(
    ("point", "moves"),
    [
        ("centre", "north west east south"),
        ("north-west", "north north-east west south-west"),
        ("east", "north-east west centre south-east"),
    ],
)
def test_a_hand_moves_one_or_two_steps_in_a_line_past_other_hands(point, moves):
    scene = Scene(options=HANDS, hand=point, bowls=EVERY_BOWL, rivals={1: {"hand": "north"}})
    assert scene.play("right bowl").legal() == [f"hand {move}" for move in moves.split()]


@pytest.mark.parametrize(
    ("start", "point", "bowls"),
    [
        ("centre", "north", "b1 c1 b2 c2"),
        ("north", "centre", "b2 c2 b3 c3"),
        ("south-west", "south-east", "c3 d3 c4 d4"),
    ],
)
def test_the_bowl_is_one_of_the_four_around_the_hand(start, point, bowls):
    scene = Scene(options=HANDS, hand=start, bowls=EVERY_BOWL).play("right bowl", f"hand {point}")
    assert scene.legal() == [f"bowl {bowl}" for bowl in bowls.split()]
    assert scene.me["hand"] == point


def test_a_hand_moves_only_to_where_it_can_pick():
    scene = Scene(options=HANDS, bowls={"b1": "candy", "a3": "jelly"})
    assert scene.play("right bowl").legal() == ["hand north", "hand west"]
    assert "right bowl" not in Scene(options=HANDS, bowls={"a1": "candy"}).legal()
    scene = Scene(options=HANDS, hand="north").play("centre leftovers")
    assert scene.legal() == ["hand north-west", "hand north-east", "hand south"]


@pytest.mark.parametrize(
    ("start", "point", "sides"),
    [
        ("north", "north-west", "north west"),
        ("north", "north-east", "north east"),
        ("south", "south-west", "south west"),
        ("south", "south-east", "east south"),
    ],
)
def test_a_corner_borders_two_displays(start, point, sides):
    scene = Scene(options=HANDS, hand=start).play("centre leftovers", f"hand {point}")
    assert scene.legal() == [f"leftovers {side}" for side in sides.split()]


@pytest.mark.parametrize("side", ["north", "east", "south", "west"])
def test_the_middle_of_a_side_borders_its_display_alone(side):
    scene = Scene(options=HANDS).play("centre leftovers", f"hand {side}")
    assert f"player_0 picks the {side} leftovers" in scene.told()


@pytest.mark.parametrize("effect", ["take bowl", "take leftovers"])
def test_effects_move_the_hand_too_and_a_declined_one_does_not(effect):
    scene = Scene(options=HANDS, bowls=EVERY_BOWL, tools=[effect]).play("tool 1 first")
    assert scene.legal() == ["hand north", "hand west", "hand east", "hand south"]
    assert rewarding(effect, options=HANDS, bowls=EVERY_BOWL).play("skip").me["hand"] == "centre"


def test_a_tool_needs_a_bowl_within_reach():
    assert Scene(options=HANDS, bowls={"a1": "candy"}, tools=["take bowl"]).legal("tool") == []


BENEFITS = [
    ("cherry + crumble", "gain 2 golden"),
    ("candy + jelly", "gain 1 super"),
    ("candy + cream", "draw 1 tool"),
    ("2 chocolate", "jar"),
]
EARNING = "jelly cream | candy candy"


def with_benefits(benefits=BENEFITS, **setting):
    return Scene(options={"bench_benefits": True}, benefits=benefits, **setting)


def shown(scene):
    benefit = scene.state.to_dict(0)["bench_benefit"]
    return " ".join(sorted(benefit["needs"])), benefit["bonus"]


def test_four_ingredients_earn_the_bonus_for_nothing_and_the_cards_move_along():
    scene = with_benefits(storage=EARNING)
    assert shown(scene) == ("candy candy cream jelly", "gain 2 golden")
    scene.play("right advance")
    assert (scene.me["golden"], scene.stored()) == (2, "candy candy cream jelly")
    assert shown(scene) == ("candy chocolate chocolate cream", "gain 1 super")


@pytest.mark.parametrize(
    "setting",
    [
        {"storage": "jelly cream candy"},
        {"storage": "jelly cream candy super"},
        {"storage": "jelly cream candy", "jars": "candy"},
        {"storage": "jelly cream candy crumble", "favourite": "crumble", "side": "a"},
        {"rivals": {1: {"storage": EARNING}}},
    ],
    ids=["shown twice", "super", "jar", "chef", "not its turn"],
)
def test_only_real_tokens_of_the_active_player_count(setting):
    scene = with_benefits(**setting).play("right advance")
    assert shown(scene) == ("candy candy cream jelly", "gain 2 golden")


def test_the_check_comes_once_a_turn_and_the_bonus_card_goes_under_the_deck():
    benefits = [("2 candy", f"gain {count} golden") for count in (1, 2, 3)]
    full_quad = {"storage": "| candy candy candy candy"}
    scene = with_benefits(benefits, players=4, rivals=dict.fromkeys(range(4), full_quad))
    scene.play(*["right advance"] * 4)
    assert [player["golden"] for player in scene["players"]] == [1, 2, 3, 1]


def test_the_check_comes_before_the_clean_up():
    scene = with_benefits([("2 cherry", "draw 1 tool"), *BENEFITS[1:]], storage=EARNING)
    assert len(scene.play("right advance").me["tools"]) == 1
    decks = {1: [event("everyone: gain 1 jelly"), recipe()]}
    scene = with_benefits(storage="cream | candy candy", market={"1.1": None}, decks=decks)
    assert scene.play("right advance", "store jelly in single", "skip").me["golden"] == 0


def test_without_the_module_there_is_no_benefit():
    assert Scene(benefits=BENEFITS, storage=EARNING).play("right advance").me["golden"] == 0


def test_with_all_modules_a_hand_fetches_the_super_which_earns_no_benefit():
    options = {"hands": True, "super_leftovers": True, "bench_benefits": True}
    scene = Scene(options=options, benefits=BENEFITS, storage="jelly cream | candy")
    scene.play("centre leftovers", "hand north", "store super in quad")
    assert (scene.stored(), scene.state.current_player) == ("candy cream jelly super", 1)
    assert shown(scene) == ("candy candy cream jelly", "gain 2 golden")
