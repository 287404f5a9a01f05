"""Games and positions for the battery. Its cost is set here, in decisions and positions."""

import functools
import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pastryzoo.agents.specs import built_in_agents
from pastryzoo.envs import State
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.history import History
from pastryzoo.envs.state import table_of

GAMES_PLAYED = 4
POSITIONS = 24
STRETCH = 60
LONGEST_GAME = 100_000
"""A game with more decisions than this is taken to go on for ever."""


class Played(NamedTuple):
    seed: int
    moves: list[int]


@functools.cache
def action_kinds(game):
    return [game.action_name(action).split()[0] for action in range(game.num_actions)]


def varied_action(state, rng):
    """A kind of action first, then one of that kind, so that long runs do not crowd out the rest.

    It uses only `random()`, whose numbers are the same in every version of Python.
    """
    kinds, by_kind = action_kinds(state.game), defaultdict(list)
    for action in state.legal_actions():
        by_kind[kinds[action]].append(action)
    actions = list(by_kind.values())[int(rng.random() * len(by_kind))]
    return actions[int(rng.random() * len(actions))]


def random_action(state, rng):
    return rng.choice(state.legal_actions())


def play_out(state, rng, choose=random_action):
    """Play to the end, and return the moves."""
    moves = []
    while not state.is_over:
        moves.append(choose(state, rng))
        state.apply(moves[-1])
        assert len(moves) < LONGEST_GAME
    return moves


def _heuristic_action(game):
    agent = built_in_agents(game)["heuristic"](game, 0)
    rows, streams = np.zeros(1, np.int64), np.zeros((1, game.num_players), np.uint64)
    return lambda state, rng: int(agent.choose(table_of(state), rows, streams)[0])


@functools.cache
def games(case):
    """Whole games, shortest first. Skilled play reaches positions that random play does not."""
    game, played = case.game, []
    choosers = [random_action, varied_action]
    if "heuristic" in built_in_agents(game):
        choosers.append(_heuristic_action(game))
    for number in range(GAMES_PLAYED):
        rng = random.Random(number)
        seed = rng.getrandbits(64)
        moves = play_out(game.new_state(seed), rng, choosers[number % len(choosers)])
        played.append(Played(seed, moves))
    return sorted(played, key=lambda each: len(each.moves))


def after(state, moves):
    for action in moves:
        state.apply(action)
    return state


def without_history(state):
    """Putting a long history into words costs more than most tests do."""
    table = table_of(state)
    return State(state.game, duplicate(table), History(duplicate(table)))


@functools.cache
def _positions(case):
    played, kinds, rng = games(case), action_kinds(case.game), random.Random(0)
    moments = [(index, at) for index, each in enumerate(played) for at in range(len(each.moves))]
    rng.shuffle(moments)
    one_of_each_kind = {kinds[played[index].moves[at]]: (index, at) for index, at in moments}
    wanted = {*one_of_each_kind.values(), (0, 0), (0, len(played[0].moves))}
    wanted.update(moments[: max(POSITIONS - len(wanted), 0)])
    found = []
    for index, (seed, moves) in enumerate(played):
        state, done = case.game.new_state(seed), 0
        for at in sorted(at for which, at in wanted if which == index):
            found.append(without_history(after(state, moves[done:at])))
            done = at
    return found


def positions(case):
    """A deal, an ending, a position before each kind of action, and others at random."""
    return [state.clone() for state in _positions(case)]


def seated_positions(case):
    """Each position with one seat: in turn the one to move, and those to its left."""
    seats = case.game.num_players
    return [
        (state, (state.current_player + number) % seats)
        for number, state in enumerate(positions(case))
    ]


def stretches(case):
    """The opening, middle and ending of a game, each as its first state and its moves."""
    seed, moves = games(case)[-1]
    yield case.game.new_state(seed), moves[:STRETCH]
    for start in (len(moves) // 2, max(len(moves) - STRETCH, 0)):
        state = after(case.game.new_state(seed), moves[:start])
        yield without_history(state), moves[start : start + STRETCH]


def mid_game(case):
    """A state with a history, and the moves that follow."""
    seed, moves = games(case)[-1]
    cut = min(STRETCH, len(moves) // 2)
    return after(case.game.new_state(seed), moves[:cut]), moves[cut : cut + STRETCH]


def record(state):
    """Every byte of a position."""
    return table_of(state).tobytes()


def sight(state, seat):
    """All that a state shows one seat, and a spectator."""
    observation, mask = state.game.engine.show(table_of(state), seat)
    return {
        "observation": observation.tolist(),
        "mask": mask.tolist(),
        "dictionary": state.to_dict(seat),
        "text": state.to_text(seat),
        "history": state.history(seat),
        "spectator's text": state.to_text(),
        "spectator's history": state.history(),
    }
