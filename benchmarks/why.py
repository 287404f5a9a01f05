"""Why an agent wins: each agent's points by source and its habits, against the leader's."""

from dataclasses import dataclass

_HABITS_TOLD = 3


@dataclass(frozen=True)
class Mean:
    """One figure of one agent, over the games that were played to their end."""

    value: float | None
    """None if it never came up, as the price paid by an agent that bought nothing."""
    ci: tuple[float, float] | None
    """None if it came up in fewer than two deals."""
    gap: float | None
    """The value less the leader's. None for the leader, and where either has no interval."""
    gap_ci: tuple[float, float] | None
    significant: bool
    """Whether the gap is, after allowing for the number of the agent's figures."""
    is_share: bool


@dataclass(frozen=True)
class Profile:
    agent: str
    score: Mean
    points: dict[str, Mean]
    """By source. They add up to the score."""
    habits: dict[str, Mean]


@dataclass(frozen=True)
class Why:
    """A result's `why`. Its `str` gives the leader's differences from its rival in words."""

    leader: str
    """The agent with the highest win rate."""
    rival: str
    """The next, or the robot of a solo game."""
    agents: list[Profile]
    """As they were entered, and then the robot. As in a verdict, a name's seats are one agent."""

    def __getitem__(self, agent: str) -> Profile:
        return {each.agent: each for each in self.agents}[agent]

    def __str__(self) -> str:
        ours, theirs = self[self.leader], self[self.rival]
        if theirs.score.gap is None or theirs.score.gap_ci is None:
            return f"Too few games were finished to compare {self.leader} with {self.rival}."
        low, high = theirs.score.gap_ci
        text = (
            f"In mean score, {self.leader} is {-theirs.score.gap:+z.1f} against {self.rival} "
            f"({-high:+z.1f} to {-low:+z.1f})."
        )
        gaps = {name: -each.gap for name, each in theirs.points.items() if each.gap}
        clear = [name for name in gaps if theirs.points[name].significant]
        clear.sort(key=lambda name: -abs(gaps[name]))
        for verb, sign in (("gains", 1), ("loses", -1)):
            if told := [f"{name} ({gaps[name]:+.1f})" for name in clear if sign * gaps[name] > 0]:
                text += f" It {verb} on {', '.join(told)}."
        habits = [
            f"{name} ({figure_text(ours.habits[name])} against {figure_text(theirs.habits[name])})"
            for name in _clearest(theirs.habits)
        ]
        if habits:
            text += f" Its habits differ most clearly in {'; '.join(habits)}."
        elif not clear:
            text += " No source of points and no habit differs significantly in these games."
        return text


def figure_text(mean: Mean, number: float | None = None) -> str:
    """The value, or another number in its units."""
    number = mean.value if number is None else number
    return "-" if number is None else f"{number:z.1%}" if mean.is_share else f"{number:z.2f}"


def _clearest(habits: dict[str, Mean]) -> list[str]:
    """Those whose gaps are largest against their intervals: one of each kind, as "cards: …"."""
    clarity = {
        name: abs(each.gap) / (each.gap_ci[1] - each.gap_ci[0])
        for name, each in habits.items()
        if each.significant and each.gap and each.gap_ci
    }
    kinds: dict[str, str] = {}
    for name in sorted(clarity, key=lambda name: -clarity[name]):
        kinds.setdefault(name.partition(":")[0], name)
    return list(kinds.values())[:_HABITS_TOLD]
