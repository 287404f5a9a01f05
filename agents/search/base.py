"""What the search agents share: finding a game's guide, and searching one game at a time."""

import abc

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams
from pastryzoo.agents.baselines import heuristics_for, style_record, style_values
from pastryzoo.agents.policies import choose_at_random
from pastryzoo.agents.search.guide import Guide
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records, duplicate
from pastryzoo.envs.util.seeds import derive_seed


def guide_for(game: Game) -> tuple[Guide, Records]:
    """A game's guide and its policy's parameters. By default, the heuristic or random play."""
    heuristics = heuristics_for(game)
    if heuristics is None:
        return Guide(choose_at_random), np.zeros(1)
    styles = style_record(heuristics.Style, style_values(heuristics, "heuristic", game))
    return game.parts.load("search_guide") or Guide(heuristics.choose), styles


class SearchAgent(BuiltInAgent):
    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        actions = np.empty(len(rows), np.int64)
        players = tables["current_player"]
        for place, row in enumerate(rows.tolist()):
            stream = row, players[row]
            seed = streams[stream]
            streams[stream] = derive_seed(int(seed), "search")
            # Made for each search, so that threads can share the agent.
            actions[place] = self._search(duplicate(tables[row : row + 1], 3), seed)
        return actions

    @abc.abstractmethod
    def _search(self, tables: Records, seed: np.uint64) -> int:
        """The move for `tables[0]`. The other two hold a determinization, and a rollout from it."""
