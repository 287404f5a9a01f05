"""`Contest`: all that a process needs in order to play any of a run's games."""

from dataclasses import dataclass

from pastryzoo.agents.runner.entrants import Entrant
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.envs import Game


@dataclass(frozen=True)
class Contest:
    game: Game
    entrants: tuple[Entrant, ...]
    schedule: Schedule
    move_seconds: float | None = None
    """With a limit, each user's agent gets a process of its own."""
    looks: tuple[int, ...] = ()
    """The numbers of games, rising, after which the run may stop. A block ends at each."""

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]
