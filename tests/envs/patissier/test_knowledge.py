"""What each seat knows, and what its samples keep."""

from collections import Counter

import pytest

from tests.envs.patissier.hooks import check_invariants
from tests.envs.patissier.oracle import can_have_led_to
from tests.envs.patissier.scenes import Scene, game_with
from tests.envs.patissier.test_many_games import attacking_moves, random_moves


def samples(scene, seat, count=40):
    return [scene.state.resample(seat, seed).to_dict() for seed in range(count)]


def piles(scene, seat, owner, pile, count=40):
    """The different contents that one pile has among a seat's samples."""
    return {tuple(data["players"][owner][pile]) for data in samples(scene, seat, count)}


def test_an_owner_knows_its_hand_but_not_its_dealt_stack():
    scene = Scene("earn attack again")
    assert piles(scene, 0, 0, "hand") == {("earn", "attack", "again")}
    assert len(piles(scene, 0, 0, "stack")) > 30
    assert len(piles(scene, 1, 0, "hand")) > 30


def test_unseen_cards_are_dealt_evenly():
    scene = Scene(players=2)
    unseen, count = Counter(scene.state.to_dict(0)["unseen"]), 600
    drawn = samples(scene, 0, count)
    for found in (
        Counter(card for data in drawn for card in data["players"][1]["hand"]),
        Counter(card for data in drawn for card in data["players"][0]["stack"]),
        Counter(card for data in drawn for card in data["community"][:3]),
    ):
        for card, copies in unseen.items():
            expected = 3 * count * copies / unseen.total()
            assert abs(found[card] - expected) < 4.5 * expected**0.5


def test_samples_keep_the_first_supplies_in_place_and_move_the_last():
    state = game_with(num_players=2).new_state(0)
    found = set()
    for seed in range(60):
        community = state.resample(0, seed).to_dict()["community"]
        found.add(tuple(place for place, card in enumerate(community) if card == "supply"))
    assert found == {(6, 15, last) for last in range(25, 31)}


def test_cards_seen_entering_a_deck_stay_in_it_in_any_order():
    seen = ["exchange", "attack", "again", "earn"]
    scene = Scene("earn shuffle shuffle", stacks={0: ""}, discards={0: " ".join(seen[:3])})
    scene.play("play earn", "skip")
    assert sorted(scene.state.to_dict(1)["players"][0]["known_cards"]) == sorted(seen)
    for data in samples(scene, 1):
        player = data["players"][0]
        assert (
            Counter(player["stack"]) <= Counter(seen) <= Counter(player["hand"] + player["stack"])
        )
    assert len(piles(scene, 1, 0, "stack", 200)) == 4 * 3 * 2
    assert len(piles(scene, 0, 0, "stack", 60)) == 3 * 2


def test_an_owner_remembers_a_dealt_card_drawn_just_before_a_reshuffle():
    scene = Scene("earn attack", stacks={0: "again"}, discards={0: "exchange again shuffle"})
    player = scene.play("play earn", "skip").players[0]
    known = scene.state.to_dict(0)["players"][0]["known_cards"]
    assert "again" in player["stack"], "the second copy must be out of sight"
    assert sorted(known) == sorted(player["hand"] + player["stack"])


def test_a_hand_seen_in_an_attack_is_kept_by_the_attacker_alone():
    scene = Scene("attack", "earn again shuffle").play("play attack", "attack +1")
    assert piles(scene, 0, 1, "hand") == {("earn", "shuffle", "again")}
    scene.play("remove earn")
    assert piles(scene, 0, 1, "hand") == {("shuffle", "again")}
    assert len(piles(scene, 2, 1, "hand")) > 10
    for seat, is_witness in enumerate([True, True, False]):
        removed = {data["removed"][0]["card"] for data in samples(scene, seat)}
        assert (removed == {"earn"}) == is_witness

    scene.play("take new", "play again", "skip")
    assert scene.state.to_dict(0)["players"][1]["known_in_hand"] == ["shuffle"]
    assert all("shuffle" in hand for hand in piles(scene, 0, 1, "hand"))


def test_a_seen_hand_that_is_shuffled_away_is_still_in_the_deck():
    scene = Scene("attack", "earn again shuffle").play("play attack", "attack +1", "remove earn")
    scene.play("take new", "play shuffle", "use")
    assert {"again" in hand for hand in piles(scene, 0, 1, "hand")} == {True, False}
    for data in samples(scene, 0):
        assert "again" in data["players"][1]["hand"] + data["players"][1]["stack"]


def test_a_second_attacker_can_have_removed_any_card_that_the_first_saw():
    scene = Scene("attack", "attack", "earn again shuffle")
    scene.play("play attack", "attack +2", "remove earn")
    scene.play("take new", "play attack", "attack +1", "remove again")
    found = {
        (*data["players"][2]["hand"], data["removed"][1]["card"]) for data in samples(scene, 0)
    }
    assert found == {("again", "shuffle"), ("shuffle", "again")}


def test_clues_that_no_deal_can_fit_still_give_a_whole_sample():
    scene = Scene("attack again again", "earn", stacks={1: ""}, discards={1: "exchange shuffle"})
    data = scene.play("play attack", "attack +1", "remove earn").state.to_dict()
    # All knew of the one card, and yet nobody is told that it may have been removed.
    data["memory"][1] |= {"known": [[], [], ["earn"], ["earn"]], "maybe_removed": [[], []]}
    sample = scene.game.state_from_dict(data).resample(2, seed=0).to_dict()
    check_invariants(scene.game, sample)
    assert sample["removed"] == data["removed"]


def test_samples_redraw_others_sealed_bids_and_keep_the_seats_own():
    scene = Scene("gateau_sealed", livres=(30, 9, 3)).play("play gateau_sealed", "bid 7", "bid 1")
    found = {tuple(player["bid"] for player in data["players"]) for data in samples(scene, 1)}
    assert found == {(0, 7, bid) for bid in range(4)}


@pytest.mark.parametrize("recall", ["perfect", "table"])
def test_recall_decides_what_is_shown_but_not_what_is_sampled(recall):
    scene = Scene("attack", "earn again shuffle", livres=(30, 11, 12), options={"recall": recall})
    scene.play("play attack", "attack +1")
    assert sum(scene.observed(0, "players.hand")[1]) == 3
    known, remembers = scene.play("remove earn").state.to_dict(0), recall == "perfect"
    assert scene.observed(0, "players.livres") == [30, 11 * remembers, 12 * remembers, 0]
    assert sum(scene.observed(0, "players.hand")[1]) == 2 * remembers
    assert any(scene.observed(0, "unseen")) == ("unseen" in known) == remembers
    assert known["players"][1]["livres"] == (11 if remembers else None)
    assert ("11 livres" in scene.state.to_text(0)) == remembers
    assert "player_1 shows earn, shuffle, again" in scene.told(0)
    assert piles(scene, 0, 1, "hand") == {("shuffle", "again")}


def moments(players, num_games, choose, every):
    """States with their histories, from games played side by side."""
    game = game_with(num_players=players)
    batch = game.batch(num_games, range(num_games), auto_reset=False)
    step, turn = batch.reset(), 0
    states = [game.new_state(seed) for seed in range(num_games)]
    while not step.done.all():
        moves, turn = choose(batch, turn), turn + 1
        step = batch.step(moves)
        for row, state in enumerate(states):
            if moves[row] >= 0:
                state.apply(moves[row])
                if (turn + row) % every == 0:
                    yield state, turn // every % players, turn


def compare_with_history(players, num_games, choose):
    """Count the sampled decks that the seat's history allows, by what attacks did to them."""
    counts = Counter()
    for state, seat, seed in moments(players, num_games, choose, every=23):
        history, truth, sample = state.history(seat), state.to_dict(), state.resample(seat, seed)
        data = sample.to_dict()
        check_invariants(state.game, data)
        state.game.state_from_dict(data)
        assert sample.to_dict(seat) == state.to_dict(seat)
        for owner in range(players):
            assert can_have_led_to(history, truth, owner)
            attackers = [each["attacker"] for each in truth["removed"] if each["target"] == owner]
            missed = min(len(attackers) - attackers.count(seat), 2)
            kind = ("own attacks only", "one unseen attack", "more unseen attacks")[missed]
            if owner == seat or not attackers:
                kind = "exact"
            counts[kind, can_have_led_to(history, data, owner)] += 1
    return counts


@pytest.mark.parametrize("choose", [random_moves, attacking_moves])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_samples_of_ones_own_deck_and_of_unattacked_decks_fit_the_whole_history(players, choose):
    counts = compare_with_history(players, 8, choose)
    assert counts["exact", True] > 30
    assert not counts["exact", False]


def test_the_oracle_refuses_another_seats_sample():
    verdicts = [
        can_have_led_to(state.history(seat), state.resample(1 - seat, seed).to_dict(), seat)
        for state, seat, seed in moments(2, 2, random_moves, every=5)
    ]
    assert verdicts.count(False) > len(verdicts) / 2


@pytest.mark.soak
@pytest.mark.parametrize("choose", [random_moves, attacking_moves])
def test_many_samples_against_the_history(choose):
    counts = sum((compare_with_history(players, 200, choose) for players in (2, 3, 4)), Counter())
    for kind in sorted({kind for kind, _ in counts}):
        print(f"{kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]} fit")
    assert not counts["exact", False]
