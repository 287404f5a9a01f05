"""An arena's results as text and tables."""

import itertools
from typing import NamedTuple

from pastryzoo.benchmarks.reporting.formatting import TextTable, agents_table, span, warning_notes
from pastryzoo.benchmarks.reporting.neighbours import neighbour_notes
from pastryzoo.benchmarks.stats.standings import ArenaResult, Pairing
from pastryzoo.envs.util.formatting import amount


class Section(NamedTuple):
    title: str
    table: TextTable
    note: str


def standings_table(result: ArenaResult) -> TextTable:
    table = agents_table(result.ranking)
    table.header.extend(["rating", "95% interval", "time a move"])
    for row, each in zip(table.rows, result.ranking, strict=True):
        row += [f"{each.rating:+z.0f}", span(each.rating_ci, "+z.0f"), _time(each.seconds_per_move)]
    return table


def grid_table(result: ArenaResult) -> TextTable:
    """Columns are numbered, since names can be long."""
    names, pairings = [each.agent for each in result.ranking], _by_names(result)
    table = TextTable(["placed above", *(f"({rank + 1})" for rank in range(len(names)))], [])
    for rank, name in enumerate(names):
        cells = [_ahead(pairings.get((name, rival))) for rival in names]
        table.rows.append([f"({rank + 1}) {name}", *cells])
    return table


def pairs_table(result: ArenaResult) -> TextTable:
    header = ["agent", "rival", "meetings", "placed above", "95% interval"]
    table = TextTable([*header, "rating lead", "95% interval", "significant"], [])
    for each in _ranked_pairings(result):
        record = [f"{each.meetings:,}", _ahead(each).strip("? "), span(each.ci)]
        lead = [f"{each.rating_lead:+z.0f}", span(each.rating_lead_ci, "+z.0f")]
        table.rows.append(
            [each.agent, each.rival, *record, *lead, "yes" if each.significant else "no"]
        )
    return table


def robustness_sections(result: ArenaResult) -> list[Section]:
    """The worst tables and the Nash mixture, where the result has them."""
    worst = TextTable(["agent", "worst rival", "games", "win rate", "95% interval"], [])
    for each in sorted(result.worst_tables, key=lambda each: -each.win_rate):
        wins = [f"{each.win_rate:.1%}", span(each.ci)]
        worst.rows.append([each.agent, each.rival, f"{each.games:,}", *wins])
    nash = TextTable(["agent", "Nash weight", "95% interval", "against it", "95% interval"], [])
    for part in sorted(result.nash, key=lambda part: (-part.weight, -part.win_rate)):
        weight = [f"{part.weight:.0%}", span(part.weight_ci, ".0%")]
        nash.rows.append([part.agent, *weight, f"{part.win_rate:.1%}", span(part.ci)])
    even = 1 / result.options["num_players"]
    alone = f"Each agent's lowest win rate alone against copies of one rival. Even is {even:.0%}."
    mixture = "No agent here beats the field's Nash mixture, which draws an agent for each game."
    sections = [Section("Worst tables", worst, alone), Section("Nash mixture", nash, mixture)]
    return [each for each in sections if each.table.rows]


def cautions(result: ArenaResult) -> list[str]:
    lines = warning_notes(result) + [
        f"Cycle: {' beats '.join([*cycle, cycle[0]])}. No single ranking describes these agents."
        for cycle in result.cycles
    ]
    unsure = (each for each in _ranked_pairings(result) if not each.significant)
    for agent, pairings in itertools.groupby(unsure, key=lambda each: each.agent):
        rivals = ", ".join(each.rival for each in pairings)
        lines.append(f"Not significant: the rating lead of {agent} over {rivals}.")
    lines += neighbour_notes(result.neighbours)
    if result.round_limit_games:
        lines.append(f"{amount(result.round_limit_games, 'game')} ended at the round limit.")
    return lines


def _by_names(result: ArenaResult) -> dict[tuple[str, str], Pairing]:
    return {(each.agent, each.rival): each for each in result.head_to_head}


def _ranked_pairings(result: ArenaResult) -> list[Pairing]:
    pairings, names = _by_names(result), [each.agent for each in result.ranking]
    return [pairings[pair] for pair in itertools.combinations(names, 2)]


def _ahead(pairing: Pairing | None) -> str:
    if pairing is None or pairing.ahead is None:
        return "- "
    return f"{pairing.ahead:.1%}{'?' if pairing.ci[0] <= 0.5 <= pairing.ci[1] else ' '}"


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    size, unit = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "us")
    return f"{seconds / size:.1f} {unit}"
