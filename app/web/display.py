"""What the page shows of a game: its drawing, or its text and buttons if it has none."""

from collections.abc import Sequence
from typing import Any

from pastryzoo.envs import Event, Game, State, View
from pastryzoo.envs.drawing.contract import Control, Prompt, ScoreSheet, drawing_for
from pastryzoo.envs.state import moves_of, table_of


def drawn(game: Game, member: str, default: Any) -> Any:
    """A member of the game's drawing, or the default if it lacks that or has no drawing."""
    return getattr(game.parts.load("drawing"), member, default)


def table_for(source: State | View, seat: int | None, is_narrow: bool) -> dict[str, str | None]:
    """A picture, or else the position in words."""
    game, table = source.game, table_of(source)
    if not game.parts.drawing:
        return {"picture": None, "text": game._write_text(table, seat)}
    draw = drawing_for(game).draw
    draw = drawn(game, "draw_narrow", draw) if is_narrow else draw
    return {"picture": draw(game._describe(table, seat), seat)}


def spoken(game: Game, text: str) -> str:
    return drawing_for(game).spoken(text) if game.parts.drawing else text


def log_of(
    game: Game, events: Sequence[Event], final: Sequence[Event]
) -> list[tuple[int | None, str]]:
    """A line for each event. The `final` points go with the last."""
    speak = drawn(game, "spoken", str)
    lines = [(event.seat, speak(game._with_points(event.text))) for event in events]
    if final:
        seat, last = lines.pop() if lines else (None, "")
        lines.append((seat, "\n".join([last, *(event.text for event in final)])))
    return lines


def prompt_for(view: View) -> Prompt:
    if not view.game.parts.drawing:
        return Prompt("Your move", "")
    return drawing_for(view.game).prompt(view.to_dict(), _legal(view))


def controls_for(view: View) -> dict[tuple[int, ...], Control]:
    """By their actions."""
    game = view.game
    if not game.parts.drawing:
        return {
            move.actions: Control((), move.name[:1].upper() + move.name[1:], has_button=True)
            for move in moves_of(view)
        }
    controls = drawing_for(game).list_controls(view.to_dict(), _legal(view))
    return {tuple(map(game.parse_action, each.actions)): each for each in controls}


def action_labels(view: View) -> dict[int, str]:
    """An action that begins several moves, as a large bid's does, is named for the first."""
    labels: dict[int, str] = {}
    for actions, control in controls_for(view).items():
        labels.setdefault(actions[0], control.label + " or more" * (len(actions) > 1))
    return labels


def score_sheet(state: State) -> ScoreSheet:
    game = state.game
    if game.parts.drawing:
        return drawing_for(game).score_sheet(state.to_dict(0), state.scores())
    scores = game._side_scores(table_of(state))
    return ScoreSheet(list(scores), {"Points": list(scores.values())})


def _legal(view: View) -> list[str]:
    return [view.game.action_name(action) for action in view.legal_actions()]
