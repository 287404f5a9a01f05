"""The responses that `exploit` tries: how each is trained, and whom the search expects to meet."""

import dataclasses
import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pastryzoo.agents.evaluators import can_evaluate
from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.network.factories import torch_agent
from pastryzoo.agents.network.shipped import SHIPPED, shipped_path
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.entrants import Copies, Entrant, Interface, enter
from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.specs import Search
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.training import folder as files
from pastryzoo.training.config import OWN_RIVALS, Config, make_config
from pastryzoo.training.inputs import Inputs, read_inputs

FINE_TUNED, FROM_SCRATCH, SEARCH = "fine-tuned", "from-scratch", "search"

# With the default learning rate and entropy, a short run makes trained weights worse.
_FINE_TUNING = {"learning_rate": 7e-4, "entropy": 0.008, "final_entropy": 0.002}
# For a game with no tuned settings. Against one fixed rival, PPO otherwise settles on the first
# line that wins often, and the margin draws it away from narrow wins.
_UNTUNED = {
    "win_reward": 1,
    "margin_reward": 0,
    "entropy": 0.4,
    "final_entropy": 0,
    "games": 512,
    "batch_size": 512,
}


class Run(NamedTuple):
    """The training of one response."""

    name: str
    folder: str
    """Within `out`. The first run that the settings allow has `out` itself."""
    config: Config
    inputs: Inputs


class Lineup(NamedTuple):
    """All that `exploit` reads and checks before it trains."""

    game: Game
    config: Config
    """Of the first run that the settings allow, whether or not it was asked for."""
    target: Entrant
    runs: list[Run]
    given: list[Entrant]
    """The responses that are agents already."""
    searches: bool
    warnings: list[str]


def read_lineup(
    game: str,
    agent: str,
    responses: Any,
    settings: dict[str, Any],
    out: Path | None,
    move_seconds: float | None,
) -> Lineup:
    configs = _configs(game, agent, settings, out)
    names = _checked(responses, [*configs, SEARCH])
    if FINE_TUNED in names and FINE_TUNED not in configs:
        raise ValueError(
            f"{FINE_TUNED} needs weights to start from: a game with {SHIPPED} and no other "
            "policy, layers or encoding, or the setting start"
        )
    first = next(iter(configs.values()))
    read = functools.partial(
        read_inputs, teacher=settings.get("teacher"), move_seconds=move_seconds
    )
    inputs, runs = read(first), []
    for name, config in configs.items():
        if name in names:
            # Every response meets the same agent, even if its file is replaced meanwhile.
            own = inputs if config is first else read(config)
            own = dataclasses.replace(own, rivals=inputs.rivals)
            runs.append(Run(name, "" if config is first else name, config, own))
    specs = [name for name in names if name not in (FINE_TUNED, FROM_SCRATCH, SEARCH)]
    given = list(enter(inputs.game, specs))
    if SEARCH in names and not runs and not any(can_guide(each, inputs.game) for each in given):
        if inputs.start is None:
            raise ValueError(f"{SEARCH} needs a network: add {FROM_SCRATCH}, or weights")
        given.append(start_of(first, inputs))
    notes = [note for each in (inputs, *(run.inputs for run in runs)) for note in each.warnings]
    notes += [f"{each.name}: {note}" for each in given for note in each.warnings]
    (target,) = inputs.rivals
    return Lineup(inputs.game, first, target, runs, given, SEARCH in names, notes)


def _checked(responses: Any, default: list[str]) -> list[str]:
    if responses is None:
        return default
    is_list = isinstance(responses, Sequence) and not isinstance(responses, str)
    if not (is_list and all(isinstance(each, str | os.PathLike) for each in responses)):
        raise WrongTypeError(f"responses must be a list of names or specs, not {responses!r}")
    if not responses:
        raise ValueError("exploit needs at least one response to try")
    return list(dict.fromkeys(map(os.fspath, responses)))


def _configs(
    game: str, agent: str, settings: dict[str, Any], out: Path | None
) -> dict[str, Config]:
    """By name, the runs that these settings allow."""
    if not isinstance(agent, str | os.PathLike):
        raise WrongTypeError(f'the agent must be a spec such as "my_bots:Bold", not {agent!r}')
    if "league" in settings or agent in OWN_RIVALS:
        raise ValueError("exploit trains against one frozen agent, so it takes no league")
    settings = settings | {"league": {agent: 1}}
    loaded = make_config(game, None, settings).load_game()
    if loaded.num_players == 1:
        raise ValueError("a solo game has no rival to exploit")

    def config(folder: str, defaults: dict[str, Any], start: Any) -> Config:
        record = files.read_record(out / folder) if out else None
        # A run that is resumed keeps the defaults that it began with.
        chosen = ({} if record else defaults) | settings | {"start": start}
        return make_config(game, None, chosen, record)

    fits_shipped = shipped_path(loaded) and not {"policy", "layers", "encoding"} & set(settings)
    start = settings.get("start", SHIPPED if fits_shipped else None)
    configs = {} if start is None else {FINE_TUNED: config("", _FINE_TUNING, start)}
    untuned = {} if loaded.parts.training else _UNTUNED
    return configs | {FROM_SCRATCH: config(FROM_SCRATCH if configs else "", untuned, None)}


def start_of(config: Config, inputs: Inputs) -> Entrant:
    """What a run begins as. A new network plays all but uniformly."""
    if inputs.start is None:
        return enter(inputs.game, ["random"])[0]
    if isinstance(inputs.start, Weights):
        return _as_entrant(str(config.start), inputs.start, inputs.game)
    return network_in(Path(str(config.start)), str(config.start), config, inputs.game)


def network_in(path: Path, name: str, config: Config, game: Game) -> Entrant:
    """The agent in a file that a run with this config writes."""
    module = functools.partial(torch_agent, path=path, policy=config.policy)
    return enter(game, {name: module if config.has_module else str(path)})[0]


def _as_entrant(name: str, weights: Weights, game: Game) -> Entrant:
    return Entrant(name, Copies(NetworkAgent(game, 0, weights, 0)), Interface.TABLES)


def can_guide(entrant: Entrant, game: Game) -> bool:
    return can_evaluate(entrant.build(game, 0))


def model_of(target: Entrant, game: Game, move_seconds: float | None) -> Entrant | None:
    """What plays the target's seats in the search: the target itself, if it is quick enough.

    A search asks it thousands of times for each move. With None, the response's network does.
    """
    if target.interface is not Interface.TABLES:
        # A search that ran a user's code would itself come under the time limit.
        is_quick = target.interface is Interface.BATCH and not target.keywords
        return target if is_quick and move_seconds is None else None
    agent = target.build(game, 0)
    if not isinstance(agent, SearchAgent):
        return target
    if weights := getattr(agent, "weights", None):
        return _as_entrant(f"the network of {target.name}", weights, game)
    return enter(game, ["heuristic"])[0] if game.parts.heuristic else None


def search_with(policy: Entrant, model: Entrant | None, simulations: int | None) -> Search:
    return Search(policy.factory, model.factory if model else None, simulations)
