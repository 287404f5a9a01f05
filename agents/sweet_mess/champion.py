"""How `champion` searches in Sweet Mess. Little is hidden, so few samples judge a move."""

from pastryzoo.agents.network.champion import SearchConfig

CONFIG = SearchConfig(simulations=16, turns=2, deeper_after=8, min_samples=2)
