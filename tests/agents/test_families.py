import numpy as np
import pytest

from pastryzoo.agents.baselines import PolicyAgent
from pastryzoo.agents.runner.entrants import Entrant
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.envs.state import table_of


def drawn(game, family, seed):
    families = game.parts.load("families")
    parameters = families.FAMILIES[family](game, np.random.default_rng(seed))
    return PolicyAgent(game, seed, families.choose, parameters)


@pytest.mark.bounds
@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_every_family_plays_legal_moves_that_no_hidden_card_changes(name):
    game = load(name)
    for seed, family in enumerate(game.parts.load("families").FAMILIES):
        agents = [Entrant.of(str(each), drawn(game, family, each)) for each in range(4)]
        assert not any(each.forfeits for each in play_match(game, agents, games=8).agents)
        state, agent = game.new_state(seed), drawn(game, family, seed)
        for _ in range(150):
            seat = state.current_player
            tables = map(table_of, (state.resample(seat, seed=1), state))
            rows, streams = np.zeros(1, np.int64), np.full((1, 4), seed, np.uint64)
            moves = [agent.choose(each, rows, streams.copy()) for each in tables]
            assert moves[0] == moves[1]
            state.apply(moves[0][0])
            if state.is_over:
                break


def test_the_families_of_proud_patissier_pay_as_their_names_say():
    game = load("patissier", num_players=2)

    def price(family):
        rivals = ([Entrant.of(family, drawn(game, family, seed)), "heuristic"] for seed in range(8))
        habits = (play_match(game, each, games=40).why[family].habits for each in rivals)
        return np.mean([each["price paid for a sweet"].value or 0 for each in habits])

    assert price("thrifty") < price("overpaying") < price("reckless")
