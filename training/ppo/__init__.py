"""PPO with a league: the rollout, its buffer and minibatches, and the update."""
