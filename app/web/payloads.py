"""The JSON replies of the browser table. A seat's replies are made from its view alone."""

from collections.abc import Sequence
from typing import Any

from pastryzoo.app.web import display
from pastryzoo.app.web.display import drawn, prompt_for
from pastryzoo.app.web.review import Review
from pastryzoo.app.web.session import Session
from pastryzoo.app.web.viewpoint import Viewpoint
from pastryzoo.benchmarks.reporting.labels import labels_of
from pastryzoo.envs import Game, Replay, View
from pastryzoo.envs.drawing.canvas import SEAT_COLOURS
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.state import moves_of

Payload = dict[str, Any]

_TOP_ACTIONS = 5


def cover(game: Game, names: Sequence[str] | None) -> Payload:
    """The title, rules and seats: all that stays the same throughout a game."""
    agents = names or [""] * game.num_players
    labels = labels_of(agents)
    return {
        "title": game.title,
        "summary": drawn(game, "SUMMARY", ()),
        "legend": drawn(game, "LEGEND", ()),
        "rules": game._plain_rules(),
        "seats": [
            {
                "name": seat_name(seat),
                "agent": agent,
                "label": labels[agent],
                "colour": SEAT_COLOURS[seat],
            }
            for seat, agent in enumerate(agents)
        ],
    }


def position(session: Session, is_narrow: bool) -> Payload:
    view, is_to_move = session.view(), session.mover == session.seat
    replay = session.replay() if session.is_over else None
    return {
        "step": session.step,
        "seat": session.seat,
        "mover": session.mover,
        **display.table_for(view, view.seat, is_narrow),
        "log": display.log_of(view.game, view.history(), replay._final_points() if replay else ()),
        "events_read": session.events_read,
        "prompt": prompt_for(view)._asdict() if is_to_move else None,
        "choices": _choices(view) if is_to_move else [],
        "ending": replay and ending(replay, replay._verdict_for(session.seat)),
    }


def ending(replay: Replay, verdict: str) -> Payload:
    sheet = display.score_sheet(replay.state())
    totals = [sum(column) for column in zip(*sheet.lines.values(), strict=True)]
    return {
        "verdict": verdict,
        "offender": replay.forfeit and replay.forfeit.seat,
        "sides": sheet.sides,
        "lines": [*sheet.lines.items(), ("Total", totals)],
    }


def frame(viewpoint: Viewpoint, made: int, is_narrow: bool) -> Payload:
    """A position of a replay, after `made` of its actions. Only the mover sees the policy."""
    review = viewpoint.review
    state, seat, is_last = review.state(made), viewpoint.seat_at(made), made == len(review.moves)
    final = review.replay._final_points() if is_last else ()
    return {
        "moves": made,
        "seat": seat,
        "mover": None if state.is_over else state.current_player,
        **display.table_for(state, seat, is_narrow),
        "log": display.log_of(review.game, review.events(made, seat), final),
        "policy": _policy(review, made) if seat == state.current_player else [],
        "ending": ending(review.replay, viewpoint.verdict()) if is_last else None,
    }


def _choices(view: View) -> list[Payload]:
    moves, choices = {move.actions: move for move in moves_of(view)}, []
    for actions, control in display.controls_for(view).items():
        move, choice = moves[actions], control._asdict()
        del choice["actions"]
        meaning = display.spoken(view.game, move.meaning)
        choices.append({"move": move.name, "meaning": meaning, **choice})
    return choices


def _policy(review: Review, made: int) -> list[Payload]:
    """The likeliest actions, and the one that was played."""
    if (assessment := review.assessment(made)) is None:
        return []
    labels, played = review.labels(made), review.moves[made : made + 1]
    legal = review.state(made).legal_actions()
    ranked = sorted(legal, key=lambda action: -assessment.probabilities[action])
    return [
        {
            "label": labels[action],
            "probability": float(assessment.probabilities[action]),
            "was_played": action in played,
        }
        for rank, action in enumerate(ranked)
        if rank < _TOP_ACTIONS or action in played
    ]
