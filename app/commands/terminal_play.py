"""`pastryzoo play --terminal`."""

import contextlib
import importlib
import io
import shutil
import sys
import textwrap
import threading
from collections.abc import Sequence
from pathlib import Path

from pastryzoo.app.commands.terminal import plain, say, show_table
from pastryzoo.app.web.payloads import ending, prompt_for
from pastryzoo.app.web.session import Session, advise
from pastryzoo.envs import Event, View
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.util.files import check_writable

_HELP = "Type a move, or enough of it to be clear; or rules, hint, table, moves or quit."
_FIRST_HINT = "Thinking... The first hint compiles its agent, which can take minutes."
_NOTICE_DELAY = 3.0


def play_in_terminal(session: Session, out: Path | None) -> None:
    """Play one game. With `out`, its replay is saved however the game stops."""
    if out:
        check_writable(out)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        # Importing it makes the arrow keys work. Windows has none, and needs none.
        with contextlib.suppress(ImportError):
            importlib.import_module("readline")
    seats = (
        f"{seat_name(seat)} is {'you' if seat == session.seat else name}"
        for seat, name in enumerate(session.names)
    )
    _say_wrapped(f"{session.game.title}: {', '.join(seats)}.")
    try:
        _play(session)
        result = ending(session.replay())
        rows = [[name, *map(str, points)] for name, points in result["lines"]]
        say()
        show_table(["", *result["sides"]], rows)
        say(result["verdict"])
    finally:
        if out:
            session.replay().save(out)
            say(f"Wrote {out}")


def _say_wrapped(text: str) -> None:
    """On a terminal, long lines break between words."""
    if not sys.stdout.isatty():
        say(text)
        return
    width = shutil.get_terminal_size().columns
    for line in text.split("\n"):
        say(textwrap.fill(plain(line), width, subsequent_indent="    ", break_on_hyphens=False))


def _play(session: Session) -> None:
    has_asked = False
    while True:
        while session.mover not in (None, session.seat):
            session.let_opponent_move()
        view = session.view()
        events = view.history()[session.events_read :]
        if session.is_over:
            _show_events(events)
            return
        # The table comes first, since it is long and would push the events off the screen.
        _say_wrapped(f"\n{view.to_text()}")
        _show_events(events)
        if not has_asked:
            _say_wrapped(f"\n{_HELP}")
        has_asked = True
        if not (actions := _read_move(view, session.adviser)):
            return
        session.play(actions)


def _show_events(events: Sequence[Event]) -> None:
    if events:
        _say_wrapped("\n".join(["\nWhat happened:", *(f"  {event.text}" for event in events)]))


def _read_move(view: View, adviser: str) -> list[int]:
    """The actions of the move that the person types; none at `quit` or the end of input."""
    moves = f"{prompt_for(view).task}:\n{textwrap.indent(view.moves_text(), '  ')}"
    _say_wrapped(f"\n{moves}")
    while True:
        try:
            typed = input("> ")
        except EOFError:
            return []
        match typed.strip().lower():
            case "quit":
                return []
            case "" | "?" | "help":
                _say_wrapped(_HELP)
            case "rules":
                _say_wrapped(view.game.rules_text())
            case "table":
                _say_wrapped(view.to_text())
            case "moves":
                _say_wrapped(moves)
            case "hint":
                _hint(view, adviser)
            case _:
                try:
                    return view.parse_move(typed)
                except ValueError as mistake:
                    _say_wrapped(str(mistake))


def _hint(view: View, adviser: str) -> None:
    notice = threading.Timer(_NOTICE_DELAY, _say_wrapped, [_FIRST_HINT])
    notice.start()
    try:
        move = advise(view, adviser)
    finally:
        notice.cancel()
    _say_wrapped(f"{adviser} suggests: {move.name}" + f": {move.meaning}" * bool(move.meaning))
