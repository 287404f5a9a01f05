"""The JSON replies of the browser table. A seat's replies are made from its view alone."""

from collections.abc import Sequence
from typing import Any

from pastryzoo.app.web.review import Review
from pastryzoo.app.web.session import Session
from pastryzoo.envs import Event, Game, Replay, View
from pastryzoo.envs.drawing.canvas import SEAT_COLOURS
from pastryzoo.envs.drawing.contract import Control, Prompt, ScoreSheet, drawing_for
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.state import moves_of

Payload = dict[str, Any]

_FRAME_EVENTS = 80
_TOP_ACTIONS = 5


def cover(game: Game, names: Sequence[str] | None) -> Payload:
    """The title, rules and seats: all that stays the same throughout a game."""
    return {
        "title": game.title,
        "summary": drawing_for(game).SUMMARY,
        "legend": drawing_for(game).LEGEND,
        "rules": game.rules_text(),
        "seats": [
            {"name": seat_name(seat), "agent": agent, "colour": SEAT_COLOURS[seat]}
            for seat, agent in enumerate(names or [""] * game.num_players)
        ],
    }


def position(session: Session) -> Payload:
    view, is_to_move = session.view(), session.mover == session.seat
    return {
        "step": session.step,
        "seat": session.seat,
        "mover": session.mover,
        "picture": view.to_svg(),
        "log": _log(view.game, view.history()),
        "events_read": session.events_read,
        "prompt": prompt_for(view)._asdict() if is_to_move else None,
        "choices": _choices(view) if is_to_move else [],
        "ending": ending(session.replay()) if session.is_over else None,
    }


def prompt_for(view: View) -> Prompt:
    if not view.game.parts.drawing:
        return Prompt("Your move", "")
    return drawing_for(view.game).prompt(view.to_dict(), _legal(view))


def ending(replay: Replay) -> Payload:
    state, game = replay.state(), replay.game
    if game.parts.drawing:
        sheet = drawing_for(game).score_sheet(state.to_dict(0), state.scores())
    else:
        sheet = ScoreSheet(
            list(map(seat_name, range(game.num_players))), {"Points": state.scores()}
        )
    totals = [sum(column) for column in zip(*sheet.lines.values(), strict=True)]
    return {
        "verdict": replay._verdict(),
        "sides": sheet.sides,
        "lines": [*sheet.lines.items(), ("Total", totals)],
    }


def frame(review: Review, moves: int, seat: int | None) -> Payload:
    """A position of a replay, for a seat or a spectator. Only the mover sees the policy."""
    state = review.state(moves)
    picture, is_last = state.to_svg(seat), moves == len(review.moves)
    return {
        "moves": moves,
        "seat": seat,
        "mover": None if state.is_over else state.current_player,
        "picture": picture,
        "log": _log(review.game, review.events(moves, seat)[-_FRAME_EVENTS:]),
        "policy": _policy(review, moves) if seat == state.current_player else [],
        "ending": ending(review.replay) if is_last else None,
    }


def _log(game: Game, events: Sequence[Event]) -> list[tuple[int | None, str]]:
    spoken = drawing_for(game).spoken
    return [(event.seat, spoken(event.text)) for event in events]


def _legal(view: View) -> list[str]:
    return [view.game.action_name(action) for action in view.legal_actions()]


def _controls(view: View) -> dict[tuple[int, ...], Control]:
    game = view.game
    controls = drawing_for(game).list_controls(view.to_dict(), _legal(view))
    return {tuple(map(game.parse_action, each.actions)): each for each in controls}


def _choices(view: View) -> list[Payload]:
    moves = {move.actions: move for move in moves_of(view)}
    spoken, choices = drawing_for(view.game).spoken, []
    for actions, control in _controls(view).items():
        move, choice = moves[actions], control._asdict()
        del choice["actions"]
        choices.append({"move": move.name, "meaning": spoken(move.meaning), **choice})
    return choices


def _policy(review: Review, moves: int) -> list[Payload]:
    """The likeliest actions, and the one that was played."""
    if (assessment := review.assessment(moves)) is None:
        return []
    state, played = review.state(moves), review.moves[moves : moves + 1]
    labels = {
        actions[0]: control.label
        for actions, control in _controls(state.view(state.current_player)).items()
        if len(actions) == 1
    }
    ranked = sorted(state.legal_actions(), key=lambda action: -assessment.probabilities[action])
    return [
        {
            "label": labels.get(action, review.game.action_name(action).capitalize()),
            "probability": float(assessment.probabilities[action]),
            "was_played": action in played,
        }
        for rank, action in enumerate(ranked)
        if rank < _TOP_ACTIONS or action in played
    ]
