"""The games, and every view of them. Importing this registers the environments' ids."""

import gymnasium
import pettingzoo

from pastryzoo.envs import patissier_v0, petit_four_v0, sweet_mess_v0
from pastryzoo.envs.batch import Batch, Step
from pastryzoo.envs.game import Game
from pastryzoo.envs.history import Event
from pastryzoo.envs.registry import GAMES as GAMES
from pastryzoo.envs.registry import Listing, for_every_game, load, register_game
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
    "petit_four_v0",
    "register_game",
    "sweet_mess_v0",
]


def _register_ids(listing: Listing) -> None:
    gymnasium.register(
        listing.gymnasium_id,
        entry_point="pastryzoo.agents.single_agent:SingleAgentEnv",
        vector_entry_point="pastryzoo.agents.vector:SingleAgentVectorEnv",
        kwargs={"game": listing.versioned_name},
        # The env makes these checks itself, and a wrapper would hide its action_masks().
        order_enforce=False,
        disable_env_checker=True,
    )
    # Older PettingZoo releases have no registry.
    if hasattr(pettingzoo, "register"):
        name, game = f"pastryzoo/{listing.name}-v{listing.version}", listing.versioned_name
        pettingzoo.register("aec", name, "pastryzoo.envs.aec:GameEnv", kwargs={"game": game})
        pettingzoo.register(
            "parallel", name, "pastryzoo.envs.parallel:ParallelGameEnv", kwargs={"game": game}
        )


for_every_game(_register_ids)
keep_old_path("pastryzoo.envs.moves", "pastryzoo.envs.util.moves")
