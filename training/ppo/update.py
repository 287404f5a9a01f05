"""`LeaguePPO`: `MaskablePPO` with compiled rollouts over several seats, and its own update."""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import LinearSchedule, explained_variance

from pastryzoo.agents.network.encoding import encodings_for
from pastryzoo.agents.network.shipped import find_weights
from pastryzoo.envs import Game
from pastryzoo.envs.util.seeds import derive_seed
from pastryzoo.training.config import Config
from pastryzoo.training.encoded import EncodedBatch, as_tensors
from pastryzoo.training.policy import EncodedPolicy, encoding_of, export, load_weights, run_layers
from pastryzoo.training.ppo.league import League, RolloutStats
from pastryzoo.training.ppo.optimiser import Optimiser
from pastryzoo.training.vec_env import make_vec_env

STEPS_PER_CALL = 64
"""A callback's `on_step` stands for this many decisions, as it would with as many envs."""
_SNAPSHOTS = 10
_WIN_LOSS_WEIGHT = 0.1
"""Small, so that this noisy auxiliary loss does not dominate the shared layers."""
_MAX_GRAD_NORM = 1.0


class Minibatch(NamedTuple):
    encoded: EncodedBatch
    ranks: torch.Tensor
    old_log_probs: torch.Tensor
    advantages: torch.Tensor
    returns: torch.Tensor
    wins: torch.Tensor


def policy_for(config: Config, game: Game) -> tuple[Any, dict[str, Any]]:
    """The `policy` and `policy_kwargs` of a `MaskablePPO`."""
    if config.policy != "encoded":
        return config.policy, {"net_arch": config.layers}
    encoding = list(encodings_for(game))[-1]
    return EncodedPolicy, {"game": config.game, "encoding": encoding, "layers": config.layers}


class LeaguePPO(MaskablePPO):
    """Each update plays whole games, so a run's state is its weights, optimiser and counters."""

    def __init__(self, config: Config, game: Game) -> None:
        # The env only gives the spaces and `n_envs`: the league plays the games.
        env = make_vec_env(config.game, STEPS_PER_CALL, seed=0, **game.options)
        policy, arguments = policy_for(config, game)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(derive_seed(config.seed, "training weights"))
            super().__init__(
                policy,
                env,
                learning_rate=LinearSchedule(config.learning_rate, 0, 1),
                n_steps=max(config.batch_size // STEPS_PER_CALL, 1),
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
        self.config, self.game = config, game
        if config.start is not None:
            load_weights(self.policy, game, find_weights(config.start, game))
        # The policy keeps an unused Adam, so that its .zip loads without pytorch-optimizer.
        self.optimiser = Optimiser(self.policy)
        self.encoding = encoding_of(self.policy, game)
        self.league = League(game, self.encoding, config)
        self.stats = RolloutStats({}, 0.0)
        self.updates, self.seconds, self.progress = 0, 0.0, 0.0
        self._clock: float | None = None

    def _excluded_save_params(self) -> list[str]:
        """What is left is a stock `MaskablePPO`."""
        own = ["config", "game", "optimiser", "encoding", "league", "stats", "_clock", "_last_obs"]
        return [*super()._excluded_save_params(), *own, "updates", "seconds", "progress"]

    def _update_current_progress_remaining(self, num_timesteps: int, total_timesteps: int) -> None:
        self._current_progress_remaining = 1 - self.progress

    def dump_logs(self, iteration: int = 0) -> None:
        """The run writes a line for each hundredth of its budget, and not for each update."""

    def collect_rollouts(self, env: Any, callback: BaseCallback, *args: Any, **kwargs: Any) -> bool:
        callback.on_rollout_start()
        if self.progress >= 1:
            return False
        weights, snapshots = export(self.policy, self.game), self.league.snapshots
        if self.progress * _SNAPSHOTS >= len(snapshots) + 1:
            snapshots.append(weights)
        self.stats = self.league.play(weights, self.updates, self._is_imitating)
        begun, count = self.num_timesteps, len(self._field("rank"))
        callback.update_locals({"self": self, "env": env})
        for call in range(begun // STEPS_PER_CALL, (begun + count) // STEPS_PER_CALL):
            self.num_timesteps = (call + 1) * STEPS_PER_CALL
            if not callback.on_step():
                self.num_timesteps = begun
                return False
        self.num_timesteps = begun + count
        callback.on_rollout_end()
        return True

    def train(self) -> None:
        config, optimizer = self.config, self.optimiser.soap
        self._update_learning_rate(optimizer)
        self.ent_coef = config.entropy + (config.final_entropy - config.entropy) * self.progress
        generator = np.random.default_rng(derive_seed(config.seed, "training order", self.updates))
        metrics = defaultdict(list)
        for _ in range(config.epochs):
            for minibatch in self.minibatches(generator):
                loss, parts = self.loss(minibatch)
                optimizer.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(
                    self.policy.parameters(), self.max_grad_norm, foreach=True
                )
                optimizer.step()
                for name, metric in parts.items():
                    metrics[name].append(metric.item())
        self.optimiser.make_contiguous()
        for name, values in metrics.items():
            self.logger.record_mean(f"train/{name}", float(np.mean(values)))
        predicted = self._field("value")
        explained = explained_variance(predicted, predicted + self._field("advantage"))
        self.logger.record_mean("train/explained_variance", explained)
        self._count_update()

    def loss(self, minibatch: Minibatch) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        encoded, ranks, old_log_probs, advantages, returns, wins = minibatch
        outputs, values = run_layers(self.policy, encoded.inputs)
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
        # Unlike the entropy's, its gradient does not vanish as an action's probability nears 0.
        is_legal = encoded.mask_logits == 0
        log_barrier = -((log_probs * is_legal).sum(1) / is_legal.sum(1)).mean()
        loss = loss + self.config.exploration * min(2 - 2 * self.progress, 1) * log_barrier
        if values.shape[1] > 1:
            win_loss = torch.nn.functional.cross_entropy(values[:, 1 : 1 + wins.shape[1]], wins)
            loss, parts["win_loss"] = loss + _WIN_LOSS_WEIGHT * win_loss, win_loss
        return loss, parts

    def minibatches(self, generator: np.random.Generator) -> Iterator[Minibatch]:
        """Each has its share of every thread's decisions."""
        buffers = [each for each in self.league.buffers if len(each.transitions)]
        advantages = self._field("advantage")
        mean, std = advantages.mean(), advantages.std() + 1e-8
        count = max(round(len(advantages) / self.config.batch_size), 1)
        splits = [np.array_split(generator.permutation(len(e.transitions)), count) for e in buffers]
        for picks in zip(*splits, strict=True):
            pairs = list(zip(buffers, picks, strict=True))
            transitions = np.concatenate([each.transitions.take(rows) for each, rows in pairs])
            columns = (
                transitions["rank"].astype(np.int64),
                np.log(transitions["probability"]),
                (transitions["advantage"] - mean) / std,
                transitions["advantage"] + transitions["value"],
                np.concatenate(
                    [each.wins[each.transitions["trajectory"][rows]] for each, rows in pairs]
                ),
            )
            parts = [(each.decisions, rows) for each, rows in pairs]
            encoded = as_tensors(parts, self.encoding.outputs, self.device)
            yield Minibatch(encoded, *(torch.from_numpy(each).to(self.device) for each in columns))

    @property
    def _is_imitating(self) -> bool:
        return self.progress < self.config.imitation

    def _field(self, name: str) -> Any:
        return np.concatenate([each.transitions[name] for each in self.league.buffers])

    def _count_update(self) -> None:
        # A process's first update is not timed, since it may have had to compile.
        now = time.monotonic()
        self.seconds += now - (self._clock or now)
        self._clock, self.updates = now, self.updates + 1
        if self.config.steps:
            self.progress = self.num_timesteps / self.config.steps
        elif self.config.minutes:
            self.progress = self.seconds / (60 * self.config.minutes)
