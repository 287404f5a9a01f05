"""OpenSpiel's Python ISMCTS bot against our `ismcts`, with equal simulations.

python -m pastryzoo.benchmarks.openspiel patissier --simulations 100 --playouts heuristic
"""

import functools
import math
import sys
from typing import Annotated, Any

import numpy as np
import typer

from pastryzoo.agents.policies import choose_at_random
from pastryzoo.agents.runner.entrants import distinct
from pastryzoo.agents.search.base import guide_for
from pastryzoo.agents.search.guide import Guide
from pastryzoo.agents.search.rollouts import rollouts_for
from pastryzoo.benchmarks import MatchResult, play_match
from pastryzoo.benchmarks.reporting import formatting
from pastryzoo.envs import Game, View, load
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.rng import RNG
from pastryzoo.envs.state import table_of
from pastryzoo.envs.util.checks import in_range, unknown

try:
    from pastryzoo.envs.openspiel import to_openspiel
except ModuleNotFoundError as error:
    if __name__ == "__main__":
        sys.exit(f"error: {error}")
    raise

# After the adapter, which says which extra to install.
from open_spiel.python.algorithms import ismcts, mcts


class CompiledPlayouts(mcts.RandomRolloutEvaluator):  # type: ignore[misc]
    """OpenSpiel's evaluator, with the play-out left to the engine, where it is far faster.

    Unguided, it is the same: random moves to the end, and the returns. Guided, it has the policy,
    the horizon and the evaluation of our own search.
    """

    def __init__(self, game: Game, seed: int, *, is_guided: bool) -> None:
        super().__init__()
        self._guide, self._styles = guide_for(game)
        if not is_guided:
            self._guide, self._styles = Guide(choose_at_random), np.zeros(1)
        self._playouts = rollouts_for(game.engine.rules, self._guide)  # type: ignore[arg-type]
        self._is_guided = is_guided
        self._rng, rng = RNG.blank()
        rng.state = seed

    def evaluate(self, state: Any) -> Any:
        sample = state.unwrapped.clone()
        engine, guide = sample.game.engine, self._guide
        position = table_of(sample)[0], engine.contents[0], self._styles[0]
        self._playouts.roll_out(*position, self._rng[0], guide.horizon)
        if not self._is_guided:
            return engine.outcomes(table_of(sample)).returns[0]
        shares, seats = np.zeros(MAX_SEATS), engine.num_players
        self._playouts.evaluate(*position, guide.spread, shares)
        # On the scale of the returns, which the bot takes from a game that ends inside its tree.
        return (seats * shares[:seats] - 1) / (seats - 1)


class QuickKeyedBot(ismcts.ISMCTSBot):  # type: ignore[misc]
    """The same search, with keys that are quicker to make than a position's text."""

    def get_state_key(self, state: Any) -> Any:
        ours = state.unwrapped
        seat = ours.current_player
        return seat, ours.observe(seat).tobytes(), *ours.history(seat)


class Peer:
    """OpenSpiel's bot as one of our agents."""

    def __init__(
        self,
        game: Game,
        seed: int,
        *,
        simulations: int,
        is_guided: bool,
        uct_c: float,
        final: str,
        bot_class: type = QuickKeyedBot,
    ) -> None:
        self._game, self._generator = to_openspiel(game), np.random.default_rng(seed)
        self._bot = bot_class(
            self._game,
            CompiledPlayouts(game, seed, is_guided=is_guided),
            uct_c,
            simulations,
            random_state=np.random.RandomState(seed % 2**32),
            final_policy_type=ismcts.ISMCTSFinalPolicyType[final],
        )
        # Its own sampler is seeded from the clock.
        self._bot.set_resampler(
            lambda state, seat: state.resample_from_infostate(seat, self._generator.random)
        )

    def act(self, view: View) -> int:
        return int(self._bot.step(self._game.wrap_state(view.resample(0))))


def duel(
    game: Game, simulations: int, playouts: str, games: int, uct_c: float, final: str, seed: int
) -> MatchResult:
    """One seat for the peer, and the others for `ismcts`."""
    finals = [each.name for each in ismcts.ISMCTSFinalPolicyType]
    if playouts not in ("random", "heuristic"):
        raise unknown("kind of play-outs", playouts, ("random", "heuristic"))
    if final not in finals:
        raise unknown("final policy", final, finals)
    if not 0 <= uct_c < math.inf:
        raise ValueError(f"uct-c must be a finite number from 0 up, not {uct_c}")
    in_range(game.num_players, "the number of players", 2)
    peer = functools.partial(
        Peer,
        # The peer's first simulation only makes the root, and tries no move.
        simulations=in_range(simulations, "simulations", 1) + 1,
        is_guided=playouts == "heuristic",
        uct_c=uct_c,
        final=final,
    )
    names = distinct(["ismcts"] * (game.num_players - 1))
    ours = dict.fromkeys(names, f"ismcts:simulations={simulations}")
    return play_match(game, {"OpenSpiel ISMCTS": peer, **ours}, games=games, seed=seed)


def _command(
    game: str,
    simulations: Annotated[int, typer.Option(help="For each decision, on both sides.")] = 100,
    playouts: Annotated[str, typer.Option(help="The peer's: heuristic or random.")] = "heuristic",
    players: int = 2,
    games: int = 40,
    uct_c: Annotated[float, typer.Option(help="The peer's exploration constant.")] = 1.4,
    final: Annotated[str, typer.Option(help="How the peer picks its move.")] = "MAX_VISIT_COUNT",
    seed: int = 0,
) -> None:
    """Play OpenSpiel's Python ISMCTS bot against ismcts, with the seats rotated."""
    result = duel(load(game, num_players=players), simulations, playouts, games, uct_c, final, seed)
    print(formatting.headline(result))
    for name, win_rate, interval, score, *_ in formatting.agents_table(result.agents).rows:
        print(f"{name}: won {win_rate} ({interval}), mean score {score}")
    for note in formatting.agent_notes(result.agents):
        print(note)


def main() -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(_command)
    try:
        app()
    except ValueError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
