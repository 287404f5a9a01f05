"""`pastryzoo play --terminal`."""

import io
import sys
import threading
from pathlib import Path

from pastryzoo.agents.play.sheets import ending
from pastryzoo.agents.play.sitting import Sitting, advise
from pastryzoo.app.terminal import say, show_table
from pastryzoo.envs import View
from pastryzoo.envs.files import check_writable
from pastryzoo.envs.history import seat_name

_HELP = "Type a move, or enough of it to be clear; or rules, hint, table, moves or quit."
_FIRST_HINT = "Thinking... The first hint compiles its agent, which can take minutes."
_SECONDS_OF_SILENCE = 3.0


def play_in_terminal(sitting: Sitting, out: Path | None) -> None:
    """The replay is saved however the game stops."""
    if out:
        check_writable(out)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    seats = (
        f"{seat_name(seat)} is {'you' if seat == sitting.seat else name}"
        for seat, name in enumerate(sitting.names)
    )
    say(f"{sitting.game.title}: {', '.join(seats)}.\n{_HELP}\n")
    try:
        _play(sitting)
    finally:
        if out:
            sitting.replay().save(out)
    result = ending(sitting.replay())
    say()
    show_table(
        ["", *result["sides"]], [[name, *map(str, points)] for name, points in result["lines"]]
    )
    say(result["verdict"])
    if out:
        say(f"Wrote {out}")


def _play(sitting: Sitting) -> None:
    told = 0
    while True:
        view = sitting.view()
        events = view.history()
        for event in events[told:]:
            say(f"  {event.text}")
        told = len(events)
        if sitting.is_over:
            return
        if sitting.mover != sitting.seat:
            sitting.let_opponent_move()
        elif actions := _ask(view, sitting.adviser):
            sitting.play(actions)
        else:
            return


def _ask(view: View, adviser: str) -> list[int]:
    """Empty if the person leaves."""
    moves = "Your moves:\n" + "\n".join(f"  {line}" for line in view.moves_text().split("\n"))
    say(f"\n{view.to_text()}\n\n{moves}")
    while True:
        try:
            typed = input("> ")
        except EOFError:
            return []
        match typed.strip().lower():
            case "quit":
                return []
            case "" | "?" | "help":
                say(_HELP)
            case "rules":
                say(view.game.rules_text())
            case "table":
                say(view.to_text())
            case "moves":
                say(moves)
            case "hint":
                _hint(view, adviser)
            case _:
                try:
                    return view.parse_move(typed)
                except ValueError as mistake:
                    say(str(mistake))


def _hint(view: View, adviser: str) -> None:
    notice = threading.Timer(_SECONDS_OF_SILENCE, say, [_FIRST_HINT])
    notice.start()
    try:
        move = advise(view, adviser)
    finally:
        notice.cancel()
    meaning = f" ({move.meaning})" if move.meaning else ""
    say(f"{adviser} suggests: {move.name}{meaning}")
