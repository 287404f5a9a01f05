"""Awards, the end of the game and the score."""

import pytest

from pastryzoo.envs.state import ending_info
from tests.envs.sweet_mess.scenes import BOARD, Scene, recipe

THIRD_AWARD = {"awards": ["top pie", "bottom pie"], "completed": ["3 cakes"]}


def claiming(*completed, **setting):
    return Scene(step="awards", completed=completed, **setting)


@pytest.mark.parametrize(
    ("completed", "claims"),
    [
        (["cake"], []),
        (["cake", "pie"], []),
        (["cake", "cake"], ["bottom cake"]),
        (["cake", "2 pies"], ["bottom cake", "bottom pie"]),
        (["cake", "2 cakes"], ["top cake", "bottom cake"]),
        (["2 cakes", "2 cakes"], ["top cake", "bottom cake", "bottom pie", "bottom confectionery"]),
    ],
)
def test_what_icons_pay_for(completed, claims):
    assert claiming(*completed).legal("claim") == [f"claim {claim}" for claim in claims]


def test_only_completed_recipes_that_are_face_up_pay():
    scene = claiming("cake", flipped=["2 cakes"], bench={1: recipe(icons="2 cakes")})
    assert scene.legal() == ["end turn"]


def test_awards_are_claimed_after_the_advance_and_may_be_passed_up():
    scene = Scene(step="reserve", completed=["2 cakes"], bench={0: recipe(icons="cake")})
    assert scene.legal() == ["advance"]
    assert "claim top cake" in scene.play("advance").legal()
    assert scene.play("end turn").me["awards"] == []


def test_the_taught_top_confectionery_and_bottom_pie():
    scene = claiming("confectionery", "2 confectionery", "pie", "pie")
    scene.play("claim top confectionery", "flip confectionery", "claim bottom pie", "toque 4")
    assert scene.me["awards"] == [
        {"type": "confectionery", "shelf": "top", "points": 9},
        {"type": "pie", "shelf": "bottom", "points": 9},
    ]
    assert (len(scene.me["flipped"]), scene.state.scores()[0]) == (4, 9 + 5 + 9)


def test_the_taught_two_cards_pay_for_three_cakes_with_a_wild_pair():
    scene = claiming("2 cakes", "pie + confectionery").play("claim top cake")
    assert (scene.me["completed"], scene.me["awards"][0]["type"]) == ([], "cake")


def test_spare_icons_are_lost():
    scene = claiming("3 cakes", "cake").play("claim bottom cake", "toque 4")
    assert scene.me["completed"] == ["recipe 2"]


def test_the_player_chooses_the_cards_but_flips_none_to_spare():
    scene = claiming("cake", "cake", "2 cakes", "confectionery").play("claim bottom cake")
    assert scene.legal() == ["flip cake", "flip cake+cake"]
    assert scene.play("flip cake").me["completed"] == ["recipe 3", "recipe 4"]


def test_the_top_tile_is_taken_until_the_stack_is_empty():
    setting = {"rivals": {1: {"awards": ["top cake"]}}}
    setting["board"] = {"awards": BOARD["awards"] | {"cake": [9, 6]}}
    scene = claiming("3 cakes", "3 cakes", tools=["jar"], **setting).play("claim top cake")
    assert scene.me["awards"][0]["points"] == 6
    assert scene.legal() == ["end turn"]


def test_a_shelf_holds_one_award_of_a_type_and_the_bottom_one_only_two():
    cards = ["3 cakes"] * 3
    assert claiming(*cards, awards=["top cake", "bottom pie"]).legal("claim") == [
        f"claim {award}"
        for award in ("top pie", "top confectionery", "bottom cake", "bottom confectionery")
    ]
    assert claiming(*cards, awards=["bottom pie", "bottom cake"]).legal("claim bottom") == []


def test_a_bottom_award_gives_any_toque_bonus_and_the_golden_token_on_it():
    scene = claiming("2 cakes").play("claim bottom cake")
    assert scene.legal() == ["toque 1", "toque 2", "toque 3", "toque 4"]
    scene.play("toque 1", "store cherry in quad")
    assert (scene.stored(), scene.me["golden"]) == ("cherry", 1)
    assert scene["toque_golden"] == [False, True, True, True]


def test_a_toque_bonus_can_be_chosen_again_without_its_token():
    scene = claiming("2 cakes", toque_golden=(True, True, False, True))
    scene.play("claim bottom cake", "toque 3")
    assert (len(scene.me["tools"]), scene.me["golden"]) == (1, 0)


def test_without_room_the_toques_token_stays():
    scene = claiming("2 cakes", golden=9).play("claim bottom cake", "toque 4")
    assert (scene.me["golden"], scene["toque_golden"][3]) == (9, True)


def turns_to_the_end(scene):
    turns = 0
    while not scene.state.is_over:
        move = scene.legal()[-1]
        turns += scene["step"] == "action"
        scene.play(move)
    return turns


@pytest.mark.parametrize(("seat", "turns"), [(0, 5), (1, 4), (2, 3)])
def test_a_third_award_ends_the_game_after_the_next_round(seat, turns):
    scene = Scene(3, step="awards", round=7, active=seat, rivals={seat: THIRD_AWARD})
    assert scene.play("claim top cake")["last_round"] == 8
    assert turns_to_the_end(scene) == turns
    assert ending_info(scene.state) == {}


def test_a_second_award_does_not_end_the_game():
    assert claiming("3 cakes", awards=["top pie"]).play("claim top cake")["last_round"] is None


def test_a_later_third_award_does_not_put_the_end_off():
    rivals = {1: {"awards": ["top cake", "top pie", "bottom cake"]}}
    scene = Scene(step="awards", round=8, last_round=8, rivals=rivals, **THIRD_AWARD)
    assert scene.play("claim top cake")["last_round"] == 8


def test_the_round_limit_ends_the_game_and_is_flagged():
    scene = Scene(step="awards", round=3, options={"max_rounds": 3}, **THIRD_AWARD)
    assert turns_to_the_end(scene.play("claim top cake")) == 1
    assert ending_info(scene.state) == {"round_limit": True}
    assert scene.state.returns() == [1, -1]


@pytest.mark.parametrize(
    ("setting", "score"),
    [
        ({"bench": {2: recipe(points=4)}}, 4),
        ({"bench": {2: recipe(points=4)}, "reserved": 2}, 0),
        ({"completed": [recipe(points=4)], "flipped": [recipe(points=3)]}, 7),
        ({"awards": ["top cake", "bottom cake"]}, 9 + 5 + 7),
        ({"jars": "candy cream"}, 2),
        ({"golden": 2, "storage": "candy super", "tools": ["jar"]}, 1),
        ({"golden": 2, "storage": "candy super", "tools": ["jar"], "waiting": ["jar"]}, 2),
    ],
)
def test_the_score(setting, score):
    assert Scene(**setting).state.scores() == [score, 0]


LOW, HIGH = recipe(level=1), recipe(level=2)


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ({"jars": "candy"}, {"completed": [HIGH]}),
        ({"flipped": [HIGH]}, {"completed": [LOW, LOW], "bench": {3: HIGH}}),
        ({"completed": [HIGH, LOW]}, {"completed": [HIGH], "bench": {2: LOW, 3: LOW}}),
        ({"bench": {3: LOW}}, {"bench": {3: HIGH}, "reserved": 3}),
    ],
    ids=["score", "level 2", "level 1", "prepared"],
)
@pytest.mark.parametrize("seat", [0, 1])
def test_tie_breaks(winner, loser, seat):
    seats = {seat: winner, 1 - seat: loser}
    scene = Scene(step="awards", active=1, options={"max_rounds": 1}, rivals=seats)
    assert scene.play("end turn").state.returns()[seat] == 1


def test_a_full_tie_is_shared():
    rivals = {1: {"jars": "jelly"}}
    scene = Scene(
        3, step="awards", active=2, options={"max_rounds": 1}, jars="candy", rivals=rivals
    )
    assert scene.play("end turn").state.returns() == [0.25, 0.25, -0.5]
