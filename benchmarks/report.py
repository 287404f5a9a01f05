"""`report.html`: an arena's results in one file that loads nothing and runs no script."""

from importlib import resources
from pathlib import Path

import jinja2

from pastryzoo.benchmarks import arena_wording, wording
from pastryzoo.benchmarks.standings import ArenaResult
from pastryzoo.envs.files import replacing
from pastryzoo.envs.replay import options_text


def write_report(path: Path, result: ArenaResult) -> None:
    from pastryzoo.benchmarks.plots import plots_of  # Matplotlib is slow to import

    source = resources.files("pastryzoo.benchmarks").joinpath("report.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    page = template.render(
        result=result,
        headline=wording.headline(result),
        options=options_text(result.options),
        standings=arena_wording.standings_table(result),
        pairs=arena_wording.pairs_table(result),
        seats=wording.seats_table(result.seats),
        cautions=arena_wording.cautions(result),
        notes=wording.agent_notes(result.agents),
        plots=plots_of(result),
    )
    with replacing(path) as file:
        file.write(page)
