"""The compiled functions that the generic code calls: `pastryzoo.envs.core.contract.Rules`."""

from pastryzoo.envs.sweet_mess.awards import score, standing
from pastryzoo.envs.sweet_mess.observation import LAYOUT, observe
from pastryzoo.envs.sweet_mess.resampling import resample
from pastryzoo.envs.sweet_mess.rules import apply
from pastryzoo.envs.sweet_mess.set_up import deal

__all__ = ["MARGIN_UNIT", "SCALE", "apply", "deal", "observe", "resample", "score", "standing"]

SCALE = LAYOUT.scale
MARGIN_UNIT = 30.0
