"""Supplies, the end of the game, and rewards."""

import pytest

from tests.envs.patissier.scenes import Scene


def supply(**setting):
    """Seat 0 ends its turn, and seat 1 turns up a supply."""
    scene = Scene("earn again shuffle", top=["supply", "attack"], **setting)
    return scene.play("play earn", "skip")


def test_the_host_gains_two_credits_and_then_turns_up_another_card():
    scene = supply(old_livres=3)
    assert (scene.each("credits"), scene.supplies_drawn) == ([0, 2, 0], 1)
    assert (scene.phase, scene.host) == ("take", 1)
    assert (scene.offer["new"], scene.offer["old_livres"]) == ("attack", 4)


@pytest.mark.parametrize(
    ("popularity", "order"),
    [((6, 7, 8), [2, 1, 0]), ((7, 7, 7), [0, 1, 2]), ((5, 9, 5), [1, 0, 2])],
)
def test_seats_supply_from_the_host_on_and_from_the_most_popular_down(popularity, order):
    scene = supply(popularity=popularity, sweets={0: (1, 0, 0), 1: (1, 1, 1), 2: (0, 1, 0)})
    asked = []
    while scene.phase == "supply":
        assert scene.legal == ["credits", "livres"]
        asked.append((scene.current_player, scene.observed(0, "sweet").index(1)))
        scene.play("credits")
    assert asked == [*((1, sweet) for sweet in order), (2, 1), (0, 0)]
    assert scene.each("credits") == [popularity[0], 2 + sum(popularity), popularity[1]]
    assert not any(any(sweets.values()) for sweets in scene.each("sweets"))
    assert (scene.host, scene.offer["new"], scene.offer["old_livres"]) == (1, "attack", 1)


def test_the_rulebooks_first_example_each_kind_goes_whole_to_credits_or_to_livres():
    scene = supply(sweets={2: (1, 1, 2)}).play("livres", "livres", "credits")
    assert (scene.each("livres")[2], scene.each("credits")[2]) == (30 + 8 + 7, 2 * 6)
    assert scene.phase == "take"


@pytest.mark.parametrize(("choice", "before"), [("credits", 0), ("livres", 30)])
def test_the_rulebooks_second_example_three_madeleines_at_seven_make_21(choice, before):
    scene = supply(popularity=(8, 7, 7), sweets={2: (0, 0, 3)}).play(choice)
    assert scene.each(choice)[2] == before + 21


def test_the_third_supply_is_carried_out_in_full_and_ends_the_game():
    scene = supply(supplies_drawn=2, sweets={0: (1, 0, 0), 2: (0, 1, 0)}, livres=(9, 10, 4))
    assert scene.play("livres").state.returns() == [0, 0, 0]
    assert scene.play("credits").state.is_over
    assert (scene.phase, scene.current_player, scene.legal) == ("over", -1, [])
    assert (scene.each("credits"), scene.each("livres")) == ([8, 2, 0], [9, 10, 11])
    assert scene.state.scores() == [9, 4, 2]


def test_an_extra_turn_can_turn_up_the_supply():
    scene = Scene("again", top=["supply"], supplies_drawn=2).play("play again", "use")
    assert (scene.state.is_over, scene.each("credits")) == (True, [2, 0, 0])


@pytest.mark.parametrize(
    ("credits", "livres", "win", "rank"),
    [
        ((10, 9), (0, 4), [1, -1], [1, -1]),
        ((10, 9), (4, 10), [-1, 1], [-1, 1]),
        ((10, 8), (3, 12), [1, -1], [1, -1]),
        ((10, 8), (2, 12), [0, 0], [0, 0]),
        ((5, 9, 7), (0, 0, 0), [-0.5, 1, -0.5], [-1, 1, 0]),
        ((9, 9, 9), (1, 0, 1), [0.25, -0.5, 0.25], [0.5, -1, 0.5]),
        ((9, 9, 9), (0, 0, 0), [0, 0, 0], [0, 0, 0]),
        ((1, 2, 3, 4), (0,) * 4, [-1 / 3, -1 / 3, -1 / 3, 1], [-1, -1 / 3, 1 / 3, 1]),
        ((4, 4, 3, 3), (0,) * 4, [1 / 3, 1 / 3, -1 / 3, -1 / 3], [2 / 3, 2 / 3, -2 / 3, -2 / 3]),
        ((4, 4, 4, 3), (0,) * 4, [1 / 9, 1 / 9, 1 / 9, -1 / 3], [1 / 3, 1 / 3, 1 / 3, -1]),
    ],
)
def test_most_credits_win_then_most_livres_left_over_or_else_the_win_is_shared(
    credits, livres, win, rank
):
    before_supply = [count - 2 * (seat == 1) for seat, count in enumerate(credits)]
    setting = {"players": len(credits), "credits": before_supply, "livres": livres}
    for reward, expected in (("win", win), ("rank", rank)):
        scene = supply(supplies_drawn=2, options={"reward": reward}, **setting)
        assert scene.state.returns() == pytest.approx(expected)


def test_the_margin_is_the_lead_over_the_average_rival_in_fifties():
    scene = Scene("gateau_rise", options={"reward": "margin"}).play("play gateau_rise", "use")
    assert scene.state.returns() == pytest.approx([4 / 50, -2 / 50, -2 / 50])
