"""Sweet Mess's heuristic, search guide, network encoding and default training settings."""

# `showstopper` is left out, to test generalisation.
TRAINING = {
    "imitation": 0.03,
    "games": 96,
    "league": {
        "self": 4,
        "past": 0.5,
        "heuristic": 4,
        "rusher": 0.6,
        "preserver": 0.6,
        "random": 0.1,
    },
}
