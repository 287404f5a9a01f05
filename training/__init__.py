"""Training with Stable-Baselines3. It needs pastryzoo's `train` extra."""

import importlib.util

for _package in ("torch", "stable_baselines3", "sb3_contrib", "pytorch_optimizer"):
    if importlib.util.find_spec(_package) is None:
        raise ModuleNotFoundError(
            f"pastryzoo.training needs {_package}, which comes with the train extra: "
            'run pip install ".[train]" in a clone of pastryzoo',
            name=_package,
        )

from pastryzoo.envs.util.moved import keep_old_path  # noqa: E402
from pastryzoo.training.exploit import ExploitResult, exploit  # noqa: E402
from pastryzoo.training.run import train  # noqa: E402
from pastryzoo.training.sweep import run_sweep  # noqa: E402
from pastryzoo.training.vec_env import make_vec_env  # noqa: E402

__all__ = ["ExploitResult", "exploit", "make_vec_env", "run_sweep", "train"]

keep_old_path("pastryzoo.training.response", "pastryzoo.training.exploit")
