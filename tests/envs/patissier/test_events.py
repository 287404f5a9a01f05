"""What each seat's events and the full state show, in positions set up by hand."""

import numpy as np

from tests.envs.patissier.scenes import Scene


def seen(scene, seat):
    """The seat's events, with names in place of numbers."""
    kinds = {kind.number: (name, kind) for name, kind in scene.game.event_layout.items()}
    rows = []
    for number, who, *values in scene.state.events(seat).tolist():
        name, kind = kinds[number]
        details = [
            detail.names[value] if detail.names and value >= 0 else value
            for detail, value in zip((kind.first, kind.second), values, strict=True)
            if detail
        ]
        rows.append((name, who, *details))
    return rows


def hidden(scene, name):
    section = scene.game.full_state_layout[f"hidden.{name}"]
    return (scene.state.full_state()[section.index] * section.unit).round().astype(int)


def test_a_sealed_bid_is_one_hidden_move_until_all_are_shown():
    scene = Scene("gateau_sealed earn earn", livres=(30, 200, 30), options={"recall": "table"})
    scene.play("play gateau_sealed", "bid +64", "bid 6")
    assert seen(scene, 1)[1:] == [("move", 0, "bid +64", 64), ("move", 0, "bid 6", 70)]
    assert seen(scene, 0) == [("move", 0, "play gateau_sealed", 0), ("move", 1, -1, -1)]
    assert hidden(scene, "players.bid").tolist() == [0, 0, 70, 0]
    scene.play("bid 3", "bid 0")
    assert seen(scene, 2)[4:8] == [
        ("showed_bid", 2, 70),
        ("showed_bid", 0, 3),
        ("showed_bid", 1, 0),
        ("won", 2, "gateau", 70),
    ]


def test_an_open_bid_is_heard_whole():
    scene = Scene("gateau_circuit earn earn", livres=(30, 200, 30))
    scene.play("play gateau_circuit", "bid +64", "bid 6")
    assert seen(scene, 2)[1:] == [("move", 2, "bid 6", 70)]


def test_only_the_attacker_and_its_target_see_the_hand_and_the_removal():
    scene = Scene("attack earn earn", "again shuffle exchange", stacks={0: "macaron_rise"})
    scene.play("play attack", "attack +1", "remove again")
    shown = [("showed_card", 1, card) for card in ("exchange", "shuffle", "again")]
    assert seen(scene, 0)[2:7] == [
        *shown,
        ("move", 0, "remove again", 0),
        ("drew", 0, "macaron_rise"),
    ]
    assert seen(scene, 1)[5:7] == [("move", 2, "remove again", 0), ("drew", 2, -1)]
    assert seen(scene, 2)[2:4] == [("move", 1, -1, 0), ("drew", 1, -1)]
    cards = scene.game.event_layout["drew"].first.names
    assert np.argwhere(hidden(scene, "players.removed")).tolist() == [[0, cards.index("again")]]


def test_the_full_state_has_every_hand_and_stack():
    scene = Scene(host=1, livres=(5, 6, 7), stacks={2: "earn again earn"}, top=["again", "attack"])
    cards = scene.game.event_layout["drew"].first.names

    def named(numbers):
        return [cards[number - 1] for number in numbers if number]

    assert hidden(scene, "players.livres").tolist() == [6, 7, 5, 0]
    assert named(hidden(scene, "community_order")) == scene.community
    assert hidden(scene, "next_cards").argmax(axis=1).tolist() == [
        cards.index(card) for card in scene.community[:3]
    ]
    for place, player in enumerate(scene.players[1:] + scene.players[:1]):
        assert named(hidden(scene, "players.stack_order")[place]) == player["stack"]
        assert cards[hidden(scene, "players.next_card")[place].argmax()] == player["stack"][0]
        for pile in ("hand", "stack"):
            counts = hidden(scene, f"players.{pile}")[place]
            assert sorted(np.repeat(cards[:-1], counts)) == sorted(player[pile])


def test_a_move_tells_the_livres_that_it_gains_or_spends():
    scene = Scene("earn again attack", "exchange again attack", old_livres=4, new="shuffle")
    scene.play("take old", "play earn", "use", "take new", "play exchange", "exchange 3")
    assert [row[3] for row in seen(scene, 2) if row[0] == "move"] == [4, 0, 7, 0, 0, 6]
