"""How much a best response gains against a frozen agent."""

import dataclasses
import os
import tempfile
from dataclasses import dataclass
from typing import Any

from pastryzoo.agents.network.shipped import SHIPPED, shipped_path
from pastryzoo.benchmarks import play_match
from pastryzoo.benchmarks.results import Result
from pastryzoo.envs.checks import in_range
from pastryzoo.envs.seeds import derive_seed
from pastryzoo.training.config import PAST, SELF, make_config
from pastryzoo.training.run import Progress, train

# At the pace of a new run, a short budget unlearns more than it learns.
_FROM_SHIPPED = {"start": SHIPPED, "learning_rate": 7e-4, "entropy": 0.008, "final_entropy": 0.002}


@dataclass(frozen=True)
class ExploitResult(Result):
    agent: str
    win_rate: float
    """Of the response, at a table where the agent has every other seat."""
    ci: tuple[float, float]
    gain: float
    """`win_rate` less an even share. A better response may exist, so it is a lower bound."""
    gain_ci: tuple[float, float]
    training: dict[str, Any]
    """The settings with which the response was trained."""


def exploit(
    game: str,
    agent: str,
    *,
    out: str | os.PathLike[str] | None = None,
    match_games: int = 2000,
    progress: Progress | None = None,
    **settings: Any,
) -> ExploitResult:
    """Train against tables of `agent` alone, and then play `match_games` on fresh deals.

    `settings` are those of `train`. By default the response starts from the shipped `ppo`.
    """
    in_range(match_games, "the number of games", 1)
    if "league" in settings or agent in (SELF, PAST):
        raise ValueError("exploit trains against one frozen agent, so it takes no league")
    settings |= {"league": {agent: 1}}
    loaded = make_config(game, None, settings).load_game()
    if loaded.num_players == 1:
        raise ValueError("a solo game has no rival to exploit")
    if shipped_path(loaded).is_file() and not {"policy", "layers"} & set(settings):
        settings = _FROM_SHIPPED | settings
    config = make_config(game, None, settings)
    with tempfile.TemporaryDirectory() as scratch:
        weights = train(game, out or scratch, progress=progress, **settings)
        table = [os.path.abspath(weights), *[agent] * (loaded.num_players - 1)]
        seed = derive_seed(config.seed, "exploit")
        match = play_match(loaded, table, games=match_games, seed=seed, workers=config.threads)
    response, even = match.agents[0], 1 / loaded.num_players
    for rival in match.agents[1:]:
        if rival.forfeits:
            raise ValueError(f"{agent} forfeited games: {rival.forfeit_causes[0].cause}")
    return ExploitResult(
        **{field.name: getattr(match, field.name) for field in dataclasses.fields(Result)},
        agent=agent,
        win_rate=response.win_rate,
        ci=response.ci,
        gain=response.win_rate - even,
        gain_ci=(response.ci[0] - even, response.ci[1] - even),
        training=config.model_dump(mode="json"),
    )
