"""Sweet Mess's heuristic, its styles and its guide, and how the house pack plays with them."""

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.baselines import PolicyAgent, style_record
from pastryzoo.agents.sweet_mess import estimates
from pastryzoo.agents.sweet_mess.guide import GUIDE
from pastryzoo.agents.sweet_mess.heuristic.styles import PLANS, STYLES, Style, choose
from pastryzoo.benchmarks import measure_balance, play_match
from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.state import table_of
from pastryzoo.envs.sweet_mess.model.components import BOTTOM_SHELF, NONE
from pastryzoo.envs.sweet_mess.model.tallies import tally_of
from pastryzoo.envs.sweet_mess.rules import payment
from tests.envs.sweet_mess.scenes import Scene, recipe

MODULES = {"super_leftovers": True, "hands": True, "bench_benefits": True}


def with_values(game, values):
    return PolicyAgent(game, 0, choose, style_record(Style, values))


def self_play(agent, games):
    """The tables before each step, with the moves made; at last the final ones, with none."""
    batch = agent.game.batch(games, seed=0, auto_reset=False)
    batch.reset()
    tables, streams = tables_of(batch), np.zeros((games, agent.game.num_players), np.uint64)
    while len(rows := np.flatnonzero(tables["current_player"] >= 0)):
        moves = np.zeros(games, np.int64)
        moves[rows] = agent.choose(tables, rows, streams)
        yield tables, moves[rows]
        batch.step(moves)
    yield tables, []


def final_tables(agent, games):
    *_, (tables, _) = self_play(agent, games)
    return tables


def win_rate(specs, games, **options):
    game = load("sweet_mess", num_players=len(specs), **options)
    return play_match(game, specs, games=games).agents[0].win_rate


@pytest.mark.parametrize(("candy", "estimate"), [(6, 0), (7, 1)])
def test_the_agents_count_at_most_seven_of_a_type_and_the_rules_count_all(candy, estimate):
    storage = f"{'candy' * (candy == 7)} | candy candy candy candy | candy candy"
    scene = Scene(storage=storage, jars="candy", market={"1.1": recipe(f"{candy + 1} candy")})
    table, content = table_of(scene.state)[0], scene.game.engine.contents[0]
    player, card = table["players"][0], content["cards"][table["market"][0]]
    assert payment.can_afford(player, card)
    payment.write_cost(cost := payment.Cost.blank()[0][0], card)
    stored, jars = tally_of(player["storage"]["totals"]), tally_of(player["jars"])
    purse = estimates.capped_purse(player, stored, jars, True)
    assert estimates.tokens_short(purse, cost) == estimate


def test_every_style_has_every_parameter():
    assert STYLES.keys() == {"heuristic", *PLANS}
    for values in STYLES.values():
        assert values.keys() == Style.fields.keys()


@pytest.mark.bounds
@pytest.mark.parametrize("size", [0, 1, 100])
def test_the_heuristic_is_legal_whatever_its_parameters(size):
    game, rng = load("sweet_mess", num_players=2, **MODULES), np.random.default_rng(size)
    batch, rows, streams = game.batch(32, seed=0), np.arange(32), np.zeros((32, 2), np.uint64)
    step, tables = batch.reset(), tables_of(batch)
    agents = [
        with_values(game, {name: rng.normal(0, size) for name in Style.fields}) for _ in range(3)
    ]
    heuristic = make_agent("heuristic", game, 0)
    for _ in range(400):
        for agent in agents:
            assert step.action_mask[rows, agent.choose(tables, rows, streams)].all()
        sound = heuristic.choose(tables, rows, streams)
        step = batch.step(np.where(rng.random(32) < 0.2, batch.random_actions(), sound))


@pytest.mark.parametrize("options", [{}, MODULES], ids=["base", "modules"])
@pytest.mark.parametrize("players", [2, 4])
def test_the_heuristic_beats_random_play(players, options):
    assert win_rate(["heuristic"] + ["random"] * (players - 1), 100, **options) > 0.95


def test_the_heuristic_collects_for_bench_benefits():
    game = load("sweet_mess", num_players=2, bench_benefits=True)
    heeding, heedless = (
        final_tables(with_values(game, STYLES["heuristic"] | change), 100)["benefit_moves"].mean()
        for change in ({}, {"benefit": 0})
    )
    assert heeding > 1.3 * heedless


def test_each_style_follows_its_plan():
    game, measures = load("sweet_mess", num_players=2), {}
    for name in STYLES:
        tables = final_tables(make_agent(name, game, 0), 100)
        players = tables["players"][:, :2]
        awards = players["awards"] != NONE
        measures[name] = {
            "haste": -tables["round"].mean(),
            "bottom shelf": awards[:, :, BOTTOM_SHELF].sum() / awards.sum(),
            "jars": players["jars"].sum(),
            "level 2": players["completed"][..., 1].sum() / players["completed"].sum(),
        }
    leaders = {
        measure: max(measures, key=lambda name: measures[name][measure])
        for measure in measures["heuristic"]
    }
    assert leaders == {
        "haste": "rusher",
        "bottom shelf": "rusher",
        "jars": "preserver",
        "level 2": "showstopper",
    }


@pytest.mark.parametrize("players", [2, pytest.param(3, marks=pytest.mark.soak), 4])
@pytest.mark.parametrize("style", PLANS)
def test_no_style_takes_its_share_from_the_heuristic(players, style):
    assert 0.4 < players * win_rate([style] + ["heuristic"] * (players - 1), 480) < 1


@pytest.mark.parametrize(("difficulty", "aim"), [("easy", 0.8), ("normal", 0.5), ("hard", 0.2)])
def test_the_robot_is_as_hard_as_intended(difficulty, aim):
    assert win_rate(["heuristic"], 500, difficulty=difficulty) == pytest.approx(aim, abs=0.07)
    assert win_rate(["random"], 100, difficulty=difficulty) < 0.05


@pytest.mark.parametrize("players", [2, 4])
def test_house_games_end_by_awards_and_use_every_kind_of_action(players):
    game, made = load("sweet_mess", num_players=players), set()
    for tables, moves in self_play(make_agent("heuristic", game, 0), 200):  # noqa: B007
        made.update(np.unique(moves).tolist())
    assert not tables["round_limit_reached"].any()
    assert np.mean((tables["round"] >= 10) & (tables["round"] <= 25)) > 0.95
    names = [game.action_name(action) for action in range(game.num_actions)]
    unused = {names[action] for action in range(game.num_actions) if action not in made}
    boxes = {"left bowl", "left tool", "centre leftovers", "centre prepare"}
    assert not unused & {*boxes, "right bowl", "right advance", "prepare reserved"}
    kinds = {name.split()[0] for name in names} - {names[action].split()[0] for action in made}
    # `hand` is a module's. `leave` only picks between two tokens alike on a display.
    assert kinds <= {"hand", "leave"}


@pytest.mark.parametrize(
    ("games", "leeway"), [(400, 0.15), pytest.param(6000, 0.05, marks=pytest.mark.soak)]
)
def test_every_card_of_house_is_used_and_no_chef_side_stands_out(games, leeway):
    figures = measure_balance(load("sweet_mess"), games=games).figures
    picks = [each.value for each in figures if each.measure == "pick_rate"]
    sides = [each.value for each in figures if each.key[::2] == ("chef side", "win_rate")]
    assert len(picks) == 6 + 12 + 24 + 48
    assert min(picks) > 0.1
    assert sides == pytest.approx([0.25] * 12, abs=leeway)


def test_the_guide_foresees_the_final_lead_better_than_the_points_so_far():
    game = load("sweet_mess", num_players=2)
    content, style = game.engine.contents[0], style_record(Style, STYLES["heuristic"])[0]
    score, seen = game.engine.rules.score, {}
    for tables, _ in self_play(make_agent("heuristic", game, 0), 100):
        for row in np.flatnonzero(tables["round"] == 7):
            if row not in seen and GUIDE.is_settled(table := tables[row]):
                GUIDE.evaluate(table, content, style, points := np.zeros(4))
                lead = score(table, content, 0) - score(table, content, 1)
                seen[row] = points[0] - points[1], lead
    final = [[score(tables[row], content, 0) - score(tables[row], content, 1)] for row in seen]
    guessed, counted = np.mean((np.array([*seen.values()]) - final) ** 2, axis=0)
    assert guessed < 0.8 * counted


def test_the_search_spends_nothing_on_storing_and_paying():
    game = load("sweet_mess", num_players=2)
    state, agent, searched = game.new_state(0), make_agent("ismcts:simulations=4", game, 0), {}
    while not state.is_over:
        before, action = agent.simulated_decisions, agent.act(state.view(state.current_player))
        kind = game.action_name(action).split()[0]
        searched[kind] = searched.get(kind, False) or agent.simulated_decisions > before
        state.apply(action)
    assert [searched[kind] for kind in ("store", "pay")] == [False, False]
    assert all(searched[kind] for kind in ("left", "bowl", "recipe", "slot"))


def test_greedy_beats_random_play():
    assert win_rate(["greedy", "random"], 10) == 1


def test_a_small_search_beats_the_heuristic():
    assert win_rate(["ismcts:simulations=40", "heuristic"], 20) > 0.65
