"""`ismcts`: information-set Monte Carlo tree search.

The root's moves are compared by sequential halving, and those below it by `tree.select`.
"""

import functools
from typing import Any

import numpy as np

from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.guide import MOST_CANDIDATES, Guide, new_candidates, propose
from pastryzoo.agents.search.halving import Budget, sequential_halving
from pastryzoo.agents.search.rollouts import rollouts_for
from pastryzoo.agents.search.tree import ABSENT, back_up, extend, locate, new_tree, select, width_of
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import MAX_SEATS, NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_floats, scratch_ints, scratch_record
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Record, Records, Vector, uint64
from pastryzoo.envs.core.rng import RNG, new_rng

_MAX_SIMULATIONS_PER_SECOND = 200_000
"""Only for the size of a timed search's tree."""
_MAX_PATH = 128


class Ismcts(SearchAgent):
    def __init__(
        self,
        game: Game,
        seed: int | None,
        guide: Guide,
        styles: Records,
        simulations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        super().__init__(game, seed)
        self._guide, self._styles = guide, styles
        self._budget = Budget.of(simulations, seconds, guide.simulations)
        self.simulated_decisions = 0
        """A running count, for measuring speed."""

    def _search(self, tables: Records, seed: np.uint64) -> int:
        contents, guide, styles = self.game.engine.contents, self._guide, self._styles
        simulator = simulator_for(self.game.engine.rules, guide)  # type: ignore[arg-type]
        moves, budget = np.empty(MOST_CANDIDATES, np.int64), self._budget
        count = simulator.list_moves(tables, contents, styles, seed, moves)
        moves = budget.shortlist(moves[:count])
        if len(moves) == 1:
            return int(moves[0])
        tree = new_tree(int(min(budget.simulations, budget.seconds * _MAX_SIMULATIONS_PER_SECOND)))
        compare = functools.partial(
            simulator.compare, tables, contents, styles, tree, seed, guide.horizon, guide.spread
        )
        move, decisions = sequential_halving(moves, compare, budget, guide.caution)
        self.simulated_decisions += decisions
        return move


class _Seen(Record):
    keys: Vector = uint64(MAX_SEATS)
    """For each seat, a hash of the moves that it has seen since the root."""


_new_seen = scratch_record(_Seen)


class Simulator:
    """`tables` holds three records: the root, a determinization of it, and a rollout."""

    def __init__(self, rules: Rules, guide: Guide) -> None:
        policy, widen, is_secret = guide.policy, guide.widen, guide.is_secret
        steps = rollouts_for(rules, guide)  # type: ignore[arg-type]
        determinize, roll_out, evaluate = steps.determinize, steps.roll_out, steps.evaluate

        @compiled
        def list_moves(
            tables: Records, contents: Records, styles: Records, seed: Any, moves: Any
        ) -> int:
            """Write the root's candidates, the policy's move first, and return their number."""
            sample, rng, candidates = tables[1], new_rng(), new_candidates()
            if count_legal(tables[0].legal) == 1:
                moves[0] = next_legal(tables[0].legal, 0)
                return 1
            determinize(sample, tables[0], contents[0], styles[0], seed, -1, rng)
            propose(candidates, sample.legal, policy(sample, contents[0], styles[0], rng))
            widen(sample, contents[0], styles[0], rng, candidates)
            for place in range(candidates.count):
                moves[place] = candidates.moves[place]
            return candidates.count

        @compiled
        def make_move(table: Any, content: Any, seen: _Seen, move: int) -> None:
            is_public = not is_secret(table)
            for seat in range(table.num_players):
                if is_public or seat == table.current_player:
                    seen.keys[seat] = extend(seen.keys[seat], move)
            rules.apply(table, content, move)

        @compiled
        def simulate(
            table: Any,
            content: Any,
            style: Any,
            tree: Records,
            rng: RNG,
            move: int,
            horizon: int,
            spread: float,
            values: Any,
        ) -> int:
            """Make `move`, descend to a new node, roll out, and back up each seat's own value."""
            seen, widen_rng = _new_seen(), new_rng()
            places, seats = scratch_ints(_MAX_PATH), scratch_ints(_MAX_PATH)
            for seat in range(table.num_players):
                seen.keys[seat] = extend(seat, 0)
            make_move(table, content, seen, move)
            made, length, is_in_tree = 1, 0, True
            while is_in_tree and table.current_player != NOBODY and made < horizon:
                seat, move = table.current_player, policy(table, content, style, rng)
                if count_legal(table.legal) > 1:
                    node = locate(tree, extend(seen.keys[seat], -1 - move))
                    is_in_tree = node != ABSENT and length + 2 <= _MAX_PATH
                    if is_in_tree:
                        is_in_tree = tree[node].visits > 0
                        places[length], seats[length] = node, seat
                        length += 1
                    if is_in_tree and width_of(tree[node]) > 1:
                        candidates = new_candidates()
                        propose(candidates, table.legal, move)
                        # Its own RNG, so that every root move's rollout gets the same numbers.
                        widen_rng.state = extend(rng.state, made)
                        widen(table, content, style, widen_rng, candidates)
                        move, places[length] = select(tree, tree[node], candidates)
                        seats[length] = seat
                        length += places[length] != ABSENT
                make_move(table, content, seen, move)
                made += 1
            made += roll_out(table, content, style, rng, horizon - made)
            evaluate(table, content, style, spread, values)
            for step in range(length):
                back_up(tree[places[step]], values[seats[step]])
            return made

        @compiled
        def compare(
            tables: Records,
            contents: Records,
            styles: Records,
            tree: Records,
            seed: Any,
            horizon: int,
            spread: float,
            first: int,
            samples: int,
            moves: Any,
            gains: Any,
        ) -> int:
            """A `halving.Compare`, once the arguments before `first` are bound."""
            root, sample, table = tables[0], tables[1], tables[2]
            content, style = contents[0], styles[0]
            rng, values = new_rng(), scratch_floats(MAX_SEATS)
            made, baseline = 0, 0.0
            for number in range(first, first + samples):
                determinize(sample, root, content, style, seed, number, rng)
                rng_state = rng.state
                for place in range(len(moves)):
                    copy_record(table, sample)
                    rng.state = rng_state
                    made += simulate(
                        table, content, style, tree, rng, moves[place], horizon, spread, values
                    )
                    if place == 0:
                        baseline = values[root.current_player]
                    gain = values[root.current_player] - baseline
                    gains[place, 0] += gain
                    gains[place, 1] += gain * gain
            return made

        self.list_moves, self.compare = list_moves, compare


@functools.cache
def simulator_for(rules: Rules, guide: Guide) -> Simulator:
    return Simulator(rules, guide)
