"""Playing a run's games: in this process, in workers, or on a cluster."""
