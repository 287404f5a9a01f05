"""Training's part of `pastryzoo bench`: our trainer beside stock `MaskablePPO`, on one thread.

Both have the same network. The stock one has its default settings, and one Gymnasium env with the
dense reward and random rivals, which cost least.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from pastryzoo.agents.network import NetworkAgent
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.entrants import Agents
from pastryzoo.benchmarks import play_match
from pastryzoo.benchmarks.speed.results import Learning
from pastryzoo.benchmarks.speed.trials import Group, Trial, Work
from pastryzoo.envs import Game, load
from pastryzoo.envs.registry import gymnasium_id
from pastryzoo.training.config import make_config
from pastryzoo.training.inputs import read_inputs
from pastryzoo.training.policy import export
from pastryzoo.training.ppo.threads import torch_threads
from pastryzoo.training.ppo.update import LeaguePPO, policy_for

TRAINER, STOCK = "pastryzoo train", "stock MaskablePPO"
POLICIES = ("encoded", "MlpPolicy")
_GOAL, _TEST_GAMES = 0.9, 400
_MOST_SECONDS = 300


def _ours(game: Game, **settings: Any) -> tuple[MaskablePPO, Work]:
    settings |= {"num_players": game.num_players, "threads": 1, "steps": 10**9, "imitation": 0}
    config = make_config(game.versioned_name, None, settings)
    return _stepping(LeaguePPO(config, read_inputs(config)))


def _stock(game: Game, **settings: Any) -> tuple[MaskablePPO, Work]:
    policy, arguments = policy_for(make_config(game.versioned_name, None, settings), game)
    env = gymnasium.make(
        gymnasium_id(game.versioned_name), num_players=game.num_players, reward="margin"
    )
    return _stepping(MaskablePPO(policy, env, policy_kwargs=arguments, seed=0, device="cpu"))


def _stepping(model: MaskablePPO) -> tuple[MaskablePPO, Work]:
    model.set_logger(Logger(None, []))

    def update() -> int:
        before = model.num_timesteps
        with torch_threads(1):
            model.learn(1, reset_num_timesteps=False)
        return model.num_timesteps - before

    return model, update


_TRAINERS: dict[str, Callable[..., tuple[MaskablePPO, Work]]] = {TRAINER: _ours, STOCK: _stock}


def group(game: Game) -> Group:
    """Decisions learnt from, with the rollout and the update."""

    def set_up(trainer: str, policy: str) -> Work:
        return _TRAINERS[trainer](game, policy=policy)[1]

    trials = Group()
    for policy in POLICIES:
        own, stock = (
            Trial(f"{trainer}, {policy}", game.title, partial(set_up, trainer, policy))
            for trainer in (TRAINER, STOCK)
        )
        trials.compare(f"training, {policy}", own, stock, STOCK)
    return trials


def learnings(game: Game) -> Iterator[Learning]:
    """The time to win 90% against `random` at 2 players. The tests are not timed."""
    duel = load(game.versioned_name, num_players=2)
    for trainer, make in _TRAINERS.items():
        # A warm-up, so that compiling is not timed.
        make(duel)[1]()
        (model, update), seconds, has_won = make(duel), 0.0, False
        while seconds < _MOST_SECONDS and not has_won:
            began = time.perf_counter()
            update()
            seconds += time.perf_counter() - began
            weights = export(model.policy, duel)
            assert isinstance(weights, Weights)
            agent = partial(NetworkAgent, weights=weights, temperature=0)
            rivals: Agents = [agent, "random"]
            has_won = play_match(duel, rivals, games=_TEST_GAMES).agents[0].win_rate >= _GOAL
        yield Learning(
            subject=game.title,
            trainer=trainer,
            seconds=seconds,
            decisions=model.num_timesteps,
            reached=has_won,
        )
