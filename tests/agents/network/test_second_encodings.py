"""What `patissier-2` and `sweet_mess-2` add to the first encodings."""

import numpy as np
import pytest

from pastryzoo.agents import make_encoding
from pastryzoo.agents.patissier.encoding import second as patissier
from pastryzoo.agents.sweet_mess.encoding.second import moves, room
from pastryzoo.agents.sweet_mess.encoding.second.inputs import Inputs
from pastryzoo.envs import load
from tests.agents.network.test_encodings import auction_scene, inputs_of, kitchen_scene, terms_of
from tests.envs.sweet_mess.scenes import FULL, Scene, recipe
from tests.support.networks import encoded, own_encoding, some_views


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_the_first_encoding_comes_first_and_stays_the_default(name):
    game = load(name, num_players=3)
    first, second = own_encoding(game), own_encoding(game, 2)
    assert second.extends == first.name == make_encoding(game).name
    for view in some_views(game):
        (old_inputs, old_terms), (inputs, terms) = encoded(view, first), encoded(view, second)
        assert inputs[: first.inputs].tolist() == old_inputs.tolist()
        assert terms[terms["output"] < first.outputs].tolist() == old_terms.tolist()


def test_patissier_does_not_take_livres_that_it_cannot_see_for_none():
    game = load("patissier", num_players=2, recall="table")
    inputs = encoded(game.new_state(0).view(0), own_encoding(game, 2))[0]
    own, rival = inputs.view(patissier.Inputs.dtype)[0]["earlier"]["seats"]["livres"][:2]
    assert own == rival == (30 - 25) / 20


def test_patissier_sees_the_livres_in_play_and_scores_a_bid_by_what_it_leaves():
    scene = auction_scene().play("play gateau_circuit", "bid 8")
    inputs = inputs_of(scene, patissier.Inputs, 2)
    assert inputs["livres_in_play"] == pytest.approx((12 + 30 + 20 - 90) / 12)
    assert inputs["bid_over_worth"] == (8 - 5) / 3
    # The bidder has 20 livres, and the sweet is worth 5.
    terms = terms_of(scene, "bid 14", 2)
    assert (terms[patissier._SHORT_OF_8], terms[patissier._SHORT_OF_16]) == (2 / 4, 10 / 8)
    assert terms[patissier._OVER_WORTH] == 8 / 4


@pytest.mark.parametrize(
    ("storage", "shut_out", "most_from_bowl"),
    [
        ("", 0, 3),
        ("candy jelly | cream cream cream cream | jelly jelly | cherry", 2, 1),
        (FULL, 6, 0),
    ],
)
def test_sweet_mess_counts_the_tokens_that_would_fit(storage, shut_out, most_from_bowl):
    scene = Scene(storage=storage, bowls={"a1": "jelly jelly cream"})
    features = 2 * inputs_of(scene, Inputs, 2)["storage"]
    # In the second storage, a free single takes a cream, but no slot takes a candy or a jelly.
    assert 2 * features[room._SHUT_OUT] == shut_out
    assert 2 * features[room._MOST_FROM_BOWL] == most_from_bowl


def test_sweet_mess_foresees_after_how_many_advances_an_award_can_be_claimed():
    bench = {1: recipe(icons="cake"), 3: recipe(icons="pie + pie")}
    own = inputs_of(Scene(completed=["cake + cake"], bench=bench), Inputs, 2)["sides"][0]
    # Two cakes buy a bottom award of 9 now, three a top one of 9 + 5, and the pies another.
    assert own["awards"].tolist() == [1, 0, 0, 1]
    assert 10 * own["award_points"] == pytest.approx([9, 0, 5, 9])
    assert not own["can_end"].any()


def test_sweet_mess_describes_a_recipe_by_the_award_that_it_completes():
    scene = Scene(
        storage="candy", completed=["pie"], market={"1.4": recipe("1 candy", icons="pie")}
    )
    terms = terms_of(scene, "centre prepare", 2)
    assert (terms[moves._AWARDS], terms[moves._AWARD_POINTS], terms[moves._ICONS]) == (1, 9 / 8, 1)


def test_sweet_mess_still_treats_the_basics_as_interchangeable():
    scenes = kitchen_scene(), kitchen_scene("cherry", "cream")
    first, second = (inputs_of(each, Inputs, 2).tobytes() for each in scenes)
    # Sums over the basics round by their order.
    assert np.frombuffer(first, np.float32) == pytest.approx(np.frombuffer(second, np.float32))
