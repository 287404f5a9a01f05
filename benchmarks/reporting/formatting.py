"""Results as text and tables, for the terminal and for the HTML report alike."""

from collections.abc import Sequence
from typing import NamedTuple

from pastryzoo.benchmarks.reporting.why import AGENTS_A_TABLE, why_key, why_tables
from pastryzoo.benchmarks.results import Comparison, Result
from pastryzoo.benchmarks.stats.outcomes import AgentResult, Cause, SeatResult
from pastryzoo.envs.util.formatting import amount


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def headline(result: Result) -> str:
    players = result.options["num_players"]
    pack = f", pack {result.pack_hash}" if result.pack_hash else ""
    return (
        f"{result.game}, {'solo' if players == 1 else f'{players} players'}{pack}: "
        f"{amount(result.games, 'game')} on {amount(result.deals, 'deal')}, seed {result.seed}"
        + time_limit(result.move_seconds)
    )


def time_limit(move_seconds: float | None) -> str:
    return f", at most {move_seconds:g} s a move" if move_seconds else ""


def warning_notes(result: Result) -> list[str]:
    return [f"Warning: {text}" for text in result.warnings]


def rounding(asked: int, result: Result, reason: str) -> list[str]:
    if asked == result.games:
        return []
    return [f"Played {result.games} games, not {asked}, so that {reason}."]


def csv_cell(cell: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def span(ci: Sequence[float], form: str = ".1%") -> str:
    return f"{ci[0]:{form}} to {ci[1]:{form}}"


def luck_notes(result: Comparison) -> list[str]:
    if not (luck := result.luck):
        return []
    known = f" and the policies of {', '.join(luck.known_policies)}" * bool(luck.known_policies)
    return [f'"Corrected" is for luck, by the value function {luck.value_function}{known}.']


def measure_sections(result: Comparison) -> list[str | TextTable]:
    """What the measures add to the terminal's report of a match or an arena."""
    sections: list[str | TextTable] = [*luck_notes(result)]
    if why := result.why:
        first, *later = why_tables(why)
        sections += [*(TextTable(*each) for each in first), "", why_key(why)]
        if later:
            sections.append(f"The report has the agents after these {AGENTS_A_TABLE}.")
        sections += ["", str(why)]
    return sections


def agents_table(agents: Sequence[AgentResult]) -> TextTable:
    table = TextTable(["agent", "win rate", "95% interval", "mean score"], [])
    for each in agents:
        score = "-" if each.mean_score is None else f"{each.mean_score:.1f}"
        table.rows.append([each.agent, f"{each.win_rate:.1%}", span(each.ci), score])
    if all(each.corrected_ci for each in agents):
        table.header[3:3] = ["corrected", "95% interval"]
        for row, each in zip(table.rows, agents, strict=True):
            row[3:3] = [f"{each.corrected_win_rate:z.1%}", span(each.corrected_ci or ())]
    if any(each.win_rate_by_forfeit for each in agents):
        table.header.append("won by forfeit")
        for row, each in zip(table.rows, agents, strict=True):
            row.append(f"{each.win_rate_by_forfeit:.1%}")
    return table


def seats_table(seats: Sequence[SeatResult]) -> TextTable:
    rows = [[str(each.seat), f"{each.win_rate:.1%}", span(each.ci)] for each in seats]
    return TextTable(["seat", "win rate", "95% interval"], rows)


def agent_notes(agents: Sequence[AgentResult]) -> list[str]:
    """Forfeits with their causes, and what agents counted."""
    notes = []
    if any(each.win_rate_by_forfeit for each in agents):
        notes.append('"Won by forfeit" is the part of a win rate that came from rivals\' forfeits.')
    for each in agents:
        notes += forfeit_notes(each.agent, each.forfeits, each.forfeit_causes)
        if each.counts:
            counts = ", ".join(f"{name} {count:,}" for name, count in each.counts.items())
            notes.append(f"{each.agent} counted: {counts}")
    return notes


def forfeit_notes(agent: str, forfeits: int, causes: Sequence[Cause]) -> list[str]:
    notes = [f"{agent} forfeited {amount(forfeits, 'game')}:"] if forfeits else []
    for each in causes:
        notes.append(
            f"  {amount(each.games, 'time')}, first in game {each.first_game}: {each.cause}"
        )
    if others := forfeits - sum(each.games for each in causes):
        notes.append(f"  {amount(others, 'time')} for other causes")
    return notes
