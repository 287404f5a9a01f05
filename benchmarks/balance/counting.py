"""The compiled loop that replays games and counts their picks."""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.kernels import kernels_for
from pastryzoo.envs.core.records import Records


@functools.cache
def tally_kernel(rules: Any, pick_rules: Any) -> Callable[..., None]:
    kernels = kernels_for(rules)
    deal, apply_one = kernels.deal, kernels.apply_one

    @compiled
    def read_journal(table: Any, content: Any, offered: Any, picked: Any) -> None:
        for line in range(content.journal.count):
            pick_rules.count_note(table, content, content.journal.notes[line], offered, picked)
        content.journal.count = 0

    @compiled
    def tally(
        tables: Records,
        contents: Records,
        seeds: Any,
        lengths: Any,
        moves: Any,
        offered: Any,
        picked: Any,
    ) -> None:
        first = 0
        for row in range(len(tables)):
            deal(tables[row], contents[0], seeds[row])
            read_journal(tables[row], contents[0], offered[row], picked[row])
            for action in moves[first : first + lengths[row]]:
                pick_rules.count_move(tables[row], action, offered[row], picked[row])
                apply_one(tables, contents, row, action)
                read_journal(tables[row], contents[0], offered[row], picked[row])
            first += lengths[row]

    return tally
