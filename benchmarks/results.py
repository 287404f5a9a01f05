"""What every kind of result says about its run, and how results are written."""

import dataclasses
import importlib.metadata
import json
import os
from dataclasses import dataclass
from typing import Any

from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.envs.util.files import replacing

RESULTS_FORMAT = 1


@dataclass(frozen=True)
class Result:
    """All that it takes to repeat a run."""

    pastryzoo: str
    game: str
    version: int
    options: dict[str, Any]
    pack_hash: str | None
    seed: int
    games: int
    """Those played, which is the number asked for rounded up to keep the seating fair."""
    deals: int

    def to_dict(self) -> dict[str, Any]:
        stored: dict[str, Any] = json.loads(json.dumps(dataclasses.asdict(self), allow_nan=False))
        return {"format": RESULTS_FORMAT, **stored}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `to_dict()` as JSON."""
        with replacing(path) as file:
            file.write(json.dumps(self.to_dict(), indent=2) + "\n")


def result_fields(contest: Contest) -> dict[str, Any]:
    """The fields of a `Result`."""
    game, schedule = contest.game, contest.schedule
    return {
        "pastryzoo": importlib.metadata.version("pastryzoo"),
        "game": game.name,
        "version": game.version,
        "options": game.options,
        "pack_hash": game.pack_hash,
        "seed": schedule.seed,
        "games": schedule.games,
        "deals": schedule.deals,
    }
