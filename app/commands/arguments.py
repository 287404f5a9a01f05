"""The arguments and flags that several commands share."""

import contextlib
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from pastryzoo.envs import Game


def whole_number(text: Any) -> int:
    """A Typer parser that also reads 1e4 and 2.5e3."""
    with contextlib.suppress(ArithmeticError, ValueError):
        number = Decimal(text)
        # The size comes first, since 1e999999999 would take hours to write out.
        if number.adjusted() < 100 and number == number.to_integral_value():
            return int(number)
    raise typer.BadParameter(f"{text!r} is not a whole number, such as 10000 or 1e4.")


def count_option(help: str) -> Any:
    return typer.Option(metavar="N", help=help, parser=whole_number)


GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, such as patissier.")]
Players = Annotated[
    int | None, typer.Option(metavar="N", help="Seats at a table; by default, the game's own.")
]
Seed = Annotated[int, typer.Option(metavar="S", help="Decides the deals and the agents' seeds.")]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="A game option. Repeat it for more."),
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", help="Processes to play in. By default a long run uses all cores."),
]
Ray = Annotated[
    str | None,
    typer.Option("--ray", metavar="ADDRESS", help="Run on the Ray cluster at HOST:PORT, or auto."),
]
RunSeed = Annotated[
    int | None,
    typer.Option(metavar="S", help="Decides the deals and the agents' seeds; 0 by default."),
]
Fresh = Annotated[
    bool, typer.Option("--fresh", help="Draw a secret seed, which is shown when the run ends.")
]
MoveSeconds = Annotated[
    float | None,
    typer.Option(metavar="S", help="A user's agent forfeits if a move takes longer, or crashes."),
]
AssumeUnchanged = Annotated[
    bool,
    typer.Option("--assume-unchanged", help="Reuse the games of an agent that seems to differ."),
]
CorrectLuck = Annotated[
    bool, typer.Option("--correct-luck", help="Also give win rates that are corrected for luck.")
]
JsonFile = Annotated[
    Path | None, typer.Option("--json", metavar="FILE", help="Also write the results as JSON.")
]
Host = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Where to listen; 127.0.0.1 by default.")
]
Port = Annotated[int | None, typer.Option(metavar="N", help="By default, any free port.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


def run_seed(seed: int | None, fresh: bool) -> int:
    if fresh and seed is not None:
        raise ValueError("give --seed or --fresh, but not both: a fresh run draws its own seed")
    return seed or 0


def output_file(path: Path | None) -> Path | None:
    """Checked before any work, and absolute, so that an agent's `os.chdir` cannot move it."""
    from pastryzoo.envs.util.files import check_writable, user_path

    if path is None:
        return None
    check_writable(path)
    return user_path(path)


def read_options(items: list[str] | None) -> dict[str, str]:
    options: dict[str, str] = {}
    for item in items or ():
        key, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise ValueError(f"the option {item!r} must be written KEY=VALUE")
        if key in options:
            raise ValueError(f"the option {key} is given twice")
        options[key] = value
    return options


def load_game(name: str, players: int | None, options: dict[str, str]) -> "Game":
    """`players` is None where the command leaves the number to the options."""
    from pastryzoo.envs import load

    if players is None:
        return load(name, **options)
    if options.get("num_players", str(players)) != str(players):
        raise ValueError(f"num_players={options['num_players']}, but the command seats {players}")
    return load(name, **{**options, "num_players": players})
