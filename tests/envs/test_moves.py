import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastryzoo.envs import load
from tests.support.positions import auction, view_with, views

MODULES = {"super_leftovers": True, "hands": True, "bench_benefits": True}
GAMES = {
    "patissier": load("patissier", num_players=3, recall="table"),
    "sweet_mess": load("sweet_mess", num_players=2, max_rounds=25, **MODULES),
    "solo": load("sweet_mess", num_players=1, max_rounds=10),
}


@functools.cache
def position(name, *legal):
    return view_with(GAMES[name], *legal)


def parsed(view, text):
    return [view.game.action_name(action) for action in view.parse_move(text)]


def meanings(view):
    return dict(line.partition(": ")[::2] for line in view.moves_text().splitlines())


@pytest.mark.parametrize("name", GAMES)
def test_the_listed_moves_are_the_legal_ones_and_read_back(name):
    for view in views(GAMES[name], seed=1):
        listed = []
        for names in meanings(view):
            first, _, last = names.partition(" to ")
            verb, number = first.partition(" ")[::2]
            numbers = range(int(number), int(last.split()[1]) + 1) if last else [number]
            listed += [f"{verb} {each}".strip() for each in numbers]
        assert {view.parse_move(each)[0] for each in listed} == set(view.legal_actions())
        for each in (listed[0], listed[-1]):
            assert view.parse_move(f" **{each.upper().replace('_', ' ')}**.") == view.parse_move(
                each
            )


def test_meanings_name_what_the_move_then_does():
    """Checked against the history, which is written from the engine's own journal."""
    checked = set()
    for game in GAMES.values():
        for view in [*views(game, seed=2), position("sweet_mess", "discard tool 2")]:
            for name, meaning in meanings(view).items():
                verb = name.split()[0]
                if verb not in ("take", "attack", "recipe", "tool", "discard", "credits", "livres"):
                    continue
                state = view.resample(0)
                state.apply(view.game.parse_action(name))
                told = state.history(view.seat)[len(view.history())].text
                assert meaning.split(" (")[0].split(" for ")[0] in told
                checked.add(verb)
    assert len(checked) == 7


def test_sweet_mess_lists_tokens_rewards_and_points():
    view = position("solo", "bowl a1")
    bowl = view.to_dict()["bowls"][0]
    assert meanings(view)["bowl a1"].startswith(bowl["tokens"][0])
    assert f"spills {bowl['face']}" in meanings(view)["bowl a1"]
    view = position("solo", "slot 1", "slot 2", "slot 3")
    assert meanings(view)["slot 3"] == f"its reward is {view.to_dict()['board']['bench'][3]}"
    view = position("sweet_mess", "claim bottom pie")
    tile = view.to_dict()["award_stacks"]["pie"][0]
    assert meanings(view)["claim bottom pie"] == f"{tile} points and a toque bonus"
    view = position("sweet_mess", "hand north-east")
    assert meanings(view)["hand north-east"] == "among the bowls c1, d1, c2, d2"


@pytest.mark.parametrize(
    ("game", "text", "name"),
    [
        ("patissier", "Take the OLD card!", "take old"),
        ("patissier", "new", "take new"),
        ("patissier", "ｔａｋｅ_old", "take old"),
        ("patissier", "play Gâteau (sealed)", "play gateau_sealed"),
        ("patissier", "gat sea", "play gateau_sealed"),
        ("patissier", "7", "bid 7"),
        ("patissier", "bid7", "bid 7"),
        ("patissier", "bid 7 livres", "bid 7"),
        ("patissier", "buy 3", "exchange 3"),
        ("patissier", "attack + 2", "attack +2"),
        ("sweet_mess", "hand center", "hand centre"),
        ("sweet_mess", "northwest", "hand north-west"),
        ("sweet_mess", "store the candy in my quad", "store candy in quad"),
        ("sweet_mess", "candy pair1", "store candy in pair 1"),
        ("sweet_mess", "A1", "bowl a1"),
        ("sweet_mess", "1.3", "recipe 1.3"),
        ("sweet_mess", "b", "side b"),
        ("sweet_mess", "end", "end turn"),
        ("sweet_mess", "bowl, left", "left bowl"),
    ],
)
def test_loose_names_are_understood(game, text, name):
    view = position(game, name)
    assert parsed(view, text) == [name]
    with pytest.raises(ValueError, match="unknown action"):
        view.game.parse_action(text)


def test_a_card_or_a_player_may_be_named():
    view = GAMES["patissier"].new_state(1).view(0)
    assert parsed(view, f"take {view.to_dict()['offer']['new']}") == ["take new"]
    view = position("patissier", "attack +2")
    assert parsed(view, f"attack player {(view.seat + 2) % 3}") == ["attack +2"]
    view = position("sweet_mess", "recipe 1.3")
    assert parsed(view, view.to_dict()["market"][0][2]) == ["recipe 1.3"]


def test_a_whole_word_wins_over_a_part_of_a_longer_name():
    assert parsed(position("sweet_mess", "hand north", "hand north-west"), "north") == [
        "hand north"
    ]


@pytest.mark.parametrize(
    ("game", "legal", "text", "message"),
    [
        ("patissier", "take old", "take", "could mean 'take old' or 'take new'"),
        ("patissier", "take old", "tkae old", r"not a legal move now \(did you mean 'take old'"),
        ("patissier", "take old", "pass", "'pass' is not legal now"),
        ("patissier", "take old", "do not take old", "not a legal move"),
        ("patissier", "take old", " ?", "not a move"),
        ("patissier", "take old", "take old" + "!" * 10**5, "not a move"),
        ("patissier", "bid 7", "bid", r"'bid \d' or \d+ others"),
        ("patissier", "bid 7", "bid 63", "not legal now$"),
        ("patissier", "bid 7", "bid -7", "not a legal move"),
        ("patissier", "bid 7", "bid +7", "not a legal move"),
        ("patissier", "bid 7", "bid 7.5", "not a legal move"),
        ("patissier", "bid 7", "bid 7 or 8", "not a legal move"),
        ("sweet_mess", "right advance", "advance", "did you mean 'right advance'"),
        ("patissier", "take old", 0, "must be text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_unclear_or_illegal_is_refused(game, legal, text, message):
    with pytest.raises(ValueError, match=message):
        position(game, legal).parse_move(text)


def test_a_seat_that_is_not_to_move_has_no_moves():
    view = GAMES["patissier"].new_state(0).view(1)
    assert view.moves_text() == ""
    with pytest.raises(ValueError, match="player_1 is not to move"):
        view.parse_move("take old")


@settings(deadline=None)
@given(st.text())
def test_any_text_gives_a_legal_action_or_a_value_error(text):
    view = position("patissier", "bid 7")
    try:
        actions = view.parse_move(text)
    except ValueError:
        return
    assert actions[0] in view.legal_actions()


def test_a_large_bid_is_one_move():
    state = auction("circuit", 150, ["bid +64", "bid 6"])
    view = state.view(0)
    assert list(meanings(view)) == ["pass", "bid 71 to bid 150"]
    assert parsed(view, "bid 71") == ["bid +64", "bid 7"]
    assert parsed(view, "128") == ["bid +64", "bid +64", "bid 0"]
    for text in ("bid 70", "bid 151", "bid 64"):
        with pytest.raises(ValueError, match="legal"):
            view.parse_move(text)


def test_a_bid_that_was_begun_in_steps_can_be_finished_either_way():
    state = auction("sealed", 100)
    assert parsed(state.view(0), "bid 64") == ["bid +64", "bid 0"]
    (step,) = state.view(0).parse_move("bid +64")
    state.apply(step)
    assert list(meanings(state.view(0))) == ["bid 64 to bid 100"]
    assert parsed(state.view(0), "bid 70") == parsed(state.view(0), "bid 6") == ["bid 6"]
