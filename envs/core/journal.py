"""The journal: the event log that the rules write, and from which a state's history is told.

It is part of a game's content, and switched off. Only a state that is asked for its history
replays its moves with a copy that is switched on, so batches and search do not pay for it.
"""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Matrix, Record, flag, int16

_MOST_NOTES = 4096


class Journal(Record):
    is_on: bool = flag()
    count: int = int16()
    notes: Matrix = int16(_MOST_NOTES, 4)
    """What happened, to which seat, and two details whose meaning the game gives."""


@compiled
def note(journal: Journal, what: int, seat: int, first: int, second: int) -> None:
    if journal.is_on and journal.count < _MOST_NOTES:
        row = journal.notes[journal.count]
        row[0], row[1], row[2], row[3] = what, seat, first, second
        journal.count += 1
