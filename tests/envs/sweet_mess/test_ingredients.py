"""Storage, bowls, messes and leftovers."""

import pytest

from tests.envs.sweet_mess.oracle import BASICS
from tests.envs.sweet_mess.scenes import FULL, Scene, slots


def places_for(token, storage):
    scene = Scene(storage=storage, bowls={"a1": token, "a2": "super"}, tools=["take bowl"])
    scene.play("tool 1 first")
    if "bowl a1" not in scene.legal():
        return []
    # With a second bowl to pick, and a second place, nothing here is forced.
    return [name.partition(" in ")[2] for name in scene.play("bowl a1").legal("store")]


@pytest.mark.parametrize(
    ("token", "storage", "places"),
    [
        ("candy", "", ["single", "quad", "pair 1"]),
        ("candy", "candy", ["quad", "pair 1"]),
        ("candy", "jelly cream cherry super", ["quad", "pair 1"]),
        ("candy", "| jelly", ["single", "pair 1"]),
        ("candy", "| candy candy candy", ["single", "quad", "pair 1"]),
        ("candy", "| candy candy candy super", ["single", "pair 1"]),
        ("candy", "| | candy", ["single", "quad", "pair 1"]),
        ("candy", "| | candy candy", ["single", "quad"]),
        ("candy", "| | jelly", ["single", "quad", "pair 2"]),
        ("candy", "| super super | super", ["single", "quad", "pair 1", "pair 2"]),
        ("candy", "| | super | candy super", ["single", "quad"]),
        ("super", "super | jelly | cream | cherry", ["single", "quad", "pair 1", "pair 2"]),
        ("candy", "candy | jelly | candy candy", []),
    ],
)
def test_where_a_token_may_be_stored(token, storage, places):
    assert places_for(token, storage) == places


def test_a_slot_loses_its_type_with_its_last_basic():
    scene = Scene(storage="| candy super", tools=["swap 1"])
    scene.play("tool 1 first", "pay candy from quad", "store jelly in quad")
    assert scene.me["storage"] == slots("| jelly super")


class TestTheTaughtBowl:
    """Cream is in a single and a pair already, and the bowl holds cream, two jellies and candy."""

    @pytest.fixture
    def scene(self):
        bowls = {"c3": "cream jelly jelly candy"}
        return Scene(storage="cream | | cream cream", bowls=bowls).play("right bowl")

    def test_the_cream_fits_only_the_quad(self, scene):
        assert scene.legal("store cream") == ["store cream in quad"]

    @pytest.mark.parametrize(
        ("place", "storage"),
        [
            ("single", "cream jelly candy | cream | cream cream | jelly"),
            ("pair 2", "cream candy | cream | cream cream | jelly jelly"),
        ],
    )
    def test_the_jellies_are_split_or_share_a_pair(self, scene, place, storage):
        scene.play(f"store jelly in {place}", "store jelly in pair 2", "store cream in quad")
        assert scene.play("store candy in single").me["storage"] == slots(storage)

    def test_the_jellies_take_the_quad_and_the_cream_stays(self, scene):
        scene.play("store jelly in quad", "store jelly in quad", "store candy in single")
        assert scene.bowls() == {"c3": "cream"}
        assert scene.state.current_player == 1


def test_a_super_is_stored_beside_chocolate():
    scene = Scene(storage="| | chocolate", bowls={"a1": "super"})
    scene.play("right bowl", "store super in pair 1")
    assert scene.me["storage"] == slots("| | chocolate super")


def test_a_player_may_stop_after_the_first_token_and_makes_no_mess():
    scene = Scene(bowls={"a1": "candy jelly"}, faces={"a1": "cream/cherry"}).play("right bowl")
    assert "done" not in scene.legal()
    scene.play("store jelly in single", "done")
    assert scene.bowls() == {"a1": "candy"}
    assert scene.bowl("a1")["face"] == "cream"


def test_only_a_bowl_with_a_token_that_fits_can_be_picked():
    bowls = {"a1": "candy", "b1": "jelly", "c1": "candy super"}
    scene = Scene(storage="candy | jelly | candy candy", bowls=bowls).play("right bowl")
    assert scene.legal() == ["bowl b1", "bowl c1"]
    assert Scene(storage=FULL, bowls=bowls).legal("right") == ["right advance"]


def mess(bowl, face="cream/cherry", bowls=None, **setting):
    """Empty a bowl of its one candy."""
    bowls = {bowl: "candy", **(bowls or {})}
    scene = Scene(bowls=bowls, faces={bowl: face}, **setting).play("right bowl")
    return scene.play(*scene.legal(f"bowl {bowl}"), "store candy in single")


@pytest.mark.parametrize(
    ("bowl", "neighbours", "leftovers"),
    [
        ("c3", "c2 d3 c4 b3", {}),
        ("a1", "b1 a2", {"north": "cream - -", "west": "cream - -"}),
        ("d1", "c1 d2", {"north": "- - cream", "east": "cream - -"}),
        ("a4", "a3 b4", {"south": "cream - -", "west": "- - cream"}),
        ("d4", "d3 c4", {"south": "- - cream", "east": "- - cream"}),
        ("b1", "a1 c1 b2", {"north": "cream cream -"}),
        ("d3", "d2 d4 c3", {"east": "- cream cream"}),
        ("c4", "c3 b4 d4", {"south": "- cream cream"}),
        ("a2", "a1 b2 a3", {"west": "cream cream -"}),
    ],
)
def test_a_mess_spills_the_face_and_flips_the_bowl(bowl, neighbours, leftovers):
    scene = mess(bowl)
    assert scene.bowls() == dict.fromkeys(neighbours.split(), "cream")
    assert scene.leftovers() == leftovers
    assert scene.bowl(bowl) == {"face": "cherry", "back": "cream", "tokens": []}


def test_a_mess_skips_what_is_full():
    full = "jelly jelly jelly jelly"
    scene = mess("b1", bowls={"a1": full}, leftovers={"north": "jelly - -"})
    assert scene.bowls() == {"a1": full, "c1": "cream", "b2": "cream"}
    assert scene.leftovers() == {"north": "jelly cream -"}
    assert scene["supply"]["cream"] == 14 - 3


def test_a_mess_goes_clockwise_and_on_round_the_supply():
    supply = {"cream": 1, "chocolate": 0, "cherry": 1, "crumble": 1}
    bowls = mess("b2", supply=supply).bowls()
    spilled = [bowls[name] for name in ("b1", "c2", "b3", "a2")]
    assert spilled == ["cream", "cherry", "crumble", "candy"]


@pytest.mark.parametrize(
    ("bowl", "leftovers"),
    [
        ("b1", {"north": "chocolate cream -"}),
        ("d2", {"east": "cream chocolate -"}),
        ("a2", {"west": "chocolate cream -"}),
    ],
)
def test_a_mess_reaches_the_spaces_last_and_clockwise(bowl, leftovers):
    assert mess(bowl, supply={"cream": 4}).leftovers() == leftovers


def test_the_pack_gives_the_order_of_the_supply():
    scene = mess("a1", supply={"cream": 1}, board={"supply_order": list(BASICS[::-1])})
    assert (scene.bowls()["b1"], scene.bowls()["a2"]) == ("cream", "jelly")


def test_with_no_basic_left_the_spilling_stops():
    scene = mess("a1", supply=dict.fromkeys(BASICS, 0) | {"jelly": 1})
    assert (scene.bowl("b1")["tokens"], scene.bowl("a2")["tokens"]) == (["jelly"], [])
    assert scene["supply"]["super"] == 14
    assert scene.bowl("a1")["face"] == "cherry"


def test_the_super_bowl_spills_supers_and_then_the_first_basic():
    scene = mess("b2", "super/blank", supply={"super": 3})
    assert [scene.bowls()[name] for name in ("b1", "c2", "b3", "a2")] == ["super"] * 3 + ["candy"]
    assert scene.bowl("b2")["face"] is None


def test_the_blank_bowl_is_filled_like_any_other_but_spills_nothing():
    scene = mess("b2", "blank/super")
    assert scene.bowls() == {}
    assert scene.bowl("b2")["face"] == "super"
    scene = Scene(bowls={"b1": "candy"}, faces={"b2": "blank/super", "b1": "cream/jelly"})
    assert scene.play("right bowl", "store candy in quad").bowls()["b2"] == "cream"


def test_an_effect_that_empties_a_bowl_makes_a_mess_too():
    scene = Scene(bowls={"c3": "candy"}, tools=["take bowl"])
    assert set(scene.play("tool 1 first", "store candy in quad").bowls()) == {
        "c2",
        "d3",
        "c4",
        "b3",
    }


def take_leftovers(spaces, **setting):
    return Scene(leftovers={"east": spaces}, **setting).play("centre leftovers", "leftovers east")


def test_leftovers_are_stored_and_what_does_not_fit_stays():
    scene = take_leftovers("candy jelly cream", storage="candy | jelly | candy candy")
    scene.play("store cream in single", "store jelly in quad")
    assert scene.leftovers() == {"east": "candy - -"}


def test_all_leftovers_may_be_left():
    assert take_leftovers("candy jelly -").play("done").leftovers() == {"east": "candy jelly -"}


def test_the_player_chooses_which_of_two_like_tokens_stays():
    scene = take_leftovers("candy candy -").play("leave space 1", "store candy in quad")
    assert scene.leftovers() == {"east": "candy - -"}


@pytest.mark.parametrize(("spaces", "golden"), [("- - -", 1), ("candy - -", 1), ("- candy -", 0)])
def test_the_golden_icon_pays_if_it_showed_when_the_display_was_chosen(spaces, golden):
    scene = take_leftovers(spaces)
    assert scene.play(*scene.legal("store candy in quad")).me["golden"] == golden


def test_the_pack_places_the_golden_icon():
    board = {"golden_spaces": {"north": 2, "east": "none", "south": 1, "west": 2}}
    assert take_leftovers("- - -", board=board).me["golden"] == 0
    scene = Scene(board=board, leftovers={"south": "- candy -"})
    assert scene.play("centre leftovers", "leftovers south").me["golden"] == 1


@pytest.mark.parametrize(("held", "left"), [(9, 5), (2, 0)])
def test_no_golden_token_is_gained_without_room_or_supply(held, left):
    scene = take_leftovers("- - -", golden=held, supply={"golden": left})
    assert (scene.me["golden"], scene["golden"]) == (held, left)
