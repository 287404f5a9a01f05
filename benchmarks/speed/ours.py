"""The work that is timed for pastryzoo's own games."""

import functools
import itertools
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from pastryzoo.agents import make_agent
from pastryzoo.agents.search.ismcts import Ismcts
from pastryzoo.benchmarks.speed.trials import Work
from pastryzoo.envs import Batch, Game, View
from pastryzoo.envs.batch import tables_of
from pastryzoo.envs.core.contract import NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import random_legal
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import AGENT_STREAM, new_rng, seed_rng
from pastryzoo.envs.util.seeds import derive_seeds

_SPREAD_GAMES = 256
_SPREAD_STEPS = 3000
_PLAYOUTS = 32


def aec_games(env: Any) -> Work:
    """Whole games of random legal play through any PettingZoo env with masks."""
    draw, seeds = random.Random(0).random, itertools.count()

    def play() -> int:
        env.reset(seed=next(seeds))
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(legal[int(draw() * len(legal))])
                steps += 1
        return steps

    return play


@functools.cache
def _games_in_progress(game: Game) -> Records:
    """Games at every stage. New deals all take the same branches, and so run faster."""
    batch = game.batch(_SPREAD_GAMES, seed=0, copy=False)
    batch.reset()
    tables = tables_of(batch)
    kept = np.empty((_SPREAD_GAMES * 16), tables.dtype)
    for step in range(_SPREAD_STEPS):
        batch.step(batch.random_actions())
        for place in range(
            len(kept) * step // _SPREAD_STEPS, len(kept) * (step + 1) // _SPREAD_STEPS
        ):
            kept[place] = tables[place % _SPREAD_GAMES]
    return np.random.default_rng(0).permutation(kept)


def _batch_in_progress(game: Game, games: int, **settings: Any) -> Batch:
    batch = game.batch(games, seed=0, **{"copy": False, **settings})
    batch.reset()
    in_progress = _games_in_progress(game)
    tables_of(batch)[:] = in_progress[np.arange(games) % len(in_progress)]
    return batch


def batch_steps(game: Game, games: int, threads: int, **settings: Any) -> Work:
    batch = _batch_in_progress(game, games, threads=threads, **settings)

    def step() -> int:
        batch.step(batch.random_actions())
        return games

    return step


def steps_with_full_state(game: Game, games: int, threads: int) -> Work:
    batch = _batch_in_progress(game, games, threads=threads)
    full_state = batch.full_state()

    def step() -> int:
        batch.step(batch.random_actions())
        batch.full_state(out=full_state)
        return games

    return step


def array_fills(game: Game, games: int, dtype: str = "float32") -> Work:
    """Only writing the arrays that a step hands out."""
    arrays = [array.view(np.uint8) for array in game.batch(games, seed=0, dtype=dtype).reset()]

    def fill() -> int:
        for array in arrays:
            array.fill(0)
        return games

    return fill


def limit(game: Game, games: int, dtype: str) -> Work:
    """The rules alone, plus filling a batch's arrays once for every `games` moves."""
    play, fill, unfilled = playouts(game), array_fills(game, games, dtype), 0

    def play_and_fill() -> int:
        nonlocal unfilled
        moves = play()
        unfilled += moves
        while unfilled >= games:
            unfilled -= fill()
        return moves

    return play_and_fill


@functools.cache
def _play_out_for(rules: Rules) -> Callable[[Records, Records], int]:
    @compiled
    def play_out(tables: Records, contents: Records) -> int:
        rng, decisions = new_rng(), 0
        for row in range(len(tables)):
            table = tables[row]
            seed_rng(rng, table.seed, AGENT_STREAM, 0)
            while table.current_player != NOBODY:
                rules.apply(table, contents[0], random_legal(table.legal, rng))
                decisions += 1
        return decisions

    return play_out


def playouts(game: Game) -> Work:
    """Whole random games, deal included, with no observations."""
    engine, rounds = game.engine, itertools.count()
    play_out = _play_out_for(engine.rules)  # type: ignore[arg-type]
    return lambda: play_out(engine.deal(derive_seeds(_PLAYOUTS, next(rounds))), engine.contents)


def searches(game: Game, spec: str = "ismcts") -> Work:
    """Decisions that an `ismcts` agent simulates, at positions from games among heuristics."""
    agent, heuristic = make_agent(spec, game, 0), make_agent("heuristic", game, 0)
    assert isinstance(agent, Ismcts)
    seeds = itertools.count()
    views: list[View] = []
    while len(views) < 1000:
        state = game.new_state(next(seeds))
        while not state.is_over:
            views.append(state.view(state.current_player))
            state.apply(heuristic.act(views[-1]))
    random.Random(0).shuffle(views)
    positions = itertools.cycle(views)

    def search() -> int:
        before = agent.simulated_decisions
        while agent.simulated_decisions == before:
            agent.act(next(positions))
        return agent.simulated_decisions - before

    return search
