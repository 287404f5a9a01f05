import copy
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.runner.entrants import enter
from pastryzoo.benchmarks import play_match, run_arena
from pastryzoo.envs import load
from tests.benchmarks import bots
from tests.support.capped import refusals

GAME = load("patissier", num_players=2)
BOT = """
class Mine:
    def __init__(self, game, seed): pass
    def act(self, view): return view.legal_actions()[-1]
"""


class OnlyBatches:
    def __init__(self, game, seed):
        pass

    def act_batch(self, observations, action_masks):
        return action_masks.argmax(axis=1)


@pytest.mark.parametrize("players", [2, 4])
def test_no_batched_instance_sees_two_seats_of_one_deal(players, tmp_path):
    """With one deal, all that an instance is asked must be what one seat of one game is asked."""
    game, instances = load("patissier", num_players=players), []

    class Watching(bots.First):
        def reset(self):
            self.seen = []
            instances.append(self.seen)

        def act(self, view):
            self.seen.append(view.observation.tobytes())
            return super().act(view)

    class InBatches(Watching):
        def act_batch(self, observations, action_masks):
            self.seen += [row.tobytes() for row in observations]
            return action_masks.argmax(axis=1)

    def seen_by(agent):
        instances.clear()
        run_arena(game, [agent, "random"], tmp_path / agent.__name__, games=players)
        return sorted(instances)

    assert seen_by(InBatches) == seen_by(Watching) != []


def test_a_class_with_only_act_batch_plays_everywhere():
    spec, view = f"{__name__}:OnlyBatches", GAME.new_state(0).view(0)
    assert make_agent(spec, GAME).act(view) == view.legal_actions()[0]
    plain, *others = (
        play_match(GAME, [agent, "random"], games=6).agents[1]
        for agent in (bots.First, spec, OnlyBatches)
    )
    assert others == [plain, plain]
    env = gymnasium.make("pastryzoo/Patissier-v0", num_players=2, opponents=spec, seat=1)
    assert env.reset(seed=0)[1]["action_mask"].any()


@pytest.mark.parametrize("name", ["test", "ppo", "random", "code"])
def test_a_users_module_may_have_the_name_of_a_library_or_an_agent(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    before = sys.modules.get(name)
    Path(f"{name}.py").write_text(BOT)
    try:
        workers = 2 if name == "test" else 1
        result = play_match(GAME, [f"{name}:Mine", "random"], games=4, workers=workers)
    finally:
        sys.modules.pop("ppo", None)
    assert result.agents[0].forfeits == 0
    assert name == "ppo" or sys.modules.get(name) is before


def test_a_pinned_agent_takes_the_seed_that_it_is_built_with():
    (entrant,) = enter(GAME, ["ppo:temperature=5"])
    views = [GAME.new_state(deal).view(0) for deal in range(20)]
    moves = [[entrant.build(GAME, seed).act(view) for view in views] for seed in (1, 2)]
    assert moves[0] == [make_agent("ppo:temperature=5", GAME, 1).act(view) for view in views]
    assert not np.array_equal(*moves)


def test_too_many_environments_are_refused_at_once():
    (message,) = refusals(
        "import gymnasium, pastryzoo.envs, pastryzoo.agents.vector",
        "gymnasium.make_vec('pastryzoo/Patissier-v0', 10**9)",
    )
    assert "num_envs must be at most 4,194,304" in message


def test_a_copy_of_a_built_in_agent_draws_its_own_moves():
    agent, views = make_agent("random", GAME, 0), [GAME.new_state(0).view(0)] * 30
    twin = copy.copy(agent)
    assert list(map(twin.act, views)) == list(map(agent.act, views))


@pytest.mark.parametrize("kind", [bots.First, OnlyBatches])
def test_the_result_says_if_one_object_plays_both_sides_of_a_deal(kind):
    only = kind(GAME, 0)
    (warning,) = play_match(GAME, [lambda game, seed: only, "random"], games=2).warnings
    assert "sees both sides of each deal" in warning
    assert not play_match(GAME, [kind, "random"], games=2).warnings
