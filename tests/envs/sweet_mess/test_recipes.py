"""Preparing, paying, advancing and reserving."""

import pytest

from pastryzoo.envs.sweet_mess.rules import payment
from tests.envs.sweet_mess.scenes import BOARD, Scene, recipe, slots

TAUGHT = "2 candy + 1 jelly + 2 matching"
TART = recipe("1 candy", "Tart", points=4)
FLAN = recipe("1 jelly", "Flan", points=2)


def bench_with(**rewards):
    return {"bench": BOARD["bench"] | rewards}


def preparing(cost, storage, **setting):
    return Scene(storage=storage, market={"2.1": recipe(cost)}, **setting)


@pytest.mark.parametrize(
    ("cost", "storage", "setting", "is_enough"),
    [
        (TAUGHT, "jelly | candy candy | cream cream", {}, True),
        (TAUGHT, "jelly cream cherry | candy candy", {}, False),
        (TAUGHT, "jelly | candy candy candy candy", {}, False),
        ("2 matching + 2 matching", "| candy candy candy candy", {}, False),
        ("2 matching + 2 matching", "| candy candy | jelly super", {}, True),
        ("1 candy + 2 any", "| candy candy candy", {}, True),
        ("1 candy + 2 any", "jelly cream cherry", {}, False),
        ("2 candy", "crumble candy", {"side": "a"}, True),
        ("2 candy", "| crumble crumble", {"side": "a"}, False),
        ("2 candy", "crumble candy", {"side": "b"}, False),
        ("2 crumble", "super", {"side": "a"}, False),
        ("2 crumble", "super", {"side": "b"}, True),
        ("2 matching", "super", {"side": "b"}, True),
        ("1 crumble + 1 any", "super", {"side": "b"}, True),
        ("2 candy", "super", {"side": "b"}, False),
        ("4 crumble", "super super", {"side": "b"}, False),
        ("2 candy", "candy", {"jars": "candy"}, True),
        ("2 matching", "cherry", {"jars": "cherry"}, True),
        ("1 candy + 1 any", "candy", {"jars": "cherry"}, True),
        ("1 candy + 1 any", "", {"jars": "candy"}, False),
        ("1 candy", "", {"jars": "crumble", "side": "a"}, False),
    ],
)
def test_what_pays_for_a_recipe(cost, storage, setting, is_enough):
    assert ("centre prepare" in preparing(cost, storage, **setting).legal()) == is_enough


def test_the_taught_payment_with_a_super_and_side_a():
    scene = preparing(TAUGHT, "jelly candy chocolate cream | super", favourite="cream", side="a")
    scene.play("centre prepare")
    assert "player_0 names chocolate for the 2 matching tokens" in scene.told()
    assert (scene.stored(), scene.task) == ("", "place recipe")


def test_the_taught_payment_with_side_b_needs_no_room_for_the_two_creams():
    storage = "jelly cherry crumble super | candy candy | cherry cherry | jelly jelly"
    scene = preparing(TAUGHT, storage, favourite="cream", side="b")
    scene.play("centre prepare", "match cream", "pay jelly from single")
    assert scene.me["storage"][4:] == slots("| | cherry cherry | jelly jelly")[4:]
    assert scene.task == "place recipe"


def test_a_super_stored_with_cream_pays_as_candy():
    scene = preparing("1 candy", "| cream super").play("centre prepare")
    assert scene.stored() == "cream"


def test_with_jars_the_taught_recipe_costs_two_cream():
    scene = preparing("1 candy + 1 jelly + 2 matching", "| cream cream", jars="candy jelly")
    scene.play("centre prepare")
    assert (scene.stored(), scene.task, scene.me["jars"]) == (
        "",
        "place recipe",
        ["candy", "jelly"],
    )


def test_jars_always_apply_and_the_cost_may_come_to_nothing():
    scene = preparing("1 candy + 1 any", "candy cherry", jars="candy jelly").play("centre prepare")
    assert (scene.stored(), scene.task) == ("candy cherry", "place recipe")


def test_a_group_is_named_apart_from_the_named_basics_and_the_other_group():
    scene = preparing("1 candy + 3 matching + 2 matching", "super super | super super super super")
    assert "match candy" not in scene.play("centre prepare").legal()
    names = [name.split()[1] for name in scene.play("match cherry").legal()]
    assert names == ["jelly", "cream", "chocolate", "crumble"]


def test_the_player_chooses_the_slots_and_the_tokens_go_back_to_the_supply():
    scene = preparing("1 candy", "candy | candy | candy | jelly").play("centre prepare")
    assert scene.legal() == [f"pay candy from {place}" for place in ("single", "quad", "pair 1")]
    scene.play("pay candy from quad")
    assert scene.me["storage"] == slots("candy | | candy | jelly")
    assert scene["supply"]["candy"] == 15


def test_side_b_is_optional():
    scene = preparing("2 crumble", "crumble super", side="b").play("centre prepare")
    assert scene.legal() == ["pay crumble from single", "done"]


@pytest.mark.parametrize(
    ("side", "cost", "storage"),
    [("a", "1 candy", "| crumble crumble"), ("b", "2 crumble", "| super super")],
)
def test_the_chef_helps_with_each_of_two_recipes(side, cost, storage):
    market = {"2.1": recipe(cost), "2.2": recipe(cost)}
    scene = Scene(storage=storage, side=side, market=market).play("centre prepare", "recipe 2.1")
    scene.play(*scene.legal("done"), "slot 3", "recipe 2.2")
    assert (scene.stored(), scene.task) == ("", "place recipe")


def test_a_payment_cannot_clear_more_tokens_than_are_due():
    scene = preparing("1 candy + 1 any", "candy jelly cream cherry").play("centre prepare")
    assert (scene.play("pay cream from single").stored(), scene.task) == (
        "cherry jelly",
        "place recipe",
    )


@pytest.mark.parametrize(("place", "golden"), [("1.4", 1), ("2.4", 1), ("1.3", 0), ("2.1", 0)])
def test_the_right_most_place_gives_a_golden_token(place, golden):
    scene = Scene(storage="candy", market={place: TART}).play("centre prepare")
    assert scene.me["golden"] == golden
    scene = Scene(tools=["jar"], step="reserve", market={place: TART})
    assert scene.play("reserve", f"recipe {place}").me["golden"] == golden


def test_a_recipe_scores_at_once_and_takes_any_empty_slot_and_its_reward():
    board = bench_with(slot_3="gain 2 golden")
    scene = Scene(storage="candy", market={"2.2": TART}, bench={1: recipe()}, board=board)
    assert scene.play("centre prepare").legal() == ["slot 0", "slot 2", "slot 3"]
    scene.play("slot 3")
    assert (scene.me["bench"][3], scene.me["recipe_points"], scene.me["golden"]) == ("Tart", 4, 2)
    assert scene["market"][1][1] is None


def test_a_full_bench_takes_no_recipe():
    bench = dict.fromkeys(range(4), recipe())
    assert "centre prepare" not in Scene(storage="candy", market={"2.2": TART}, bench=bench).legal()


def test_the_second_recipe_is_optional_and_there_is_no_third():
    market = {"2.1": TART, "2.2": FLAN, "2.3": recipe("1 cream")}
    scene = Scene(storage="candy jelly cream", market=market).play("centre prepare")
    assert "skip" not in scene.legal()
    assert scene.play("recipe 2.1", "slot 3").legal() == ["recipe 2.2", "recipe 2.3", "skip"]
    scene.play("recipe 2.2", "slot 2")
    assert (scene.state.current_player, scene.stored()) == (1, "cream")


def test_a_slots_reward_comes_before_the_second_recipe_and_can_pay_for_it():
    board = bench_with(slot_3="gain 1 jelly")
    scene = Scene(storage="candy", market={"2.1": TART, "2.2": FLAN}, board=board)
    scene.play("centre prepare", "slot 3", "store jelly in quad")
    assert scene.legal() == ["recipe 2.2", "skip"]


def test_all_recipes_advance_in_every_turn_and_one_that_leaves_slot_0_is_completed():
    scene = Scene(bench={0: TART, 1: FLAN, 3: recipe(name="Pie")}, marker="right").play("left tool")
    assert scene.me["bench"] == ["Flan", None, "Pie", None]
    assert (scene.me["completed"], scene.me["recipe_points"]) == (["Tart"], 6)


def test_the_advance_action_comes_on_top_of_the_turns_own():
    assert Scene(bench={3: TART}).play("right advance").me["bench"] == [None, "Tart", None, None]


def test_all_recipes_move_before_a_completion_bonus():
    bench = {0: recipe(bonus="gain 1 cream", level=1), 1: FLAN}
    scene = Scene(bench=bench).play("right advance")
    assert (scene.task, scene.me["bench"]) == ("gain", ["Flan", None, None, None])


def reserving(**setting):
    return Scene(step="reserve", **{"tools": ["gain 1 super"], "market": {"2.1": TART}} | setting)


def test_reserving_costs_an_unused_tool_and_gives_the_slots_reward_but_no_points():
    scene = reserving(tools=["gain 1 super", "jar"], board=bench_with(slot_2="gain 1 golden"))
    assert scene.play("reserve").legal() == ["discard tool 1", "discard tool 2"]
    assert len(scene.play("discard tool 1").legal("recipe")) == 8
    scene.play("recipe 2.1", "slot 2")
    assert (scene["tool_discards"], scene.stored()) == (["tool 1"], "")
    assert (scene.me["reserved"], scene.me["golden"], scene.state.scores()[0]) == ("Tart", 1, 0)
    assert scene.play("advance").me["bench"] == [None, "Tart", None, None]


@pytest.mark.parametrize(
    "setting",
    [
        {"tools": [], "waiting": ["jar"]},
        {"bench": {2: FLAN}, "reserved": 2},
        {"bench": dict.fromkeys(range(4), recipe())},
        {"market": {f"{level}.{place}": None for level in "12" for place in "1234"}},
    ],
    ids=["no tool in hand", "token in use", "no slot", "no recipe"],
)
def test_when_a_recipe_cannot_be_reserved(setting):
    assert "reserve" not in reserving(**setting).legal()


def test_a_recipe_is_not_paid_for_in_the_turn_that_reserved_it():
    scene = reserving(storage="candy", tools=["jar", "jar"])
    scene.play("reserve", "discard tool 1", "recipe 2.1", "slot 3")
    assert scene.legal() == ["advance", "tool 1 first", "tool 1 second"]


def test_paying_for_a_reserved_recipe_gives_its_points_and_nothing_else():
    board = bench_with(slot_2="gain 1 golden")
    scene = reserving(storage="jelly", bench={2: FLAN}, reserved=2, board=board)
    scene.play("prepare reserved")
    assert (scene.me["reserved"], scene.me["recipe_points"], scene.me["golden"]) == (None, 2, 0)
    assert (scene.me["bench"][2], scene.stored()) == ("Flan", "")
    assert "reserve" not in scene.legal()


def test_a_reserved_recipe_that_is_too_dear_is_not_offered():
    assert "prepare reserved" not in reserving(bench={2: FLAN}, reserved=2).legal()


def test_no_prepare_action_or_effect_pays_for_a_reserved_recipe():
    scene = Scene(storage="jelly", bench={2: FLAN}, reserved=2, tools=["prepare"])
    assert scene.legal() == ["centre leftovers", "right advance"]


def test_a_reserved_recipe_that_leaves_slot_0_is_lost_with_its_bonus():
    bench = {0: recipe(name="Pie", points=5, bonus="gain 1 golden")}
    scene = reserving(bench=bench, reserved=0).play("advance")
    assert (scene["gone"], scene.me["reserved"], scene.me["completed"]) == (["Pie"], None, [])
    assert (scene.me["golden"], scene.me["recipe_points"]) == (0, 0)


def test_the_reserve_token_of_a_lost_recipe_can_be_used_again():
    scene = Scene(tools=["advance one", "jar"], step="reserve", bench={0: TART}, reserved=0)
    assert "reserve" not in scene.legal()
    assert "reserve" in scene.play("tool 1 first").legal()


def test_a_reserved_recipe_that_was_paid_for_is_completed_like_any_other():
    card = recipe("1 candy", "Tart", bonus="gain 2 golden")
    scene = Scene(storage="candy", step="reserve", bench={0: card}, reserved=0)
    scene.play("prepare reserved")
    assert (scene.me["completed"], scene.me["golden"]) == (["Tart"], 2)


@pytest.mark.parametrize("cost", [TAUGHT, "9 candy + 3 any", "3 matching + 2 matching", "1 any"])
def test_a_packs_costs_are_those_that_the_rules_work_out(cost):
    content = preparing(cost, "").game.engine.contents[0]
    for card, loaded in zip(content["cards"], content["costs"], strict=False):
        expected = payment.Cost.blank()[0][0]
        if card["total"]:
            payment.write_cost(expected, card)
        assert loaded == expected
