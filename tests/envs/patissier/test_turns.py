"""Set-up, and the four steps of a turn."""

from collections import Counter

import pytest

from tests.envs.patissier.hooks import box, placed_cards
from tests.envs.patissier.scenes import Scene, game_with


@pytest.mark.parametrize(("players", "cards"), [(2, 42), (3, 67), (4, 79)])
def test_the_deal(players, cards):
    data = game_with(num_players=players).new_state(0).to_dict()
    assert placed_cards(data) == box(players)
    assert placed_cards(data).total() == cards
    assert data["popularity"] == {"gateau": 8, "macaron": 7, "madeleine": 6}
    assert (data["phase"], data["host"], data["current_player"]) == ("take", 0, 0)
    assert data["offer"]["old_livres"] == 1
    for player in data["players"]:
        assert (player["livres"], player["credits"]) == (30, 0)
        assert [len(player[pile]) for pile in ("hand", "stack", "discard")] == [3, 3, 0]


@pytest.mark.parametrize(
    ("players", "pile_a", "pile_b", "pile_c"), [(2, 9, 8, 8), (3, 15, 15, 14), (4, 17, 17, 16)]
)
def test_spare_cards_go_to_pile_a_then_b_and_the_last_supply_is_among_the_bottom_six(
    players, pile_a, pile_b, pile_c
):
    last_places = set()
    for seed in range(60):
        data = game_with(num_players=players).new_state(seed).to_dict()
        stack = [data["offer"]["old"], data["offer"]["new"], *data["community"]]
        first, second, last = (place for place, card in enumerate(stack) if card == "supply")
        assert (first, second - first - 1, len(stack) - second - 7) == (pile_c, pile_b, pile_a)
        last_places.add(len(stack) - last)
    assert last_places == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(("before", "after"), [(0, 1), (9, 10), (10, 10)])
def test_the_bank_adds_a_livre_up_to_ten_and_a_second_card_is_always_turned_up(before, after):
    scene = Scene("earn", old="again", old_livres=before, top=["attack"]).play("play earn", "skip")
    assert scene.offer == {"old": "again", "old_livres": after, "new": "attack"}
    assert scene.legal == ["take old", "take new"]


def test_the_old_card_is_taken_with_its_livres():
    scene = Scene(old="again", old_livres=4, new="earn").play("take old")
    assert scene.each("discard") == [["again"], [], []]
    assert scene.each("livres") == [34, 30, 30]
    assert scene.offer == {"old": "earn", "old_livres": 0, "new": None}


def test_the_card_that_is_left_keeps_its_livres():
    scene = Scene(old="again", old_livres=4, new="earn").play("take new")
    assert scene.each("discard") == [["earn"], [], []]
    assert scene.each("livres") == [30, 30, 30]
    assert scene.offer == {"old": "again", "old_livres": 4, "new": None}


def test_a_card_must_be_played_and_copies_are_one_choice():
    scene = Scene("earn earn attack", new="again").play("take new")
    assert scene.legal == ["play earn", "play attack"]


def test_an_empty_hand_plays_nothing_and_refills():
    scene = Scene("", new="again", stacks={0: "earn exchange attack"}).play("take new")
    assert (scene.phase, scene.host) == ("take", 1)
    assert scene.each("hand")[0] == ["earn", "exchange", "attack"]


def test_the_refill_comes_from_the_top_and_an_emptied_stack_waits():
    scene = Scene("earn earn", stacks={0: "attack again"}).play("play earn", "skip")
    player = scene.players[0]
    assert player["hand"] == ["earn", "attack", "again"]
    assert (player["stack"], player["discard"]) == ([], ["earn"])
    scene = Scene("earn earn earn", stacks={0: "attack again"}).play("play earn", "skip")
    assert scene.each("stack")[0] == ["again"]


def test_a_draw_from_an_empty_stack_shuffles_in_this_turns_cards_too():
    scene = Scene("earn attack", new="again", stacks={0: "exchange"}, discards={0: "shuffle"})
    player = scene.play("take new", "play earn", "skip").players[0]
    drawn = Counter(player["hand"]) - Counter(["attack", "exchange"])
    assert drawn.total() == 1
    assert sorted([*drawn, *player["stack"]]) == ["again", "earn", "shuffle"]
    assert player["discard"] == []


def test_with_too_few_cards_a_player_draws_what_there_is():
    scene = Scene("gateau_circuit", new="again", stacks={0: ""})
    scene.play("take new", "play gateau_circuit", "pass", "pass", "pass")
    assert scene.each("hand")[0] == ["again"]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_turns_go_to_the_next_higher_seat_and_round(players):
    scene = Scene(players=players, new="earn")
    hosts = [scene.pass_turn().host for _ in range(players)]
    assert hosts == [*range(1, players), 0]


def test_one_seats_choices_leave_the_other_shuffles_alone():
    def second_seats_cards(choice):
        cards = "earn again attack exchange gateau_rise macaron_rise"
        scene = Scene("shuffle", "shuffle", discards={1: cards})
        player = scene.play("play shuffle", choice, "take new", "play shuffle", "use").players[1]
        return player["hand"], player["stack"]

    assert second_seats_cards("use") == second_seats_cards("skip")
