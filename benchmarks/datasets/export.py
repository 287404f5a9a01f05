"""`export_dataset`: games as the flat arrays that offline-RL libraries take."""

import contextlib
import json
import os
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.runner.entrants import Agents
from pastryzoo.benchmarks.datasets.episodes import episodes, row_bytes
from pastryzoo.benchmarks.datasets.npz import NpzWriter
from pastryzoo.benchmarks.datasets.sources import Source, from_arena, from_contest
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers
from pastryzoo.benchmarks.match import DEFAULT_GAMES, match_contest
from pastryzoo.benchmarks.results import PathLike
from pastryzoo.benchmarks.runs import NOT_KEPT, noting_stops
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError, unknown
from pastryzoo.envs.util.files import check_writable, user_path
from pastryzoo.envs.util.limits import DATASET_BYTES

DATASET_FORMAT = 1

_GAMES_FOR_AN_ESTIMATE = 32
_FROM_THE_RUN = ("pastryzoo", "game", "version", "options", "pack_hash", "seed", "move_seconds")


def export_dataset(
    source: Game | PathLike,
    agents: Agents | None = None,
    *,
    out: PathLike,
    only: str | Iterable[str] | None = None,
    games: int | None = None,
    seed: int | None = 0,
    workers: int | None = 1,
    progress: Progress | None = None,
    fresh: bool = False,
    move_seconds: float | None = None,
) -> dict[str, Any]:
    """Write games to an .npz file with a row for each decision, and return the file's metadata.

    :param source: An arena's folder, or a game from `load` for `agents` to play now.
    :param agents: With a game, one for each seat, as for `play_match`.
    :param out: The .npz file. It is replaced only once the new one is complete.
    :param only: The names of the agents whose decisions to keep; by default, all.
    :param games: How many to play (1000), or how many of an arena's first games to take (all).
    :param seed: Decides the deals and the agents' seeds. None is the same as `fresh`.
    :param workers: The processes to play in. With None, a long run uses every core.
    :param progress: Called with the games done and the games in all.
    :param fresh: Draw a secret seed, which no agent can guess. The metadata records it.
    :param move_seconds: A user's agent that takes longer for a move, or crashes, forfeits.
    """
    path, workers = user_path(out), checked_workers(workers)
    if path.suffix.lower() != ".npz":
        raise ValueError(f"a data set's file must end in .npz, unlike {os.fspath(out)}")
    check_writable(out)
    if isinstance(source, Game):
        if agents is None:
            raise ValueError("a game needs agents to play it, one for each seat")
        games = DEFAULT_GAMES if games is None else games
        played = from_contest(
            match_contest(source, agents, games, seed, fresh, move_seconds), workers
        )
        fate = f"{NOT_KEPT} (an arena keeps its games, and can be exported)"
    elif not isinstance(source, str | os.PathLike):
        raise WrongTypeError(
            f"the source must be an arena's folder or a game, not {reprlib.repr(source)}"
        )
    elif agents is not None or seed != 0 or fresh or move_seconds is not None:
        raise ValueError(
            "agents, seed, fresh and move_seconds need a game from load(), since an arena's games "
            "are already played; to keep some of an arena's agents, name them in only"
        )
    else:
        played, fate = from_arena(source, games), "were read, and no file is written"
    is_kept = _kept(played.run["agents"], only)
    with (
        noting_stops(progress, fate) as report,
        contextlib.closing(played.blocks),
        contextlib.closing(NpzWriter(path)) as writer,
    ):
        metadata = _add_games(writer, played, is_kept, report)
        writer.save(metadata=json.dumps(metadata))
    return metadata


def _kept(names: Sequence[str], only: str | Iterable[str] | None) -> NDArray[np.bool_]:
    if only is not None and not isinstance(only, Iterable):
        raise WrongTypeError(f"only must be a list of agents' names, not {reprlib.repr(only)}")
    wanted = list(names if only is None else [only] if isinstance(only, str) else only)
    if not wanted:
        raise ValueError("only must name at least one agent")
    for name in wanted:
        if name not in names:
            raise unknown("agent", name, dict.fromkeys(names))
    return np.array([name in wanted for name in names])


def _add_games(
    writer: NpzWriter, source: Source, is_kept: NDArray[np.bool_], report: Progress
) -> dict[str, Any]:
    """Add every row, and return the metadata."""
    names = source.run["agents"]
    decisions, ends, forfeits = np.zeros((3, len(names)), np.int64)
    cut_off = 0
    report(0, source.games)
    for block in _within_limit(source, is_kept):
        for arrays in episodes(source.game, source.schedule, block, source.games, is_kept):
            writer.add(arrays)
            agents, is_last = arrays["agent_ids"], arrays["terminals"] | arrays["timeouts"]
            decisions += np.bincount(agents, minlength=len(names))
            ends += np.bincount(agents[is_last], minlength=len(names))
            cut_off += int(arrays["timeouts"].sum())
        for game, seat, _ in block.forfeits:
            if game < source.games:
                forfeits[source.schedule.lineups(np.array([game]))[0, seat]] += 1
        report(min(block.stop, source.games), source.games)
        if block.stop >= source.games:
            break
    warnings = list(source.warnings)
    if forfeits.any():
        by_agent = ", ".join(f"{names[each]} {forfeits[each]:,}" for each in forfeits.nonzero()[0])
        warnings.append(
            f"{forfeits.sum():,} of {source.games:,} games were forfeited ({by_agent}), so "
            f"{cut_off:,} of {ends.sum():,} episodes end in a timeout, with no win or loss paid"
        )
    if not writer.rows:
        raise ValueError("; ".join(["these agents made no decision to export", *warnings]))
    counts = zip(names, decisions.tolist(), ends.tolist(), forfeits.tolist(), strict=True)
    return {
        "format": DATASET_FORMAT,
        **{key: source.run.get(key) for key in _FROM_THE_RUN},
        "games": source.games,
        "agents": [
            dict(zip(("agent", "decisions", "episodes", "forfeits"), each, strict=True))
            for each in counts
        ],
        "warnings": warnings,
    }


def _within_limit(source: Source, is_kept: NDArray[np.bool_]) -> Iterator[Block]:
    """The blocks. Only the first games can bring a refusal, so that no long run is lost to one."""
    sample, moves = min(_GAMES_FOR_AN_ESTIMATE, source.games), 0
    for block in source.blocks:
        if block.first < sample:
            moves += int(block.lengths[: sample - block.first].sum())
            rows = moves / sample * source.games * is_kept.mean()
            if rows * row_bytes(source.game) > DATASET_BYTES.most:
                raise ValueError(
                    f"the arrays of {source.games:,} games would be larger than the limit of "
                    f"{DATASET_BYTES.most:,} bytes; ask for fewer games, or keep fewer agents"
                )
        yield block
