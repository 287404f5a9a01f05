"""The heuristic's parameters, by agent name."""

from pastryzoo.agents.patissier.heuristic import Style, choose

__all__ = ["STYLES", "Style", "choose"]

STYLES = {
    "heuristic": {
        "livre": 0.5,
        "purse": 30,
        "sealed_share": 0.8,
        "open_share": 0.8,
        "hosting": 0.6,
        "again": 6,
        "attack": 1,
    },
}
