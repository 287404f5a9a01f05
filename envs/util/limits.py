"""The limits on users' input. docs/limits.md lists them, and a test keeps the two alike."""

from typing import Any, NamedTuple

from pastryzoo.envs.util.checks import as_integer

_MIB = 2**20


class Limit(NamedTuple):
    what: str
    most: int

    def check(self, value: float, what: str | None = None) -> None:
        """Refuse a value past the limit. `what` names it, where the limit's own words would not."""
        if not value <= self.most:
            shown = f"{value:,}" if abs(value) < 10**30 else "more"
            raise ValueError(f"{what or self.what} must be at most {self.most:,}, not {shown}")

    def count(self, value: Any, what: str | None = None, lowest: int = 1) -> int:
        """`value` as an integer from `lowest` to the limit."""
        what = what or self.what
        number = as_integer(value, what)
        if number < lowest:
            raise ValueError(f"{what} must be at least {lowest}, not {number}")
        self.check(number, what)
        return number


BATCH_GAMES = Limit("the number of games in a batch", 2**22)
HISTORY = Limit("history", 16_384)
BATCH_EVENTS = Limit("the number of games times history", 2**25)
THREADS = Limit("threads", 1024)
WORKERS = Limit("the number of workers", 1024)
RUN_GAMES = Limit("the number of games", 100_000_000)
ADDED_GAMES = Limit("the number of games added to seat all agents equally", 10_000)
ARENA_AGENTS = Limit("the number of agents in an arena", 150)
ARENA_TABLES = Limit("the number of different tables in an arena", 100_000)
MOVE_SECONDS = Limit("move_seconds", 86_400)
GIF_FRAMES = Limit("frames", 2000)
DEALS = Limit("the number of deals of a game that is solved exactly", 10_000)
TREE_POSITIONS = Limit("the number of positions of a game that is solved exactly", 20_000_000)
TREE_DEPTH = Limit("the number of moves in a game that is solved exactly", 200)
STRATEGY_SAMPLES = Limit("the number of samples of a strategy", 100_000)

BUDGET = Limit("a training budget, in steps or in minutes", 10**18)
TRAINING_THREADS = Limit("the threads of a training run", 256)
HIDDEN_LAYERS = Limit("the number of hidden layers", 8)
LAYER_WIDTH = Limit("the width of a hidden layer", 4096)
LEAGUE_RIVALS = Limit("the number of rivals in a league", 1000)
MINIBATCH = Limit("the decisions in a minibatch", 2**24)
EPOCHS = Limit("the number of epochs", 100)
UPDATE_GAMES = Limit("the number of games for each update", 16_384)
NETWORK_PARAMETERS = Limit("the number of a network's parameters", 30_000_000)
LOSS_WEIGHT = Limit("the weight of a reward or of a loss", 1_000_000)
CLIP_RANGE = Limit("clip_range", 10**18)
SWEEP_SEEDS = Limit("the number of seeds in a sweep", 10_000)

WEIGHTS_BYTES = Limit("the bytes of a weights file", 256 * _MIB)
MODEL_BYTES = Limit("the bytes of a Stable-Baselines3 file", 512 * _MIB)
CONFIG_BYTES = Limit("the bytes of a TOML file", 100_000)
KEY_PARTS = Limit("the parts of a dotted key in a TOML file", 32)
CSV_BYTES = Limit("the bytes of a pack's CSV file", 1_000_000)
REPLAY_BYTES = Limit("the bytes of a replay", 16 * _MIB)
RESULT_BYTES = Limit("the bytes of a result file", 16 * _MIB)
RESULT_OBJECTS = Limit("the number of JSON objects in a result file", 30_000)
RESULT_VALUES = Limit("the number of JSON values in a result file", 300_000)
REPLY_BYTES = Limit("the bytes of a language model's reply", 4 * _MIB)
DATASET_BYTES = Limit("the bytes of a data set's arrays", 2**38)
BUNDLE_BYTES = Limit("the bytes of the files sent to a cluster", 400 * _MIB)
