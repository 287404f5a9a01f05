"""`LeaguePPO`: `MaskablePPO` with compiled rollouts over several seats, and its own update."""

import contextlib
import dataclasses
import itertools
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import LinearSchedule, explained_variance

from pastryzoo.agents.network.batch_encoding import make_encoding
from pastryzoo.agents.runner.games import Rows
from pastryzoo.envs import Game
from pastryzoo.envs.util.limits import NETWORK_PARAMETERS
from pastryzoo.envs.util.seeds import derive_seed
from pastryzoo.training.config import PAST, Config
from pastryzoo.training.inputs import Inputs
from pastryzoo.training.policy import (
    EncodedPolicy,
    ModulePolicy,
    encoding_of,
    export,
    load_weights,
    run_layers,
)
from pastryzoo.training.ppo.buffer import Minibatch
from pastryzoo.training.ppo.league import League, Pool, RolloutStats
from pastryzoo.training.ppo.optimiser import Optimiser
from pastryzoo.training.ppo.population import Snapshot
from pastryzoo.training.ppo.threads import Map, thread_map
from pastryzoo.training.vec_env import make_vec_env

STEPS_PER_CALL = 64
"""A callback's `on_step` stands for this many decisions, as it would with as many envs."""
STEPS = "time/total_timesteps"
_SNAPSHOTS = 10
_RESPONSE_RATE = 0.4
"""Of the learning rate. A response is short, and begins from trained weights."""
_MAX_N_STEPS = 128
"""Stable-Baselines3 allocates a buffer of `n_steps`, though only a loaded model.zip uses it."""
_WIN_LOSS_WEIGHT = 0.1
"""Small, so that this noisy auxiliary loss does not dominate the shared layers."""
_MAX_GRAD_NORM = 1.0
_SHARD_ROWS = 1024
"""A minibatch's gradient is summed, in order, from those of shards of about this size."""


def policy_for(config: Config, game: Game, module: Any = None) -> tuple[Any, dict[str, Any]]:
    """The `policy` and `policy_kwargs` of a `MaskablePPO`."""
    encoding, is_stock = make_encoding(game, config.encoding), config.policy != "encoded"
    if config.has_module:
        named = {"spec": config.policy, "kind": module, "settings": config.policy_kwargs}
        return ModulePolicy, {"encoding": encoding, **named}
    widths = [encoding.num_inputs, *config.layers, encoding.num_outputs]
    parameters = sum((inputs + 1) * outputs for inputs, outputs in itertools.pairwise(widths))
    # The stock policy has its layers twice.
    NETWORK_PARAMETERS.check(
        parameters * (1 + is_stock), f"the parameters of layers={config.layers}"
    )
    if is_stock:
        return config.policy, {"net_arch": config.layers}
    return EncodedPolicy, {"game": config.game, "encoding": encoding.name, "layers": config.layers}


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """For PyTorch's own generator, which initial weights and a module's dropout draw from."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


class LeaguePPO(MaskablePPO):
    """Each update plays whole games, so a run's state is its weights, optimiser and counters."""

    def __init__(self, config: Config, inputs: Inputs) -> None:
        game = inputs.game
        policy, arguments = policy_for(config, game, inputs.module and inputs.module.factory)
        # The env only gives the spaces and `n_envs`: the league plays the games.
        env = make_vec_env(config.game, STEPS_PER_CALL, seed=0, **game._portable_options())
        with _seeded(derive_seed(config.seed, "training weights")):
            super().__init__(
                policy,
                env,
                learning_rate=LinearSchedule(config.learning_rate, 0, 1),
                n_steps=min(max(config.batch_size // STEPS_PER_CALL, 1), _MAX_N_STEPS),
                batch_size=config.batch_size,
                n_epochs=config.epochs,
                gamma=1,
                gae_lambda=config.gae_lambda,
                clip_range=config.clip_range,
                ent_coef=config.entropy,
                vf_coef=config.value_weight,
                max_grad_norm=_MAX_GRAD_NORM,
                policy_kwargs=arguments,
                device=config.device,
            )
            self.encoding = encoding_of(self.policy, game)
            self.league = League(inputs, self.policy, config)
        self.config, self.game, self._inputs = config, game, inputs
        if inputs.start:
            load_weights(self.policy, game, inputs.start)
        # The policy keeps an unused Adam, so that its .zip loads without pytorch-optimizer.
        self.optimiser = Optimiser(self.policy)
        self.stats = RolloutStats({}, 0.0)
        self.updates, self.seconds, self.progress = 0, 0.0, 0.0
        self.is_updating = False
        self._clock: float | None = None
        self._count, self._waiting_dones = 0, np.zeros(0, np.bool_)

    def _excluded_save_params(self) -> list[str]:
        """What is left is a stock `MaskablePPO`."""
        own = ["config", "game", "optimiser", "encoding", "league", "stats", "_clock", "_last_obs"]
        own += ["updates", "seconds", "progress", "is_updating", "_count", "_waiting_dones"]
        own += ["_inputs"]
        return [*super()._excluded_save_params(), *own]

    def _update_current_progress_remaining(self, num_timesteps: int, total_timesteps: int) -> None:
        self._current_progress_remaining = 1 - self.progress

    def dump_logs(self, iteration: int = 0) -> None:
        self.logger.record(STEPS, self.num_timesteps)
        self.logger.record("time/seconds", self.seconds)
        self.logger.dump(self.num_timesteps)

    def collect_rollouts(self, env: Any, callback: BaseCallback, *args: Any, **kwargs: Any) -> bool:
        if self.progress >= 1:
            return False
        callback.on_rollout_start()
        weights = export(self.policy, self.game)
        pool = self._grown_pool(weights)
        with _seeded(derive_seed(self.config.seed, "training noise", self.updates)):
            self.stats, pool = self.league.play(weights, pool, self.updates, self._is_imitating)
        count = self._decisions_to_learn()
        if not self._call_on_step(callback, count):
            return False
        # Up to here nothing has changed, so a run that stops can be saved and resumed.
        self.is_updating, self.league.pool, self._count = True, pool, count
        self.num_timesteps += count
        callback.on_rollout_end()
        return True

    def _grown_pool(self, weights: Snapshot) -> Pool:
        """At each tenth of the budget, the learner joins the pool, and so may a response to it."""
        snapshots, population = self.league.pool
        if self.progress * _SNAPSHOTS >= len(snapshots) + 1:
            snapshots = [*snapshots, weights]
            steps = int(self.config.best_responses * self.num_timesteps / len(snapshots))
            if population:
                responses = [self._response_to(weights, steps)] if steps else []
                population = population.joined_by(weights, *responses)
        elif population and not population.networks:
            population = population.joined_by(weights)
        return Pool(snapshots, population)

    def _response_to(self, weights: Snapshot, steps: int) -> Snapshot:
        """A copy of these weights, trained against a table of them."""
        settings: dict[str, Any] = {"steps": steps, "minutes": None, "league": {PAST: 1}}
        settings |= {"imitation": 0, "best_responses": 0, "random_options": 0}
        settings["learning_rate"] = self.config.learning_rate * _RESPONSE_RATE
        settings["seed"] = derive_seed(self.config.seed, "training response", self.updates)
        inputs = dataclasses.replace(self._inputs, rivals=(), teacher=None, start=weights)
        model = LeaguePPO(self.config.model_copy(update=settings), inputs)
        # With all its snapshots taken, `past` stays the target.
        model.league.pool = Pool([weights] * _SNAPSHOTS, None)
        model.set_logger(Logger(None, []))
        return export(model.learn(steps, log_interval=None).policy, self.game)  # type: ignore[arg-type]

    def _decisions_to_learn(self) -> int:
        """All of the rollout's, or as many as the budget has left."""
        count = len(self.league.rollout)
        return min(count, self.config.steps - self.num_timesteps) if self.config.steps else count

    def _call_on_step(self, callback: BaseCallback, count: int) -> bool:
        """An episode is one seat's decisions in one game, and `dones` marks the last of them."""
        begun = self.num_timesteps
        lengths = np.bincount(self.league.rollout.transitions["trajectory"])
        is_last = np.isin(np.arange(1, count + 1), np.cumsum(lengths))
        waiting = np.resize(self._waiting_dones, begun % STEPS_PER_CALL)
        dones = np.concatenate([waiting, is_last])
        calls = len(dones) // STEPS_PER_CALL
        try:
            for row in dones[: calls * STEPS_PER_CALL].reshape(calls, STEPS_PER_CALL):
                self.num_timesteps += STEPS_PER_CALL - self.num_timesteps % STEPS_PER_CALL
                callback.update_locals({"self": self, "env": self.env, "dones": row})
                if not callback.on_step():
                    return False
        finally:
            self.num_timesteps = begun
        self._waiting_dones = dones[calls * STEPS_PER_CALL :]
        return True

    def train(self) -> None:
        config = self.config
        self._update_learning_rate(list(self.optimiser.soaps))
        self.ent_coef = config.entropy + (config.final_entropy - config.entropy) * self.progress
        generator = np.random.default_rng(derive_seed(config.seed, "training order", self.updates))
        metrics = defaultdict(list)
        self.policy.set_training_mode(True)
        with (
            _seeded(derive_seed(config.seed, "training dropout", self.updates)),
            thread_map(config.threads if self.device.type == "cpu" else 1) as spread,
        ):
            for _ in range(config.epochs):
                for rows in self.minibatches(generator, self._count):
                    for name, metric in self._learn_from(rows, spread):
                        metrics[name].append(metric)
        self.policy.set_training_mode(False)
        self.optimiser.make_contiguous()
        for name, values in metrics.items():
            self.logger.record_mean(f"train/{name}", float(np.mean(values)))
        transitions = self.league.rollout.transitions
        predicted = transitions["value"]
        explained = explained_variance(predicted, predicted + transitions["advantage"])
        self.logger.record_mean("train/explained_variance", explained)
        self._count_update()

    def _learn_from(self, rows: Rows, spread: Map) -> list[tuple[str, float]]:
        """One step of the optimiser. Returns each shard's metrics."""
        parameters = list(self.optimiser.parameters.values())

        def differentiate(shard: Rows) -> tuple[Any, dict[str, float]]:
            loss, parts = self.loss(self.league.rollout.minibatch(shard, self.device))
            share = len(shard) / len(rows)
            gradients = torch.autograd.grad(loss * share, parameters, allow_unused=True)
            return gradients, {name: each.item() for name, each in parts.items()}

        # A module may have batch statistics or draw random numbers, so it gets the whole minibatch.
        is_whole = self.config.has_module or self.device.type != "cpu"
        shards = np.array_split(rows, 1 if is_whole else max(round(len(rows) / _SHARD_ROWS), 1))
        results = list((spread if len(shards) > 1 else map)(differentiate, shards))
        for parameter, *terms in zip(parameters, *(each for each, _ in results), strict=True):
            parameter.grad = None if terms[0] is None else sum(terms)
        if not torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm).isfinite():
            raise ValueError("training diverged: lower learning_rate or the losses' weights")
        self.optimiser.step(spread)
        return [pair for _, parts in results for pair in parts.items()]

    def loss(self, minibatch: Minibatch) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        encoded, ranks, old_log_probs, advantages, returns, wins = minibatch
        outputs, values = run_layers(self.policy, encoded.inputs, self.config.precision)
        logits = encoded.logits(outputs)
        log_probs = logits.log_softmax(1)
        # Not `log_probs.exp()`, which takes a slow path for every illegal action.
        entropy = -(logits.softmax(1) * log_probs).sum(1).mean()
        chosen = log_probs.gather(1, ranks[:, None])[:, 0]
        value_loss = (values[:, 0] - returns).square().mean()
        parts = {"entropy": entropy, "value_loss": value_loss}
        if self._is_imitating:
            policy_loss = parts["imitation_loss"] = -chosen.mean()
        else:
            log_ratio, clip = chosen - old_log_probs, self.config.clip_range
            ratio = log_ratio.exp()
            clipped = ratio.clamp(1 - clip, 1 + clip)
            policy_loss = -torch.min(advantages * ratio, advantages * clipped).mean()
            parts["approx_kl"] = (ratio - 1 - log_ratio).detach().mean()
        loss = policy_loss - self.ent_coef * entropy + self.vf_coef * value_loss
        if self.config.exploration:
            # Unlike the entropy's, its gradient does not vanish as a probability nears 0.
            is_legal = encoded.mask_logits.sign() + 1
            log_barrier = -((log_probs * is_legal).sum(1) / is_legal.sum(1)).mean()
            loss = loss + self.config.exploration * min(2 - 2 * self.progress, 1) * log_barrier
        if values.shape[1] > 1:
            win_loss = torch.nn.functional.cross_entropy(values[:, 1 : 1 + wins.shape[1]], wins)
            loss, parts["win_loss"] = loss + _WIN_LOSS_WEIGHT * win_loss, win_loss
        return loss, parts

    def minibatches(self, generator: np.random.Generator, total: int) -> list[Rows]:
        """The rows of a random `total` of the rollout's decisions."""
        rows = generator.permutation(len(self.league.rollout))[:total]
        return np.array_split(rows, max(round(total / self.config.batch_size), 1)) if total else []

    @property
    def _is_imitating(self) -> bool:
        return self.progress < self.config.imitation

    def _count_update(self) -> None:
        # A process's first update is not timed, since it may have had to compile.
        now = time.monotonic()
        self.seconds += now - (self._clock or now)
        self._clock, self.updates, self.is_updating = now, self.updates + 1, False
        if self.config.steps:
            self.progress = self.num_timesteps / self.config.steps
        elif self.config.minutes:
            self.progress = self.seconds / (60 * self.config.minutes)
