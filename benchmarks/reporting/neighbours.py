"""Win rates by neighbour, as text and tables."""

from collections.abc import Sequence

from pastryzoo.benchmarks.reporting.formatting import TextTable, span
from pastryzoo.benchmarks.stats.neighbours import Neighbour


def neighbours_table(neighbours: Sequence[Neighbour]) -> TextTable:
    header = ["agent", "neighbour", "sits", "win rate", "95% interval"]
    table = TextTable([*header, "effect", "95% interval", "significant"], [])
    for each in neighbours:
        wins = [f"{each.win_rate:.1%}", span(each.ci)]
        effect = [f"{each.effect:+z.1%}", span(each.effect_ci, "+z.1%")]
        answer = "yes" if each.significant else "no"
        table.rows.append([each.agent, each.neighbour, each.sits, *wins, *effect, answer])
    return table


def neighbour_notes(neighbours: Sequence[Neighbour]) -> list[str]:
    """Each agent's largest significant effect."""
    largest: dict[str, Neighbour] = {}
    for each in sorted(neighbours, key=lambda each: -round(abs(each.effect), 9)):
        if each.significant:
            largest.setdefault(each.agent, each)
    return [
        f"Neighbours matter: {each.agent} wins {100 * abs(each.effect):.1f} points "
        f"{'more' if each.effect > 0 else 'less'} when {each.neighbour} sits just {each.sits} it."
        for each in largest.values()
    ]
