"""A match's result as text and tables."""

from collections.abc import Iterator

from pastryzoo.benchmarks.reporting import formatting
from pastryzoo.benchmarks.reporting.formatting import TextTable
from pastryzoo.benchmarks.reporting.neighbours import neighbour_notes, neighbours_table
from pastryzoo.benchmarks.stats.verdict import MatchResult


def match_report(result: MatchResult, games_asked: int) -> Iterator[str | TextTable]:
    yield formatting.headline(result)
    yield formatting.agents_table(result.agents)
    if result.verdict:
        yield f"\n{result.verdict}"
        yield from verdict_notes(result)
    if result.neighbours:
        yield neighbours_table(result.neighbours)
        yield from neighbour_notes(result.neighbours) or ["No neighbour has a significant effect."]
    yield from formatting.measure_sections(result)
    if not result.until_clear:
        orders = ", in every order" if result.neighbours else ""
        reason = f"every agent has every seat of every deal{orders}"
        yield from formatting.rounding(games_asked, result, reason)
    yield from formatting.warning_notes(result) + formatting.agent_notes(result.agents)


def verdict_notes(result: MatchResult) -> Iterator[str]:
    is_unclear = result.verdict and result.verdict.outcome == "unclear"
    if result.until_clear:
        why = "the most that --games allows" if is_unclear else "as soon as that was clear"
        yield f"Stopped after {result.games:,} games, {why}. The intervals allow for the stop."
    elif is_unclear:
        yield "--until-clear plays until there is an answer."
    names = [each.agent for each in result.agents]
    # One agent among copies of another has only one order.
    if not result.shuffle_seats and len(names) - max(map(names.count, names)) > 1:
        yield "This holds for one order round the table; --shuffle-seats plays them all."
