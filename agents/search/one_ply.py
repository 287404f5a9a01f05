"""The compiled part of `greedy`: a look one step ahead."""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.agents.search.guide import Guide
from pastryzoo.agents.search.rollouts import playouts_for
from pastryzoo.envs.core.contract import MAX_SEATS, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_floats
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import new_rng, random_int

_WORLDS = 4


@functools.cache
def glance_for(rules: Rules, guide: Guide) -> Callable[..., int]:
    playouts = playouts_for(rules, guide)  # type: ignore[arg-type]
    imagine, play_on, judge = playouts.imagine, playouts.play_on, playouts.judge

    @compiled
    def glance(
        tables: Records, contents: Records, styles: Records, seed: Any, spread: float, totals: Any
    ) -> int:
        """Try every legal move in a few worlds, and return one of the best."""
        root, world, table = tables[0], tables[1], tables[2]
        content, style = contents[0], styles[0]
        rng, values = new_rng(), scratch_floats(MAX_SEATS)
        best = next_legal(root.legal, 0)
        if count_legal(root.legal) == 1:
            return best
        for number in range(_WORLDS):
            imagine(world, root, content, style, seed, number, rng)
            luck, move = rng.state, next_legal(root.legal, 0)
            while move >= 0:
                copy_record(table, world)
                rng.state = luck
                rules.apply(table, content, move)
                play_on(table, content, style, rng, 0)
                judge(table, content, style, spread, values)
                totals[move] += values[root.current_player]
                move = next_legal(root.legal, move + 1)

        equals, move = 0, best
        while move >= 0:
            if totals[move] >= totals[best]:
                equals = equals + 1 if totals[move] == totals[best] else 1
                if random_int(rng, equals) == 0:
                    best = move
            move = next_legal(root.legal, move + 1)
        return best

    return glance
