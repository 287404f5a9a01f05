"""What release 0.1.0 pickled goes on today as it did then."""

import json
import pickle

import pytest

from tests.compatibility.pickles import CASES, how_it_goes_on
from tests.support.paths import FORMATS

FOLDER = FORMATS / "pickles-1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_pickle_goes_on_as_before(name):
    made = pickle.loads((FOLDER / f"{name}.pickle").read_bytes())
    again = pickle.loads(pickle.dumps(made))
    assert how_it_goes_on(name, made) == EXPECTED[name]
    assert how_it_goes_on(name, again) == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith(("pat", "sweet"))])
def test_the_same_object_made_today_goes_on_in_the_same_way(name):
    assert how_it_goes_on(name, CASES[name][0]()) == EXPECTED[name]


@pytest.mark.parametrize("game", ["patissier", "sweet_mess"])
def test_stored_pickles_gain_events(game):
    state, view, batch = (
        pickle.loads((FOLDER / f"{game}-{kind}.pickle").read_bytes())
        for kind in ("state", "view", "batch")
    )
    assert state.events(0).tolist() == CASES[f"{game}-state"][0]().events(0).tolist() != []
    # A view does not hold the seed from which its events could be made again.
    assert view.events().shape == (0, 4)
    assert (batch.history, batch.clone().history) == (0, 0)
