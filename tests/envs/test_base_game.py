"""What the kit gives a game that writes little but its rules."""

import json
import re

import pytest

from pastryzoo.envs import kit
from pastryzoo.envs.state import table_of
from tests.support.dice_game import ROLL, WAIT, Dice
from tests.support.paths import ROOT


def played(*actions, seed=0, **options):
    state = Dice(**options).new_state(seed)
    for action in actions:
        state.apply(action)
    return state


def test_options_reach_the_rules_and_the_tie_break_decides():
    state = played(ROLL, ROLL, ROLL, ROLL, faces=1)
    assert (state.scores(), state.returns()) == ([2, 2], [-1, 1])
    assert state.game.options == {"num_players": 2, "reward": "win", "faces": 1}
    assert state.legal_actions() == []
    with pytest.raises(ValueError, match="num_players"):
        Dice(num_players=3)


def test_chance_follows_from_the_seed_and_the_earlier_draws_alone():
    firsts = []
    for seed in range(30):
        first, second = played(ROLL, ROLL, WAIT, WAIT, seed=seed, faces=20).scores()
        assert played(WAIT, WAIT, ROLL, ROLL, seed=seed, faces=20).scores() == [first, second]
        firsts += [first] * (first != second)
    assert len(firsts) > 20
    assert len(set(firsts)) > 8


def test_a_view_cannot_foresee_chance():
    samples = [played(seed=seed).view(0).resample(1) for seed in (2, 3)]
    assert table_of(samples[0]).tobytes() == table_of(samples[1]).tobytes()


def test_the_default_texts_tell_a_seat_only_what_describe_does():
    state = played(ROLL, faces=1)
    assert state.to_text(0) == "turn: 1\ntotal: 1"
    assert state.view(1).moves_text() == "roll\nwait"
    assert {seat: [event.text for event in state.history(seat)] for seat in (0, 1, None)} == {
        0: [
            "turn: 0",
            "player_0 sees total: 0",
            "player_0 chooses roll",
            "turn: 1",
            "player_0 sees total: 1",
        ],
        1: ["turn: 0", "player_1 sees total: 0", "player_0 moves", "turn: 1"],
        None: ["turn: 0", "player_0 moves", "turn: 1"],
    }


def test_every_kind_of_field_comes_back_through_json():
    state = played(ROLL, WAIT, seed=2**64 - 1)
    table_of(state)["players"]["unused"] = 0.1
    restored = state.game.state_from_dict(json.loads(json.dumps(state.to_dict())))
    assert table_of(restored).tobytes() == table_of(state).tobytes()


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("turn", 128, "bad state: table.turn must be an integer from -128 to 127, not 128"),
        ("turn", True, "bad state: table.turn must be an integer"),
        ("turn", 1.0, "bad state: table.turn must be an integer"),
        ("turn", 9, "impossible state: there is no such turn"),
        ("players", [], "bad state: table.players must be a list of 2"),
        ("legal", [3], "bad state: table must be a dictionary with the keys"),
        ("has_rolled", 1, "bad state: table.players[1].has_rolled must be true or false"),
        ("unused", float("nan"), "bad state: table.players[1].unused must be a number"),
    ],
)
def test_a_field_that_does_not_fit_is_named(field, value, message):
    data = played().to_dict()
    player = data["table"]["players"][1]
    (player if field in player else data["table"])[field] = value
    with pytest.raises(ValueError, match=re.escape(message)):
        Dice().state_from_dict(data)


@pytest.mark.parametrize("counts", [{"min_players": 1}, {"min_players": 3}, {"max_players": 5}])
def test_player_counts_that_the_engine_cannot_seat_are_refused(counts):
    with pytest.raises(ValueError, match="from 2 to 4"):
        type("Crowd", (Dice,), counts)


def test_petit_four_uses_nothing_but_the_kit():
    source = (ROOT / "envs" / "petit_four.py").read_text(encoding="utf-8")
    assert set(re.findall(r"\bpastryzoo[.\w]*", source)) == {"pastryzoo.envs.kit"}
    assert not re.findall(r"\._\w+|    def _\w+|\.engine|\.raw", source)


def test_the_guide_names_all_of_the_kit():
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    assert [name for name in kit.__all__ if not re.search(rf"`@?{name}\b", page)] == []
