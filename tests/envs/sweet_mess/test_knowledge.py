"""What each seat knows: nothing hidden shows, and samples keep all that was seen."""

import json

import pytest

from tests.envs.sweet_mess.scenes import Scene, event, recipe

SAMPLES = 60


def samples(scene, seat):
    return [scene.state.resample(seat, seed).to_dict() for seed in range(SAMPLES)]


def test_a_rival_sees_how_many_tools_are_held_but_not_which():
    scene = Scene(marker="right", tools=["jar"], tool_deck=["gain 3 cherry"] * 4).play("left tool")
    assert scene.told(0)[-1] == "player_0 draws tool 2"
    assert scene.told(1)[-1] == scene.told()[-1] == "player_0 draws a tool"
    assert "gain 3 cherry" in scene.state.to_text(0)
    known = scene.state.to_dict(1)
    assert "gain 3 cherry" not in scene.state.to_text(1) + scene.state.to_text() + json.dumps(known)
    assert (known["players"][0]["tool_count"], known["players"][0]["waiting_count"]) == (1, 1)


def test_the_holder_of_a_tool_that_cannot_be_played_is_asked_all_the_same():
    assert Scene().play("right advance").state.current_player == 1
    scene = Scene(tools=["prepare"], bench={3: recipe()}, reserved=3).play("right advance")
    assert scene.legal() == ["advance"]
    assert scene.play("advance").legal() == ["end turn"]


@pytest.mark.parametrize("moves", [["tool 2 first"], ["reserve", "discard tool 2"]])
def test_a_rival_does_not_learn_a_tools_place_in_the_hand(moves):
    scene = Scene(step="reserve", tools=["jar", "gain 1 golden"]).play(*moves)
    assert moves[-1] in [entry.action for entry in scene.state.history(0)]
    assert moves[-1] not in [entry.action for entry in scene.state.history(1)]
    assert any("tool 2" in line for line in scene.told(1))


def test_either_of_two_like_tools_may_go_so_that_one_tells_nothing_of_the_other():
    scene = Scene(step="reserve", tools=["gain 1 golden"] * 2)
    assert scene.legal("tool 2") == ["tool 2 first", "tool 2 second"]
    assert scene.play("reserve").legal() == ["discard tool 1", "discard tool 2"]


def test_waiting_tools_join_in_the_order_drawn_so_that_a_discard_tells_nothing_of_the_rest():
    scene = Scene(step="awards", waiting=["jar"] * 5)
    scene.me["waiting_tools"].reverse()
    scene.state = scene.game.state_from_dict(scene.data)
    assert scene.play("end turn").me["waiting_tools"] == ["tool 1"]


def test_samples_redraw_rivals_tools_but_not_ones_own_or_the_discards():
    rivals = {1: {"tools": ["jar"], "waiting": ["jar"]}}
    scene = Scene(tools=["jar"], waiting=["jar"], rivals=rivals, tool_discards=["jar"])
    drawn = samples(scene, 0)
    assert all(sample["players"][0] == scene.me for sample in drawn)
    for key in ("tools", "waiting_tools"):
        held = {tool for sample in drawn for tool in sample["players"][1][key]}
        assert held == {f"tool {number}" for number in range(3, 9)}


def test_samples_remember_which_tools_were_shuffled_into_the_new_deck():
    rivals = {1: {"tools": ["jar"]}, 2: {"tools": ["jar"]}}
    scene = Scene(3, marker="right", rivals=rivals, tool_deck=[], tool_discards=["jar"] * 3)
    drawn = samples(scene.play("left tool"), 0)
    assert {sample["players"][1]["tools"][0] for sample in drawn} == {"tool 1", "tool 2"}
    drawn = samples(scene, 1)
    assert {sample["players"][0]["tools"][0] for sample in drawn} == {"tool 3", "tool 4", "tool 5"}


def test_samples_keep_buried_recipes_at_the_bottom_and_shuffle_the_rest():
    decks = {1: [event("replace level 2"), recipe()], 2: [recipe(name=name) for name in "ABCDEFG"]}
    scene = Scene(market={"1.1": None}, decks=decks).play("right advance")
    drawn = [sample["decks"][1] for sample in samples(scene, 1)]
    assert all(deck[3:] == scene["decks"][1][3:] for deck in drawn)
    assert {deck[0] for deck in drawn} == set("EFG")


BENEFITS = [
    ("2 candy", "gain 1 golden"),
    ("2 jelly", "gain 2 golden"),
    ("2 cream", "gain 3 golden"),
    ("2 cherry", "gain 1 golden"),
    ("2 jelly", "jar"),
    ("2 crumble", "prepare"),
]


def rings(scene):
    return [sample["bench_benefits"]["cards"] for sample in samples(scene, 0)]


def test_samples_redraw_the_faces_of_bench_benefits_that_were_never_seen():
    scene = Scene(options={"bench_benefits": True}, benefits=BENEFITS, storage="| jelly jelly")
    assert [set(place) for place in zip(*rings(scene), strict=True)][:3] == [{0, 3}, {1, 4}, {2}]
    assert "gain 2 golden" not in scene.state.to_text(0) + json.dumps(scene.state.to_dict(0))


def test_samples_keep_the_faces_of_bench_benefits_that_have_passed_by():
    storage = "| jelly jelly | cream cream"
    scene = Scene(options={"bench_benefits": True}, benefits=BENEFITS, storage=storage)
    drawn = rings(scene.play("right advance"))
    assert {tuple(ring) for ring in drawn} == {(0, 1, 2, 3, 4, 5), (0, 1, 2, 3, 5, 4)}


def test_discarded_tools_the_bowls_backs_and_the_round_are_public():
    scene = Scene(round=7, step="reserve", tools=["jar"], faces={"a1": "cream/cherry"})
    state, layout = scene.play("reserve").state, scene.game.observation_layout
    known, observation = state.to_dict(1), state.observe(1)
    assert (known["tool_discards"], known["bowls"][0]["back"]) == (["tool 1"], "cherry")
    assert observation[layout["backs"].index][0].tolist() == [0, 0, 0, 0, 1, 0, 0]
    assert observation[layout["round"].index] * layout["round"].unit == pytest.approx(7)


def test_an_observation_shows_what_cards_do_and_not_which_they_are():
    tart, flan = recipe("1 candy", "Tart"), recipe("1 jelly", "Flan")
    scene = Scene(market={"2.1": tart, "2.2": tart | {"name": "Pie"}, "2.3": flan})
    row, seen = scene["market"][1], []
    for order in (["Tart", "Pie", "Flan"], ["Pie", "Tart", "Flan"], ["Flan", "Pie", "Tart"]):
        row[:3] = order
        seen.append(scene.game.state_from_dict(scene.data).observe(0).tolist())
    assert seen[0] == seen[1] != seen[2]
