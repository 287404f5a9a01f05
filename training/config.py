"""`Config`: every setting of a training run. docs/training.md explains how they work together."""

import os
import reprlib
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
import torch
from pydantic import Field

from pastryzoo.agents.base import PLAYING_METHODS
from pastryzoo.agents.network.batch_encoding import make_encoding
from pastryzoo.agents.network.encoding import PLAIN
from pastryzoo.agents.network.modules import CLASS_SPEC, ModuleWeights
from pastryzoo.agents.network.shipped import (
    FIRST_RELEASE,
    SHIPPED,
    find_weights,
    in_first_release,
    is_shipped,
    shipped_path,
    shipped_weights,
)
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.entrants import spec_of
from pastryzoo.envs import Game, load
from pastryzoo.envs.core.threads import usable_cores
from pastryzoo.envs.registry import listing_for
from pastryzoo.envs.util import limits
from pastryzoo.envs.util.checks import Whole, WrongTypeError, unknown, validated
from pastryzoo.envs.util.text import read_toml

SELF, PAST, POPULATION = OWN_RIVALS = "self", "past", "population"
"""In a league: the policy that is learning, its earlier snapshots, and the run's population."""
BUILT_IN_POLICIES = ("encoded", "MlpPolicy")


def _within(limit: limits.Limit, size: Callable[[Any], float] = lambda value: value) -> Any:
    def check(value: Any) -> Any:
        limit.check(size(value))
        return value

    return pydantic.AfterValidator(check)


def _path_as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _policy_as_text(value: Any) -> Any:
    """A class is stored by its name, so that must lead back to it."""
    if isinstance(value, type) and issubclass(value, torch.nn.Module):
        name = value.__qualname__
        if getattr(sys.modules.get(value.__module__), name, None) is not value:
            raise ValueError(f"the class {name} must be defined at the top level of a module")
        return f"{value.__module__}:{name}"
    if not isinstance(value, str):
        raise ValueError(
            "give the class of a torch.nn.Module, and its arguments as policy_kwargs, since the "
            "run builds it anew to resume and to play"
        )
    if value not in BUILT_IN_POLICIES and not CLASS_SPEC.fullmatch(value):
        raise ValueError(
            "it must be encoded, MlpPolicy or module:Class; a class's arguments go in policy_kwargs"
        )
    return value


def is_object(teacher: Any) -> bool:
    return not isinstance(teacher, str | os.PathLike | None)


Spec = Annotated[str, pydantic.BeforeValidator(_path_as_text)]
Count = Annotated[Whole, Field(ge=1)]
Amount = Annotated[float, Field(ge=0), _within(limits.LOSS_WEIGHT)]
Share = Annotated[float, Field(ge=0, le=1)]
Layers = Annotated[
    list[Annotated[Count, _within(limits.LAYER_WIDTH)]], _within(limits.HIDDEN_LAYERS, len)
]

_SB3_NAMES = {
    "gamma": "there is no discount, since every game ends; gae_lambda sets the horizon",
    "total_timesteps": "use steps",
    "n_steps": "use games, the number of whole games for each update",
    "n_envs": "use games, the number of whole games for each update",
    "n_epochs": "use epochs",
    "ent_coef": "use entropy and final_entropy",
    "vf_coef": "use value_weight",
    "net_arch": "use layers",
    "max_grad_norm": "gradients are always clipped to a norm of 1",
    "normalize_advantage": "advantages are always normalised",
    "clip_range_vf": "the value is not clipped",
    "target_kl": "every update runs all of its epochs",
    "tensorboard_log": "the run's folder always has a TensorBoard log",
    "verbose": "the run's folder has progress.csv, and progress= reports between updates",
}
_DEFAULT_MINUTES = 10
_MAX_DEFAULT_THREADS = 4
_NOT_INHERITED = ("game", "num_players", "options", "seed", "steps", "minutes", "start", "device")


class Config(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    game: str
    num_players: Whole
    options: dict[str, Any] = Field({}, description="The game's other options")
    seed: Whole = Field(0, ge=0, lt=2**64)
    steps: Annotated[Count, _within(limits.BUDGET)] | None = None
    minutes: Annotated[float, Field(gt=0), _within(limits.BUDGET)] | None = None
    threads: Annotated[Count, _within(limits.TRAINING_THREADS)] = 1
    device: str = "cpu"
    precision: Literal["float32", "bfloat16"] = Field("float32", description="In the updates")

    policy: Annotated[str, pydantic.BeforeValidator(_policy_as_text)] = "encoded"
    policy_kwargs: dict[str, pydantic.JsonValue] = Field({}, description="For a user's module")
    encoding: str | None = Field(None, description="`make_config` fills it in")
    layers: Layers = Field([128, 64], description="Hidden layers, shared by policy and value")
    start: Spec | None = Field(None, description="The initial weights")

    league: Annotated[dict[Spec, Amount], _within(limits.LEAGUE_RIVALS, len)] = {SELF: 1}
    best_responses: Share = Field(0, description="Their decisions, for each of the learner's")
    random_options: Share = Field(0, description="The share of the games that have random options")
    teacher: Spec = "heuristic"
    imitation: Share = Field(0, description="The share of the budget for imitating the teacher")
    win_reward: Amount = 0.3
    margin_reward: Amount = 1

    games: Annotated[Count, _within(limits.UPDATE_GAMES)] = 192
    batch_size: Annotated[Whole, Field(ge=2), _within(limits.MINIBATCH)] = 2048
    epochs: Annotated[Count, _within(limits.EPOCHS)] = 1
    learning_rate: float = Field(3e-3, gt=0, le=1, description="It falls to 0 over the budget")
    entropy: Amount = Field(0.02, description="The entropy bonus; it falls to `final_entropy`")
    final_entropy: Amount = 0.003
    exploration: Amount = Field(0, description="The weight of the log barrier")
    clip_range: Annotated[float, Field(gt=0), _within(limits.CLIP_RANGE)] = 0.2
    gae_lambda: Share = 0.85
    value_weight: Amount = 3

    _is_from_0_1: bool = False
    """The run was begun by release 0.1.0."""

    @pydantic.model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if (self.steps is None) == (self.minutes is None):
            raise ValueError("give the budget as steps or as minutes, but not as both")
        if not sum(self.league.values()):
            raise ValueError("the league needs a rival with a weight above 0")
        if self.best_responses and (self.num_players == 1 or not self.league.get(POPULATION)):
            raise ValueError(f"best_responses need rivals, and a league that has {POPULATION}")
        if not self.win_reward + self.margin_reward:
            raise ValueError("win_reward or margin_reward must be above 0")
        if {"num_players", "reward"} & set(self.options):
            raise ValueError(
                "options cannot hold num_players or reward: set num_players, "
                "and win_reward and margin_reward, themselves"
            )
        return self

    @property
    def has_module(self) -> bool:
        return self.policy not in BUILT_IN_POLICIES

    def resolved(self, spec: str) -> str:
        """A run goes on with the `ppo` and `champion` of the release that began it."""
        return in_first_release(spec) if self._is_from_0_1 else spec

    def load_start(self, game: Game) -> Weights | ModuleWeights:
        if not self.has_module:
            return find_weights(self.resolved(str(self.start)), game)
        if is_shipped(str(self.start)):
            raise ValueError(
                f"a module cannot start from {SHIPPED}, but can have it as its teacher"
            )
        return ModuleWeights.load(str(self.start), game)

    def load_game(self) -> Game:
        return load(self.game, num_players=self.num_players, **self.options)


def make_config(
    game: str,
    file: str | os.PathLike[str] | None,
    settings: Mapping[str, Any],
    record: Mapping[str, Any] | None = None,
) -> Config:
    """The game's tuned defaults, then the settings of a TOML file, and then `settings`.

    A run that is resumed keeps the defaults in its `record`, which may differ from one machine or
    release to the next.
    """
    file = None if file is None else Path(os.path.expanduser(file))
    given = read_toml(file) if file is not None else {}
    if listing_for(named := given.pop("game", game)) != listing_for(game):
        raise ValueError(f"{file} is for the game {named!r}, not {game!r}")
    if file is not None and isinstance(start := given.get("start"), str):
        given["start"] = str(file.parent / start) if os.path.isfile(file.parent / start) else start
    if settings.get("steps") is not None or settings.get("minutes") is not None:
        given |= {"steps": None, "minutes": None}
    if isinstance(given.get("options"), dict) and isinstance(settings.get("options"), dict):
        settings = {**settings, "options": given["options"] | settings["options"]}
    given |= settings
    if is_object(teacher := settings.get("teacher")):
        given["teacher"] = _name_of(teacher)
    for key in given:
        if key in _SB3_NAMES:
            raise ValueError(f"{key} is a setting of Stable-Baselines3 only: {_SB3_NAMES[key]}")
        if key not in Config.model_fields:
            raise unknown("training setting", key, sorted(Config.model_fields.keys() - {"game"}))
    defaults = {"threads": min(usable_cores(), _MAX_DEFAULT_THREADS), **_defaults_for(game)}
    if given.get("steps") is None and given.get("minutes") is None:
        given["minutes"] = _DEFAULT_MINUTES
    is_from_0_1 = record is not None and began_in_0_1(record)
    if given.get("start") is not None:
        draft = _validated(defaults | given, is_from_0_1)
        if not is_from_0_1 and _has_first_layers(draft, given):
            given["start"] = in_first_release(SHIPPED)
            draft = _validated(defaults | given, is_from_0_1)
        defaults |= {"imitation": 0, **_shape_of(draft.load_start(draft.load_game()))}
    for key, value in (record["config"] if record else {}).items():
        if key in Config.model_fields and key not in _NOT_INHERITED:
            defaults[key] = value
    config = _validated(defaults | given, is_from_0_1)
    if config.has_module and config.layers != defaults.get(
        "layers", Config.model_fields["layers"].default
    ):
        raise ValueError("layers is for the built-in policies: give a module policy_kwargs")
    if given.get("policy_kwargs") and not config.has_module:
        raise ValueError(
            "policy_kwargs is for a module of your own: use layers for the network's shape"
        )
    if config.policy == "MlpPolicy" and given.get("encoding") not in (None, PLAIN):
        raise ValueError(f"MlpPolicy reads the observation as it is, so its encoding is {PLAIN}")
    if config.random_options and not load(game).parts.random_options:
        raise ValueError(f"{config.game} has no random_options to draw from")
    # By name, since a later release may have another default.
    encoding = make_encoding(load(game), PLAIN if config.policy == "MlpPolicy" else config.encoding)
    return config.model_copy(update={"encoding": encoding.name})


def began_in_0_1(record: Mapping[str, Any]) -> bool:
    return bool(record["versions"].get("pastryzoo") == FIRST_RELEASE)


def _validated(settings: Mapping[str, Any], is_from_0_1: bool) -> Config:
    config = validated(Config, settings, "bad training setting")
    config._is_from_0_1 = is_from_0_1
    return config


def _has_first_layers(config: Config, given: Mapping[str, Any]) -> bool:
    """A program for release 0.1.0 may give the `layers` of its `ppo`, which today's do not fit."""
    if config.start != SHIPPED or config.has_module or "layers" not in given:
        return False
    game = config.load_game()
    if not shipped_path(game, FIRST_RELEASE):
        return False
    return config.layers == shipped_weights(game, FIRST_RELEASE).widths("shared")


def _name_of(teacher: Any) -> str:
    if not callable(teacher) and not any(hasattr(teacher, each) for each in PLAYING_METHODS):
        raise WrongTypeError(
            "bad training setting: teacher must be a spec, an agent's class, or an object with "
            f"evaluate, act_batch or act, not {reprlib.repr(teacher)}"
        )
    return spec_of(teacher)


def _shape_of(weights: Weights | ModuleWeights) -> dict[str, Any]:
    """The settings with which a run makes such weights. A module's class is not among them."""
    shape = {"encoding": weights.label.encoding}
    if isinstance(weights, ModuleWeights):
        return shape | {"policy_kwargs": weights.label.policy_kwargs}
    if weights.label.activation == "relu":
        return shape | {"policy": "encoded", "layers": weights.widths("shared")}
    return {"policy": "MlpPolicy", "layers": weights.widths("policy")[:-1]}


def _defaults_for(game: str) -> dict[str, Any]:
    loaded = load(game)
    rivals = {SELF: 5, PAST: 1, "heuristic": 4 if loaded.parts.heuristic else 0, "random": 0.3}
    league = {spec: weight for spec, weight in rivals.items() if weight}
    tuned = loaded.parts.load("training") or {}
    name = loaded.versioned_name if loaded.version else loaded.name
    return {"game": name, "num_players": loaded.num_players, "league": league, **tuned}
