"""A small game's deals are listed, and OpenSpiel gets them as a chance node."""

import pyspiel
import pytest

from pastryzoo.envs import load
from pastryzoo.envs.kit.deals import has_listed_deals, list_deals
from pastryzoo.envs.openspiel import to_openspiel
from pastryzoo.envs.petit_four import PetitFour
from pastryzoo.envs.util.limits import Limit
from tests.envs.test_petit_four import deals
from tests.support.dice_game import Dice


def cards(state):
    return tuple(state.to_dict()["table"]["cards"][: state.game.num_players])


@pytest.mark.parametrize("players", [2, 3])
def test_the_chance_node_has_each_deal_once_with_its_probability(players):
    root = pyspiel.load_game(f"pastryzoo_petit_four_v0(players={players})").new_initial_state()
    outcomes = root.chance_outcomes()
    found = {cards(root.child(action).unwrapped): chance for action, chance in outcomes}
    assert len(found) == len(outcomes) == root.get_game().max_chance_outcomes()
    assert found == pytest.approx(deals(players), rel=1e-12)
    assert root.child(0).current_player() == 0
    assert root.action_to_string(1).startswith("deal 1: player_0 is dealt a ")
    with pytest.raises(ValueError, match="an outcome of chance"):
        root.apply_action(len(outcomes))


def test_the_numbers_of_the_deals_stay_as_they_are():
    """A serialised OpenSpiel state holds them."""
    game = load("petit_four")
    listed = ["".join(map(str, cards(game.new_state(each.seed)))) for each in list_deals(game)]
    assert listed == ["02", "22", "01", "20", "10", "21", "12", "11", "00"]


def test_a_game_lists_no_deals_unless_it_gives_their_probabilities():
    for game in (load("patissier"), Dice()):
        assert not has_listed_deals(game)
        with pytest.raises(ValueError, match="cannot be solved exactly"):
            list_deals(game)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda probability: 1 / 9, "gives 0.1111 for the deal of seed"),
        (lambda probability: float("nan"), "gives nan"),
        (lambda probability: probability * 0.999, "sums to 0.999, and not to 1"),
    ],
)
def test_wrong_probabilities_are_refused(change, cause):
    class Wrong(PetitFour):
        def deal_probability(self, table):
            return change(super().deal_probability(table))

    with pytest.raises(ValueError, match=cause):
        list_deals(Wrong())


def test_too_many_deals_are_refused(monkeypatch):
    monkeypatch.setattr("pastryzoo.envs.kit.deals.DEALS", Limit("deals", 8))
    with pytest.raises(ValueError, match="deals of petit_four must be at most 8, not 9"):
        list_deals(load("petit_four"))


def test_chance_after_the_deal_is_refused():
    class Listed(Dice):
        def deal_probability(self, table):
            return 1.0

    state = to_openspiel(Listed()).new_initial_state().child(0).child(1)
    with pytest.raises(ValueError, match="dice has chance after the deal"):
        state.apply_action(0)
