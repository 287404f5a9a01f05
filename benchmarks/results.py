"""What all results share: dataclasses that are saved as JSON and loaded from it."""

import copy
import dataclasses
import importlib.metadata
import json
import os
import reprlib
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import pydantic

from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.why import Why
from pastryzoo.envs.util.checks import validated
from pastryzoo.envs.util.files import read_bytes, replacing
from pastryzoo.envs.util.limits import RESULT_BYTES, RESULT_OBJECTS, RESULT_VALUES

RESULTS_FORMAT = 1

PathLike = str | os.PathLike[str]


class StoredResult:
    """The base of every result. A subclass is a dataclass, whose fields are the file's keys."""

    _kind: ClassVar[str] = "a result"
    # Unknown keys are skipped, since a later release may add some without a new format.
    __pydantic_config__ = pydantic.ConfigDict(strict=True, extra="ignore")

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON's types, with the number of its `format`."""
        fields = dataclasses.asdict(self)  # type: ignore[call-overload]
        return {"format": RESULTS_FORMAT, **json.loads(json.dumps(fields, allow_nan=False))}

    def save(self, path: PathLike) -> None:
        """Write `to_dict()` as JSON.

        :param path: The file to write. It is replaced only once the new one is complete.
        """
        with replacing(path) as file:
            file.write(json.dumps(self.to_dict(), indent=2) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a JSON file that `save` wrote. Its fields' types are checked, but not its figures.

        :param path: The file to read.
        """
        what = f"{os.fspath(path)} is not {cls._kind}"
        try:
            content = read_bytes(path, RESULT_BYTES)
            # Parsing, and listing what is wrong, take far more memory than the text.
            RESULT_OBJECTS.check(content.count(b"{"))
            RESULT_VALUES.check(content.count(b","))
        except ValueError as error:
            raise ValueError(f"{what}: {error}") from None
        try:
            data = json.loads(content, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{what}: it is not valid JSON: {error}") from None
        if not isinstance(data, dict) or "format" not in data:
            raise ValueError(f'{what}: it has no "format"')
        if data["format"] != RESULTS_FORMAT:
            raise ValueError(
                f"{os.fspath(path)} has format {reprlib.repr(data['format'])}, "
                f"but this pastryzoo reads {RESULTS_FORMAT}"
            )
        # Only from JSON text does pydantic's strict mode build dataclasses and tuples.
        model = pydantic.RootModel[pydantic.Json[cls]]  # type: ignore[valid-type]
        return validated(model, json.dumps(data), what).root


class FormerModel:
    """Keeps the pickles and usual methods of a class that was a pydantic model in release 0.1.0."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state.get("__dict__", state))

    def model_dump(self, **how: Any) -> Any:
        return pydantic.TypeAdapter(type(self)).dump_python(self, **how)

    def model_dump_json(self, **how: Any) -> str:
        return pydantic.TypeAdapter(type(self)).dump_json(self, **how).decode()

    def model_copy(self, *, update: dict[str, Any] | None = None, deep: bool = False) -> Self:
        twin = copy.deepcopy(self) if deep else copy.copy(self)
        vars(twin).update(update or {})
        return twin


@dataclass(frozen=True)
class Result(StoredResult):
    """A result of one game with one set of options. These fields are enough to repeat its run."""

    pastryzoo: str
    game: str
    version: int
    options: dict[str, Any]
    pack_hash: str | None
    seed: int
    games: int
    """Those played, which is the number asked for rounded up to keep the seating fair."""
    deals: int
    _: KW_ONLY
    move_seconds: float | None = None
    warnings: tuple[str, ...] = ()
    """Reasons to doubt the figures, such as weights that were trained for other options."""


@dataclass(frozen=True)
class LuckCorrection:
    """What corrected a result's win rates."""

    value_function: str
    """A network's name, which ends in a hash of its file; or `score`, for a game with none."""
    samples: int
    """Of each chance event."""
    known_policies: tuple[str, ...]
    """The agents whose moves were sampled as chance is."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """What a match's result and an arena's share. Files of release 0.1.0 lack these fields."""

    why: Why | None = None
    """Each agent's points by source and its habits. None for a game that declares none."""
    luck: LuckCorrection | None = None
    """With `correct_luck`."""


def result_fields(contest: Contest) -> dict[str, Any]:
    """The fields of a `Result`."""
    game, schedule = contest.game, contest.schedule
    warnings = [f"{each.name}: {text}" for each in contest.entrants for text in each.warnings]
    return {
        "pastryzoo": importlib.metadata.version("pastryzoo"),
        "game": game.name,
        "version": game.version,
        "options": game.options,
        "pack_hash": game.pack_hash,
        "seed": schedule.seed,
        "games": schedule.games,
        "deals": schedule.deals,
        "move_seconds": contest.move_seconds,
        "warnings": tuple(dict.fromkeys(warnings)),
    }


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a key given twice, a person could read one score while the check reads another."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is there twice in one object")
    return fields
