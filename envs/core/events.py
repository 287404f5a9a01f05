"""Compiled code that writes down events as integers, as each seat saw them.

A move is made a second time for this, on a spare table and with the journal on. So the code that
steps games knows nothing of events, and costs the same as if there were none.

A *ring* is a ring buffer of one observer's events, and has one more row, which counts them. A game
has a ring for each seat, and a last one for a spectator.
"""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.envs.core.contract import NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record
from pastryzoo.envs.core.kernels import kernels_for
from pastryzoo.envs.core.legal import is_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import next_deal

FIELDS = 4
KIND, SEAT, FIRST, SECOND = range(FIELDS)

PADDING, MOVE, FIRST_OWN_KIND = range(3)
"""The kinds of event. A game numbers its own from `FIRST_OWN_KIND`."""
HIDDEN = -1
"""A detail that the observer did not see."""
DEAL = -1
"""In place of an action."""

RecordEvents = Callable[[Any, Any, Any, int, int, Any], None]
"""A game's compiled `record(before, after, content, action, observer, ring)`.

It adds what the observer saw of a move, or of the deal. A spectator is `NOBODY`.
"""


@compiled
def add_event(ring: Any, kind: int, seat: int, first: int, second: int) -> None:
    row = ring[ring[-1, 0] % (len(ring) - 1)]
    row[KIND], row[SEAT], row[FIRST], row[SECOND] = kind, seat, first, second
    ring[-1, 0] += 1


@compiled
def read_latest(rings: Any, rows: Any, observers: Any, out: Any) -> None:
    """Fill the zeroed `out[k]`, from its end, with what `observers[k]` saw in game `rows[k]`."""
    capacity, length = rings.shape[2] - 1, out.shape[1]
    for place in range(len(rows)):
        if observers[place] != NOBODY:
            ring = rings[rows[place], observers[place]]
            index = ring[-1, 0] % capacity
            for back in range(min(ring[-1, 0], capacity, length)):
                index = (index if index else capacity) - 1
                for field in range(FIELDS):
                    out[place, length - 1 - back, field] = ring[index, field]


@compiled
def count_seats_from(observers: Any, sides: int, events: Any) -> None:
    """Number the seats in `events[k]` from `observers[k]`, as an observation does."""
    for place in range(len(events)):
        for line in range(events.shape[1]):
            if events[place, line, KIND] != PADDING and events[place, line, SEAT] != NOBODY:
                seat = events[place, line, SEAT] - observers[place]
                events[place, line, SEAT] = seat + sides * (seat < 0)


class EventKernels:
    """Each takes `spare`, an array of tables to write on, and `contents` with the journal on."""

    def __init__(self, rules: Rules, record: RecordEvents) -> None:
        deal = kernels_for(rules).deal  # type: ignore[arg-type]

        @compiled
        def tell_all(before: Any, after: Any, content: Any, action: int, rings: Any) -> None:
            for index in range(len(rings)):
                observer = index if index < content.num_players else NOBODY
                record(before, after, content, action, observer, rings[index])
            content.journal.count = 0

        @compiled
        def log_deal(table: Any, content: Any, seed: Any, rings: Any) -> None:
            for index in range(len(rings)):
                rings[index, -1, 0] = 0
            deal(table, content, seed)
            tell_all(table, table, content, DEAL, rings)

        @compiled
        def log_move(before: Any, after: Any, content: Any, action: int, rings: Any) -> None:
            copy_record(after, before)
            rules.apply(after, content, action)
            tell_all(before, after, content, action, rings)

        @compiled
        def log_deals(spare: Records, contents: Records, seeds: Any, rings: Any) -> None:
            """The last of the deals is left on `spare[0]`."""
            for row in range(len(seeds)):
                log_deal(spare[0], contents[0], seeds[row], rings[row])

        @compiled
        def log_step(
            spare: Records,
            contents: Records,
            tables: Records,
            seeds: Any,
            actions: Any,
            where: Any,
            auto_reset: bool,
            rings: Any,
        ) -> None:
            """The events of the batch's step with these arguments, which is still to be made."""
            for row in range(len(tables)):
                if where[row]:
                    player = tables[row].current_player
                    if player != NOBODY:
                        log_move(tables[row], spare[0], contents[0], actions[row], rings[row])
                        player = spare[0].current_player
                    if player == NOBODY and auto_reset:
                        log_deal(spare[0], contents[0], next_deal(seeds[row]), rings[row])

        @compiled
        def log_moves(spare: Records, contents: Records, moves: Any, rings: Any) -> int:
            """Make the moves on `spare[0]`, up to an illegal one. Returns how many were made."""
            for made in range(len(moves)):
                if not is_legal(spare[0].legal, moves[made]):
                    return made
                log_move(spare[0], spare[1], contents[0], moves[made], rings[0])
                copy_record(spare[0], spare[1])
            return len(moves)

        self.log_deals, self.log_step, self.log_moves = log_deals, log_step, log_moves


@functools.cache
def event_kernels(rules: Rules, record: RecordEvents) -> EventKernels:
    return EventKernels(rules, record)
