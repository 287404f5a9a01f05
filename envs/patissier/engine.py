"""The compiled functions that the generic code calls: `pastryzoo.envs.core.contract.Rules`."""

from pastryzoo.envs.patissier.observation import LAYOUT, observe
from pastryzoo.envs.patissier.resampling import resample
from pastryzoo.envs.patissier.rules import apply, deal, score, standing

__all__ = ["MARGIN_UNIT", "SCALE", "apply", "deal", "observe", "resample", "score", "standing"]

SCALE = LAYOUT.scale
MARGIN_UNIT = 50.0
