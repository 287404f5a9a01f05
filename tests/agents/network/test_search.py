"""The spec `search`, and what it shares with `champion`."""

import functools
import shutil
import sys

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.check import choices
from pastryzoo.agents.network import champion as searching
from pastryzoo.agents.network.batched_search import BatchedSearch
from pastryzoo.agents.network.champion import Champion, PolicySearch
from pastryzoo.agents.network.factories import search_over
from pastryzoo.agents.network.rollouts import Horizon, Rollout, add_estimate, begin, turns_for
from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.agents.patissier import champion
from pastryzoo.agents.runner.entrants import Interface, enter
from pastryzoo.agents.specs import Search, factory_for
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.state import table_of
from tests.support.dice_game import ROLL, Dice
from tests.support.evaluators import Borrowed, Leaning
from tests.support.networks import some_views

GAME, SMALL = load("patissier", num_players=2), load("petit_four")
MODULE = "tests.support.evaluators"
LEANING = f"{MODULE}:Leaning"


def states_of(game, step):
    """Positions with a choice, from all through a game of `ppo`."""
    agent, state, states = make_agent("ppo:temperature=1", game, 0), game.new_state(0), []
    while not state.is_over:
        states += [state.clone()] * (len(state.legal_actions()) > 1)
        state.apply(agent.act(state.view(state.current_player)))
    return states[::-step]


def to_move(state):
    return state.view(state.current_player)


@pytest.mark.parametrize(
    ("name", "players"), [("patissier", 2), ("patissier", 4), ("sweet_mess", 1), ("sweet_mess", 3)]
)
def test_the_batched_rollouts_are_champions(name, players):
    game = load(name, num_players=players)
    policy = "ppo", make_agent("ppo", game)
    searches = make_agent("champion", game), BatchedSearch(game, 0, policy, None, None, None)
    for state in states_of(game, 11):
        moves, tables = np.array(state.legal_actions()[:3]), duplicate(table_of(state), 3)
        gains = np.zeros((2, len(moves), 2))
        counts = [
            search._comparer(tables, np.uint64(5))(15, 3, moves, own)
            for search, own in zip(searches, gains, strict=True)
        ]
        assert counts[0] == counts[1]
        assert gains[1] == pytest.approx(gains[0], abs=1e-9)


@pytest.mark.parametrize("players", [2, 4])
def test_weights_as_rivals_play_the_same_in_compiled_rollouts(players, monkeypatch):
    """The seat's own moves are not drawn, since the two searches spend random numbers unalike."""
    config = champion.CONFIG._replace(temperature=0)
    monkeypatch.setattr(PolicySearch, "_config", config)
    game = load("patissier", num_players=players)
    with pytest.warns(UserWarning, match="trained"):
        rivals = make_agent(str(shipped_path(load("patissier", num_players=3))), game)
    policy = make_agent("ppo", game)
    compiled = search_over(game, 0, ("ppo", policy), ("rivals", rivals), None, None)
    assert (type(compiled), compiled.warnings) == (Champion, rivals.warnings)
    batched = BatchedSearch(game, 0, ("ppo", policy), ("rivals", rivals), None, None)
    found = []
    for search in (compiled, batched, make_agent("champion", game)):
        found.append([])
        for state in states_of(game, 11):
            moves, tables = np.array(state.legal_actions()[:2]), duplicate(table_of(state), 3)
            search._comparer(tables, np.uint64(5))(2, 3, moves, gains := np.zeros((2, 2)))
            found[-1].append(gains[1, 0])
    assert found[0] == pytest.approx(found[1], abs=1e-9)
    assert found[0] != pytest.approx(found[2], abs=1e-3)


def test_later_rollouts_are_longer():
    horizon = Horizon(turns=2, deeper_after=8)
    assert [turns_for(horizon, each) for each in (0, 7, 8, 15, 16, 31, 32)] == [2, 2, 3, 3, 4, 4, 5]
    assert turns_for(Horizon(turns=2, deeper_after=0), 10**6) == 2
    state = states_of(GAME, 1)[-1]
    moves, tables = np.array(state.legal_actions()), duplicate(table_of(state), 3)
    growth = []
    for spec in ("champion", "champion:release=0.1.0"):
        compare = make_agent(spec, GAME)._comparer(tables, np.uint64(5))
        early, late = (compare(at, 16, moves, np.zeros((len(moves), 2))) for at in (0, 128))
        growth.append(late / early)
    assert growth == pytest.approx([2, 1], abs=0.3)


@pytest.mark.parametrize(
    ("averages", "mean"), [(False, 7), (True, (3 + (4 + 9) * 5 + 16 * 7) / 30)]
)
def test_a_rollouts_values_are_weighted_by_their_turns(averages, mean):
    """The seat has no choice in its second turn, so the third's value stands for both."""
    rollouts, rollout = Rollout.blank()
    rollout.horizon, rollout.averages = 4, averages
    for _ in range(2):
        begin(rollouts[0], 0)
        for estimate, turns in ((99.0, 0), (3.0, 1), (99.0, 1), (5.0, 3), (7.0, 4), (99.0, 4)):
            add_estimate(rollouts[0], estimate, turns)
        assert rollout.total / rollout.weight == pytest.approx(mean)


def test_averaged_values_have_less_noise_than_the_last(monkeypatch):
    def variance(averages):
        config = champion.CONFIG._replace(averages_values=averages, deeper_after=0)
        monkeypatch.setattr(PolicySearch, "_config", config)
        total = 0
        for state in states_of(GAME, 7):
            moves, tables = np.array(state.legal_actions()[:2]), duplicate(table_of(state), 3)
            compare = make_agent("champion", GAME)._comparer(tables, np.uint64(5))
            compare(0, 64, moves, gains := np.zeros((2, 2)))
            total += gains[1, 1] / 64 - (gains[1, 0] / 64) ** 2
        return total

    assert 0 < variance(True) < 0.9 * variance(False)


def test_a_larger_budget_tries_less_probable_moves(monkeypatch):
    def tried(spec):
        counts = []
        monkeypatch.setattr(
            searching, "sequential_halving", lambda x, *_: counts.append(len(x)) or x
        )
        choices(make_agent(spec, GAME), states_of(GAME, 1))
        return sum(counts)

    # Both budgets are large enough for every move.
    assert tried("champion:simulations=10000000") > tried("champion:seconds=1")
    assert tried("champion:release=0.1.0,simulations=10000000") == tried(
        "champion:release=0.1.0,seconds=1"
    )


def test_over_weights_it_is_champion():
    specs = ["champion:", "search:", f"search:policy={shipped_path(GAME)},"]
    agents, states = [make_agent(f"{s}simulations=32", GAME, 1) for s in specs], states_of(GAME, 3)
    moves = [choices(agent, states) for agent in agents]
    assert moves[0] == moves[1] == moves[2] != choices(make_agent("ppo", GAME), states)


def test_assess_shows_the_next_move_and_changes_nothing():
    agent, twin, network = (make_agent(spec, GAME, 1) for spec in ("champion", "champion", "ppo"))
    overruled = 0
    for view in map(to_move, states_of(GAME, 5)):
        searched, bare, move = agent.assess(view), network.assess(view), agent.act(view)
        assert searched.probabilities.argmax() == move == twin.act(view)
        assert 2 * searched.probabilities - np.eye(126)[move] == pytest.approx(bare.probabilities)
        assert (searched.value, *searched.win_shares) == (bare.value, *bare.win_shares)
        overruled += move != bare.probabilities.argmax()
    assert overruled


def test_a_users_network_is_asked_in_batches_and_learns_nothing_hidden():
    def asked(state):
        network = Borrowed(GAME, 0)
        search = BatchedSearch(GAME, 0, ("mine", network), None, 256, None)
        return choices(search, [state]), network.asked

    sizes = []
    for state in states_of(GAME, 13):
        (move, seen), (other, in_sample) = map(asked, (state, state.resample(state.current_player)))
        assert move == other
        assert np.array_equal(np.concatenate(seen), np.concatenate(in_sample))
        sizes += map(len, seen)
    assert np.mean(sizes) > 25


@pytest.mark.parametrize("rivals", ["heuristic", "ppo"])
def test_modelling_the_rivals_leaks_nothing(rivals):
    agent, states = make_agent(f"search:rivals={rivals},simulations=16", GAME), states_of(GAME, 5)
    samples = [state.resample(state.current_player, 3) for state in states]
    assert choices(agent, states) == choices(agent, samples)
    assert choices(agent, states, [4]) == choices(agent, states)[4:5]


def test_search_improves_a_policy_that_knows_nothing():
    result = play_match(SMALL, [f"search:policy={LEANING},simulations=64", LEANING], games=60)
    assert result.agents[0].ci[0] > 0.5


def test_in_a_plugged_in_game_it_follows_the_values():
    class Greedy(Leaning):
        def evaluate(self, observations, masks):
            return super().evaluate(observations, masks)[0], 0.5 + self.value * observations[:, 0]

    view = (game := Dice()).new_state(0).view(0)
    for slope, rolls in ((1, True), (-1, False)):
        agent = Search(functools.partial(Greedy, value=slope))(game, 0)
        assert (agent.act(view) == ROLL) == rolls


class Pays:
    """Bids that much whenever it can."""

    def __init__(self, game, seed, price=2):
        self.price = price

    def act(self, view):
        return self.price if self.price in view.legal_actions() else 0


class PaysInBatches:
    def __init__(self, game, seed, price=2):
        self.price = price

    def act_batch(self, observations, masks):
        return masks[:, self.price] * self.price


class PaysProbably(PaysInBatches):
    act_batch = None

    def evaluate(self, observations, masks):
        return np.eye(6)[masks[:, self.price] * self.price], np.zeros(len(masks))


@pytest.mark.parametrize("rivals", [Pays, PaysInBatches, PaysProbably])
@pytest.mark.parametrize(("price", "best"), [(0, [1, 2, 3]), (3, [3]), (5, [0, 1, 2, 3, 4])])
def test_it_answers_the_rivals_that_it_is_told_of(rivals, price, best):
    """The last sweet is worth 4, or rarely 7, to a seat that holds its card and wins a tied bid."""
    deals = map(SMALL.new_state, range(100))
    state = next(each for each in deals if each.to_dict(0)["cards"][0] == "madeleine")
    for _ in range(4):
        state.apply(SMALL.parse_action("pass"))
    policy = functools.partial(Leaning, odds=1.2)
    search = Search(policy, functools.partial(rivals, price=price), 600)(SMALL, 0)
    assert search.act(to_move(state)) in best


def test_a_rivals_illegal_move_never_reaches_the_rules():
    class Wild(PaysInBatches):
        def act_batch(self, observations, masks):
            return np.full(len(masks), self.price)

    for price, message in ((99, "legal action for each row"), (0.5, "must be an integer")):
        agent = Search(Leaning, functools.partial(Wild, price=price))(SMALL, 0)
        with pytest.raises(ValueError, match=message):
            agent.act(to_move(SMALL.new_state(0)))


def test_one_simulation_plays_the_most_probable_move_and_seconds_work_too():
    agent = make_agent(f"search:policy={LEANING}:odds=1.1,simulations=1", SMALL)
    timed = make_agent(f"search:policy={LEANING},seconds=0.001", SMALL)
    for view in some_views(SMALL):
        assert agent.act(view) == view.legal_actions()[-1]
        assert timed.act(view) in view.legal_actions()


def test_specs_nest_in_parentheses():
    inner = f"search:policy=({LEANING}:odds=2,value=0.4),simulations=4"
    found = factory_for(f"search: policy=({LEANING}:odds=2, value=0.4) ,rivals=({inner})", SMALL)
    assert found == Search(f"{LEANING}:odds=2, value=0.4", inner)
    assert found(SMALL, 0).assess(to_move(SMALL.new_state(0))).win_shares.tolist() == [0.4, 0.6]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("policy=random", "a class with evaluate as its policy, not random"),
        ("simulations=4", "unknown petit_four agent 'ppo'"),
        (f"policy={LEANING}:odds=2,value=1", "unknown search setting 'value'.*in parentheses"),
        (f"policy=({LEANING}:odds=2,value=1", "policy of search lacks a closing parenthesis"),
        (f"policy={LEANING},simulations=0", "simulations: input should be greater"),
        (f"policy={LEANING},rivals=rondom", "did you mean 'random'"),
        (f"policy={LEANING},rivals=llm:model=m,secret", "^search cannot use llm, which [^:]*$"),
        ("policy=missing.safetensors", "cannot use the weights missing.safetensors"),
    ],
)
def test_mistakes_are_named_before_any_game(settings, message):
    with pytest.raises(ValueError, match=message):
        make_agent(f"search:{settings}", SMALL)
    with pytest.raises(ValueError, match=message):
        enter(SMALL, [f"search:{settings}"])


@pytest.mark.parametrize("policy", ["Unmasked", "Leaning:value=-1"])
def test_a_networks_mistake_forfeits(policy):
    result = play_match(SMALL, [f"search:policy={MODULE}:{policy}", "random"], games=4)
    assert result.agents[0].forfeits
    assert "evaluate gave" in str(result.to_dict())


def test_workers_and_a_time_limit_change_no_result():
    table = [f"search:policy={LEANING},rivals=random,simulations=16", "random"]
    results = [
        play_match(SMALL, table, games=12, **settings).agents[0]
        for settings in ({"workers": 1}, {"workers": 2, "move_seconds": 600})
    ]
    assert results[0].mean_score == results[1].mean_score
    assert results[1].forfeits == 0


def test_its_parts_are_read_once_and_identify_it(tmp_path):
    def entered():
        return enter(GAME, [f"search:rivals={weights}", f"search:policy={policy}"])

    weights, odds = tmp_path / "rivals.safetensors", tmp_path / "odds.txt"
    policy = f"{MODULE}:FromFile:path={odds}"
    shutil.copy(shipped_path(GAME), weights), odds.write_text("2")
    before = entered()
    assert [each.interface for each in before] == [Interface.TABLES, Interface.VIEW]
    assert [each.fingerprint for each in entered()] == [each.fingerprint for each in before]
    shutil.copy(shipped_path(load("patissier")), weights), odds.write_text("30")
    with pytest.warns(UserWarning, match="trained with num_players=4"):
        after = entered()
    assert len({each.fingerprint for each in (*before, *after)}) == 4
    assert (len(before[0].build(GAME, 0).warnings), len(after[0].warnings)) == (0, 1)
    with pytest.raises(OSError, match=r"odds\.txt, which changed"):
        before[1].check_files()


def test_a_module_named_search_is_still_the_users(tmp_path, monkeypatch):
    (tmp_path / "search.py").write_text(f"from {MODULE} import Leaning as Mine")
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert make_agent("search:Mine:odds=3", SMALL).odds == 3
    finally:
        sys.modules.pop("search", None)
