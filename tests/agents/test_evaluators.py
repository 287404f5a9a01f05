"""Objects with `evaluate`, as agents and in the replay viewer."""

import pickle
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
import torch

from pastryzoo.agents import make_agent, make_batch_agent
from pastryzoo.agents.evaluators import Evaluator, draw, evaluator_of, policy_of
from pastryzoo.app.web.review import Review
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import Replay, load
from tests.support.dice_game import Dice
from tests.support.evaluators import Leaning
from tests.support.networks import shown, some_views

GAME = load("petit_four")
LEANING = "tests.support.evaluators:Leaning"
MASKS = np.array([[1, 1, 0], [0, 1, 0]], np.int8)
GOOD, VALUES = np.array([[0.25, 0.75, 0], [0, 1, 0]]), np.array([0.2, 0.9])


def checked(answer):
    source = SimpleNamespace(evaluate=lambda observations, masks: answer)
    return Evaluator(source, "mine").evaluate(np.zeros((2, 4)), MASKS)


@pytest.mark.parametrize(
    "answer",
    [
        [GOOD.tolist(), VALUES.tolist()],
        (GOOD * 1.01 + 1e-9, VALUES[:, None]),
        (torch.tensor(GOOD, dtype=torch.bfloat16), torch.tensor(VALUES, requires_grad=True)),
    ],
)
def test_the_usual_forms_of_an_answer_are_taken(answer):
    probabilities, values = checked(answer)
    assert probabilities == pytest.approx(GOOD)
    assert not probabilities[MASKS == 0].any()
    assert values.tolist() == VALUES.tolist()


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (GOOD, r"a ndarray, not the pair \(probabilities, values\)"),
        ((VALUES, GOOD), r"probabilities of shape \(2,\), not \(2, 3\)"),
        ((GOOD, np.zeros((2, 2))), r"values of shape \(2, 2\), not \(2,\)"),
        ((GOOD, None), "values that are no numbers: None"),
        ((GOOD * np.nan, VALUES), "probabilities that hold NaN"),
        ((GOOD, [0, np.inf]), "values that hold NaN or infinity"),
        ((GOOD - 2, VALUES), "the probability -2; logits need a softmax"),
        ((np.full((2, 3), 1 / 3), VALUES), "illegal actions a probability of 0.667; apply"),
        ((GOOD * [[1], [0]], VALUES), "a row of probabilities whose sum is 0, not 1"),
    ],
)
def test_a_wrong_answer_is_named(answer, fault):
    with pytest.raises(ValueError, match=f"^mine: evaluate gave {fault}"):
        checked(answer)


def test_no_draw_falls_on_a_weight_of_zero():
    weights, fractions = np.tile([0, 0.1, 0, 0.2, 0], (4, 1)), [0, 0.33, 0.34, 1 - 2**-53]
    assert draw(weights, np.array(fractions)).tolist() == [1, 1, 3, 3]


@pytest.mark.parametrize("game", [GAME, Dice()], ids=str)
def test_it_samples_its_probabilities_by_its_seed(game):
    batch = game.batch(4000, seed=0)
    expected = Leaning(game, 0, 2).evaluate(*batch.reset()[:2])[0][0]
    first, again, other = (
        make_batch_agent(f"{LEANING}:odds=2", game, seed).act(batch) for seed in (0, 0, 1)
    )
    assert np.bincount(first) / 4000 == pytest.approx(expected, abs=0.03)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_it_plays_a_match_alike_on_any_number_of_workers():
    agents = [f"{LEANING}:odds=0.3", Leaning]
    alone, shared = (play_match(GAME, agents, games=600, workers=each) for each in (1, 2))
    assert [each.forfeits for each in alone.agents] == [0, 0]
    assert alone.agents[0].win_rate == shared.agents[0].win_rate
    assert alone.agents[0].mean_score == shared.agents[0].mean_score != alone.agents[1].mean_score


def test_a_wrong_answer_forfeits_with_its_cause():
    result = play_match(GAME, ["tests.support.evaluators:Unmasked", "random"], games=20)
    assert result.agents[0].forfeits >= 10
    assert "evaluate gave illegal actions a probability" in str(result.to_dict())


def test_the_object_itself_is_an_opponent_that_survives_pickling():
    def observations(env):
        return [env.step(0)[0].tolist() for _ in range(2)]

    env = gymnasium.make("pastryzoo/PetitFour-v0", opponents=Leaning(GAME, 0, 2)).unwrapped
    env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    assert observations(env) == observations(twin)


class Decided(Leaning):
    def act_batch(self, observations, action_masks):
        return action_masks.argmax(axis=1)

    def move_probabilities(self, view):
        raise AssertionError("this is the user's own business")


def test_an_agents_own_way_to_move_comes_first():
    batch = GAME.batch(50, seed=0)
    batch.reset()
    assert not make_batch_agent(Decided, GAME, 0).act(batch).any()
    agent = make_agent(f"{__name__}:Decided", GAME)
    assert policy_of(agent) is None
    assert evaluator_of(agent, "mine").evaluate(*batch.current()[:2])[0][0, 0] == pytest.approx(
        1 / 6
    )


@pytest.mark.parametrize("spec", ["random", "ppo", "ppo:temperature=3", f"{LEANING}:odds=1.5"])
def test_an_agents_policy_is_how_it_plays(spec):
    game = load("patissier", num_players=2)
    agent = make_agent(spec, game, 0)
    view = next(each for each in some_views(game) if len(each.legal_actions()) > 5)
    batch = game.batch_from([view.resample(0)] * 3000)
    moves = np.bincount(make_batch_agent(spec, game, 0).act(batch), minlength=game.num_actions)
    assert moves / 3000 == pytest.approx(policy_of(agent)(*shown([view]))[0], abs=0.03)


def test_an_agent_without_probabilities_says_so():
    agent = make_agent("greedy", GAME)
    assert (policy_of(agent), evaluator_of(agent, "greedy")) == (None, None)


def test_the_viewer_shows_its_probabilities_and_shares():
    state = load("petit_four", num_players=3).new_state(0)
    state.apply(0)
    review = Review(Replay(state), f"{LEANING}:odds=2,value=0.6")
    assert review.assessment(1).probabilities == pytest.approx(2.0 ** np.arange(6) / 63)
    assert [list(review.assessments_of(seat)) for seat in range(3)] == [[0], [1], []]
    assert review.assessment(0).win_shares == pytest.approx([0.6, 0.2, 0.2])
    assert review.assessment(1).win_shares == pytest.approx([0.2, 0.6, 0.2])
    sure = Review(Replay(state), f"{LEANING}:value=1.1")
    assert sure.assessment(0).win_shares.tolist() == [1, 0, 0]
    with pytest.raises(ValueError, match=r"the value -0\.8, which is no share of the win"):
        Review(Replay(state), f"{LEANING}:value=-0.8")
