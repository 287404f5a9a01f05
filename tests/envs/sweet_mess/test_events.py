"""What each seat's events and the full state show of Sweet Mess's hidden cards."""

import numpy as np

from tests.support.cases import MODULES, sweet_mess
from tests.support.sampling import after, games, positions

FOUR, SOLO = sweet_mess(4, *MODULES), sweet_mess(1, "bench_benefits")


def of_kind(state, seat, name):
    events = state.events(seat)
    return events[events[:, 0] == state.game.event_layout[name].number]


def endings(case):
    return [after(case.game.new_state(seed), moves) for seed, moves in games(case)]


def test_a_tool_is_drawn_in_secret_and_played_openly():
    state = endings(FOUR)[-1]
    names = FOUR.game.event_layout["move"].first.names
    for seat in range(4):
        draws, moves = of_kind(state, seat, "drew_tool"), of_kind(state, seat, "move")
        assert np.array_equal(draws[:, 2] >= 0, draws[:, 1] == 0)
        played = [of_kind(state, seat, name) for name in ("played_tool", "discarded_tool")]
        assert (np.vstack(played)[:, 2] >= 0).all()
        own = [names[action] for action in moves[moves[:, 1] == 0, 2]]
        rivals = [names[action] for action in moves[(moves[:, 1] > 0) & (moves[:, 2] >= 0), 2]]
        assert any(name.startswith("tool") for name in own)
        assert not any(name.startswith(("tool", "discard tool")) for name in rivals)


def test_a_bench_benefit_is_numbered_by_the_face_that_shows():
    kind = FOUR.game.event_layout["showed_benefits"]
    shown = np.vstack([of_kind(state, 0, "showed_benefits") for state in endings(FOUR)])
    assert len(set(kind.first.names)) < len(kind.first.names)
    assert len(shown) > 10
    for detail, values in ((kind.first, shown[:, 2]), (kind.second, shown[:, 3])):
        assert [detail.names.index(detail.names[value]) for value in values] == values.tolist()


def test_the_robot_is_the_seat_after_the_players():
    assert set(of_kind(endings(SOLO)[0], 0, "turned_up_bot_card")[:, 1]) == {1}


def test_the_full_state_has_what_each_rival_observes_of_itself():
    game, with_tools = FOUR.game, 0
    full, own = game.full_state_layout, game.observation_layout
    cards = game.event_layout["turned_up"].first.names
    for state in positions(FOUR):
        values, data = state.full_state(), state.to_dict()
        for name in ("tools.effects.gains", "waiting_tools.effects.others", "bench_bonuses.gains"):
            for place, shown in enumerate(values[full[f"hidden.rivals.{name}"].index], 1):
                seen = state.observe((max(state.current_player, 0) + place) % 4)[own[name].index]
                assert np.array_equal(shown, seen[: len(shown)])
                with_tools += name.startswith("waiting") and shown.any()
        decks = (values[full["hidden.decks"].index] * full["hidden.decks"].unit).round().astype(int)
        assert [[cards[card - 1] for card in deck if card] for deck in decks] == data["decks"]
    assert with_tools
