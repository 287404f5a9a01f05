"""The compiled part of `champion`: the network plays every seat, and judges where that leads."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.network.decisions import encoders_for
from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.forward import Network, Workspace, forward, pick, value_of
from pastryzoo.envs.core.contract import NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record
from pastryzoo.envs.core.kernels import MARGIN, WIN, kernels_for
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import RESAMPLE_STREAM, RNG, new_rng, random_bits, seed_rng

TakeBack = Callable[[Any, Any], None]

_LONGEST_TURN = 16
"""A solo game never hands the move over, so that many decisions count as a turn."""


class SearchContext(NamedTuple):
    network: Network
    work: Workspace
    inputs: NDArray[np.float32]
    terms: Records
    win_reward: float
    margin_reward: float
    turns: int
    """A simulation ends when the move has come back to the seat this often."""
    temperature: float


@compiled
def take_nothing_back(table: Any, content: Any) -> None:
    return


@functools.cache
def comparer_for(rules: Rules, encoding: Encoding, take_back: TakeBack) -> Callable[..., int]:
    encode_table = encoders_for(rules, encoding).encode_table  # type: ignore[arg-type]
    total_reward = kernels_for(rules).total_reward  # type: ignore[arg-type]

    @compiled
    def play_on(
        table: Any,
        content: Any,
        context: SearchContext,
        rng: RNG,
        seat: int,
        turns: int,
        is_blind: bool,
    ) -> tuple[float, int]:
        """Play until the seat has had the move back `turns` times, and has a choice to make.

        Returns all the reward that it can then expect, and the decisions made. With `is_blind`,
        it stops as soon as the seat is to move, and judges nothing.
        """
        made, run, luck, terms = 0, 0, random_bits(rng), context.terms[0]
        mover, handovers = seat, 0
        while table.current_player != NOBODY and not (is_blind and table.current_player == seat):
            if table.current_player != mover or run == _LONGEST_TURN:
                mover, run, handovers = table.current_player, 0, handovers + 1
                turns -= mover == seat
                # New rng, so that a longer turn does not put the later ones out of step.
                seed_rng(rng, luck, mover, handovers)
            move = next_legal(table.legal, 0)
            if count_legal(table.legal) > 1:
                encode_table(table, content, context.inputs, terms)
                listed = terms.listed[: terms.count]
                forward(context.network, context.work, context.inputs, listed, table.legal[:])
                if turns <= 0 and mover == seat:
                    break
                move = pick(context.work, table.legal[:], context.temperature, rng)[0]
            rules.apply(table, content, move)
            made, run = made + 1, run + 1
        earned = context.margin_reward * total_reward(table, content, MARGIN, seat)
        if table.current_player == NOBODY:
            return earned + context.win_reward * total_reward(table, content, WIN, seat), made
        return earned + value_of(context.network, context.work), made

    @compiled
    def compare(
        tables: Records,
        contents: Records,
        context: SearchContext,
        seed: Any,
        first_world: int,
        worlds: int,
        moves: Any,
        gains: Any,
    ) -> int:
        """A `racing.Compare`. `tables` holds the root, a world drawn from it and one to play in."""
        root, world, table, content = tables[0], tables[1], tables[2], contents[0]
        seat, rng, decisions = root.current_player, new_rng(), 0
        for number in range(first_world, first_world + worlds):
            seed_rng(rng, seed, RESAMPLE_STREAM, number)
            copy_record(world, root)
            rules.resample(world, content, seat, rng)
            take_back(world, content)
            luck, baseline = rng.state, 0.0
            # The first pass makes the moves that were taken back. One call keeps the code small.
            for place in range(-1, len(moves)):
                rng.state = luck + np.uint64(place < 0)
                if place >= 0:
                    copy_record(table, world)
                    rules.apply(table, content, moves[place])
                playing = tables[1 if place < 0 else 2]
                worth, made = play_on(
                    playing, content, context, rng, seat, context.turns, place < 0
                )
                baseline, decisions = worth if place == 0 else baseline, decisions + made
                if place > 0:
                    gains[place, 0] += worth - baseline
                    gains[place, 1] += (worth - baseline) ** 2
        return decisions

    return compare
