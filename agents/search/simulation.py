"""The compiled part of `ismcts`: one simulation after another, down the tree and on by policy."""

import functools
from typing import Any

from pastryzoo.agents.search.guide import Guide, new_candidates, propose
from pastryzoo.agents.search.rollouts import playouts_for
from pastryzoo.agents.search.tree import ABSENT, credit, extend, locate, select, width_of
from pastryzoo.envs.core.contract import MAX_SEATS, NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_floats, scratch_ints, scratch_record
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Record, Records, Vector, uint64
from pastryzoo.envs.core.rng import RNG, new_rng

_LONGEST_TRAIL = 128


class _Seen(Record):
    keys: Vector = uint64(MAX_SEATS)
    """For each seat, a hash of the moves that it has seen since the root."""


_new_seen = scratch_record(_Seen)


class Simulator:
    """`tables` holds three records: the root, a world drawn from it, and one to play in."""

    def __init__(self, rules: Rules, guide: Guide) -> None:
        policy, widen, is_secret = guide.policy, guide.widen, guide.is_secret
        playouts = playouts_for(rules, guide)  # type: ignore[arg-type]
        imagine, play_on, judge = playouts.imagine, playouts.play_on, playouts.judge

        @compiled
        def list_moves(
            tables: Records, contents: Records, styles: Records, seed: Any, moves: Any
        ) -> int:
            """Write the root's candidates, the policy's move first, and return their number."""
            world, rng, candidates = tables[1], new_rng(), new_candidates()
            if count_legal(tables[0].legal) == 1:
                moves[0] = next_legal(tables[0].legal, 0)
                return 1
            imagine(world, tables[0], contents[0], styles[0], seed, -1, rng)
            propose(candidates, world.legal, policy(world, contents[0], styles[0], rng))
            widen(world, contents[0], styles[0], rng, candidates)
            for place in range(candidates.count):
                moves[place] = candidates.moves[place]
            return candidates.count

        @compiled
        def make_move(table: Any, content: Any, seen: _Seen, move: int) -> None:
            is_open = not is_secret(table)
            for seat in range(table.num_players):
                if is_open or seat == table.current_player:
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
            """Make `move`, descend to a new node, play on, and credit each seat's own return."""
            seen, aside = _new_seen(), new_rng()
            places, seats = scratch_ints(_LONGEST_TRAIL), scratch_ints(_LONGEST_TRAIL)
            for seat in range(table.num_players):
                seen.keys[seat] = extend(seat, 0)
            make_move(table, content, seen, move)
            made, length, is_in_tree = 1, 0, True
            while is_in_tree and table.current_player != NOBODY and made < horizon:
                seat, move = table.current_player, policy(table, content, style, rng)
                if count_legal(table.legal) > 1:
                    node = locate(tree, extend(seen.keys[seat], -1 - move))
                    is_in_tree = node != ABSENT and length + 2 <= _LONGEST_TRAIL
                    if is_in_tree:
                        is_in_tree = tree[node].visits > 0
                        places[length], seats[length] = node, seat
                        length += 1
                    if is_in_tree and width_of(tree[node]) > 1:
                        candidates = new_candidates()
                        propose(candidates, table.legal, move)
                        # Other rng, or the policy's would fall out of step between root moves.
                        aside.state = extend(rng.state, made)
                        widen(table, content, style, aside, candidates)
                        move, places[length] = select(tree, tree[node], candidates)
                        seats[length] = seat
                        length += places[length] != ABSENT
                make_move(table, content, seen, move)
                made += 1
            made += play_on(table, content, style, rng, horizon - made)
            judge(table, content, style, spread, values)
            for step in range(length):
                credit(tree[places[step]], values[seats[step]])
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
            first_world: int,
            worlds: int,
            moves: Any,
            gains: Any,
        ) -> int:
            """Simulate every move in each world, with the same rng. Returns the decisions made.

            A row of `gains` sums what a move returned above the first move, and its square.
            """
            root, world, table = tables[0], tables[1], tables[2]
            content, style = contents[0], styles[0]
            rng, values = new_rng(), scratch_floats(MAX_SEATS)
            made, baseline = 0, 0.0
            for number in range(first_world, first_world + worlds):
                imagine(world, root, content, style, seed, number, rng)
                luck = rng.state
                for place in range(len(moves)):
                    copy_record(table, world)
                    rng.state = luck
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
