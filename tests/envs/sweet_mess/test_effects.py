"""Each effect as a tool, as a reward and in an event; and each effect on the board."""

import pytest

from tests.envs.sweet_mess.oracle import BASICS
from tests.envs.sweet_mess.scenes import FULL, Scene, event, recipe, rewarding, slots

TART = recipe("1 candy", "Tart", points=4)
ONE_FREE_SINGLE = FULL.replace("cherry ", "", 1)


def using(effect, **setting):
    return Scene(tools=[effect], **setting).play("tool 1 first")


def happening(effects, players=2, market=None, deck=(), **setting):
    """The active seat ends its turn, and an event is drawn into place 1.1."""
    decks = {1: [event(effects), recipe()], 2: deck}
    market = {"1.1": None, **(market or {})}
    return Scene(players, step="awards", market=market, decks=decks, **setting).play("end turn")


@pytest.mark.parametrize(
    ("effect", "setting"),
    [
        ("gain 1 candy", {"storage": FULL}),
        ("gain 2 cherry", {"storage": ONE_FREE_SINGLE}),
        ("gain 2 candy", {"supply": {"candy": 1}}),
        ("gain 1 super", {"supply": {"super": 0}}),
        ("gain 1 of your choice", {"supply": dict.fromkeys(BASICS, 0)}),
        ("swap 1", {}),
        ("swap 1", {"storage": "candy", "supply": dict.fromkeys(BASICS[1:], 0)}),
        ("gain 2 golden", {"golden": 8}),
        ("gain 2 golden", {"supply": {"golden": 1}}),
        ("draw 2 tools", {"tool_deck": ["jar"], "waiting": ["jar"] * 2}),
        ("jar", {}),
        ("jar", {"storage": "candy", "jars": "candy"}),
        ("jar", {"storage": "super", "supply": {"jars": 0}}),
        ("take bowl", {}),
        ("take bowl", {"storage": FULL, "bowls": {"a1": "super"}}),
        ("advance one", {}),
        ("advance all", {}),
        ("prepare", {"market": {"1.1": TART}}),
    ],
)
def test_a_tool_that_cannot_be_resolved_in_full_is_not_offered(effect, setting):
    assert Scene(tools=[f"{effect} / take leftovers"], **setting).legal("tool") == ["tool 1 second"]


@pytest.mark.parametrize(
    "effect",
    [
        *("gain 1 jelly", "swap 1", "jar", "take bowl", "take leftovers"),
        *("advance one", "advance all", "prepare"),
    ],
)
def test_a_reward_may_be_declined_and_a_tool_may_not(effect):
    setting = {
        "storage": "candy jelly",
        "bowls": {"a1": "cream"},
        "market": {"1.1": TART},
        "bench": {1: recipe(), 3: recipe()},
    }
    scene = rewarding(effect, **setting)
    before = scene.me
    assert (scene.play("skip").me, scene.task) == (before, None)
    assert "skip" not in using(effect, **setting).legal()


def test_a_gain_comes_from_the_supply():
    scene = using("gain 1 candy and 1 super").play("store candy in quad", "store super in pair 1")
    assert scene.me["storage"] == slots("| candy | super")
    assert (scene["supply"]["candy"], scene["supply"]["super"]) == (13, 13)


def test_a_choice_is_among_the_basics_in_the_supply():
    scene = using("gain 1 of your choice", supply={"jelly": 0})
    assert {name.split()[1] for name in scene.legal()} == set(BASICS) - {"jelly"}


def test_a_tools_first_token_must_leave_room_for_the_second():
    scene = using("gain 1 candy and 1 jelly", storage="jelly | | cream cream | cherry cherry")
    assert scene.me["storage"] == slots("jelly candy | jelly | cream cream | cherry cherry")


def test_of_a_reward_each_token_may_be_declined_and_what_does_not_fit_is_lost():
    assert (
        rewarding("gain 1 candy and 1 jelly").play("skip", "store jelly in quad").stored()
        == "jelly"
    )
    scene = rewarding("gain 2 cherry", storage=ONE_FREE_SINGLE).play("store cherry in single")
    assert (scene.task, scene["supply"]["cherry"]) == (None, 13)


def test_a_swap_gives_a_different_basic():
    scene = using("swap 1", storage="candy")
    assert {name.split()[1] for name in scene.legal()} == set(BASICS) - {"candy"}
    scene.play("store jelly in quad")
    assert (scene["supply"]["candy"], scene["supply"]["jelly"]) == (15, 13)
    assert {name.split()[1] for name in using("swap 1", storage="super").legal()} == set(BASICS)


def test_a_swap_that_was_begun_is_finished_but_a_rewards_next_one_is_optional():
    scene = rewarding("swap 2", storage="candy").play("pay candy from single")
    assert "skip" not in scene.legal()
    assert scene.play("store jelly in quad", "skip").stored() == "jelly"


def test_golden_tokens_and_tools_are_taken_without_asking_and_as_far_as_they_go():
    scene = rewarding(
        "gain 3 golden then draw 2 tools", golden=8, tool_deck=["jar"], waiting=["jar"] * 2
    )
    assert (scene.me["golden"], len(scene.me["waiting_tools"]), scene.task) == (9, 3, None)


def test_a_jar_costs_a_token_of_its_type():
    scene = using("jar", storage="candy jelly cream", jars="cream")
    assert scene.legal() == ["jar candy", "jar jelly"]
    scene.play("jar jelly")
    assert (scene.me["jars"], scene.stored()) == (["jelly", "cream"], "candy cream")
    assert (scene["jars"]["jelly"], scene["supply"]["jelly"]) == (2, 15)


def test_a_super_buys_any_jar_and_a_chef_none():
    scene = using("jar", storage="super crumble", favourite="crumble", side="a")
    assert len(scene.legal("jar")) == 6
    assert scene.play("jar candy").stored() == "crumble"


def test_the_leftovers_effect_gives_the_golden_token_too():
    scene = using("take leftovers", leftovers={"west": "candy - -"})
    scene.play("leftovers west", "store candy in quad")
    assert (scene.stored(), scene.me["golden"]) == ("candy", 1)


def test_one_recipe_advances_only_into_a_free_slot():
    scene = using("advance one", bench={0: recipe(), 1: recipe(), 3: TART})
    assert scene.legal() == ["slot 0", "slot 3"]
    assert scene.play("slot 3").me["bench"][2:] == ["Tart", None]


def test_the_advance_effect_moves_all():
    scene = using("advance all", bench={0: TART, 1: recipe(name="Pie")})
    assert (scene.me["completed"], scene.me["bench"][0]) == (["Tart"], "Pie")


def test_the_prepare_effect_is_for_one_recipe():
    scene = using(
        "prepare", storage="| candy candy", market={"2.1": TART, "2.2": recipe("1 candy")}
    )
    scene.play("recipe 2.1", "slot 1")
    assert (scene.me["recipe_points"], scene.stored(), scene.task) == (4, "candy", None)


def test_effects_resolve_depth_first():
    inner = recipe(bonus="gain 1 jelly")
    scene = Scene(bench={0: recipe(bonus="advance all then gain 1 candy"), 1: inner})
    assert scene.play("right advance", "advance").legal("store jelly")
    assert scene.play("skip").legal("store candy")


def test_an_event_goes_round_from_the_active_player_one_effect_at_a_time():
    scene = happening("everyone: gain 1 candy then everyone: gain 1 jelly", 3, active=1)
    asked = []
    while scene.task:
        asked.append((scene.state.current_player, scene.legal()[0].split()[1]))
        assert scene["active_player"] == 1
        scene.play("skip")
    assert asked == [(seat, basic) for basic in ("candy", "jelly") for seat in (1, 2, 0)]
    assert scene["active_player"] == 2


def test_a_short_supply_goes_to_the_first_in_turn_order():
    scene = happening("everyone: gain 1 golden", 3, active=2, supply={"golden": 2})
    assert [player["golden"] for player in scene["players"]] == [1, 0, 1]


def test_a_tool_from_an_event_waits_for_its_owners_next_clean_up():
    scene = happening("everyone: draw 1 tool")
    assert [len(player["waiting_tools"]) for player in scene["players"]] == [1, 1]
    scene.play("right advance")
    assert [len(player["waiting_tools"]) for player in scene["players"]] == [1, 0]


def test_a_recipe_can_be_prepared_in_a_rivals_turn_and_its_gap_is_filled():
    rivals = {1: {"storage": "candy", "tools": ["gain 1 golden"]}}
    deck = [recipe(name="Pie")]
    scene = happening("everyone: prepare", market={"2.3": TART}, deck=deck, rivals=rivals)
    assert (scene.state.current_player, scene.legal()) == (1, ["recipe 2.3", "skip"])
    scene.play("recipe 2.3", "slot 0")
    assert (scene["players"][1]["bench"][0], scene["market"][1][2]) == ("Tart", "Pie")


def test_refill_bowls():
    faces = {"a1": "cream/jelly", "b1": "cherry/jelly", "b2": "blank/super"}
    scene = happening("refill bowls", bowls={"b1": "candy"}, faces=faces)
    assert (scene.bowls()["a1"], scene.bowls()["b1"]) == ("cream", "candy")
    assert len(scene.bowls()) == 15
    scene = happening("refill bowls", faces={"a1": "cream/jelly"}, supply={"cream": 0})
    assert "a1" not in scene.bowls()


def test_spill():
    # The first five bowls show candy.
    full = "jelly jelly jelly jelly"
    scene = happening("spill candy", bowls={"b1": full, "c1": "jelly"}, supply={"candy": 3})
    spilled = [scene.bowls().get(name) for name in ("a1", "b1", "c1", "d1", "a2", "c2")]
    assert spilled == ["candy", full, "candy jelly", "candy", None, None]


def test_flip_bowls():
    faces = {"a1": "cream/jelly", "b1": "cherry/jelly"}
    scene = happening("flip bowls", bowls={"b1": "candy"}, faces=faces)
    assert [scene.bowl(name)["face"] for name in ("a1", "b1", "b2")] == ["jelly", "cherry", None]


def test_clear_leftovers():
    scene = happening("clear leftovers", leftovers={"north": "candy - -", "west": "- super candy"})
    assert (scene.leftovers(), scene["supply"]["candy"]) == ({}, 16)


def test_fill_leftovers():
    leftovers = {"north": "- jelly -"}
    scene = happening("fill leftovers with cream", leftovers=leftovers, supply={"cream": 4})
    assert scene.leftovers() == {"north": "cream jelly cream", "east": "cream cream -"}


def test_discard_level():
    scene = happening("discard level 2", market={"2.4": TART}, deck=[recipe(name="Pie")])
    assert "Tart" in scene["gone"]
    assert scene["market"][1][3] == "Pie"


def test_replace_level_buries_the_right_most_first():
    market = {f"2.{place}": recipe(name=name) for place, name in enumerate("ABCD", 1)}
    scene = happening("replace level 2", market=market, deck=[recipe(name=name) for name in "EFG"])
    assert (scene["market"][1], scene["decks"][1]) == (["D", "G", "F", "E"], ["C", "B", "A"])


def test_a_long_run_of_events_is_told_to_its_end():
    flood = [event("everyone: gain 4 super then everyone: gain 4 super")] * 110
    scene = Scene(
        4, market={"1.1": None, "2.1": None}, decks={1: flood, 2: flood}, supply={"super": 0}
    )
    assert (
        sum(line.startswith("event") and ":" in line for line in scene.play("right advance").told())
        == 220
    )


def test_no_tool_is_played_in_an_event_or_in_a_rivals_turn():
    holder = {"tools": ["gain 1 golden"]}
    scene = happening("everyone: gain 1 candy", rivals={1: holder}, **holder)
    for seat in (0, 1):
        assert (scene.state.current_player, scene.legal("tool")) == (seat, [])
        scene.play("skip")
    assert scene.legal("tool") == ["tool 1 first", "tool 1 second"]
