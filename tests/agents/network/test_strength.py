"""The win rates of `ppo` in docs/trained-agents.md. With `-s` it prints them."""

import numpy as np
import pytest

from pastryzoo.agents.baselines import PolicyAgent, style_record, style_values
from pastryzoo.agents.patissier import families
from pastryzoo.agents.runner.entrants import Entrant
from pastryzoo.benchmarks import play_match
from pastryzoo.benchmarks.suite.protocol import FROZEN
from pastryzoo.envs import load
from pastryzoo.envs.sweet_mess.pack.generator import random_pack

pytestmark = [pytest.mark.soak, pytest.mark.filterwarnings("ignore:.*weights were trained")]

EARLIER = "ppo:release=0.1.0"
AGAINST_EARLIER = {"patissier": (0.55, 0.37, 0.30), "sweet_mess": (0.62, 0.43, 0.33)}
KEPT_OUT = {"patissier": "trendsetter", "sweet_mess": "showstopper"}
PRICES = range(2, 12)


def win_rate(agent, game, rival, games=4008, note=""):
    table = [agent] + [rival] * (game.num_players - 1)
    own = play_match(game, table, games=games, seed=2026, workers=1).agents[0]
    where = f"{game.name}, {game.num_players} players, {getattr(rival, 'name', rival)} {note}"
    print(f"\n{agent}: {where}: {own.win_rate:.1%} ({own.ci[0]:.1%} to {own.ci[1]:.1%})", end="")
    return own.win_rate


def fixed_bidder(game, price, host_share, jump):
    """The heuristic, but for its bids. No family of the population has a slope of 0."""
    heuristics, (own, _) = game.parts.load("heuristic"), families.Parameters.blank()
    own["style"] = style_record(heuristics.Style, style_values(heuristics, "heuristic", game))
    own["has_price"], own["price"], own["sealed_share"] = True, price, 1
    own["host_share"], own["jump"] = host_share, jump
    name = f"price {price}, as host {price * host_share}, jump {jump}"
    return Entrant.of(name, PolicyAgent(game, 0, families.choose, own))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("name", AGAINST_EARLIER)
def test_it_beats_the_earlier_one_and_does_as_well_against_the_heuristic(name, players):
    game = load(name, num_players=players)
    beaten = win_rate("ppo", game, EARLIER)
    now, before = (win_rate(agent, game, "heuristic") for agent in ("ppo", EARLIER))
    assert win_rate("ppo", game, KEPT_OUT[name]) > 0.5
    assert now >= before - 0.02
    assert beaten >= AGAINST_EARLIER[name][players - 2]


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_it_beats_the_robot_more_often(difficulty):
    game = load("sweet_mess", num_players=1, difficulty=difficulty)
    now, before = (win_rate(agent, game, "robot", note=difficulty) for agent in ("ppo", EARLIER))
    assert now > before


@pytest.mark.parametrize(("jump", "least"), [(0, 0.5), (1, 0.2)])
def test_it_beats_tables_of_fixed_price_bidders(jump, least):
    game = load("patissier", num_players=4)
    tables = [fixed_bidder(game, price, share, jump) for price in PRICES for share in (0, 1)]
    before = min(win_rate(EARLIER, game, each, 1000) for each in tables)
    assert min([win_rate("ppo", game, each) for each in tables]) >= max(least, before)


@pytest.mark.parametrize(("players", "least"), [(2, 0.6), (3, 0.2), (4, 0.1)])
def test_it_plays_with_the_recall_of_the_table(players, least):
    game = load("patissier", num_players=players, recall="table")
    now, before = (win_rate(agent, game, "heuristic", note="table") for agent in ("ppo", EARLIER))
    assert now >= max(least, before)


@pytest.mark.parametrize("seed", [None, *range(1000, 1010)])
def test_it_plays_packs_that_it_never_met(seed):
    pack = str(FROZEN / "fairground") if seed is None else random_pack(np.random.default_rng(seed))
    game, note = load("sweet_mess", num_players=2, pack=pack), f"pack {seed or 'fairground'}"
    before = win_rate(EARLIER, game, "heuristic", 1000, note)
    assert win_rate("ppo", game, "heuristic", note=note) >= max(0.65, before)
