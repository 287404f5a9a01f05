"""Filling the compile cache, by making a little use of every part of a game."""

import importlib.util
import logging
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from pathlib import Path
from typing import Any

import numpy as np

from pastryzoo.agents import make_agent, make_encoding, save_weights
from pastryzoo.agents.network import NetworkAgent
from pastryzoo.agents.network.encoding import encodings_for
from pastryzoo.agents.network.factories import search_over
from pastryzoo.agents.specs import built_in_agents
from pastryzoo.agents.vector import SingleAgentVectorEnv
from pastryzoo.benchmarks import measure_balance, play_match
from pastryzoo.benchmarks.execution.workers import Progress, process_pool
from pastryzoo.envs import Game, View, load
from pastryzoo.envs.core.jit import cache

Use = Callable[[Game, Path], None]
"""It is given an empty folder for its files."""

_DTYPES = ("float32", "uint8")
_GAMES_FOR_TWO_THREADS = 512
_SIMULATIONS = 8


def compile_games(names: Sequence[str], processes: int, progress: Progress) -> None:
    # The slowest come first. Uses of one game share much code, and would wait for each other.
    uses: list[Use] = [_networks, _matches, _states, _searches, _batches, _environments]
    if importlib.util.find_spec("sb3_contrib"):
        uses.insert(2, _training)
    tasks = [(use, name) for use in uses for name in names]
    progress(0, len(tasks))
    # These processes are to start no compile workers of their own.
    with process_pool(min(processes, len(tasks)), variables={"NUMBA_NUM_THREADS": "1"}) as pool:
        futures = [pool.submit(_run, *task) for task in tasks]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            progress(done, len(tasks))


def _run(use: Use, name: str) -> None:
    # The bar explains the wait, and a cache that cannot be written is an error here.
    logging.disable(logging.WARNING)
    game = load(name)
    game.new_state(0)  # So that such a cache is refused at once.
    if not cache.write_errors:
        with tempfile.TemporaryDirectory() as folder:
            use(game, Path(folder))
    if cache.write_errors:
        raise OSError(cache.write_errors[0])


def _states(game: Game, folder: Path) -> None:
    state = game.new_state(0)
    state.apply(state.legal_actions()[0])
    state.observe(0), state.full_state(), state.events(0), state.history()
    state.resample(0, 0), state.returns(), state.to_dict(0), state.to_text()
    game.state_from_dict(state.to_dict())


def _batches(game: Game, folder: Path) -> None:
    for dtype in _DTYPES:
        for threads in (1, 2):
            batch = game.batch(_GAMES_FOR_TWO_THREADS, 0, threads=threads, dtype=dtype, history=1)
            batch.reset(), batch.reset(), batch.step(batch.random_actions())
            batch.observe(0), batch.full_state(), batch.events(0), batch.resample(0)


def _environments(game: Game, folder: Path) -> None:
    for dtype in _DTYPES:
        env = SingleAgentVectorEnv(game.versioned_name, dtype=dtype, max_episode_steps=1)
        env.reset(seed=0)
        env.step(env.action_masks().argmax(axis=1))


def _matches(game: Game, folder: Path) -> None:
    # Luck correction has other code for `greedy`, whose policy it does not know.
    for spec in built_in_agents(game).keys() & {"random", "heuristic", "greedy", "equilibrium"}:
        agents = [spec, *["random"] * (game.num_players - 1)]
        play_match(game, agents, games=1, correct_luck=True)
    if game.parts.picks:
        measure_balance(game, agent="random", games=2)


def _searches(game: Game, folder: Path) -> None:
    # A whole game, since a guide may leave some kinds of decision unsearched.
    for spec in ("greedy", f"ismcts:simulations={_SIMULATIONS}"):
        play_match(game, [spec, *["random"] * (game.num_players - 1)], games=1)


def _networks(game: Game, folder: Path) -> None:
    view, path = _first_choice(game), folder / "blank.safetensors"
    for name in reversed(encodings_for(game)):
        encoding, tensors = make_encoding(game, name), dict[str, Any]()
        for stack, outputs in (("policy", encoding.num_outputs), ("value", 1)):
            tensors[f"{stack}.0.weight"] = np.zeros((encoding.num_inputs, outputs))
            tensors[f"{stack}.0.bias"] = np.zeros(outputs)
        save_weights(path, encoding, tensors)
        network = make_agent(str(path), game, 0)
        assert isinstance(network, NetworkAgent)
        network.act(view), network.assess(view)
        for rivals in (None, ("random", make_agent("random", game, 0))):
            search_over(game, 0, (name, network), rivals, _SIMULATIONS, None).act(view)
        for dtype in _DTYPES:
            step = game.batch(1, 0, dtype=dtype).reset()
            encoding.encode(step.observation, step.action_mask)[:].terms()


def _training(game: Game, folder: Path) -> None:
    from pastryzoo.training import train

    # With a teacher that the compiled loop cannot play, the learner goes move by move.
    teachers = {"random": 0, "greedy": 1}
    for encoding in reversed(encodings_for(game)):
        for teacher, imitation in teachers.items():
            out = folder / f"{encoding} {teacher}"
            train(
                game.versioned_name,
                out,
                encoding=encoding,
                teacher=teacher,
                imitation=imitation,
                steps=2,
                games=1,
                threads=1,
            )


def _first_choice(game: Game) -> View:
    """Agents make a forced move without their compiled code."""
    state = game.new_state(0)
    while len(actions := state.legal_actions()) == 1:
        state.apply(actions[0])
    return state.view(state.current_player)
