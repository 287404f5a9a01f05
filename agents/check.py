"""`check_game`: the conformance checks of a game, and of the built-in agents that play it."""

import functools
import inspect
import random
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from pastryzoo.agents.base import BuiltInAgent
from pastryzoo.agents.specs import built_in_agents, make_agent
from pastryzoo.envs import Game, State
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.kit.check.harness import Harness, Policy, expect, record
from pastryzoo.envs.kit.check.runner import Result, run_checks
from pastryzoo.envs.state import table_of
from pastryzoo.envs.util.checks import WrongTypeError

__all__ = ["check_game"]

_SIMULATIONS = 8


def check_game(game: Game) -> None:
    """Run the checks of `pastryzoo check`, and raise an `AssertionError` that lists any failures.

    :param game: A game from `load`. Only its own player count and options are checked.
    """
    if not isinstance(game, Game):
        raise WrongTypeError(f"check_game needs a game from load(), not {game!r}")
    if failures := [f"{each.check}: {each.fault}" for each in results(game) if each.fault]:
        raise AssertionError("\n".join(failures))


def results(game: Game) -> Iterator[Result]:
    """Each check's result, as soon as it is known."""
    return run_checks(game, skilled_policies(game), [CHECKS])


def skilled_policies(game: Game) -> list[Policy]:
    """Skilled play reaches positions that random play does not."""
    return [_heuristic_action] if game.parts.heuristic else []


def _heuristic_action(state: State, rng: random.Random) -> int:
    rows, streams = np.zeros(1, np.int64), np.zeros((1, state.game.num_players), np.uint64)
    return int(_agent("heuristic", state.game).choose(table_of(state), rows, streams)[0])


@functools.cache
def _agent(spec: str, game: Game) -> BuiltInAgent:
    return cast(BuiltInAgent, make_agent(spec, game, seed=0))


def agent_specs(game: Game) -> Iterator[tuple[str, bool]]:
    """Each built-in agent's spec, and whether it searches. If so, it gets a small budget."""
    for name, factory in built_in_agents(game).items():
        searches = "simulations" in inspect.signature(factory).parameters
        yield (f"{name}:simulations={_SIMULATIONS}" if searches else name), searches


def choices(
    agent: BuiltInAgent, states: Sequence[State], rows: Sequence[int] | None = None
) -> list[int]:
    """The agent's action in each of `states[rows]`, with the same chance at every call."""
    stored = b"".join(map(record, states))
    tables = np.frombuffer(bytearray(stored), agent.game.engine.table.dtype)
    streams = np.arange(len(states) * agent.game.num_players, dtype=np.uint64)
    chosen = np.array(range(len(states)) if rows is None else rows, np.int64)
    actions: list[int] = agent.choose(tables, chosen, streams.reshape(len(states), -1)).tolist()
    expect(tables.tobytes() == stored, "the agent changes the position that it is given")
    return actions


def agents_are_legal_and_blind(harness: Harness) -> None:
    in_play = [each for each in harness.traced_positions() if not each[1].is_over]
    for spec, searches in agent_specs(harness.game):
        agent, asked = _agent(spec, harness.game), in_play[:: 6 if searches else 1]
        states, actions = [state for _, state in asked], []
        for row, (played, state) in enumerate(asked):
            harness.visit(*played)
            harness.trace(f"ask {spec}")
            actions += choices(agent, states, [row])
            expect(actions[row] in state.legal_actions(), f"{spec} makes an illegal move")
        samples = [state.resample(state.current_player, seed=7) for state in states]
        for row, action in enumerate(choices(agent, samples)):
            if action != actions[row]:
                harness.visit(*asked[row][0])
                is_alone = choices(agent, samples, [row]) == [action]
                expect(is_alone, f"{spec}'s move depends on the other games in its batch")
                expect(False, f"leak: {spec} reads a hidden fact: it moves otherwise in a sample")


def agents_stay_so_through_play(harness: Harness) -> None:
    game, rows = harness.game, np.arange(8)
    for spec in [spec for spec, searches in agent_specs(game) if not searches]:
        agent, batch = _agent(spec, game), game.batch(len(rows), seed=0, copy=False)
        streams = np.zeros((len(rows), game.num_players), np.uint64)
        batch.reset()
        for step in range(150 * harness.effort):
            harness.trace([f"batch({len(rows)}, seed=0), then {step} steps of {spec}"])
            if step % 10 == 0:
                states = [batch.state(row) for row in rows.tolist()]
                samples = [state.resample(state.current_player, step) for state in states]
                is_blind = choices(agent, samples) == choices(agent, states)
                expect(
                    is_blind, f"leak: {spec} reads a hidden fact: it moves otherwise in a sample"
                )
            batch.step(agent.choose(tables_of(batch), rows, streams))


CHECKS = (agents_are_legal_and_blind, agents_stay_so_through_play)
