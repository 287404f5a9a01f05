"""A match: one agent for each seat, with the seats rotated over the same deals."""

from dataclasses import dataclass

from pastryzoo.agents.runner.entrants import Agents, enter
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan
from pastryzoo.benchmarks.execution.workers import Progress, play_blocks
from pastryzoo.benchmarks.results import Comparison, result_fields
from pastryzoo.benchmarks.runs import (
    NOT_KEPT,
    check_memory,
    checked_move_seconds,
    chosen_seed,
    noting_stops,
)
from pastryzoo.benchmarks.stats.measures import measures_for
from pastryzoo.benchmarks.stats.outcomes import AgentResult, PlayedGames
from pastryzoo.envs import Game
from pastryzoo.envs.util.formatting import amount


@dataclass(frozen=True)
class MatchResult(Comparison):
    """What `play_match` returns."""

    _kind = "a match's result"
    agents: list[AgentResult]
    """In the order given."""


def play_match(
    game: Game,
    agents: Agents,
    *,
    games: int = 1000,
    seed: int | None = 0,
    workers: int | None = 1,
    progress: Progress | None = None,
    fresh: bool = False,
    move_seconds: float | None = None,
) -> MatchResult:
    """Play every deal once in each rotation of the seats, and give each agent's win rate.

    :param game: From `load`.
    :param agents: One for each seat: specs or factories `(game, seed)`, or a dict that names them.
    :param games: How many to play. It is rounded up to a multiple of the seats.
    :param seed: Decides the deals and the agents' seeds. None is the same as `fresh`.
    :param workers: The processes to play in. With None, a long run uses every core.
    :param progress: Called with the games played and the games in all.
    :param fresh: Draw a secret seed, which no agent can guess. The result records it.
    :param move_seconds: A user's agent that takes longer for a move, or crashes, forfeits.
    """
    seed, move_seconds = chosen_seed(seed, fresh), checked_move_seconds(move_seconds)
    entrants = enter(game, agents)
    if len(entrants) != game.num_players:
        raise ValueError(
            f"a match needs one agent per seat: the game has {amount(game.num_players, 'seat')}, "
            f"for {amount(len(entrants), 'agent')}"
        )
    schedule = plan("match", seed, (tuple(range(len(entrants))),), games)
    measures = measures_for(game)
    check_memory(schedule, measures=measures)
    contest = Contest(game, entrants, schedule, move_seconds)
    with noting_stops(progress, f"{NOT_KEPT} (an arena keeps its games)") as report:
        blocks = play_blocks(contest, workers, report)
        outcomes = PlayedGames(schedule, len(entrants), blocks, measures)
    results = [outcomes.agent_result(*each) for each in enumerate(contest.names)]
    fields = result_fields(contest) | outcomes.measured_fields(contest.names)
    return MatchResult(**fields, agents=results)
