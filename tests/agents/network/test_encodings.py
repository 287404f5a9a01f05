"""What networks are shown. Released weights rely on every bit of it."""

import hashlib

import numpy as np
import pytest

from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.terms import MOST_TERMS
from pastryzoo.agents.patissier.encoding import first as patissier
from pastryzoo.agents.sweet_mess.encoding import decoding, moves
from pastryzoo.agents.sweet_mess.encoding.inputs import Inputs
from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.patissier.model.cards import CARD_NAMES
from pastryzoo.envs.sweet_mess.model.components import BOX_ACTION_NAMES
from tests.envs.patissier import scenes as patissier_scenes
from tests.envs.sweet_mess.scenes import Scene, recipe
from tests.support.networks import encoded, own_encoding

MODULES = {"hands": True, "super_leftovers": True, "bench_benefits": True}
GAMES = {
    "patissier 2": ("patissier", {"num_players": 2}),
    "patissier 4": ("patissier", {"recall": "table", "sudden_decline": "most"}),
    "sweet_mess 1": ("sweet_mess", {"num_players": 1}),
    "sweet_mess 4": ("sweet_mess", MODULES),
}
HASHES = {
    ("patissier 2", 1): ("7a3818c1627e5abb", "df4f57e837001799"),
    ("patissier 4", 1): ("e04b6c80dfb63a0a", "c2e4d34ac80bddf3"),
    ("sweet_mess 1", 1): ("8805e574c0e1e83f", "f426c370409b95a8"),
    ("sweet_mess 4", 1): ("cf6b110ece2a8c80", "17b3fd365d799b01"),
    ("patissier 2", 2): ("fef6c40a18cc5561", "26f96694bf2a4a9a"),
    ("patissier 4", 2): ("1b739676e57f6962", "2910a18078854ff4"),
    ("sweet_mess 1", 2): ("ed48abcb23730568", "24758bb9b1e9364a"),
    ("sweet_mess 4", 2): ("d0fab4a5befea45a", "6aad39e5fbf61429"),
}
"""Of the inputs and of the terms, as the encoding's first release gives them."""


def contents(decisions):
    inputs, legal, first_terms, terms = decisions.arrays
    count = decisions.count
    return inputs[:count], legal[:count], first_terms[: count + 1], terms[: first_terms[count]]


def played(label, number):
    """Random games, encoded from their tables and from what an env hands out."""
    game = load(GAMES[label][0], **GAMES[label][1])
    direct, observed = (Decisions(game, own_encoding(game, number)) for _ in range(2))
    batch, masks = game.batch(16, seed=0), []
    step = batch.reset()
    for _ in range(1200):
        direct.add_tables(tables_of(batch), np.arange(16))
        observed.add_observations(step.observation, step.action_mask)
        masks.append(step.action_mask)
        step = batch.step(batch.random_actions())
    return contents(direct), contents(observed), np.concatenate(masks)


def digest(*arrays):
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


@pytest.mark.parametrize(("label", "number"), HASHES)
def test_an_encoding_is_of_the_observation_alone_and_never_changes(label, number):
    direct, observed, masks = played(label, number)
    for found, wanted in zip(observed, direct, strict=True):
        assert found.tobytes() == wanted.tobytes()
    inputs, _, first_terms, terms = direct
    rows = np.repeat(np.arange(len(masks)), np.diff(first_terms))
    assert masks[rows, terms["action"]].all()
    assert (digest(inputs), digest(first_terms, terms)) == HASHES[label, number]


def inputs_of(scene, kind, number=1):
    view = scene.state.view(scene.state.current_player)
    return encoded(view, own_encoding(scene.game, number))[0].view(kind.dtype)[0]


def terms_of(scene, move, number=1):
    """The values of one move's terms, by output."""
    view = scene.state.view(scene.state.current_player)
    _, terms = encoded(view, own_encoding(scene.game, number))
    own = terms[terms["action"] == scene.game.parse_action(move)]
    return dict(zip(own["output"].tolist(), own["value"].tolist(), strict=True))


def auction_scene():
    return patissier_scenes.Scene(
        "gateau_circuit earn earn", popularity=(5, 9, 7), livres=(12, 30, 20), sweets={1: (0, 2, 0)}
    )


def test_patissier_sorts_the_sweets_by_popularity():
    inputs = inputs_of(auction_scene(), patissier.Inputs)
    assert inputs["popularity"].tolist() == [1, 0, -1]
    # The least popular sweet's cards are numbered as the madeleine's.
    hand = {CARD_NAMES[card]: inputs["hand"][card] for card in np.flatnonzero(inputs["hand"])}
    assert hand == {"madeleine_circuit": 1, "earn": 2}
    seats = inputs["seats"]
    assert seats["present"].tolist() == [1, 1, 1, 0]
    assert seats["sweets"][1].tolist() == [2 / 2, 0, 0]
    assert seats["lead"] == pytest.approx([0, 2 * 9 / 20, 0, 0])
    assert seats["livres"][:3] == pytest.approx([(12 - 25) / 20, (30 - 25) / 20, (20 - 25) / 20])


def test_patissier_scores_a_bid_between_two_knots_and_against_the_rivals_purses():
    scene, knot = auction_scene().play("play gateau_circuit"), patissier._KNOT
    size = patissier._BID_SIZE
    lowest = {knot + 1: 1, size: -1.8, patissier._LEAST_RAISE: 1}
    assert terms_of(scene, "bid 1") == pytest.approx(lowest)
    assert terms_of(scene, "bid 5") == {knot + 4: 0.5, knot + 5: 0.5, size: -1}
    # The richest rival has 20 livres, which lie between the knots at 18 and 21.
    sure = {knot + 11: 1 / 3, knot + 12: 2 / 3, size: 2, patissier._SURE: 1, patissier._OUTBIDS: 1}
    assert terms_of(scene, "bid 20") == pytest.approx(sure)


def kitchen_scene(first="candy", second="jelly"):
    market = {"1.4": recipe(f"1 {first} + 2 {second}", points=6), "1.1": recipe("3 matching")}
    return Scene(storage=f"{first} | {second} {second}", market=market, bowls={"a1": second})


def test_sweet_mess_ranks_the_recipes_by_the_tokens_that_they_lack():
    inputs = inputs_of(kitchen_scene(), Inputs)
    # The first cake icon counts as a fifth of a top-shelf award of 9 + 5 points.
    fit = 14 / 5
    assert inputs["offers"]["worth"][:2] == pytest.approx([(6 + fit) / 10 - 1, fit / 10 - 1])
    assert inputs["offers"]["cost"][:3].tolist() == [3 / 3 - 2, 3 / 3 - 2, 12 / 3 - 2]
    assert inputs["storage"][decoding.NEAR :][:3] == pytest.approx([1, 0.6, 0])
    assert inputs["storage"][decoding.AFFORDABLE :][:3].tolist() == [0.5, 0, 0]
    assert inputs["sides"]["stored"] == pytest.approx([3 / 5, 0, 0, 0])


def test_sweet_mess_describes_a_box_by_the_recipe_or_the_bowl_that_it_leads_to():
    scene, change = kitchen_scene(), moves._CHANGE
    terms = terms_of(scene, "centre prepare")
    assert terms[moves._BOX_ACTION + BOX_ACTION_NAMES.index("prepare")] == 1
    assert (terms[moves._POINTS], terms[moves._COST], terms[moves._GOLDEN]) == (6 / 4, 3 / 4, 1)
    assert terms[change + decoding.STORED] == -3 / 3

    # The bowl's one jelly completes the matching group, and taking it makes a mess.
    terms = terms_of(scene, "right bowl")
    assert terms[change + decoding.STORED] == pytest.approx(1 / 3)
    assert terms[change + decoding.AFFORDABLE + 1] == terms[moves._MESS] == 1
    assert moves._POINTS not in terms


def test_sweet_mess_treats_the_basics_as_interchangeable():
    scenes = kitchen_scene(), kitchen_scene("cherry", "cream")
    assert inputs_of(scenes[0], Inputs) == inputs_of(scenes[1], Inputs)
    assert terms_of(scenes[0], "centre prepare") == terms_of(scenes[1], "centre prepare")


@pytest.mark.bounds
@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
@pytest.mark.parametrize("number", [1, 2])
def test_any_observation_is_safe_with_any_action(name, number):
    game, generator = load(name), np.random.default_rng(0)
    encoding, high = own_encoding(game, number), game.observation_high
    shape = (600, game.observation_size)
    noise = generator.random(shape) ** generator.choice([0.3, 1, 8], (600, 1)) * high
    noise *= generator.random(shape) < generator.random((600, 1))
    odd = np.outer([0, 1, -1, 5, np.nan, np.inf], high)
    decisions = Decisions(game, encoding)
    decisions.add_observations(np.vstack([noise, odd]).astype(np.float32), None)
    inputs, _, first_terms, terms = contents(decisions)
    assert np.isfinite(inputs).all()
    assert np.isfinite(terms["value"]).all()
    assert 0 <= terms["output"].min() <= terms["output"].max() < encoding.outputs
    assert np.diff(first_terms).max() < MOST_TERMS - 1
