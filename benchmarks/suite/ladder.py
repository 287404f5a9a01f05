"""The suite's opponents (the ladder's rungs), and the hashes (pins) that show a change in one.

Rungs play from the protocol's own copies of the weights and of the styles' parameters, so
retraining `ppo` or retuning `heuristic` leaves them alone. The code is shared, hence the pins.
"""

import functools
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams
from pastryzoo.agents.baselines import PolicyAgent, heuristics_for, random_agent, style_record
from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.benchmarks.execution.block import play_block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan
from pastryzoo.benchmarks.suite.protocol import FROZEN, PROTOCOL, Matchup, game_of
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records

STYLES_FILE, PINS_FILE = FROZEN / "styles.json", FROZEN / "pins.json"

_NOVICE_RANDOM_ONE_IN = 10
_GAMES_IN_A_PIN = 8


class _Novice(BuiltInAgent):
    """The heuristic, with now and then a random move."""

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self._heuristic, self._random = _style("heuristic", game, seed), random_agent(game, seed)

    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        is_random = streams[rows, tables["current_player"][rows]] % _NOVICE_RANDOM_ONE_IN == 0
        actions = np.empty(len(rows), np.int64)
        actions[is_random] = self._random.choose(tables, rows[is_random], streams)
        actions[~is_random] = self._heuristic.choose(tables, rows[~is_random], streams)
        return actions


def rung_agent(rung: str, game: Game, seed: int) -> BuiltInAgent:
    if rung == "random":
        return random_agent(game, seed)
    if rung == "novice":
        return _Novice(game, seed)
    if rung == "ppo":
        return NetworkAgent(game, seed, _weights(game), temperature=0)
    return _style(rung, game, seed)


def rivals_of(matchup: Matchup) -> tuple[Entrant, ...]:
    """The rung; or nobody in solo, where the robot is part of the game."""
    return (_entrant(matchup.rung),) if matchup.track.players > 1 else ()


def ladder_key(game: Game) -> str:
    return f"{game.name}-{game.num_players}"


def weights_file(game: Game) -> Path:
    return FROZEN / f"{ladder_key(game)}.safetensors"


def pin_of(matchup: Matchup) -> str:
    pin: str = _read(PINS_FILE)[matchup.track.name][matchup.rung]
    return pin


@functools.cache
def measure_pin(track: str, rung: str) -> str:
    """A hash of the rung's numbers, and of a few games that it plays against itself."""
    game = game_of(track, rung)
    player = _entrant(rung if game.num_players > 1 else "random")
    table = (0,) * game.num_players
    schedule = plan(f"suite {PROTOCOL} pin", 0, (table,), _GAMES_IN_A_PIN, rotate=False)
    block = play_block(Contest(game, (player,), schedule), 0, schedule.games)
    parts = [game.version, game.pack_hash, block.moves.tolist(), block.scores.tolist()]
    if rung == "ppo":
        parts.append(hashlib.sha256(weights_file(game).read_bytes()).hexdigest())
    elif game.num_players > 1:
        parts.append(_read(STYLES_FILE)[ladder_key(game)].get(rung))
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def check_pin(matchup: Matchup) -> None:
    """Refuse a rung that plays differently here, since no other score would compare with ours."""
    if measure_pin(matchup.track.name, matchup.rung) != pin_of(matchup):
        raise ValueError(
            f"this installation does not play protocol {PROTOCOL} ({matchup}): pastryzoo's code or "
            "data was changed, or this machine rounds differently"
        )


def _entrant(rung: str) -> Entrant:
    return Entrant(rung, functools.partial(rung_agent, rung), Interface.TABLES)


def _style(rung: str, game: Game, seed: int) -> PolicyAgent:
    heuristics = heuristics_for(game)
    assert heuristics is not None
    styles = style_record(heuristics.Style, _read(STYLES_FILE)[ladder_key(game)][rung])
    return PolicyAgent(game, seed, heuristics.choose, styles)


@functools.lru_cache(maxsize=16)
def _weights(game: Game) -> Weights:
    return Weights.load(weights_file(game), game)


@functools.cache
def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
