"""`measure_nash_conv`: what exact best responses gain against an agent in a small game."""

import contextlib
import importlib.metadata
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from pastryzoo.agents.evaluators import policy_of
from pastryzoo.agents.runner.entrants import AgentSource, Entrant, Interface, enter
from pastryzoo.agents.runner.forfeits import describe
from pastryzoo.agents.runner.isolation import AgentProcess
from pastryzoo.benchmarks.exact.sampling import StrategySampler
from pastryzoo.benchmarks.exact.tree import Floats, Tree
from pastryzoo.benchmarks.execution.workers import Progress
from pastryzoo.benchmarks.results import Result
from pastryzoo.benchmarks.runs import checked_move_seconds
from pastryzoo.envs import Game
from pastryzoo.envs.util.limits import STRATEGY_SAMPLES
from pastryzoo.envs.util.seeds import as_seed, derive_seed

SAMPLES = 100
_GROUPS = 20
"""The samples are cut into this many groups, whose means give the interval."""
_STRAYED = (
    "it did not repeat its earlier moves when it was led through them again; if it remembers its "
    "own random choices, the figures are only approximate"
)

Interval = tuple[float, float]


@dataclass(frozen=True)
class NashConvResult(Result):
    """What `measure_nash_conv` returns. `games` is 0, and `deals` counts all of the game's.

    :param agent: The agent's spec.
    :param nash_conv: The sum over the seats of `best_response_returns` less `returns`.
    :param nash_conv_ci: Its 95% interval, which has no width unless the agent was sampled.
    :param returns: By seat, the expected return when the agent has every seat.
    :param best_response_returns: By seat, the most that any strategy can expect there.
    :param samples: How often its strategy was sampled; None if it gave its probabilities.
    :param win_rate: Of the best response, over all seats. None unless the reward is `win`.
    :param ci: The 95% interval of `win_rate`.
    :param gain: `win_rate` less an even share: the figure that `exploit` bounds from below.
    :param gain_ci: The 95% interval of `gain`.
    """

    _kind = "a NashConv result"

    agent: str
    nash_conv: float
    nash_conv_ci: Interval
    returns: list[float]
    best_response_returns: list[float]
    samples: int | None
    win_rate: float | None = None
    ci: Interval | None = None
    gain: float | None = None
    gain_ci: Interval | None = None


def measure_nash_conv(
    game: Game,
    agent: AgentSource,
    *,
    samples: int = SAMPLES,
    seed: int | None = 0,
    move_seconds: float | None = None,
    progress: Progress | None = None,
) -> NashConvResult:
    """An agent's NashConv, as OpenSpiel defines it, from the whole tree of a small game.

    :param game: From `load`. It must list its deals, as Petit Four does.
    :param agent: A spec, or a class or function to call as `agent(game, seed)`.
    :param samples: How often to sample the strategy of an agent that gives no probabilities.
    :param seed: For those samples.
    :param move_seconds: A user's agent that takes longer for a sampled move is an error.
    :param progress: Called with the samples taken and the samples in all.
    """
    samples, seed = STRATEGY_SAMPLES.count(samples, lowest=_GROUPS), as_seed(seed)
    move_seconds = checked_move_seconds(move_seconds)
    (entrant,) = enter(game, [agent])
    tree, notes, groups = Tree(game), list(entrant.warnings), None
    if (plans := stated_plans(tree, entrant, seed)) is None:
        groups, has_strayed = _sampled_plans(tree, entrant, samples, seed, move_seconds, progress)
        plans, notes = _mean(groups), notes + [_STRAYED] * has_strayed
    entrant.check_files()
    returns, best_returns = [], []
    for seat, states in enumerate(tree.seats):
        payoffs = tree.payoffs(seat, plans)
        returns.append(float(plans[seat] @ payoffs))
        best_returns.append(float(states.best_plan(payoffs) @ payoffs))
    nash_conv = max(math.fsum(best_returns) - math.fsum(returns), 0.0)
    ci = _interval(tree, groups, nash_conv) if groups else (nash_conv, nash_conv)
    return NashConvResult(
        pastryzoo=importlib.metadata.version("pastryzoo"),
        game=game.name,
        version=game.version,
        options=game.options,
        pack_hash=game.pack_hash,
        seed=seed,
        games=0,
        deals=len(tree.deals),
        move_seconds=move_seconds,
        warnings=tuple(f"{entrant.name}: {note}" for note in notes),
        agent=entrant.name,
        nash_conv=nash_conv,
        nash_conv_ci=ci,
        returns=returns,
        best_response_returns=best_returns,
        samples=samples if groups else None,
        **_win_rates(game, nash_conv, ci),
    )


def stated_plans(tree: Tree, entrant: Entrant, seed: int = 0) -> list[Floats] | None:
    """Each seat's plan, from the agent's own probabilities; None if it gives none."""
    if (policy := policy_of(entrant.build(tree.game, seed))) is None:
        return None
    try:
        return [states.plan(policy(*states.shown())) for states in tree.seats]
    except Exception as error:
        raise ValueError(f"{entrant.name} gave no probabilities: {describe(error)}") from error


def _sampled_plans(
    tree: Tree,
    entrant: Entrant,
    samples: int,
    seed: int,
    move_seconds: float | None,
    progress: Progress | None,
) -> tuple[list[list[Floats]], bool]:
    """Each seat's plan in each group, and `StrategySampler.has_strayed`."""
    with contextlib.ExitStack() as stack:
        if move_seconds and entrant.interface is not Interface.TABLES:
            process = AgentProcess(entrant, tree.game, move_seconds)
            entrant = stack.enter_context(contextlib.closing(process)).entrant
        sampler, groups, seats = StrategySampler(tree, entrant), [], range(len(tree.seats))
        for group in range(_GROUPS):
            first, stop = group * samples // _GROUPS, (group + 1) * samples // _GROUPS
            seeds = [derive_seed(seed, "strategy samples", group, seat) for seat in seats]
            groups.append([sampler.plan(seat, stop - first, seeds[seat]) for seat in seats])
            if progress:
                progress(stop, samples)
    return groups, sampler.has_strayed


def _mean(groups: Sequence[Sequence[Floats]]) -> list[Floats]:
    return [np.mean(plans, axis=0) for plans in zip(*groups, strict=True)]


def _interval(tree: Tree, groups: list[list[Floats]], nash_conv: float) -> Interval:
    """A best response exploits its samples' noise too, so `nash_conv` errs high on average.

    A response to half of the samples, scored on the other half, errs low. Each bound adds its own
    standard errors. The agent's own returns sum to 0, so only the responses' count.
    """
    half = len(groups) // 2
    fitted, held_out = np.zeros(len(groups)), np.zeros(len(groups) - half)
    for seat, states in enumerate(tree.seats):
        payoffs = np.array([tree.payoffs(seat, plans) for plans in groups])
        fitted += payoffs @ states.best_plan(tree.payoffs(seat, _mean(groups)))
        held_out += payoffs[half:] @ states.best_plan(tree.payoffs(seat, _mean(groups[:half])))
    low = min(held_out.mean() - _margin(held_out), nash_conv)
    return max(float(low), 0.0), nash_conv + _margin(fitted)


def _margin(values: Floats) -> float:
    return float(stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / len(values) ** 0.5)


def _win_rates(game: Game, nash_conv: float, ci: Interval) -> dict[str, Any]:
    if game.options["reward"] != "win":
        return {}
    # A share s of the win returns (seats * s - 1) / (seats - 1), and the gain is a mean over seats.
    seats = game.num_players
    gain, low, high = (each * (seats - 1) / seats**2 for each in (nash_conv, *ci))
    even = 1 / seats
    high = min(high, 1 - even)
    rates = {"win_rate": even + gain, "ci": (even + low, even + high)}
    return rates | {"gain": gain, "gain_ci": (low, high)}
