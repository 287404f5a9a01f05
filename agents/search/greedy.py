"""`greedy`: a one-ply search."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.guide import Guide
from pastryzoo.agents.search.rollouts import rollouts_for
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import MAX_SEATS, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_floats
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import new_rng, random_int

_DETERMINIZATIONS = 4


class Greedy(SearchAgent):
    def __init__(self, game: Game, seed: int | None, guide: Guide, styles: Records) -> None:
        super().__init__(game, seed)
        self._guide, self._styles = guide, styles

    def _search(self, tables: Records, seed: np.uint64) -> int:
        engine, guide = self.game.engine, self._guide
        search = _search_for(engine.rules, guide)  # type: ignore[arg-type]
        totals = np.zeros(engine.num_actions)
        return search(tables, engine.contents, self._styles, seed, guide.spread, totals)


@functools.cache
def _search_for(rules: Rules, guide: Guide) -> Callable[..., int]:
    steps = rollouts_for(rules, guide)  # type: ignore[arg-type]
    determinize, roll_out, evaluate = steps.determinize, steps.roll_out, steps.evaluate

    @compiled
    def search(
        tables: Records, contents: Records, styles: Records, seed: Any, spread: float, totals: Any
    ) -> int:
        """Try every legal move in a few determinizations, and return one of the best."""
        root, sample, table = tables[0], tables[1], tables[2]
        content, style = contents[0], styles[0]
        rng, values = new_rng(), scratch_floats(MAX_SEATS)
        best = next_legal(root.legal, 0)
        if count_legal(root.legal) == 1:
            return best
        for number in range(_DETERMINIZATIONS):
            determinize(sample, root, content, style, seed, number, rng)
            rng_state, move = rng.state, next_legal(root.legal, 0)
            while move >= 0:
                copy_record(table, sample)
                rng.state = rng_state
                rules.apply(table, content, move)
                roll_out(table, content, style, rng, 0)
                evaluate(table, content, style, spread, values)
                totals[move] += values[root.current_player]
                move = next_legal(root.legal, move + 1)

        ties, move = 0, best
        while move >= 0:
            if totals[move] >= totals[best]:
                ties = ties + 1 if totals[move] == totals[best] else 1
                if random_int(rng, ties) == 0:
                    best = move
            move = next_legal(root.legal, move + 1)
        return best

    return search
