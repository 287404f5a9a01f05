"""`report.html`: an arena's results in one file that loads nothing and runs no script."""

from pathlib import Path

import jinja2

from pastryzoo.benchmarks.reporting import formatting, standings, why
from pastryzoo.benchmarks.reporting.labels import labels_of
from pastryzoo.benchmarks.reporting.neighbours import neighbours_table
from pastryzoo.benchmarks.stats.standings import ArenaResult
from pastryzoo.envs.replay import options_text
from pastryzoo.envs.util.files import replacing


def write_report(path: Path, result: ArenaResult) -> None:
    from pastryzoo.benchmarks.reporting.plots import plots_of  # Matplotlib is slow to import

    source = Path(__file__).with_name("report.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    labels = labels_of(each.agent for each in result.agents)
    page = template.render(
        result=result,
        headline=formatting.headline(result),
        options=options_text(result.options),
        standings=standings.standings_table(result),
        pairs=standings.pairs_table(result),
        seats=formatting.seats_table(result.seats),
        sections=standings.robustness_sections(result),
        neighbours=neighbours_table(result.neighbours),
        cautions=standings.cautions(result),
        notes=formatting.agent_notes(result.agents),
        plots=plots_of(result),
        shortened=[[label, name] for name, label in labels.items() if label != name],
        why_tables=why.why_tables(result.why) if result.why else [],
        why_key=why.why_key(result.why) if result.why else "",
    )
    with replacing(path) as file:
        file.write(page)
