"""`pastryzoo play --terminal`."""

import contextlib
import importlib
import io
import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from pastryzoo.app.commands.terminal import (
    OutputClosedError,
    cause_of,
    plain,
    print_error,
    say,
    show_table,
)
from pastryzoo.app.web.display import prompt_for
from pastryzoo.app.web.payloads import ending
from pastryzoo.app.web.session import Session, advise
from pastryzoo.envs import Game, View
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.util.files import check_writable, user_path

_HELP = "Type a move, or enough of it to be clear; or rules, hint, table, moves or quit."
_FIRST_HINT = "Thinking... The first hint compiles its agent, which can take minutes."
_NOTICE_DELAY = 3.0


def play_in_terminal(
    game: Game,
    seat: int,
    opponents: Sequence[str],
    seed: int | None,
    out: Path | None,
    move_seconds: float | None = None,
) -> None:
    """Play one game. With `out`, its replay is saved however the game stops."""
    if target := out and user_path(out):
        check_writable(target)
    session = Session(game, seat, opponents, seed, move_seconds=move_seconds)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        # Importing it makes the arrow keys work. Windows has none, and needs none.
        with contextlib.suppress(ImportError):
            importlib.import_module("readline")
    seats = (
        f"{seat_name(each)} is {'you' if each == session.seat else name}"
        for each, name in enumerate(session.names)
    )
    try:
        with _stopping_as_at_ctrl_c():
            _say_wrapped(f"{game.title}: {', '.join(seats)}.")
            _play(session)
    except BaseException:
        if target:
            session.replay().save(target)
            say(f"Wrote {out}", sys.stderr)
        raise
    if target:
        session.replay().save(target)
    if session.is_over:
        _show_news(session)
    replay = session.replay()
    result = ending(replay, replay._verdict())
    say()
    show_table(["", *result["sides"]], [[name, *map(str, row)] for name, row in result["lines"]])
    say(result["verdict"])
    if out:
        say(f"Wrote {out}")


@contextlib.contextmanager
def _stopping_as_at_ctrl_c() -> Iterator[None]:
    """A closed terminal or a `kill` would otherwise end the process before the game is saved."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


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
            _let_opponent_move(session)
        if session.is_over:
            return
        view = session.view()
        # The table comes first, since it is long and would push the events off the screen.
        _say_wrapped(f"\n{view.to_text()}")
        _show_news(session)
        if not has_asked:
            _say_wrapped(f"\n{_HELP}")
        has_asked = True
        if not (actions := _read_move(view, session.adviser)):
            return
        session.play(actions)


def _let_opponent_move(session: Session) -> None:
    """If its service or the machine fails, the game waits until the person retries or leaves."""
    try:
        session.let_opponent_move()
    except (OSError, MemoryError) as failure:
        print_error(cause_of(failure))
        _say_wrapped("The game is kept. Press Enter to try again, or type quit.")
        if _read_line().strip().lower() == "quit":
            raise OSError("the game is unfinished, because an opponent could not move") from failure


def _read_line() -> str:
    try:
        sys.stdout.flush()  # `input` flushes too, but hides a failure
        return input("> ")
    except EOFError:
        return "quit"
    except BrokenPipeError as error:
        raise OutputClosedError(*error.args) from None


def _show_news(session: Session) -> None:
    if events := session.view().history()[session.events_read :]:
        lines = (f"  {session.game._with_points(event.text)}" for event in events)
        _say_wrapped("\n".join(["\nWhat happened:", *lines]))


def _read_move(view: View, adviser: str) -> list[int]:
    """The actions of the move that the person types; none at `quit` or the end of input."""
    moves = f"{prompt_for(view).task}:\n{textwrap.indent(view.moves_text(), '  ')}"
    _say_wrapped(f"\n{moves}")
    while True:
        typed = _read_line()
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
