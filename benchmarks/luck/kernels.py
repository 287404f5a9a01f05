"""Compiled loops over tables, for luck correction. They trust their arguments."""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.agents.luck import Sampler
from pastryzoo.agents.network.forward import Network, Workspace, forward
from pastryzoo.agents.policies import next_rng
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import new_rng, random_bits, seed_rng

_new_sampler = scratch_record(Sampler)


@compiled
def redraw_nothing(table: Any, content: Any, sampler: Sampler) -> None:
    return


@functools.cache
def redrawer_for(redraw: Callable[[Any, Any, Sampler], None]) -> Callable[..., None]:
    @compiled
    def redraw_rows(tables: Records, contents: Records, seeds: Any, streams: Any) -> None:
        """Each seed has an equal run of copies of one table. All but the first are redrawn."""
        sampler, copies = _new_sampler(), len(tables) // len(seeds)
        for row in range(len(tables)):
            group, copy = divmod(row, copies)
            if copy:
                seed_rng(sampler.common, seeds[group], 0, 0)
                seed_rng(sampler.own, seeds[group], 0, copy)
                sampler.stratum = (copy - 1) / (copies - 1)
                redraw(tables[row], contents[0], sampler)
                tables[row].seed = random_bits(sampler.own)
                for seat in range(streams.shape[1]):
                    streams[row, seat] = random_bits(sampler.own)

    return redraw_rows


@compiled
def advance_streams(streams: Any, rows: Any, seats: Any) -> None:
    """As a built-in policy does with each decision."""
    rng = new_rng()
    for place in range(len(rows)):
        next_rng(rng, streams, rows[place], seats[place])


@functools.cache
def describer_for(describe: Callable[[Any, Any, Any, Any], None]) -> Callable[..., None]:
    @compiled
    def describe_rows(
        tables: Records, contents: Records, styles: Records, rows: Any, inputs: Any
    ) -> None:
        for place in range(len(rows)):
            describe(tables[rows[place]], contents[0], styles[0], inputs[place])

    return describe_rows


@compiled
def forward_rows(
    network: Network, work: Workspace, inputs: Any, no_terms: Any, no_actions: Any, outputs: Any
) -> None:
    for row in range(len(inputs)):
        forward(network, work, inputs[row], no_terms, no_actions)
        for unit in range(outputs.shape[1]):
            outputs[row, unit] = work.activations[network.value_at + unit]
