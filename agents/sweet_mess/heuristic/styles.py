"""The heuristic's parameters, by agent name.

Those of `heuristic` were found by simulation (`pastryzoo.benchmarks.tuning`), for all player
counts at once. Each other style changes only the parameters in its entry of `PLANS`.
"""

from pastryzoo.agents.sweet_mess.heuristic.policy import choose
from pastryzoo.agents.sweet_mess.heuristic.style import Style

__all__ = ["PLANS", "STYLES", "Style", "choose"]

PLANS: dict[str, dict[str, float]] = {
    "rusher": {
        "icon": 1.0,
        "toque": 9.0,
        "haste": 0.3,
        "keep": 2.5,
        "waiting": 3.0,
        "deficit": 100.0,
    },
    "preserver": {"jar": 1.0, "level_two": -3.0},
    "showstopper": {"level_two": 8.0},
}

_TUNED = {
    "pace": 2.04,
    "lag": 0.873,
    "horizon": 3.48,
    "token": 2.63,
    "crowding": 0.121,
    "super_token": 1.19,
    "favourite_a": 0.206,
    "favourite_b": 0.278,
    "golden": 2.55,
    "golden_glut": 0.392,
    "tool": 5.88,
    "last_tool": 1.27,
    "jar": 0.601,
    "benefit": 0.8,
    "icon": 0.438,
    "focus": -0.0037,
    "bonus": 0.441,
    "level_two": 0.0968,
    "exactness": 0.984,
    "slot_reward": 1.08,
    "haste": 0.199,
    "margin": 1.11,
    "price": 0.445,
    "ready": 0.269,
    "fade": 0.639,
    "fallback": 0.102,
    "commitment": 2.29,
    "urgency": 0.588,
    "single": 0.379,
    "pair": 0.871,
    "quad": 0.831,
    "company": 0.284,
    "super_guest": -0.213,
    "take_bowl": -0.0747,
    "take_leftovers": -0.265,
    "take_tool": 0.17,
    "take_prepare": -0.0262,
    "advance": 0.494,
    "blocking": 2.06,
    "reserve": 1.57,
    "reserve_worth": 0.433,
    "reserve_short": 0.601,
    "reserve_slack": 1.51,
    "keep": 3.33,
    "progress": 0.151,
    "toque": 3.6,
    "top_shelf": -0.177,
    "waiting": 0.21,
    "deficit": 4.61,
}

STYLES = {"heuristic": _TUNED} | {name: _TUNED | plan for name, plan in PLANS.items()}
