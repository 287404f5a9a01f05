"""`greedy`: the move after which the position looks best."""

import numpy as np

from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.guide import Guide
from pastryzoo.agents.search.one_ply import glance_for
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records


class Greedy(SearchAgent):
    def __init__(self, game: Game, seed: int | None, guide: Guide, styles: Records) -> None:
        super().__init__(game, seed)
        self._guide, self._styles = guide, styles

    def _search(self, tables: Records, seed: np.uint64) -> int:
        engine, guide = self.game.engine, self._guide
        glance = glance_for(engine.rules, guide)  # type: ignore[arg-type]
        totals = np.zeros(engine.num_actions)
        return glance(tables, engine.contents, self._styles, seed, guide.spread, totals)
