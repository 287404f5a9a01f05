"""The games and options that the battery runs on.

To add a game, list its cases here and write `tests/envs/<game>/hooks.py` with three functions.
Each works on the dictionary of `state.to_dict()`, and shares no code with the engine.

- `check_invariants(game, data)` asserts that every card and token is accounted for.
- `disguise(game, data, seat, rng)` changes, in place, facts that `seat` cannot know.
- `visible_changes(game, data, seat)` yields `(label, changed copy)`, each a valid state that
  differs in one fact that `seat` must be able to observe.
"""

import functools
import importlib
from itertools import combinations

from pastryzoo.envs import GAMES, load


class Case:
    def __init__(self, name, **options):
        self.name, self.options = name, options

    def __repr__(self):
        return "-".join([self.name, *(f"{key}={value}" for key, value in self.options.items())])

    def load(self, **more):
        return load(self.name, **self.options, **more)

    @functools.cached_property
    def game(self):
        return self.load()

    @property
    def is_tiny(self):
        """The game has a handful of moves and hidden states, and two players by default."""
        return self.name == "petit_four"

    @property
    def hooks(self):
        return importlib.import_module(f"tests.envs.{self.name}.hooks")

    @property
    def module(self):
        return importlib.import_module(f"pastryzoo.envs.{self.name}_v{GAMES[self.name].version}")

    def env(self, **more):
        return self.module.env(**self.options, **more)

    def raw_env(self, **more):
        return self.module.raw_env(**self.options, **more)


MODULES = ("super_leftovers", "hands", "bench_benefits")


def sweet_mess(num_players, *modules):
    return Case("sweet_mess", num_players=num_players, **dict.fromkeys(modules, True))


CASES = [
    *(Case("patissier", num_players=count) for count in (2, 3, 4)),
    *(
        Case("patissier", num_players=count, sudden_decline="most", recall="table")
        for count in (2, 3, 4)
    ),
    sweet_mess(1, "super_leftovers", "bench_benefits"),
    sweet_mess(2),
    sweet_mess(3, "hands"),
    sweet_mess(4, *MODULES),
    *(Case("petit_four", num_players=count) for count in (2, 3)),
]

SOAK_CASES = [
    case
    for count in (1, 2, 3, 4)
    for size in range(len(MODULES) + 1)
    for modules in combinations(MODULES, size)
    if repr(case := sweet_mess(count, *modules)) not in map(repr, CASES)
]
"""With `CASES`, every set of Sweet Mess's modules at every player count."""

RECORDED = [
    Case("patissier", num_players=2),
    Case("patissier", num_players=3, sudden_decline="most", recall="table"),
    Case("patissier", num_players=4),
    sweet_mess(1, "bench_benefits"),
    sweet_mess(2),
    sweet_mess(4, *MODULES),
    *(Case("petit_four", num_players=count) for count in (2, 3)),
]
"""Those with a play-through and saved states in tests/compatibility/playthroughs."""

ONE_PER_GAME = list({case.name: case for case in CASES}.values())
"""The last case of each game, for checks that options have no bearing on."""
