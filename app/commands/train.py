"""`pastryzoo train` and `pastryzoo sweep`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.arena import ArenaCommand
from pastryzoo.app.commands.arguments import count_option, read_options
from pastryzoo.app.commands.terminal import budget_bar, progress_bar, say

Minutes = Annotated[
    float | None, typer.Option(metavar="M", help="The budget in time; 10 by default.")
]
Steps = Annotated[int | None, count_option("The budget in decisions, which is repeatable.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The random seed; 0 by default.")]
Threads = Annotated[int | None, typer.Option(metavar="N", help="By default, up to 4 cores.")]
Device = Annotated[
    str | None, typer.Option("--device", metavar="NAME", help="For the updates: cpu, cuda, ...")
]
Policy = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="encoded, MlpPolicy, or your torch.nn.Module as module:Class."
    ),
]
MoveSeconds = Annotated[
    float | None,
    typer.Option(
        metavar="S", help="Save and stop if a user's agent takes longer for a move, or crashes."
    ),
]
ConfigFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Settings in TOML. Flags overrule them.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Any other setting. Repeat it for more."),
]

_ARGUMENTS = {"game", "out", "config", "callback", "progress", "agent", "seeds", "workers", "ray"}
_ARGUMENTS |= {"match_games", "move_seconds", "responses", "simulations", "match_progress"}


def train(
    game: arguments.GameName,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the run goes. The same command resumes it.")
    ],
    players: arguments.Players = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = None,
    options: arguments.Options = None,
    config: ConfigFile = None,
    settings: Settings = None,
    threads: Threads = None,
    device: Device = None,
    policy: Policy = None,
    move_seconds: MoveSeconds = None,
) -> None:
    """Train an agent by self-play in a league, and write DIR/agent.safetensors."""
    flags = {"minutes": minutes, "steps": steps, "seed": seed, "threads": threads, "device": device}
    chosen = read_settings(settings, options, num_players=players, policy=policy, **flags)
    _begin_compiling(game)
    training = import_training()
    with budget_bar() as progress:
        weights = training.train(
            game, out, config=config, progress=progress, move_seconds=move_seconds, **chosen
        )
    say(f"Wrote {weights}. Its learning curve is {weights.with_name('learning.png')}")
    _say_spec(weights)


class SweepCommand(ArenaCommand):
    flag, needs = "--seeds", "one or more numbers from 0 up"


def sweep(
    game: arguments.GameName,
    seeds: Annotated[list[int], typer.Option(metavar="S ...", help="A run is trained for each.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the runs go. The same command resumes them.")
    ],
    players: arguments.Players = None,
    minutes: Minutes = None,
    steps: Steps = None,
    options: arguments.Options = None,
    config: ConfigFile = None,
    settings: Settings = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="For each run; 1 by default.")
    ] = None,
    device: Device = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Runs at a time. By default, all that fit.")
    ] = None,
    ray: arguments.Ray = None,
    policy: Policy = None,
    move_seconds: MoveSeconds = None,
) -> None:
    """Train an agent for each of several seeds, in DIR/seed-S. Each run has the whole budget."""
    flags = {"minutes": minutes, "steps": steps, "threads": threads, "device": device}
    chosen = read_settings(settings, options, num_players=players, policy=policy, **flags)
    training = import_training()
    with progress_bar("runs") as progress:
        paths = training.run_sweep(
            game,
            out,
            seeds,
            config=config,
            workers=workers,
            ray=ray,
            progress=progress,
            move_seconds=move_seconds,
            **chosen,
        )
    for weights in paths:
        say(f"Wrote {weights}")
        _say_spec(weights)


def _say_spec(weights: Path) -> None:
    from pastryzoo.training.folder import agent_spec

    if (spec := agent_spec(weights.parent)) != str(weights):
        say(f"It plays as {spec}")


def _begin_compiling(name: str) -> None:
    """If the cache is empty, a deal starts the workers, which go on while PyTorch is imported."""
    from pastryzoo.agents.warm_up import expect_training
    from pastryzoo.envs import load

    expect_training(game := load(name))
    game.new_state(0)


def import_training() -> Any:
    try:
        from pastryzoo import training
    except ModuleNotFoundError as error:
        raise ValueError(str(error)) from None
    return training


def read_settings(
    settings: list[str] | None, options: list[str] | None, **flags: Any
) -> dict[str, Any]:
    chosen = {key: _read_value(text) for key, text in read_options(settings).items()}
    for key, value in (flags | {"options": read_options(options) or None}).items():
        if value is not None and key in chosen:
            raise ValueError(f"the setting {key} is given twice")
        if value is not None:
            chosen[key] = value
    for key in chosen.keys() & _ARGUMENTS:
        raise ValueError(f"{key} is not a setting for --set")
    return chosen


def _read_value(text: str) -> Any:
    """As in TOML, such as [64, 64] or {self = 1}; anything else is text."""
    from pastryzoo.envs.util.text import parse_toml

    try:
        return parse_toml(f"value = {text}")["value"]
    except ValueError:
        return text
