"""The measure behind `correct_luck`: corrected win rates, and what corrected them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent
from pastryzoo.agents.baselines import PolicyAgent, RandomAgent
from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.runner.entrants import Interface
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.luck.regression import corrected_shares
from pastryzoo.benchmarks.luck.sampling import SAMPLES, LuckSampler, RecordedGames
from pastryzoo.benchmarks.luck.values import COLUMNS
from pastryzoo.benchmarks.results import LuckCorrection
from pastryzoo.benchmarks.stats.intervals import Values
from pastryzoo.benchmarks.stats.measures import threads_for
from pastryzoo.benchmarks.stats.outcomes import PlayedGames

_KNOWN = (RandomAgent, PolicyAgent, NetworkAgent)
"""They are quick to ask, remember nothing, and run no code of the user's."""


class LuckMeasure:
    name = "luck"
    columns = COLUMNS

    def __init__(self, contest: Contest, workers: int | None = 1) -> None:
        self._schedule, self._threads = contest.schedule, threads_for(workers)
        self._policies: dict[int, BuiltInAgent] = {}
        for number, entrant in enumerate(contest.entrants):
            is_built_in = entrant.interface is Interface.TABLES
            if is_built_in and type(agent := entrant.build(contest.game, 0)) in _KNOWN:
                self._policies[number] = agent  # type: ignore[assignment]
        self._sampler = LuckSampler(contest.game, self._policies)
        self._latest: tuple[PlayedGames, Values] | None = None

    def per_game(self, seeds: NDArray[np.uint64], block: Block) -> Values:
        lineups = self._schedule.lineups(block.numbers)
        agent_seeds = self._schedule.agent_seeds(block.numbers)
        games = RecordedGames(seeds, lineups, agent_seeds, block.lengths, block.moves)
        return self._sampler.luck(games, self._threads)

    def shares(self, played: PlayedGames) -> Values:
        """The corrected `win_shares`. No more games may be added to `played`."""
        if not self._latest or self._latest[0] is not played:
            arrays = played.lineups, played.tables, played.win_shares, played.measured[self.name]
            self._latest = played, corrected_shares(*arrays)
        return self._latest[1]

    def agent_fields(self, played: PlayedGames, agent: int) -> dict[str, Any]:
        held = played.lineups == agent
        value, low, high = played.win_rate(self.shares(played) * held, held)
        # The rate itself is not cut off at 0 or 1, which would bias it.
        return {"corrected_win_rate": value, "corrected_ci": (min(low, 1.0), max(high, 0.0))}

    def result_fields(self, played: PlayedGames, names: Sequence[str]) -> dict[str, Any]:
        known = tuple(dict.fromkeys(names[number] for number in self._policies))
        return {"luck": LuckCorrection(self._sampler.values.name, SAMPLES, known)}
