"""The result file. docs/suite.md has the format."""

import json
import os
import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import Field

from pastryzoo.benchmarks.suite.protocol import TRACKS, Size, check_protocol
from pastryzoo.envs.util.checks import Stored, WrongTypeError, one_of, validated
from pastryzoo.envs.util.files import replacing

SUITE_FORMAT = 1
_MOST_BYTES = 16 * 2**20

PathLike = str | os.PathLike[str]
Deals = Literal["fixed", "fresh"]


def checked_name(name: str) -> str:
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise ValueError(f"a name must be printable text, not {reprlib.repr(name)}")
    return name


Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Interval = Annotated[tuple[Share, Share], Field(strict=False)]
Count = Annotated[int, Field(ge=0)]


class Cause(Stored):
    cause: str
    games: Count
    first_game: Count


class RungResult(Stored):
    rung: str
    pin: str
    score: Share
    ci: Interval
    mean_points: Annotated[float, Field(allow_inf_nan=False)] | None
    """The agent's, over the games that it did not forfeit."""
    games: Count
    forfeits: Count
    forfeit_causes: list[Cause]
    digest: str
    moves: str = Field(repr=False)


class TrackResult(Stored):
    track: Annotated[str, one_of("track", list(TRACKS))]
    score: Share
    ci: Interval
    games: Count
    forfeits: Count
    agent: str
    fingerprint: str
    game: str
    version: int
    options: dict[str, Any]
    pack_hash: str | None
    rungs: list[RungResult]


class SuiteResult(Stored):
    """One agent's run of the suite."""

    format: int
    pastryzoo: str
    protocol: int
    size: Size
    deals: Deals
    seed: Annotated[str, Field(pattern=r"^[0-9]{1,20}$")] | None
    """Of fresh deals. It is text, because many readers of JSON would round so large a number."""
    name: Annotated[str, pydantic.AfterValidator(checked_name)]
    agent: str
    versions: dict[str, str]
    score: Share | None
    """The mean of the tracks' scores; None unless every track was entered."""
    ci: Interval | None
    tracks: list[TrackResult] = Field(min_length=1)

    @pydantic.model_validator(mode="after")
    def _is_coherent(self) -> Self:
        check_protocol(self.protocol)
        if (self.seed is None) != (self.deals == "fixed"):
            raise ValueError("fresh deals have a seed, and fixed deals have none")
        if len({each.track for each in self.tracks}) < len(self.tracks):
            raise ValueError("a track is there twice")
        return self

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def save(self, path: PathLike) -> None:
        """Write `to_dict()` as JSON."""
        with replacing(path) as file:
            file.write(json.dumps(self.to_dict(), indent=2) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> "SuiteResult":
        """Read a result file. Only `verify_suite` checks its games and figures."""
        what = f"{os.fspath(path)} is not a suite result"
        with open(path, "rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ValueError(f"{what}: it is larger than {_MOST_BYTES // 2**20} MB")
        try:
            data = json.loads(content, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{what}: it is not sound JSON: {error}") from None
        if not isinstance(data, dict) or "tracks" not in data:
            raise ValueError(f'{what}: it has no "tracks"')
        if data.get("format", SUITE_FORMAT) != SUITE_FORMAT:
            raise ValueError(
                f"{os.fspath(path)} has format {reprlib.repr(data['format'])}, "
                f"but this pastryzoo reads {SUITE_FORMAT}"
            )
        return validated(cls, data, what)


def as_result(source: SuiteResult | PathLike) -> SuiteResult:
    if isinstance(source, SuiteResult):
        return source
    if not isinstance(source, str | os.PathLike):
        raise WrongTypeError(
            f"a result must be a SuiteResult or a file, not {reprlib.repr(source)}"
        )
    return SuiteResult.load(source)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Mapping[str, Any]:
    """Or a reader could see one score, and the check another."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is there twice in one object")
    return fields
