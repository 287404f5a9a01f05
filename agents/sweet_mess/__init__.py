"""The heuristic for Sweet Mess, its styles, and its guide for the search."""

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
