"""`ppo` and `champion`."""

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.network.shipped import FOLDER, shipped_path
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.patissier.champion import take_back
from pastryzoo.agents.runner.digests import short_hash
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.envs.state import table_of
from pastryzoo.training.config import make_config

TABLES = [("patissier", players) for players in (2, 3, 4)]
TABLES += [("sweet_mess", players) for players in (1, 2, 3, 4)]
KEPT_OUT = {"patissier": "trendsetter", "sweet_mess": "showstopper"}


def test_the_weights_are_small():
    assert len(list(FOLDER.glob("*.safetensors"))) == len(TABLES)
    assert sum(path.stat().st_size for path in FOLDER.rglob("*")) < 15e6


@pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.safetensors")), ids=lambda x: x.parent.name + x.stem
)
def test_each_has_the_config_that_made_it(path, monkeypatch):
    name, players = path.stem.split("-")
    game = load(name, num_players=int(players))
    monkeypatch.chdir(path.parent)
    config = make_config(name, path.with_suffix(".toml").name, {})
    label = Weights.load(path, game).label
    assert label.training["config"].items() <= config.model_dump(mode="json").items()
    assert (label.options["num_players"], label.pack_hash) == (int(players), game.pack_hash)
    assert KEPT_OUT[name] not in config.league
    if label.training["versions"]["pastryzoo"] != "0.1.0":
        start = short_hash([config.start, config.load_start(game).digest])
        assert label.training["fingerprints"][config.start] == start


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_ppo_takes_more_than_an_even_share_from_the_heuristic(name, players):
    table = ["ppo"] + ["heuristic"] * (players - 1)
    result = play_match(load(name, num_players=players), table, games=60 * max(players, 2))
    assert result.agents[0].ci[0] > 1 / max(players, 2)


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_the_games_that_they_were_trained_on_bring_no_warning(name, players):
    assert make_agent("ppo", load(name, num_players=players, reward="rank")).warnings == []


def test_the_options_that_varied_in_training_bring_no_warning():
    assert make_agent("ppo", load("patissier", recall="table")).warnings == []
    assert make_agent("champion", load("sweet_mess", hands=True)).warnings == []


@pytest.mark.parametrize("spec", ["ppo:release=0.1.0", "champion:release=0.1.0"])
def test_an_option_brings_a_warning_only_if_it_changes_play(spec):
    with pytest.warns(UserWarning, match="trained with recall='perfect', not 'table'"):
        assert len(make_agent(spec, load("patissier", recall="table")).warnings) == 1
    with pytest.warns(UserWarning, match="trained with difficulty='normal', not 'hard'"):
        make_agent(spec, load("sweet_mess", num_players=1, difficulty="hard"))
    assert make_agent(spec, load("sweet_mess", num_players=2, difficulty="hard")).warnings == []


def test_champion_overrules_the_network_to_its_gain():
    result = play_match(load("patissier", num_players=2), ["champion", "ppo"], games=30)
    mirror = play_match(load("patissier", num_players=2), ["ppo", "ppo"], games=30)
    assert mirror.agents[0].mean_score == mirror.agents[1].mean_score
    assert result.agents[0].mean_score > result.agents[1].mean_score


def test_any_weights_can_search():
    game = load("patissier", num_players=2)
    table = [f"weights:path={shipped_path(game)},simulations=16", "champion:simulations=16"]
    state, agents = game.new_state(0), [make_agent(spec, game, seed=1) for spec in table]
    for _ in range(40):
        first, second = (agent.act(state.view(state.current_player)) for agent in agents)
        assert first == second
        state.apply(first)


def test_sealed_bids_are_taken_back_for_the_network_to_make():
    game, generator = load("patissier"), np.random.default_rng(0)
    state = game.new_state(0)
    while state.to_dict(0)["phase"] != "sealed":
        state.apply(generator.choice(state.legal_actions()))
    before = table_of(state).tobytes()
    state.apply(game.parse_action("bid 3"))
    state.apply(game.parse_action("bid 2"))
    assert table_of(state).tobytes() != before
    take_back(table_of(state)[0], game.engine.contents[0])
    assert table_of(state).tobytes() == before
