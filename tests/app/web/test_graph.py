import random

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.app.web.graph import LEAST_GAP, MOST_MARKS, graph_of
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.viewpoint import Viewpoint
from pastryzoo.envs import Replay, load
from tests.support.sampling import play_out


def test_the_marks_are_the_widest_gaps_of_the_seats_own_decisions():
    state = load("patissier", num_players=2).new_state(0)
    play_out(state, random.Random(0))
    replay, network, gaps, shares = Replay(state), make_agent("ppo", state.game), {}, {}
    for made, move in enumerate(replay.moves):
        if (position := replay.state(made)).current_player == 1:
            chances, wins, _ = network.assess(position.view(1))
            gaps[made], shares[made] = chances.max() - chances[move], wins[1]
    viewpoint = Viewpoint(Review(replay), "1")
    graph = graph_of(viewpoint)
    widest = sorted(sorted(gaps, key=gaps.get)[-MOST_MARKS:])
    assert [viewpoint.actions_made(each["moves"]) for each in graph["disagreements"]] == widest
    assert min(gaps[made] for made in widest) >= LEAST_GAP
    assert [share for _, share in graph["lines"][1]["points"]] == pytest.approx(
        [*shares.values()], abs=1e-4
    )


def test_the_networks_own_game_has_no_marks():
    state = load("patissier", num_players=2).new_state(0)
    network = make_agent("ppo", state.game)
    while not state.is_over:
        state.apply(network.act(state.view(state.current_player)))
    assert graph_of(Viewpoint(Review(Replay(state)), "mover"))["disagreements"] == []
