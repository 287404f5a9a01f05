import pytest

from tests.envs.patissier.scenes import Scene, bids


def auction(kind, host=0, **setting):
    hands = [*["earn"] * host, f"macaron_{kind}"]
    return Scene(*hands, host=host, **setting).play(f"play macaron_{kind}")


@pytest.mark.parametrize(("kind", "least"), [("circuit", "pass"), ("sealed", "bid 0")])
def test_everyone_is_asked_once_from_the_hosts_left_even_with_no_livres(kind, least):
    scene, asked = auction(kind, host=1, livres=(0, 0, 0)), []
    while scene.phase == kind:
        assert scene.legal == [least]
        asked.append(scene.current_player)
        scene.play(least)
    assert asked == [2, 0, 1]
    assert scene.held("macaron") == [0, 1, 0]


def test_a_circuit_starts_at_one_and_each_bid_must_be_higher():
    scene = auction("circuit")
    assert scene.legal == ["pass", *bids(1, 30)]
    assert scene.play("bid 7").legal == ["pass", *bids(8, 30)]
    assert scene.play("pass").legal == ["pass", *bids(8, 30)]


def test_nobody_may_bluff_with_more_than_they_hold():
    scene = auction("circuit", livres=(6, 5, 5))
    assert scene.legal == ["pass", *bids(1, 5)]
    assert scene.play("bid 5").legal == ["pass"]
    assert scene.play("pass").legal == ["pass", "bid 6"]
    assert auction("sealed", livres=(30, 5, 30)).legal == bids(0, 5)


@pytest.mark.parametrize("kind", ["circuit", "sealed"])
def test_a_winning_host_pays_the_bank(kind):
    scene = auction(kind).play("bid 3", "bid 4", "bid 9")
    assert (scene.each("livres"), scene.held("macaron")) == ([21, 30, 30], [1, 0, 0])


@pytest.mark.parametrize(("kind", "last"), [("circuit", "pass"), ("sealed", "bid 3")])
def test_any_other_winner_pays_the_host_and_losers_pay_nothing(kind, last):
    scene = auction(kind).play("bid 3", "bid 4", last)
    assert (scene.each("livres"), scene.held("macaron")) == ([34, 30, 26], [0, 0, 1])
    assert scene.each("discard") == [[], [], []]
    assert (scene.host, len(scene.each("hand")[0])) == (1, 3)


def test_if_all_pass_the_host_takes_the_sweet_for_nothing():
    scene = auction("circuit").play("pass", "pass", "pass")
    assert (scene.each("livres"), scene.held("macaron")) == ([30, 30, 30], [1, 0, 0])


@pytest.mark.parametrize(
    ("offers", "winner"),
    [((5, 5, 5, 5), 2), ((0, 0, 5, 5), 2), ((5, 5, 5, 4), 3), ((4, 5, 5, 0), 0), ((4, 4, 5, 4), 1)],
)
def test_a_sealed_tie_goes_to_the_host_or_else_the_nearest_on_its_left(offers, winner):
    # Seat 2 is the host, so the bids are those of seats 3, 0, 1 and 2.
    hands = ("earn again attack", "earn again attack", "macaron_sealed earn again")
    scene = Scene(*hands, players=4, host=2).play("play macaron_sealed")
    scene.play(*(f"bid {offer}" for offer in offers))
    assert scene.held("macaron") == [seat == winner for seat in range(4)]


def test_sealed_bids_stay_hidden_until_all_are_in():
    low, high = (auction("sealed").play(offer, "bid 2") for offer in ("bid 0", "bid 29"))
    for seat in (0, 2):
        assert low.state.observe(seat).tolist() == high.state.observe(seat).tolist()
        assert low.state.to_dict(seat) == high.state.to_dict(seat)
        assert low.told(seat) == high.told(seat)
    assert low.legal == high.legal
    assert high.observed(1, "players.bid") == [29, 0, 0, 0]
    assert "player_1 shows a bid of 29" in high.play("bid 1").told(2)


def test_open_bids_are_seen_by_all():
    scene = auction("circuit").play("bid 7")
    assert scene.observed(2, "players.bid") == [0, 0, 7, 0]
    assert scene.observed(0, "standing_bid") == 7


@pytest.mark.parametrize("kind", ["circuit", "sealed"])
@pytest.mark.parametrize("purse", [0, 63, 64, 65, 127, 128, 200])
@pytest.mark.parametrize("standing", [1, 63, 64, 130])
def test_exactly_the_affordable_bids_can_be_reached_with_no_dead_end(kind, purse, standing):
    scene = auction(kind, livres=(30, 200, purse))
    scene.play(*["bid +64"] * (standing // 64), f"bid {standing % 64}")
    reached, so_far = [], 0
    while True:
        legal = scene.legal
        assert legal
        assert scene.current_player == 2
        assert ("pass" in legal) == (kind == "circuit" and so_far == 0)
        reached += [so_far + int(name[4:]) for name in legal if name not in ("pass", "bid +64")]
        if "bid +64" not in legal:
            break
        scene.play("bid +64")
        so_far += 64
    assert reached == list(range(standing + 1 if kind == "circuit" else 0, purse + 1))


@pytest.mark.parametrize(("kind", "least"), [("circuit", "pass"), ("sealed", "bid 0")])
def test_a_bid_in_the_making_is_private_and_is_paid_in_full(kind, least):
    before, scene = (auction(kind, livres=(30, 140, 30)) for _ in range(2))
    scene.play("bid +64", "bid +64")
    for seat in (0, 2):
        assert scene.state.observe(seat).tolist() == before.state.observe(seat).tolist()
        assert scene.state.to_text(seat) == before.state.to_text(seat)
        assert scene.state.resample(seat, 0).to_dict() == before.state.resample(seat, 0).to_dict()
    assert scene.observed(1, "players.bid")[0] == 128
    assert scene.play("bid 3", least, least).each("livres") == [161, 9, 30]
