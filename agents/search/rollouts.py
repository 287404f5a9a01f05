"""The steps of one simulation: sample the hidden state, roll out, evaluate."""

import functools
import math
from typing import Any

from pastryzoo.agents.search.guide import Guide
from pastryzoo.envs.core.contract import MAX_SEATS, NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_floats
from pastryzoo.envs.core.kernels import kernels_for
from pastryzoo.envs.core.rng import RESAMPLE_STREAM, RNG, seed_rng

# A bare win or loss is too noisy to tell close moves apart, and says nothing in a game that is
# as good as decided. So a value also holds the lead, and a finished game's value depends
# on the margin as well as on the result.
_LEAD_WEIGHT = 0.1
_RESULT_WEIGHT = 0.2


class Rollouts:
    """Compiled functions on records, bound to one game's rules and guide."""

    def __init__(self, rules: Rules, guide: Guide) -> None:
        policy, redecide, is_settled = guide.policy, guide.redecide, guide.is_settled
        win_share = kernels_for(rules).win_share  # type: ignore[arg-type]

        @compiled
        def count_scores(table: Any, content: Any, style: Any, points: Any) -> None:
            for side in range(content.num_sides):
                points[side] = rules.score(table, content, side)

        estimate_points = guide.evaluate or count_scores

        @compiled
        def determinize(
            sample: Any, table: Any, content: Any, style: Any, seed: Any, number: int, rng: RNG
        ) -> None:
            """Write into `sample` the seed's determinization `number`, for the seat to move."""
            seed_rng(rng, seed, RESAMPLE_STREAM, number)
            copy_record(sample, table)
            rules.resample(sample, content, table.current_player, rng)
            redecide(sample, content, style, rng)

        @compiled
        def roll_out(table: Any, content: Any, style: Any, rng: RNG, decisions: int) -> int:
            """Follow the policy for that many decisions, and on to a settled position."""
            made = 0
            while table.current_player != NOBODY and (made < decisions or not is_settled(table)):
                rules.apply(table, content, policy(table, content, style, rng))
                made += 1
            return made

        @compiled
        def evaluate(table: Any, content: Any, style: Any, spread: float, values: Any) -> None:
            """Write each seat's value: its estimated win probability, and a bonus for its lead."""
            sides, is_over = content.num_sides, table.current_player == NOBODY
            points, odds = scratch_floats(MAX_SEATS), scratch_floats(MAX_SEATS)
            if is_over:
                count_scores(table, content, style, points)
            else:
                estimate_points(table, content, style, points)
            most, mean, all_odds = points[0], 0.0, 0.0
            for side in range(sides):
                most = max(most, points[side])
                mean += points[side] / sides
            for side in range(sides):
                odds[side] = math.exp((points[side] - most) / spread)
                all_odds += odds[side]
            for seat in range(content.num_players):
                share = odds[seat] / all_odds
                if is_over:
                    share += _RESULT_WEIGHT * (win_share(table, content, seat) - share)
                values[seat] = share + _LEAD_WEIGHT * (points[seat] - mean) / spread

        self.determinize, self.roll_out, self.evaluate = determinize, roll_out, evaluate


@functools.cache
def rollouts_for(rules: Rules, guide: Guide) -> Rollouts:
    return Rollouts(rules, guide)
