"""Each step of the solo robot's procedure."""

import pytest

from pastryzoo.envs import load
from tests.envs.sweet_mess.scenes import BOARD, Scene, bot_card, event, recipe
from tests.support.frozen import FROZEN_PACK


def robot_turn(card=None, *, robot=None, difficulty="normal", options=None, **setting):
    """The player ends its turn, and the robot plays `card`."""
    robot = {"deck": [card or bot_card()], **(robot or {})}
    options = {"difficulty": difficulty, **(options or {})}
    return Scene(1, step="awards", robot=robot, options=options, **setting).play("end turn")


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_the_robot_begins_with_its_head_start(difficulty):
    game = load("sweet_mess", num_players=1, difficulty=difficulty, pack=FROZEN_PACK)
    robot = game.new_state(0).to_dict()["robot"]
    assert robot["stock"] == FROZEN_PACK["board"]["robot"][difficulty]["head_start"]
    assert (len(robot["deck"]), robot["turned_up"]) == (14, [])


def test_it_turns_up_one_card_a_round_and_shuffles_when_there_is_none():
    scene = robot_turn(robot={"deck": [bot_card()] * 2})
    assert (scene["round"], scene["robot"]["turned_up"]) == (2, ["bot_card 1"])
    assert scene.play("right advance")["robot"]["deck"] == []
    robot = scene.play("left tool")["robot"]
    assert (len(robot["deck"]), len(robot["turned_up"]), robot["shuffles"]) == (1, 1, 2)


@pytest.mark.parametrize(
    ("line", "emptied", "stock"), [("row 2", "a2", 2), ("column 3", "c4", 3), ("column 1", "a2", 2)]
)
def test_it_empties_the_fullest_bowl_of_the_line_and_the_first_of_equals(line, emptied, stock):
    pair = "super jelly"
    bowls = {"a2": pair, "c2": pair, "a4": pair, "c4": "candy candy candy", "a1": "candy"}
    scene = robot_turn(bot_card(line), bowls=bowls)
    assert set(bowls) - set(scene.bowls()) == {emptied}
    assert scene["robot"]["stock"] == stock


def test_its_tokens_go_back_to_the_supply_before_it_makes_a_mess():
    setting = {"faces": {"a1": "cream/jelly"}, "supply": {"cream": 0}}
    scene = robot_turn(bowls={"a1": "cream"}, **setting)
    assert (scene.bowls()["b1"], scene.bowls()["a2"]) == ("cream", "chocolate")
    assert scene.bowl("a1")["face"] == "jelly"


def test_an_empty_line_gives_nothing_and_no_mess():
    scene = robot_turn(faces={"a1": "cream/jelly"})
    assert (scene["robot"]["stock"], scene.bowls(), scene.bowl("a1")["face"]) == (0, {}, "cream")


def test_it_clears_the_display_after_the_mess_and_gains_no_icon():
    card, leftovers = bot_card(leftovers="north"), {"north": "- - jelly", "east": "jelly - -"}
    scene = robot_turn(card, bowls={"a1": "super"}, leftovers=leftovers)
    assert (scene["robot"]["stock"], scene["golden"]) == (1 + 2, 20)
    assert set(scene.leftovers()) == {"east", "west"}


def test_its_stock_stops_at_99():
    assert robot_turn(robot={"stock": 98}, bowls={"a1": "candy jelly"})["robot"]["stock"] == 99


MARKET = {
    "1.1": recipe("1 candy", "Other level", points=20),
    "2.1": recipe("1 candy + 2 matching", "Left", points=5),
    "2.2": recipe("3 any", "Right", points=5, bonus="gain 1 golden"),
    "2.3": recipe("5 jelly", "Dear", points=9),
    "2.4": recipe("1 cream", "Cheap", points=1),
}


@pytest.mark.parametrize(
    ("stock", "difficulty", "completed", "left", "points"),
    [
        (0, "normal", [], 0, 0),
        (2, "normal", ["Cheap"], 1, 1),
        (4, "normal", ["Right"], 1, 5),
        (9, "normal", ["Dear"], 4, 9),
        (3, "hard", ["Dear"], 0, 9 + 3),
        (0, "hard", ["Cheap"], 0, 1 + 3),
    ],
)
def test_it_completes_the_best_recipe_it_can_pay_and_the_right_most_of_equals(
    stock, difficulty, completed, left, points
):
    card = bot_card(recipe="level 2")
    scene = robot_turn(card, robot={"stock": stock}, difficulty=difficulty, market=MARKET)
    robot = scene["robot"]
    assert (robot["completed"], robot["stock"], robot["recipe_points"]) == (completed, left, points)
    assert scene["golden"] == 20


def test_without_a_level_on_the_card_it_takes_no_recipe():
    assert robot_turn(robot={"stock": 9}, market=MARKET)["robot"]["completed"] == []


def test_the_market_is_restocked_after_it_and_only_the_player_takes_part_in_events():
    decks = {2: [event("everyone: gain 1 golden"), recipe(name="New")]}
    scene = robot_turn(bot_card(recipe="level 2"), robot={"stock": 9}, market=MARKET, decks=decks)
    assert scene["market"][1] == ["New", "Left", "Right", "Cheap"]
    assert (scene.me["golden"], scene["golden"], scene["round"]) == (1, 19, 2)


def test_it_takes_no_bottom_shelf_award():
    assert robot_turn(robot={"completed": ["2 cakes"]})["robot"]["awards"] == []


@pytest.mark.parametrize(("pie_tiles", "chosen"), [([9], "cake"), ([10], "pie")])
def test_it_claims_one_award_the_highest_and_the_first_of_equals(pie_tiles, chosen):
    board = {"awards": BOARD["awards"] | {"pie": pie_tiles}}
    robot = robot_turn(robot={"completed": ["3 cakes", "3 pies"]}, board=board)["robot"]
    assert robot["awards"] == [{"type": chosen, "shelf": "top", "points": pie_tiles[0]}]
    assert len(robot["completed"]) == 1


def test_it_flips_the_most_useful_cards_first():
    robot = robot_turn(robot={"completed": ["pie", "cake", "cake + pie", "2 cakes"]})["robot"]
    assert robot["flipped"] == ["recipe 3", "recipe 4"]


def test_its_third_award_triggers_the_end_and_it_plays_the_last_turn():
    robot = {"completed": ["3 cakes"], "awards": ["top pie", "top confectionery"]}
    scene = robot_turn(robot=robot, round=5)
    assert (scene["round"], scene["last_round"]) == (6, 6)
    assert scene.play("right advance").state.is_over
    assert sum("the robot turns up" in line for line in scene.told()) == 2


@pytest.mark.parametrize(("points", "result"), [(17, -1), (18, 0), (19, 1)])
def test_the_player_must_beat_its_recipes_and_awards(points, result):
    robot = {"stock": 30, "flipped": [recipe(points=4)], "awards": ["top cake"]}
    scene = robot_turn(robot=robot, options={"max_rounds": 1}, flipped=[recipe(points=points)])
    assert (scene.state.scores(), scene.state.returns()) == ([points], [result])


def test_it_ignores_the_modules():
    options = dict.fromkeys(("super_leftovers", "hands", "bench_benefits"), True)
    scene = robot_turn(bot_card("column 4", "north"), bowls={"d4": "candy"}, options=options)
    assert (scene["robot"]["stock"], scene["supply"]["super"]) == (1, 14)
