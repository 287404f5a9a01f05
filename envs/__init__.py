"""The games, and every view of them. Importing this registers the environments' ids."""

import gymnasium
import pettingzoo

from pastryzoo.envs import patissier_v0, sweet_mess_v0
from pastryzoo.envs.batch import Batch, Step
from pastryzoo.envs.game import Game
from pastryzoo.envs.history import Event
from pastryzoo.envs.registry import GAMES, gymnasium_id, load
from pastryzoo.envs.replay import Replay
from pastryzoo.envs.state import IllegalActionError, State, View
from pastryzoo.envs.util.moved import keep_old_path

__all__ = [
    "Batch",
    "Event",
    "Game",
    "IllegalActionError",
    "Replay",
    "State",
    "Step",
    "View",
    "load",
    "patissier_v0",
    "sweet_mess_v0",
]


def _register() -> None:
    for name, listing in GAMES.items():
        gymnasium.register(
            gymnasium_id(name),
            entry_point="pastryzoo.agents.single_agent:SingleAgentEnv",
            vector_entry_point="pastryzoo.agents.vector:SingleAgentVectorEnv",
            kwargs={"game": name},
            # The env makes these checks itself, and a wrapper would hide its action_masks().
            order_enforce=False,
            disable_env_checker=True,
        )
        # Older PettingZoo releases have no registry.
        if hasattr(pettingzoo, "register"):
            entry_point = f"pastryzoo.envs.{name}_v{listing.version}:env"
            pettingzoo.register("aec", f"pastryzoo/{name}-v{listing.version}", entry_point)


_register()
keep_old_path("pastryzoo.envs.moves", "pastryzoo.envs.util.moves")
