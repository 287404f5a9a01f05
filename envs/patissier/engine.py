"""The compiled functions that the generic code calls: `pastryzoo.envs.core.contract.Rules`."""

from pastryzoo.envs.patissier.observation.tensor import LAYOUT, observe
from pastryzoo.envs.patissier.rules.resampling import resample
from pastryzoo.envs.patissier.rules.turn import apply, deal, score, standing

__all__ = ["MARGIN_UNIT", "SCALE", "apply", "deal", "observe", "resample", "score", "standing"]

SCALE = LAYOUT.scale
MARGIN_UNIT = 50.0
