"""The compiled functions that the generic code calls: `pastryzoo.envs.core.contract.Rules`."""

from pastryzoo.envs.sweet_mess.observation.tensor import LAYOUT, observe
from pastryzoo.envs.sweet_mess.rules.awards import score, standing
from pastryzoo.envs.sweet_mess.rules.resampling import resample
from pastryzoo.envs.sweet_mess.rules.set_up import deal
from pastryzoo.envs.sweet_mess.rules.turn import apply

__all__ = ["MARGIN_UNIT", "SCALE", "apply", "deal", "observe", "resample", "score", "standing"]

SCALE = LAYOUT.scale
MARGIN_UNIT = 30.0
