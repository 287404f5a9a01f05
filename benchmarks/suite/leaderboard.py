"""A leaderboard from result files, as Markdown, CSV or JSON."""

import csv
import io
import os
import re
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pastryzoo.benchmarks.execution.workers import Progress
from pastryzoo.benchmarks.reporting.formatting import csv_cell
from pastryzoo.benchmarks.results import PathLike, StoredResult
from pastryzoo.benchmarks.suite.entries import Entry, cautions, entries_of
from pastryzoo.benchmarks.suite.formatting import LEGEND, boards
from pastryzoo.benchmarks.suite.result import SuiteResult, as_result
from pastryzoo.benchmarks.suite.verify import verify_suite
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.files import replacing, user_path

BASELINES = Path(__file__).with_name("baselines")

_SUFFIXES = (".md", ".csv", ".json")
_COLUMNS = (
    *("protocol", "size", "deals", "name", "baseline"),
    *("track", "runs", "score", "low", "high"),
)
# Markup, HTML, and what some renderers make a link, a mention, an emoji or a formula of.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~!#$@:]|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )", re.IGNORECASE)

Source = SuiteResult | PathLike


@dataclass(frozen=True)
class Leaderboard(StoredResult):
    """What `suite_table` returns: ranked entries, and notes on how far to trust them."""

    _kind = "a leaderboard"
    entries: list[Entry]
    notes: list[str]

    def to_markdown(self) -> str:
        """A page with a table for each size and kind of deals."""
        lines = ["# Leaderboard", "", LEGEND]
        for heading, (header, rows) in boards(self.entries):
            rule = ["---", *["---:"] * (len(header) - 1)]
            cells = [header, rule, *([_escaped(name), *rest] for name, *rest in rows)]
            lines += ["", f"## {heading}", "", *(f"| {' | '.join(row)} |" for row in cells)]
        if self.notes:
            lines += ["", "## Notes", "", *(f"- {_escaped(note)}" for note in self.notes)]
        return "\n".join(lines) + "\n"

    def to_csv(self) -> str:
        """A row for each figure. The tracks "overall" and "iqm" are an entry's own."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(_COLUMNS)
        for entry in self.entries:
            who = (entry.protocol, entry.size, entry.deals, csv_cell(entry.name), entry.baseline)
            writer.writerows((*who, *figure) for figure in _figures(entry))
        return text.getvalue()

    def save(self, path: PathLike) -> None:
        """Write Markdown, CSV or JSON. Only the last can be loaded.

        :param path: A file whose name ends in .md, .csv or .json.
        """
        suffix = checked_suffix(path)
        if suffix == ".json":
            return super().save(path)
        with replacing(path) as file:
            file.write(self.to_csv() if suffix == ".csv" else self.to_markdown())


def suite_table(
    results: Iterable[Source] | Source = (),
    *,
    baselines: bool = True,
    verify: bool = True,
    progress: Progress | None = None,
) -> Leaderboard:
    """Rank suite results. Those that share a name are runs of one method.

    :param results: `SuiteResult`s, their files, or folders of such files.
    :param baselines: Whether to include the shipped results.
    :param verify: Whether to replay the games of `results` first.
    :param progress: Called with the results verified and the results in all.
    """
    if isinstance(results, str | os.PathLike | SuiteResult):
        results = [results]
    if not isinstance(results, Iterable):
        raise WrongTypeError(f"the results must be a list, not {reprlib.repr(results)}")
    sources = [found for each in results for found in result_files(each)]
    if not sources and not baselines:
        raise ValueError("a leaderboard needs a result file, or the baselines")
    # All are read first, so that a wrong file shows before the slow part.
    own = [as_result(source) for source in sources]
    for done, source in enumerate(sources if verify else ()):
        if progress:
            progress(done, len(sources))
        verify_suite(source)
    shipped = [as_result(file) for file in result_files(BASELINES)] if baselines else []
    entries = entries_of([*((each, False) for each in own), *((each, True) for each in shipped)])
    unchecked = ["These results were not verified."] if own and not verify else []
    warnings = dict.fromkeys(f"{each.name}: {text}" for each in own for text in each.warnings)
    return Leaderboard(entries, [*unchecked, *warnings, *cautions(entries)])


def result_files(source: Source) -> list[Source]:
    """A folder stands for its JSON files."""
    if not isinstance(source, str | os.PathLike) or not user_path(source).is_dir():
        return [source]
    names = sorted(path.name for path in user_path(source).iterdir())
    files = [Path(source, name) for name in names if name.lower().endswith(".json")]
    if not files:
        raise ValueError(f"{os.fspath(source)} holds no .json files")
    return list(files)


def checked_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise ValueError(f"a leaderboard's file must end in .md, .csv or .json, not be {path}")
    return suffix


def _figures(entry: Entry) -> Iterator[tuple[object, ...]]:
    fewest_runs = min(each.runs for each in entry.tracks)
    if entry.ci:
        yield "overall", fewest_runs, entry.score, *entry.ci
    if entry.iqm_ci:
        yield "iqm", fewest_runs, entry.iqm, *entry.iqm_ci
    for each in entry.tracks:
        yield each.track, each.runs, each.score, *each.ci


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text.strip())
