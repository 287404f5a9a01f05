"""The tables of figures in docs/speed.md and the README, from the result in docs/speed.json."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pastryzoo.benchmarks.speed import peers
from pastryzoo.benchmarks.speed.installations import BARE_IMPORTS
from pastryzoo.benchmarks.speed.plan import BATCH, OTHER, UINT8
from pastryzoo.benchmarks.speed.results import SpeedResult
from pastryzoo.envs.util.formatting import amount

RESULT = Path(__file__).parents[1] / "docs" / "speed.json"
GAMES = ("Proud Patissier", "Sweet Mess")

Rows = Iterator[tuple[str, ...]]
"""The header, and then each row."""

_ALL_CORES = {"float32": "batch of 1,024, all cores", "uint8": "uint8 batch of 1,024, all cores"}


def _digits(number: float) -> str:
    return f"{number:.0f}" if round(number, 1) >= 10 else f"{number:#.2g}"


def _short(rate: float) -> str:
    unit, size = ("M", 1e6) if rate >= 1e6 else ("k", 1e3)
    return _digits(rate / size) + unit


class Figures:
    """Each public method is a table."""

    def __init__(self, result: SpeedResult) -> None:
        self._result, self._cores = result, result.machine.cores
        self._rates = {
            (each.measure, each.subject, each.games, each.threads): each.per_second.median
            for each in result.rates
        }
        self._ratios = {(each.measure, each.subject, each.against): each for each in result.ratios}
        self._release = f"release {result.other_version}"

    def headline(self) -> Rows:
        yield "steps a second", *GAMES, "against"
        name = peers.CONNECT_FOUR.name
        cells = (
            f"{self._rate('aec', game)}, {self._median('env()', game, name)}" for game in GAMES
        )
        yield "`env()`", *cells, "PettingZoo's Connect Four"
        for measure, dtype in ((BATCH, "float32"), (UINT8, "uint8")):
            cells = (
                f"{self._rate(measure, game, 1024, self._cores)}, "
                f"{self._median(_ALL_CORES[dtype], game, peers.PGX_CONNECT_FOUR.name)} "
                f"({self._median(_ALL_CORES[dtype], game, peers.SHARDED_CONNECT_FOUR.name)})"
                for game in GAMES
            )
            against = "Pgx's Connect Four (with a JAX device for each core)"
            yield f"a batch of 1,024, `{dtype}`", *cells, against

    def rates(self) -> Rows:
        yield "steps a second", *GAMES
        yield self._rate_row("`env()`", "aec")
        for measure, dtype in ((BATCH, "float32"), (UINT8, "uint8")):
            for threads in (1, self._cores):
                label = f"a batch of 1,024, `{dtype}`, {amount(threads, 'thread')}"
                yield self._rate_row(label, measure, 1024, threads)
        yield self._rate_row("random games, without observations", "playouts")
        yield self._rate_row("simulated in `ismcts`, 1,000 simulations a move", "search")

    def batches(self) -> Rows:
        columns = [(game, dtype) for game in GAMES for dtype in _ALL_CORES]
        yield "against", "its steps a second", *(f"{game}, `{dtype}`" for game, dtype in columns)
        for rate in self._result.rates:
            if rate.measure == BATCH and rate.games == 1024 and rate.subject not in GAMES:
                cells = (
                    self._ratio(_ALL_CORES[each], game, rate.subject) for game, each in columns
                )
                yield rate.subject, _short(rate.per_second.median), *cells

    def singles(self) -> Rows:
        yield "", "against", "its steps a second", *GAMES
        for label, part, measure, peer in (
            ("`env()`", "aec", "env()", peers.CONNECT_FOUR.name),
            ("`ismcts`", "search", "decisions simulated in ismcts", peers.HEARTS.name),
        ):
            yield label, peer, self._rate(part, peer), *self._ratio_row("", measure, peer)[1:]

    def limit(self) -> Rows:
        yield "1,024 games on one thread", *GAMES
        for dtype, measure in (("float32", "batch"), ("uint8", "uint8 batch")):
            label = f"the limit for `{dtype}`, in steps a second"
            yield self._rate_row(label, f"limit, {dtype}", 1024)
            yield self._ratio_row(
                "a batch against it", f"{measure} of 1,024, one thread", "its limit"
            )

    def sizes(self) -> Rows:
        yield "steps a second at 65,536 games, against 1,024", *GAMES
        for dtype, threads in (("float32", 1), ("float32", self._cores), ("uint8", self._cores)):
            used = amount(threads, "thread")
            measure = f"{dtype} batch of 65,536, {used}"
            yield self._ratio_row(f"`{dtype}`, {used}", measure, "1,024 games")

    def extras(self) -> Rows:
        yield "steps a second, against a plain step", *GAMES
        for extra in ("copy=True", "history=32", "full_state()"):
            yield self._ratio_row(f"with `{extra}`", f"batch with {extra}", "a plain step")

    def training(self) -> Rows:
        yield "decisions a second", *GAMES
        for policy in ("encoded", "MlpPolicy"):
            yield self._rate_row(f"`pastryzoo train`, `{policy}`", f"pastryzoo train, {policy}")
            measure = f"training, {policy}"
            yield self._ratio_row("against stock `MaskablePPO`", measure, "stock MaskablePPO")

    def learning(self) -> Rows:
        yield "seconds (decisions)", *GAMES
        runs = {(each.trainer, each.subject): each for each in self._result.learnings}
        for trainer in dict.fromkeys(trainer for trainer, _ in runs):
            own = (runs[trainer, game] for game in GAMES)
            yield (
                f"`{trainer}`",
                *(
                    f"{'' if each.reached else 'over '}{each.seconds:.1f} ({each.decisions:,})"
                    for each in own
                ),
            )

    def start(self) -> Rows:
        starts = {each.subject: each for each in self._result.start_ups}
        sizes = {each.subject: each for each in self._result.footprints}
        yield "", *GAMES
        yield _row(
            "from `python` to the first step",
            lambda game: _seconds(starts[game].warm_seconds.median),
        )
        yield self._ratio_row(
            f"against `{BARE_IMPORTS}` alone", "time of a warm start", BARE_IMPORTS
        )
        yield _row(
            "to the first step, from an empty cache",
            lambda game: _seconds(starts[game].cold_seconds),
        )
        yield _row(
            "to the first update, from an empty cache",
            lambda game: _seconds(starts[game].cold_update_seconds),
        )
        yield _row("bytes of a state", lambda game: f"{sizes[game].state:,}")
        yield _row(
            "bytes of a `float32` step, for each game", lambda game: f"{sizes[game].outputs:,}"
        )

    def release(self) -> Rows:
        yield f"against {self._release}", *GAMES
        for label, measure in (
            ("speed of `env()`", "env()"),
            ("speed of a `float32` batch of 1,024, on both cores", BATCH),
            ("speed of `ismcts`", "search"),
            ("decisions learnt from in a second, on both cores", "training"),
            (
                "time to the first step, from an empty cache",
                "time from an empty cache to the first step",
            ),
            (
                "time to the first update, from an empty cache",
                "time from an empty cache to the first update",
            ),
        ):
            yield self._ratio_row(label, measure, OTHER)

    def _rate(self, measure: str, subject: str, games: int = 1, threads: int = 1) -> str:
        return _short(self._rates[measure, subject, games, threads])

    def _median(self, measure: str, game: str, against: str) -> str:
        return f"{_digits(self._ratios[measure, game, against].ratio.median)}×"

    def _ratio(self, measure: str, game: str, against: str) -> str:
        spread, median = (
            self._ratios[measure, game, against].ratio,
            self._median(measure, game, against),
        )
        if spread.low == spread.high:
            return median
        return f"{median} ({_digits(spread.low)} to {_digits(spread.high)})"

    def _rate_row(
        self, label: str, measure: str, games: int = 1, threads: int = 1
    ) -> tuple[str, ...]:
        return _row(label, lambda game: self._rate(measure, game, games, threads))

    def _ratio_row(self, label: str, measure: str, against: str) -> tuple[str, ...]:
        return _row(label, lambda game: self._ratio(measure, game, against))


def _row(label: str, cell: Callable[[str], str]) -> tuple[str, ...]:
    return label, *map(cell, GAMES)


def _seconds(seconds: float | None) -> str:
    return "not measured" if seconds is None else f"{_digits(seconds)} s"


def speed_rows(table: str) -> Rows:
    rows: Rows = getattr(Figures(SpeedResult.load(RESULT)), table)()
    return rows
