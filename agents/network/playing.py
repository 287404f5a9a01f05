"""The forward pass, bound to a game's observations."""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.agents.network.forward import (
    Network,
    Workspace,
    forward,
    pick,
    value_of,
    write_probabilities,
    write_wins,
)
from pastryzoo.agents.policies import draw_dice
from pastryzoo.envs.core.chance import new_dice
from pastryzoo.envs.core.compiling import compiled
from pastryzoo.envs.core.records import Records


@functools.cache
def chooser_for(observe: Callable[..., None]) -> Callable[..., None]:
    @compiled
    def choose_rows(
        tables: Records,
        contents: Records,
        network: Network,
        work: Workspace,
        temperature: float,
        rows: Any,
        streams: Any,
        actions: Any,
    ) -> None:
        dice = new_dice()
        for place in range(len(rows)):
            table = tables[rows[place]]
            draw_dice(dice, streams, rows[place], table.current_player)
            observe(table, contents[0], table.current_player, work.observation)
            forward(network, work, work.observation, table.legal)
            actions[place] = pick(work, table.legal, temperature, dice)[0]

    return choose_rows


@compiled
def assess_one(
    tables: Records,
    network: Network,
    work: Workspace,
    observation: Any,
    probabilities: Any,
    wins: Any,
) -> float:
    table = tables[0]
    forward(network, work, observation, table.legal)
    write_probabilities(work, table.legal, probabilities)
    write_wins(network, work, table.current_player, len(wins), wins)
    return value_of(network, work)
