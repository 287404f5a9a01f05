"""Whole games among styles of one heuristic, without leaving compiled code."""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.agents.policies import Policy
from pastryzoo.envs.core.contract import NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.kernels import MARGIN, kernels_for
from pastryzoo.envs.core.legal import is_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import AGENT_STREAM, new_rng, seed_rng


@functools.cache
def player_for(rules: Rules, policy: Policy) -> Callable[..., bool]:
    kernels = kernels_for(rules)  # type: ignore[arg-type]
    deal, win_share, total_reward = kernels.deal, kernels.win_share, kernels.total_reward

    @compiled
    def play(
        tables: Records, contents: Records, styles: Records, seeds: Any, seating: Any, results: Any
    ) -> bool:
        """Play a game for each seed, with `styles[seating[game, seat]]` at each seat.

        A row of `results` gets the share of the win and the lead of the seat that has style 0.
        False if a style made an illegal move.
        """
        table, content, rng = tables[0], contents[0], new_rng()
        for game in range(len(seeds)):
            deal(table, content, seeds[game])
            seed_rng(rng, seeds[game], AGENT_STREAM, 0)
            while table.current_player != NOBODY:
                action = policy(table, content, styles[seating[game, table.current_player]], rng)
                if not is_legal(table.legal, action):
                    return False
                rules.apply(table, content, action)
            for seat in range(table.num_players):
                if seating[game, seat] == 0:
                    results[game, 0] = win_share(table, content, seat)
                    results[game, 1] = total_reward(table, content, MARGIN, seat)
        return True

    return play
