"""The games as OpenSpiel sees them."""

import base64
import copy
import gc
import pickle
import random
import shutil
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.observation import make_observation

from pastryzoo.envs import IllegalActionError, load
from pastryzoo.envs.openspiel import to_openspiel
from tests.envs.battery.test_hidden import disguised
from tests.support.cases import CASES, ONE_PER_GAME, Case
from tests.support.paths import FORMATS
from tests.support.sampling import after, games, record, seated_positions

PACK = FORMATS / "pack-1"
SPECTATOR = {"public_info": True, "private_info": pyspiel.PrivateInfoType.NONE}

each_game = pytest.mark.parametrize("case", ONE_PER_GAME, ids=repr)


def dealt(game, seed, moves=()):
    state = game.new_initial_state()
    chance = seed.to_bytes(8, "little")
    if game.max_chance_nodes_in_history() == 1:
        deals = [state.child(each).unwrapped.to_dict()["table"] for each in state.legal_actions()]
        chance = [deals.index(game.unwrapped.new_state(seed).to_dict()["table"])]
    for action in (*chance, *moves):
        state.apply_action(action)
    return state


def mid_game(case, **options):
    seed, moves = games(case)[0]
    cut = min(40, len(moves) // 2)
    return dealt(to_openspiel(case.load(**options)), seed, moves[:cut]), moves[cut:]


def shown(state, seat):
    return (
        state.information_state_string(seat),
        state.observation_string(seat),
        state.information_state_tensor(seat),
        state.observation_tensor(seat),
        state.legal_actions(seat),
    )


@pytest.mark.parametrize(
    "name",
    [
        "pastryzoo_patissier_v0",
        "pastryzoo_patissier_v0(players=2,reward=margin,recall=table)",
        "pastryzoo_patissier_v0(players=3,reward=rank)",
        "pastryzoo_sweet_mess_v0(max_rounds=3,hands=True)",
        "pastryzoo_sweet_mess_v0(players=1,max_rounds=6,reward=margin)",
        "pastryzoo_petit_four_v0",
        "pastryzoo_petit_four_v0(players=3,reward=margin)",
    ],
)
def test_random_sim_test_passes(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=True, verbose=False)


@pytest.mark.soak
@pytest.mark.parametrize("case", CASES, ids=repr)
def test_random_sim_test_passes_on_games_of_full_length(case):
    game = pyspiel.load_game(str(to_openspiel(case.game)))
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@each_game
@pytest.mark.parametrize("reward", ["win", "margin"])
def test_chance_deals_our_game_and_it_pays_the_same(case, reward):
    (seed, moves), game = games(case)[0], case.load(reward=reward)
    ours, theirs = game.new_state(seed), dealt(to_openspiel(game), seed)
    paid = np.array(theirs.rewards())
    for action in moves:
        assert theirs.current_player() == ours.current_player
        assert theirs.legal_actions() == ours.legal_actions()
        ours.apply(action)
        theirs.apply_action(action)
        paid += theirs.rewards()
    assert theirs.is_terminal()
    assert theirs.returns() == ours.returns() == pytest.approx(paid)
    assert theirs.observation_tensor(1) == ours.observe(1).tolist()
    assert theirs.action_to_string(0, moves[0]) == game.action_name(moves[0])


@each_game
def test_strings_tensors_and_samples_leak_nothing(case):
    game, rng = to_openspiel(case.game), random.Random(0)
    spectator = make_observation(game, pyspiel.IIGObservationType(perfect_recall=True, **SPECTATOR))
    for ours, seat in seated_positions(case)[::2]:
        state, twin = game.wrap_state(ours), game.wrap_state(disguised(case, ours, seat, rng))
        assert str(twin) != str(state)
        assert shown(twin, seat) == shown(state, seat)
        assert spectator.string_from(twin, seat) == spectator.string_from(state, seat)
        samples = [
            each.resample_from_infostate(seat, pyspiel.UniformProbabilitySampler(seed, 0.0, 1.0))
            for each, seed in ((state, 1), (twin, 1), (state, 2))
        ]
        assert str(samples[0]) == str(samples[1]) != str(samples[2])
        assert shown(samples[0], seat) == shown(state, seat)


@each_game
def test_an_information_state_has_the_seats_history_and_a_sample_no_more(case):
    state, _ = mid_game(case)
    own, others, public = (state.unwrapped.history(seat) for seat in (0, 1, None))
    secrets = {event.text for event in others} - {event.text for event in own + public}
    assert secrets
    assert "\n".join(event.text for event in own) in state.information_state_string(0)
    sample = state.resample_from_infostate(0, random.Random(0).random)
    assert shown(sample, 0) == shown(state, 0)
    assert sample.history() == []
    for text in (state.information_state_string(0), sample.information_state_string(1)):
        assert not secrets & set(text.splitlines())


def test_the_seed_is_hidden_while_it_is_being_drawn():
    game = pyspiel.load_game("pastryzoo_patissier_v0")
    one, other = (game.new_initial_state().child(7).child(byte) for byte in (0, 255))
    assert shown(one, 0) == shown(other, 0)
    samples = [each.resample_from_infostate(0, lambda: 0.5) for each in (one, other)]
    assert samples[0].history() == samples[1].history() != one.history()
    assert samples[0].move_number() == 2


@each_game
@pytest.mark.parametrize(
    "duplicate",
    [
        lambda state: state.clone(),
        copy.copy,
        copy.deepcopy,
        lambda state: pickle.loads(pickle.dumps(state)),
        lambda state: pyspiel.deserialize_game_and_state(
            pyspiel.serialize_game_and_state(state.get_game(), state)
        )[1],
    ],
    ids=["clone", "copy", "deepcopy", "pickle", "serialize"],
)
def test_a_copy_goes_on_alike_and_independently(case, duplicate):
    state, moves = mid_game(case, reward="margin")
    before, twin = str(state), duplicate(state)
    gc.collect(1)
    assert (twin.history(), twin.rewards()) == (state.history(), state.rewards())
    for action in moves[:20]:
        twin.apply_action(action)
    assert str(state) == before
    for action in moves[:20]:
        state.apply_action(action)
    assert (str(twin), shown(twin, 0)) == (str(state), shown(state, 0))


def test_a_serialised_state_names_none_of_our_code():
    state, _ = mid_game(ONE_PER_GAME[0])
    assert b"pastryzoo" not in base64.b64decode(state.serialize().partition("__dict__=")[2])


@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_a_state_of_format_1_opens(name):
    game, state = pyspiel.deserialize_game_and_state(
        (FORMATS / f"openspiel-{name}-1.txt").read_text()
    )
    replayed = after(game.unwrapped.new_state(1), state.history()[8:])
    assert len(state.history()) == 20
    assert record(state.unwrapped) == record(replayed)
    assert state.unwrapped.history(0) == replayed.history(0)


def test_a_game_takes_every_option_and_a_pack_folder(tmp_path):
    folder = shutil.copytree(PACK, tmp_path / "my pâck")
    game = pyspiel.load_game("pastryzoo_sweet_mess_v0", {"players": 1, "pack": str(folder)})
    assert game.unwrapped.options == load("sweet_mess", num_players=1, pack=folder).options
    assert pyspiel.load_game(str(game)) == pickle.loads(pickle.dumps(game)) == game
    assert game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM


def test_bad_input_is_refused_and_changes_nothing(tmp_path):
    with pytest.raises(ValueError, match="num_players"):
        pyspiel.load_game("pastryzoo_patissier_v0(players=5)")
    with pytest.raises(ValueError, match="must come from load"):
        to_openspiel("patissier")
    for name in ("a,b", "a=b", "a (b)"):
        with pytest.raises(ValueError, match="would misread pack"):
            to_openspiel(load("sweet_mess", pack=shutil.copytree(PACK, tmp_path / name)))
    with pytest.raises(ValueError, match="needs the option pack as text"):
        to_openspiel(load("sweet_mess", **load("sweet_mess", pack=PACK)._portable_options()))

    state, _ = mid_game(Case("patissier", num_players=2))
    game, before = state.get_game(), (str(state), state.history())
    with pytest.raises(IllegalActionError):
        state.apply_action(state.legal_actions_mask().index(0))
    assert (str(state), state.history()) == before
    with pytest.raises(ValueError, match="from 0 to 255"):
        game.new_initial_state().apply_action(256)
    with pytest.raises(ValueError, match="needs a State"):
        game.wrap_state(state.unwrapped.view(0))
    with pytest.raises(ValueError, match="belongs to"):
        game.wrap_state(load("patissier", num_players=3).new_state(0))
    everyone = pyspiel.PrivateInfoType.ALL_PLAYERS
    with pytest.raises(ValueError, match="at most one seat"):
        make_observation(game, pyspiel.IIGObservationType(True, False, everyone))


def test_openspiels_learning_environment_runs_a_game():
    env, rng = rl_environment.Environment("pastryzoo_patissier_v0", players=2), random.Random(0)
    env.seed(0)
    step = env.reset()
    while not step.last():
        step = env.step([rng.choice(step.observations["legal_actions"][step.current_player()])])
    assert step.rewards == env.get_state.unwrapped.returns()
    assert step.observations["info_state"][0] == env.get_state.unwrapped.observe(0).tolist()


def test_without_openspiel_the_adapter_names_its_extra():
    script = "import sys; sys.modules['pyspiel'] = None; import pastryzoo.envs.openspiel"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "comes with the openspiel extra" in result.stderr.splitlines()[-1]


def test_without_openspiel_the_duel_says_so_in_one_line():
    script = (
        "import runpy, sys; sys.modules['pyspiel'] = None; "
        "runpy.run_module('pastryzoo.benchmarks.openspiel', run_name='__main__')"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "comes with the openspiel extra" in line
