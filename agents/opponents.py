"""A learner's opponents: from specs to players."""

import reprlib
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from pastryzoo.agents.runner.entrants import enter
from pastryzoo.agents.runner.games import CALLER, Rows
from pastryzoo.agents.runner.players import Player, player_for
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError


def seat_opponents(
    specs: str | Sequence[str], game: Game, num_games: int
) -> tuple[list[Player], Rows]:
    """The players, and the lineup counted from the learner's seat.

    `specs` is one for all rivals, or one for each, starting with the seat after the learner's.
    """
    rivals = game.num_players - 1
    if isinstance(specs, str):
        distinct, specs = [specs], [specs] * rivals
    elif isinstance(specs, Sequence) and all(isinstance(spec, str) for spec in specs):
        distinct = list(dict.fromkeys(specs))
    else:
        raise WrongTypeError(
            'opponents must be an agent spec such as "heuristic" or "my_bots:Bold", '
            f"or a list of them, not {reprlib.repr(specs)}"
        )
    if len(specs) != rivals:
        raise ValueError(
            f"with num_players={game.num_players}, a list of opponents must have length {rivals}, "
            f"not {len(specs)}"
        )
    entrants = enter(game, distinct, is_run=False)
    players = [player_for(each, is_one_game=num_games == 1, is_shared=True) for each in entrants]
    return players, np.array([CALLER, *map(distinct.index, specs)])


# Pickles of release 0.1.0 name these three. `LearnerGames` makes players of what they hold.
_Batched = _Viewing = SimpleNamespace


def _opponent(spec: str, game: Game, holds: Any, num_games: int) -> SimpleNamespace:
    return SimpleNamespace(spec=spec, holds=holds)
