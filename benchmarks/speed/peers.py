"""Other libraries' games, each driven in the fastest way that its documentation gives.

No other library has our two games, so these are different games, with other rules to compute and
other observations to write.
"""

import importlib
import importlib.util
import itertools
import random
import warnings
from typing import Any, NamedTuple

import numpy as np

from pastryzoo.benchmarks.speed.ours import aec_games
from pastryzoo.benchmarks.speed.trials import Work
from pastryzoo.envs.core.threads import usable_cores


class Peer(NamedTuple):
    name: str
    module: str
    observation_size: int = 0
    source: str = "the bench extra"
    """Of the module."""


_ENVPOOL = "pip install envpool"

CONNECT_FOUR = Peer("PettingZoo Connect Four", "pygame", 6 * 7 * 2)
PGX_CONNECT_FOUR = Peer("Pgx Connect Four", "pgx", 6 * 7 * 2)
SHARDED_CONNECT_FOUR = Peer("Pgx Connect Four, a device for each core", "pgx", 6 * 7 * 2)
LEDUC = Peer("Pgx Leduc hold'em", "pgx", 34)
SHARDED_LEDUC = Peer("Pgx Leduc hold'em, a device for each core", "pgx", 34)
# EnvPool writes both players' observations at each step.
ENVPOOL_CONNECT_FOUR = Peer("EnvPool Connect Four", "envpool", 2 * 6 * 7 * 2, _ENVPOOL)
ENVPOOL_LEDUC = Peer("EnvPool Leduc hold'em", "envpool", 2 * 34, _ENVPOOL)
HEARTS = Peer("OpenSpiel Hearts", "pyspiel")

_PGX_STEPS_A_CALL = 32_768
SIMULATIONS = 1000
"""For each move, in their search and in ours."""


def is_installed(peer: Peer) -> bool:
    return importlib.util.find_spec(peer.module) is not None


def connect_four() -> Work:
    """`env()`, which like ours checks the order of calls and the legality of moves."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        module = importlib.import_module("pettingzoo.classic.connect_four.connect_four")
    return aec_games(module.env())


def pgx_steps(name: str, games: int, devices: int) -> Work:
    """Random actions, steps and restarts, many in one jitted call, shared among CPU devices.

    On one device, XLA chooses how many cores to use, and leaves them partly idle.
    """
    jax = importlib.import_module("jax")
    # Importing Pgx starts JAX, after which this cannot change.
    jax.config.update("jax_num_cpu_devices", usable_cores())
    env = importlib.import_module("pgx").make(name)
    helpers = importlib.import_module("pgx.experimental")
    step_all = jax.vmap(helpers.auto_reset(env.step, env.init))

    steps, devices = min(max(_PGX_STEPS_A_CALL // games, 2), 256), min(devices, games)
    share = games // devices

    def advance_once(carried: tuple[Any, Any], _: None) -> tuple[tuple[Any, Any], None]:
        state, key = carried
        key, for_actions, for_steps = jax.random.split(key, 3)
        actions = helpers.act_randomly(for_actions, state.legal_action_mask)
        return (step_all(state, actions, jax.random.split(for_steps, share)), key), None

    advance = jax.jit(
        lambda carried: jax.lax.scan(advance_once, carried, None, steps)[0], donate_argnums=0
    )
    begin = jax.jit(lambda key: (jax.vmap(env.init)(jax.random.split(key, share)), key))
    shards = [
        begin(jax.device_put(jax.random.PRNGKey(seed), device))
        for seed, device in enumerate(jax.devices("cpu")[:devices])
    ]

    def step() -> int:
        # A call returns at once, so the devices run side by side.
        shards[:] = jax.block_until_ready([advance(shard) for shard in shards])
        return steps * share * devices

    return step


def envpool_steps(name: str, games: int, cores: int) -> Work:
    """Asynchronous, with half the games at a time. Python keeps one core, to draw the actions."""
    pool = importlib.import_module("envpool").make(
        name,
        env_type="gymnasium",
        num_envs=games,
        batch_size=games // 2,
        num_threads=max(cores - 1, 1),
        seed=0,
    )
    pool.async_reset()
    info, rng = pool.recv()[-1], np.random.default_rng(0)

    def step() -> int:
        nonlocal info
        masks = info["legal_action_mask"]
        pool.send((masks + rng.random(masks.shape)).argmax(axis=1), info["env_id"])
        info = pool.recv()[-1]
        # A restart takes a step of its own, which is no move.
        return int(np.count_nonzero(info["elapsed_step"]))

    return step


def hearts_searches() -> Work:
    """Decisions that OpenSpiel's C++ ISMCTS simulates, with one random roll-out each time."""
    pyspiel = importlib.import_module("pyspiel")
    game, rng, states = pyspiel.load_game("hearts"), random.Random(0), []
    for _ in range(10):
        state, decisions = game.new_initial_state(), []
        while not state.is_terminal():
            if not state.is_chance_node():
                decisions.append(state.clone())
            state.apply_action(rng.choice(state.legal_actions()))
        # Every simulation runs to the end of the hand, whose length is fixed.
        states += [(state, len(decisions) - made) for made, state in enumerate(decisions)]
    rng.shuffle(states)
    # Only the tricks: the bot crashes the process on some positions where cards are being passed.
    positions = itertools.cycle(
        (state, left) for state, left in states if left <= 52 and len(state.legal_actions()) > 1
    )
    bot = pyspiel.ISMCTSBot(0, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, SIMULATIONS)

    def search() -> int:
        state, decisions_left = next(positions)
        bot.step(state)
        return int(SIMULATIONS * decisions_left)

    return search
