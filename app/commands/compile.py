"""`pastryzoo compile`."""

from typing import Annotated

import typer

from pastryzoo.app.commands.terminal import progress_bar, say


def compile_ahead(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, every game.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", help="Processes to compile in. By default, one for each core."),
    ] = None,
) -> None:
    """Compile games, their agents and the trainer now, so that no later run has to."""
    from pastryzoo.app.warm_up import compile_games
    from pastryzoo.envs import load
    from pastryzoo.envs.core.jit import cache
    from pastryzoo.envs.core.jit.interpreted import IS_INTERPRETED
    from pastryzoo.envs.core.threads import usable_cores
    from pastryzoo.envs.registry import VERSIONS
    from pastryzoo.envs.util.limits import WORKERS

    if IS_INTERPRETED:
        raise ValueError("nothing is compiled while NUMBA_DISABLE_JIT is set")
    names = [*dict.fromkeys(load(name).versioned_name for name in games or VERSIONS)]
    processes = usable_cores() if workers is None else WORKERS.count(workers)
    with progress_bar("parts") as progress:
        compile_games(names, processes, progress)
    say(f"The code for {', '.join(names)} is in {cache.folder()}")
