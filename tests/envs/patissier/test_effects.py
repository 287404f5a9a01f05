"""The cards that are not sweets."""

import pytest

from tests.envs.patissier.hooks import SWEETS, box
from tests.envs.patissier.scenes import Scene


def playing(card, **setting):
    return Scene(card, **setting).play(f"play {card}")


def levels(scene):
    return tuple(scene.popularity.values())


@pytest.mark.parametrize(
    "card", [card for card in box(3) if not card.endswith(("_circuit", "_sealed"))]
)
def test_any_effect_may_be_skipped_and_then_earns_nothing(card):
    scene = playing(card)
    assert (scene.phase, scene.each("discard")[0]) == ("effect", [card])
    scene.play("skip")
    assert (levels(scene), scene.host, scene.removed) == ((8, 7, 6), 1, [])
    assert (scene.each("credits"), scene.each("livres")) == ([0, 0, 0], [30, 30, 30])
    assert scene.each("discard")[0] == [card]


@pytest.mark.parametrize("sweet", SWEETS)
@pytest.mark.parametrize(("kind", "before", "after"), [("rise", 9, 10), ("decline", 5, 4)])
def test_a_rise_or_decline_moves_one_step_for_four_credits_and_not_past_the_end(
    sweet, kind, before, after
):
    scene = playing(f"{sweet}_{kind}", popularity=(before,) * 3)
    assert scene.legal == ["use", "skip"]
    assert scene.play("use").popularity == dict.fromkeys(SWEETS, before) | {sweet: after}
    assert scene.each("credits") == [4, 0, 0]
    assert playing(f"{sweet}_{kind}", popularity=levels(scene)).legal == ["skip"]


@pytest.mark.parametrize(
    ("card", "reading", "before", "outcomes"),
    [
        ("sudden_rise", "least", (8, 7, 6), {"madeleine": (8, 7, 8)}),
        ("sudden_rise", "most", (8, 7, 6), {"madeleine": (8, 7, 8)}),
        ("sudden_rise", "least", (8, 9, 8), {"gateau": (10, 9, 8), "madeleine": (8, 9, 10)}),
        ("sudden_rise", "least", (9, 9, 9), {}),
        ("sudden_decline", "least", (8, 7, 6), {"madeleine": (8, 7, 4)}),
        ("sudden_decline", "least", (7, 7, 8), {"gateau": (5, 7, 8), "macaron": (7, 5, 8)}),
        ("sudden_decline", "least", (10, 5, 10), {}),
        ("sudden_decline", "most", (8, 7, 4), {"gateau": (6, 7, 4)}),
        ("sudden_decline", "most", (5, 6, 6), {"macaron": (5, 4, 6), "madeleine": (5, 6, 4)}),
        ("sudden_decline", "most", (5, 5, 4), {}),
    ],
)
def test_a_sudden_card_moves_two_whole_steps_for_two_credits(card, reading, before, outcomes):
    setting = {"popularity": before, "options": {"sudden_decline": reading}}
    assert playing(card, **setting).legal == ["skip", *(f"choose {sweet}" for sweet in outcomes)]
    for sweet, after in outcomes.items():
        scene = playing(card, **setting).play(f"choose {sweet}")
        assert (levels(scene), scene.each("credits")) == (after, [2, 0, 0])


def test_a_sudden_decline_hits_the_least_popular_by_default():
    assert playing("sudden_decline").legal == ["skip", "choose madeleine"]


def test_earn_pays_seven_livres():
    assert playing("earn").play("use").each("livres") == [37, 30, 30]


@pytest.mark.parametrize(("purse", "most"), [(1, 0), (2, 1), (7, 3), (20, 10), (50, 10)])
def test_exchange_buys_up_to_ten_credits_at_two_livres_each(purse, most):
    scene = playing("exchange", livres=(purse, 30, 30))
    assert scene.legal == ["skip", *(f"exchange {count}" for count in range(1, most + 1))]
    scene.play(scene.legal[-1])
    assert (scene.each("livres")[0], scene.each("credits")[0]) == (purse - 2 * most, most)


def test_shuffle_mixes_hand_stack_and_discards_with_itself_for_three_credits():
    scene = Scene("shuffle earn", stacks={0: "attack again"}, discards={0: "exchange"})
    player = scene.play("play shuffle", "use").players[0]
    assert (player["credits"], len(player["hand"]), player["discard"]) == (3, 3, [])
    cards = sorted(player["hand"] + player["stack"])
    assert cards == ["again", "attack", "earn", "exchange", "shuffle"]


def test_an_attack_needs_another_player_who_holds_a_card():
    assert Scene("attack", "").play("play attack").legal == ["skip", "attack +2"]
    assert Scene("attack", "", players=2).play("play attack").legal == ["skip"]
    assert Scene("attack", "earn", players=2).play("play attack").legal == ["skip", "attack +1"]


def test_after_looking_the_attacker_must_remove_a_card():
    scene = Scene("earn again again", "earn", "attack", host=2).play("play attack", "attack +1")
    assert (scene.current_player, scene.legal) == (2, ["remove earn", "remove again"])
    scene.play("remove again")
    assert scene.each("hand")[0] == ["earn", "again"]
    assert scene.each("discard") == [[], [], ["attack"]]
    assert scene.removed == [{"card": "again", "target": 0, "attacker": 2}]


def test_the_target_refills_only_at_the_end_of_its_own_next_turn():
    scene = Scene("attack", "earn", "earn again shuffle")
    scene.play("play attack", "attack +2", "remove earn").pass_turn().play("take new")
    assert scene.legal == ["play shuffle", "play again"]
    assert len(scene.play("play again", "skip").each("hand")[2]) == 3


def test_several_attacks_can_leave_a_player_with_no_card_to_play():
    scene = Scene("attack", "attack", "earn again")
    scene.play("play attack", "attack +2", "remove earn")
    scene.play("take new", "play attack", "attack +1", "remove again", "take new")
    assert (scene.host, scene.phase, len(scene.each("hand")[2])) == (0, "take", 3)


def test_only_the_attacker_and_the_target_learn_the_removed_card():
    first, second = (
        Scene("attack", "earn again shuffle").play("play attack", "attack +1", f"remove {card}")
        for card in ("earn", "again")
    )
    for seat in (0, 1, 2, None):
        is_bystander = seat not in (0, 1)
        assert (first.told(seat) == second.told(seat)) == is_bystander
        assert (first.state.to_text(seat) == second.state.to_text(seat)) == is_bystander
    assert first.state.observe(2).tolist() == second.state.observe(2).tolist()
    assert first.state.to_dict(2)["removed"] == [{"card": None, "target": 1, "attacker": 0}]
    assert first.observed(2, "players.removed_unseen") == [0, 0, 1, 0]


def test_again_gives_a_whole_turn_after_the_refill():
    scene = Scene("again earn earn", stacks={0: "again attack"}, old_livres=3, top=["shuffle"])
    scene.play("play again", "use")
    assert (scene.host, scene.phase, scene.each("hand")[0]) == (0, "take", ["earn"] * 2 + ["again"])
    assert (scene.offer["old_livres"], scene.offer["new"]) == (4, "shuffle")
    assert scene.play("take new", "play again", "use").host == 0
    assert scene.play("take new", "play earn", "use").host == 1
