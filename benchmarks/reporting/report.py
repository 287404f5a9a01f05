"""`report.html`: the result of a match or an arena, in a page with no script and no links."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pastryzoo.benchmarks.reporting import formatting, why
from pastryzoo.benchmarks.reporting.labels import labels_of
from pastryzoo.benchmarks.reporting.match import verdict_notes
from pastryzoo.benchmarks.reporting.neighbours import neighbour_notes, neighbours_table
from pastryzoo.benchmarks.stats.verdict import MatchResult
from pastryzoo.envs.replay import options_text
from pastryzoo.envs.util.files import replacing

if TYPE_CHECKING:
    from pastryzoo.benchmarks.stats.standings import ArenaResult


def write_report(path: Path, result: "ArenaResult | MatchResult") -> None:
    # These are slow to import, and most matches write no report.
    import jinja2

    from pastryzoo.benchmarks.reporting.plots import plots_of

    source = Path(__file__).with_name("report.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    labels = labels_of(each.agent for each in result.agents)
    page = template.render(
        _of_match(result) if isinstance(result, MatchResult) else _of_arena(result),
        result=result,
        headline=formatting.headline(result),
        options=options_text(result.options),
        neighbours=neighbours_table(result.neighbours),
        notes=formatting.luck_notes(result) + formatting.agent_notes(result.agents),
        plots=plots_of(result),
        labels=labels,
        shortened=[[label, name] for name, label in labels.items() if label != name],
        why_tables=why.why_tables(result.why) if result.why else [],
        why_key=why.why_key(result.why) if result.why else "",
    )
    with replacing(path) as file:
        file.write(page)


def _of_match(result: MatchResult) -> dict[str, Any]:
    return {
        "kind": "Match",
        "verdict": [result.verdict, *verdict_notes(result)] if result.verdict else [],
        "standings": formatting.agents_table(result.agents),
        "cautions": formatting.warning_notes(result) + neighbour_notes(result.neighbours),
    }


def _of_arena(result: "ArenaResult") -> dict[str, Any]:
    from pastryzoo.benchmarks.reporting import standings  # It needs SciPy, which a match does not.

    return {
        "kind": "Arena",
        "verdict": [],
        "standings": standings.standings_table(result),
        "cautions": standings.cautions(result),
        "pairs": standings.pairs_table(result),
        "seats": formatting.seats_table(result.seats),
        "sections": standings.robustness_sections(result),
    }
