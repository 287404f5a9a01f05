"""Proud Patissier's heuristic, search guide, network encoding and default training settings."""

# Little self-play: a table of learners settles on prices that no other table pays. `trendsetter`
# is left out, to test generalisation.
TRAINING = {
    "imitation": 0.03,
    "win_reward": 1.0,
    "gae_lambda": 0.75,
    "exploration": 0.003,
    "league": {
        "self": 0.7,
        "past": 0.5,
        "heuristic": 7,
        "hoarder": 0.9,
        "spender": 0.8,
        "random": 0.1,
    },
}
