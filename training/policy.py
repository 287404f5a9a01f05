"""The Stable-Baselines3 policies that `train` uses, and their conversion to portable weights."""

import functools
from operator import lt
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, create_mlp
from stable_baselines3.common.type_aliases import Schedule
from torch import nn

from pastryzoo.agents.network.batch_encoding import BatchEncoding
from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.encoding import PLAIN, Encoding, encodings_for
from pastryzoo.agents.network.modules import (
    ModuleWeights,
    build_module,
    load_tensors,
    run_module,
    tensors_of,
)
from pastryzoo.agents.network.weights import STACKS, VALUE_OUTPUTS, Weights
from pastryzoo.envs import Game, load
from pastryzoo.training.encoded import as_tensors


class Trunk(BaseFeaturesExtractor):
    """The shared layers. They take encoded inputs, not observations."""

    def __init__(self, observation_space: spaces.Box, inputs: int, layers: list[int]) -> None:
        super().__init__(observation_space, [inputs, *layers][-1])
        relu: Any = functools.partial(nn.ReLU, inplace=True)
        self.layers = nn.Sequential(*create_mlp(inputs, 0, layers, relu))

    def forward(self, inputs: torch.Tensor) -> Any:
        return self.layers(inputs)


class EncodedPolicy(MaskableActorCriticPolicy):
    """A maskable policy that sees observations through one of the game's encodings.

    Stored `.zip` files name this class, so it must keep its module, name and arguments.
    """

    def __init__(
        self,
        observation_space: spaces.Box,
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        *,
        game: str,
        encoding: str,
        layers: list[int],
        optimizer_kwargs: dict[str, Any] | None = None,
    ) -> None:
        self._arguments: dict[str, Any] = {"game": game, "encoding": encoding, "layers": layers}
        self._game = load(game)
        self.encoding = encodings_for(self._game)[encoding]
        super().__init__(
            observation_space,
            action_space,
            lr_schedule,
            net_arch=[],
            features_extractor_class=Trunk,
            features_extractor_kwargs={"inputs": self.encoding.inputs, "layers": layers},
            optimizer_kwargs=optimizer_kwargs,
        )

    def _build(self, lr_schedule: Schedule) -> None:
        self._build_mlp_extractor()
        self.action_net = nn.Linear(self.features_dim, self.encoding.outputs)
        self.value_net = nn.Linear(self.features_dim, VALUE_OUTPUTS)
        gains = {self.features_extractor: 2**0.5, self.action_net: 0.01, self.value_net: 0.1}
        for module, gain in gains.items():
            for layer in module.modules():
                self.init_weights(layer, gain)
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        shapes = {"observation_space": self.observation_space, "action_space": self.action_space}
        return {**shapes, "lr_schedule": self._dummy_schedule, **self._arguments}

    def forward(
        self, obs: torch.Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        distribution, values = self._assess(obs, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(
        self, obs: torch.Tensor, actions: torch.Tensor, action_masks: Any = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor | None]:
        distribution, values = self._assess(obs, action_masks)
        return values, distribution.log_prob(actions), distribution.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        return self._assess(obs, action_masks)[0]

    def predict_values(self, obs: Any) -> torch.Tensor:
        return self._assess(obs, np.zeros((len(obs), self._game.num_actions)))[1]

    def _assess(self, obs: torch.Tensor, masks: Any) -> tuple[MaskableDistribution, torch.Tensor]:
        shape = (len(obs), self._game.num_actions)
        is_legal = torch.ones(shape) if masks is None else torch.as_tensor(masks).reshape(shape)
        is_legal = is_legal.to(self.device, torch.bool)
        decisions = Decisions(self._game, self.encoding)
        decisions.add_observations(obs.detach().cpu().numpy(), is_legal.cpu().numpy())
        encoded = as_tensors([(decisions, np.arange(len(obs)))], self.encoding.outputs, self.device)
        outputs, values = run_layers(self, encoded.inputs)
        logits = outputs.new_zeros(shape).masked_scatter(
            is_legal, encoded.logits(outputs)[encoded.mask_logits == 0]
        )
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        distribution.apply_masking(is_legal)
        return distribution, values[:, :1]


class ModulePolicy(EncodedPolicy):
    """A user's module, between an encoding's inputs and its outputs."""

    def __init__(
        self,
        observation_space: spaces.Box,
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        *,
        spec: str,
        kind: type[nn.Module],
        encoding: BatchEncoding,
        settings: dict[str, Any],
    ) -> None:
        self.spec, self.recipe = spec, (kind, encoding, settings)
        names: dict[str, Any] = {"game": encoding.game.versioned_name, "encoding": encoding.name}
        super().__init__(observation_space, action_space, lr_schedule, layers=[], **names)
        self._arguments = {"spec": spec, "kind": kind, "encoding": encoding, "settings": settings}

    def _build(self, lr_schedule: Schedule) -> None:
        self.module = build_module(*self.recipe)
        if not any(each.requires_grad for each in self.module.parameters()):
            raise ValueError(f"{type(self.module).__name__} has no parameters to train")
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1))

    def new_module(self) -> nn.Module:
        """Another instance, which must play alike once it has this one's `state_dict`."""
        twin, name = build_module(*self.recipe).to(self.device), type(self.module).__name__
        load_tensors(twin, tensors_of(self.module))
        inputs, answers = torch.rand(4, self.encoding.inputs).to(self.device), []
        for module in (self.module, twin):
            with torch.no_grad(), torch.random.fork_rng(devices=[]):
                answers.append(
                    torch.hstack(run_module(module, inputs.clone(), self.encoding.outputs))
                )
        if not torch.allclose(answers[0], answers[1], rtol=1e-4, atol=1e-6, equal_nan=True):
            raise ValueError(
                f"two instances of {name} with the same state_dict give different outputs, so it "
                "could not be saved: register each random tensor as a parameter or a buffer"
            )
        return twin


def run_layers(
    policy: MaskableActorCriticPolicy, inputs: torch.Tensor, precision: str = "float32"
) -> tuple[torch.Tensor, torch.Tensor]:
    """The outputs of the policy head, and of the value head: the value, then any win logits."""
    with torch.autocast(inputs.device.type, torch.bfloat16, enabled=precision == "bfloat16"):
        if isinstance(policy, ModulePolicy):
            return run_module(policy.module, inputs, policy.encoding.outputs)
        for_policy, for_value = policy.mlp_extractor(policy.features_extractor(inputs))
    # The heads stay in float32: rounded logits would differ from those that played.
    return policy.action_net(for_policy.float()), policy.value_net(for_value.float())


def encoding_of(policy: MaskableActorCriticPolicy, game: Game) -> Encoding:
    return policy.encoding if isinstance(policy, EncodedPolicy) else encodings_for(game)[PLAIN]


def _named_layers(policy: MaskableActorCriticPolicy) -> dict[str, nn.Linear]:
    stacks = (
        list(policy.features_extractor.modules()),
        [*policy.mlp_extractor.policy_net, policy.action_net],
        [*policy.mlp_extractor.value_net, policy.value_net],
    )
    return {
        f"{stack}.{index}": layer
        for stack, modules in zip(STACKS, stacks, strict=True)
        for index, layer in enumerate(each for each in modules if isinstance(each, nn.Linear))
    }


def export(policy: MaskableActorCriticPolicy, game: Game, **label: Any) -> Weights | ModuleWeights:
    if isinstance(policy, ModulePolicy):
        label |= {"policy": policy.spec, "policy_kwargs": policy.recipe[2]}
        return ModuleWeights.for_game(
            game, tensors_of(policy.module), policy.encoding.name, **label
        )
    tensors = {}
    for name, layer in _named_layers(policy).items():
        weight, bias = layer.weight.detach().cpu().numpy().T, layer.bias.detach().cpu().numpy()
        # A stock policy has no win logits. Zeros give every side an even share.
        lacking = VALUE_OUTPUTS - len(bias) if layer is policy.value_net else 0
        tensors[f"{name}.weight"] = np.pad(weight, ((0, 0), (0, lacking)))
        tensors[f"{name}.bias"] = np.pad(bias, (0, lacking))
    is_encoded, encoding = isinstance(policy, EncodedPolicy), encoding_of(policy, game).name
    return Weights.for_game(
        game, tensors, encoding, activation="relu" if is_encoded else "tanh", **label
    )


def load_weights(
    policy: MaskableActorCriticPolicy, game: Game, weights: Weights | ModuleWeights
) -> None:
    """Make the policy play as these weights do. It may have wider layers, or an encoding that
    extends theirs: the old units ignore the new ones until training connects them."""
    _check_fit(export(policy, game), weights)
    if isinstance(policy, ModulePolicy):
        load_tensors(policy.module, weights.tensors)
        return
    with torch.no_grad():
        for name, layer in _named_layers(policy).items():
            weight = torch.tensor(weights.tensors[f"{name}.weight"].T[: len(layer.bias)])
            outputs, inputs = weight.shape
            # New hidden units keep their random weights, so that they differ from each other.
            cleared = len(layer.bias) if layer is policy.action_net else outputs
            layer.weight[:cleared], layer.bias[:cleared] = 0, 0
            layer.weight[:outputs, :inputs] = weight
            layer.bias[:outputs] = torch.tensor(weights.tensors[f"{name}.bias"][:outputs])


def _check_fit(own: Weights | ModuleWeights, start: Weights | ModuleWeights) -> None:
    def refuse(what: str, theirs: Any, ours: Any) -> None:
        raise ValueError(f"the starting weights have the {what} {theirs}, but this run {ours}")

    extended = own.encoding.extends if isinstance(own, Weights) else None
    if start.label.encoding not in (own.label.encoding, extended):
        refuse("encoding", start.label.encoding, own.label.encoding)
    if isinstance(own, Weights) and isinstance(start, Weights):
        if own.label.activation != start.label.activation:
            refuse("activation", start.label.activation, own.label.activation)
        ours, theirs = ({stack: each.widths(stack) for stack in STACKS} for each in (own, start))
        for stack in STACKS:
            if len(ours[stack]) != len(theirs[stack]) or any(map(lt, ours[stack], theirs[stack])):
                refuse("layers", theirs, ours)
