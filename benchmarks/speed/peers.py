"""Other libraries' games, each driven in the fastest way that its documentation gives.

No other library has our two games, so these are different games, with other rules to compute and
other observations to write.
"""

import importlib
import importlib.util
import itertools
import random
import warnings
from typing import Any

from pastryzoo.benchmarks.speed.ours import aec_games
from pastryzoo.benchmarks.speed.trials import Work

CONNECT_FOUR = "PettingZoo Connect Four"
LEDUC = "Pgx Leduc hold'em"
HEARTS = "OpenSpiel Hearts"

OBSERVATION_SIZES = {CONNECT_FOUR: 6 * 7 * 2, LEDUC: 34}
MODULES = {CONNECT_FOUR: "pygame", LEDUC: "pgx", HEARTS: "pyspiel"}
_LEDUC_STEPS_A_CALL = 32_768
SIMULATIONS = 1000
"""For each move, in their search and in ours."""


def is_installed(peer: str) -> bool:
    return importlib.util.find_spec(MODULES[peer]) is not None


def connect_four() -> Work:
    """`env()`, which like ours checks the order of calls and the legality of moves."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        module = importlib.import_module("pettingzoo.classic.connect_four.connect_four")
    return aec_games(module.env())


def leduc(games: int) -> Work:
    """Random actions, steps and restarts, many in one jitted call."""
    jax, pgx = importlib.import_module("jax"), importlib.import_module("pgx")
    helpers = importlib.import_module("pgx.experimental")
    env = pgx.make("leduc_holdem")
    step_all = jax.vmap(helpers.auto_reset(env.step, env.init))

    steps = min(max(_LEDUC_STEPS_A_CALL // games, 2), 256)

    def advance_once(carried: tuple[Any, Any], _: None) -> tuple[tuple[Any, Any], None]:
        state, key = carried
        key, for_actions, for_steps = jax.random.split(key, 3)
        actions = helpers.act_randomly(for_actions, state.legal_action_mask)
        return (step_all(state, actions, jax.random.split(for_steps, games)), key), None

    advance = jax.jit(
        lambda carried: jax.lax.scan(advance_once, carried, None, steps)[0], donate_argnums=0
    )
    # Ours run on the CPU, so this does too, on as many cores as XLA chooses to use.
    key = jax.device_put(jax.random.PRNGKey(0), jax.devices("cpu")[0])
    carried = jax.jit(jax.vmap(env.init))(jax.random.split(key, games)), key

    def step() -> int:
        nonlocal carried
        carried = jax.block_until_ready(advance(carried))
        return steps * games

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
