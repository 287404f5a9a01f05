"""The events of a game from the kit: a seat's own moves, and each change in its observation."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from pastryzoo.envs.core.contract import NOBODY, Rules
from pastryzoo.envs.core.events import DEAL, FIRST_OWN_KIND, HIDDEN, MOVE, RecordEvents, add_event
from pastryzoo.envs.core.features import Layout
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_counts
from pastryzoo.envs.events import Detail, EventKind, layout_of

OBSERVED = FIRST_OWN_KIND


def event_layout(action_names: Sequence[str], layout: Layout) -> Mapping[str, EventKind]:
    index = Detail("index in the observation", layout.size - 1)
    count = Detail("its new count", max(section.most for section in layout.sections.values()))
    observed = EventKind(OBSERVED, "A value of the seat's observation changes", index, count)
    return layout_of(action_names, {"observed": observed})


@functools.cache
def record_for(rules: Rules) -> RecordEvents:
    size = len(rules.SCALE)

    @compiled
    def record(
        before: Any, after: Any, content: Any, action: int, observer: int, ring: Any
    ) -> None:
        old, new = scratch_counts(size), scratch_counts(size)
        if observer != NOBODY:
            rules.observe(after, content, observer, new)
        if action != DEAL:
            if observer != NOBODY:
                rules.observe(before, content, observer, old)
            # A move that changes nothing for the observer may be a secret in itself.
            mover = before.current_player
            is_noticed = observer == mover or after.current_player != mover
            for index in range(size):
                is_noticed |= old[index] != new[index]
            if is_noticed:
                add_event(ring, MOVE, mover, action if observer == mover else HIDDEN, 0)
        for index in range(size):
            if old[index] != new[index]:
                add_event(ring, OBSERVED, NOBODY, index, new[index])

    return record
