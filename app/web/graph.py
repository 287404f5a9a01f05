"""Where a game was lost: the network's win estimates, and the moves that it would not have made."""

import heapq
import itertools
from typing import Any

from pastryzoo.agents.network.agent import Assessment
from pastryzoo.app.web.viewpoint import Viewpoint

MOST_MARKS = 5
LEAST_GAP = 0.2
"""Between the probabilities of the network's likeliest move and of the one that was played."""
LEAST_FALL = 0.05

_Decisions = dict[int, dict[int, Assessment]]
"""By seat, and then by the actions made before."""


def graph_of(viewpoint: Viewpoint) -> dict[str, Any]:
    """A seat's graph is made from its own decisions alone."""
    review = viewpoint.review
    decisions = {seat: review.assessments_of(seat) for seat in viewpoint.seats}
    sides = list(review.game._side_scores(review.stages[0].table))
    lines = []
    for side, name in enumerate(sides):
        judge = side if viewpoint.follows_mover else viewpoint.seat
        if judge is not None and decisions.get(judge):
            points = [
                (viewpoint.moves_noticed(made), _share(assessment, side))
                for made, assessment in decisions[judge].items()
            ]
            lines.append({"side": side, "name": name, "points": points})
    return {
        "lines": lines,
        "disagreements": _disagreements(viewpoint, decisions),
        "fall": _steepest_fall(viewpoint, decisions),
    }


def _share(assessment: Assessment, side: int) -> float:
    return round(float(assessment.win_shares[side]), 4)


def _disagreements(viewpoint: Viewpoint, decisions: _Decisions) -> list[dict[str, Any]]:
    """The widest gaps, in the order of play."""
    review = viewpoint.review
    gaps = {
        (made, seat): each.probabilities.max() - each.probabilities[review.moves[made]]
        for seat, own in decisions.items()
        for made, each in own.items()
        if made < len(review.moves)
    }
    wide = (decision for decision, gap in gaps.items() if gap >= LEAST_GAP)
    marks = []
    for made, seat in sorted(heapq.nlargest(MOST_MARKS, wide, gaps.__getitem__)):
        assessment, labels = decisions[seat][made], review.labels(made)
        chances = assessment.probabilities
        played, preferred = (
            {"label": labels[action], "probability": float(chances[action])}
            for action in (review.moves[made], int(chances.argmax()))
        )
        place = {"moves": viewpoint.moves_noticed(made), "share": _share(assessment, seat)}
        marks.append({"seat": seat, **place, "played": played, "preferred": preferred})
    return marks


def _steepest_fall(viewpoint: Viewpoint, decisions: _Decisions) -> dict[str, Any] | None:
    """Of a seat's own estimate, from one of its decisions to its next."""
    falls = [
        {
            "seat": seat,
            "moves": viewpoint.moves_noticed(made),
            "share": _share(own[made], seat),
            "next_moves": viewpoint.moves_noticed(later),
            "next_share": _share(own[later], seat),
        }
        for seat, own in decisions.items()
        for made, later in itertools.pairwise(own)
    ]
    steep = [each for each in falls if each["share"] - each["next_share"] >= LEAST_FALL]
    return max(steep, key=lambda each: each["share"] - each["next_share"], default=None)
