"""The result file. docs/suite.md has the format."""

import os
import reprlib
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import pydantic
from pydantic import Field

from pastryzoo.benchmarks.results import FormerModel, PathLike, StoredResult
from pastryzoo.benchmarks.stats.outcomes import Cause
from pastryzoo.benchmarks.suite.protocol import TRACKS, Size, check_protocol
from pastryzoo.envs.util.checks import WrongTypeError, one_of

Deals = Literal["fixed", "fresh"]


def checked_name(name: str) -> str:
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise ValueError(f"a name must be printable text, not {reprlib.repr(name)}")
    return name


Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Interval = tuple[Share, Share]
Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$")]
Count = Annotated[int, Field(ge=0)]


@dataclass
class RungResult(FormerModel):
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
    moves: str = field(repr=False)


@dataclass
class TrackResult(FormerModel):
    track: Annotated[str, one_of("track", list(TRACKS))]
    score: Share
    ci: Interval
    games: Count
    forfeits: Count
    agent: str
    fingerprint: str | None
    """None if the agent could not be identified."""
    game: str
    version: int
    options: dict[str, Any]
    pack_hash: str | None
    rungs: list[RungResult]


@dataclass
class SuiteResult(StoredResult, FormerModel):
    """One agent's run of the suite. Only `verify_suite` checks its games and figures."""

    _kind = "a suite result"
    # A verified file must hold nothing that the verification skipped.
    __pydantic_config__ = pydantic.ConfigDict(strict=True, extra="forbid")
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
    tracks: Annotated[list[TrackResult], Field(min_length=1)]
    move_seconds: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    warnings: tuple[Line, ...] = ()

    def __post_init__(self) -> None:
        check_protocol(self.protocol)
        if (self.seed is None) != (self.deals == "fixed"):
            raise ValueError("fresh deals have a seed, and fixed deals have none")
        if len({each.track for each in self.tracks}) < len(self.tracks):
            raise ValueError("a track is there twice")


def as_result(source: SuiteResult | PathLike) -> SuiteResult:
    if isinstance(source, SuiteResult):
        return source
    if not isinstance(source, str | os.PathLike):
        raise WrongTypeError(
            f"a result must be a SuiteResult or a file, not {reprlib.repr(source)}"
        )
    return SuiteResult.load(source)
