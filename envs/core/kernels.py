"""Compiled code that is the same for every game: dealing, stepping, observing and rewards.

It trusts its arguments. The classes in `pastryzoo.envs` check them first.
"""

import functools
from typing import Any

import numpy as np

from pastryzoo.envs.core.contract import MAX_SEATS, NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import clear_record, empty_counts, prefetch, scratch_floats
from pastryzoo.envs.core.jit.output import write_output
from pastryzoo.envs.core.legal import is_legal, next_legal, random_legal, write_mask
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import (
    AGENT_STREAM,
    RESAMPLE_STREAM,
    new_rng,
    next_deal,
    seed_rng,
)

REWARDS = ("win", "rank", "margin")
WIN, RANK, MARGIN = range(3)

ILLEGAL = -2
"""What `apply_one` returns in place of the next player."""

_GAMES_AT_ONCE = 32
# What a step prefetches. Asking for more at once would stall the processor.
_GAMES_AHEAD, _TABLE_BYTES = 4, 1024


@compiled
def list_legal(tables: Records, out: Any) -> int:
    """Write the legal actions of the first table, and return how many there are."""
    count = 0
    action = next_legal(tables[0].legal, 0)
    while action >= 0:
        out[count] = action
        count += 1
        action = next_legal(tables[0].legal, action + 1)
    return count


@compiled
def first_illegal(tables: Records, actions: Any, where: Any) -> int:
    """The first game that is to move and whose action is not legal, or -1."""
    for row in range(len(tables)):
        table = tables[row]
        # In this order, a legal move reads only one line of the table.
        if (
            not is_legal(table.legal, actions[row])
            and where[row]
            and table.current_player != NOBODY
        ):
            return row
    return -1


@compiled
def random_actions(tables: Records, seed: Any, draw: int, actions: Any) -> None:
    """A random legal action for each game in play, and -1 for the others."""
    rng = new_rng()
    seed_rng(rng, seed, AGENT_STREAM, draw)
    for row in range(len(tables)):
        actions[row] = random_legal(tables[row].legal, rng)


@compiled
def advance_seeds(seeds: Any) -> None:
    for row in range(len(seeds)):
        seeds[row] = next_deal(seeds[row])


class Kernels:
    """The generic code, bound to one game's rules. Nothing compiles until it is called.

    `tables` is an array of the game's records, and `contents` an array of one content record:
    an array crosses into compiled code far faster than a bare record does.
    """

    def __init__(self, rules: Rules) -> None:
        observation_size = len(rules.SCALE)

        @compiled
        def deal(table: Any, content: Any, seed: Any) -> None:
            clear_record(table)
            table.seed = seed
            table.num_players = content.num_players
            rules.deal(table, content)

        @compiled
        def observe(table: Any, content: Any, seat: int, observation: Any) -> None:
            counts = empty_counts(observation_size)
            rules.observe(table, content, seat, counts)
            write_output(observation, counts, rules.SCALE, observation_size, False)

        @compiled
        def show(table: Any, content: Any, seat: int, observation: Any, mask: Any) -> None:
            observe(table, content, seat, observation)
            write_mask(table.legal, mask)
            if seat != table.current_player:
                mask[:] = 0

        @compiled
        def compare(table: Any, content: Any, seat: int) -> tuple[int, int]:
            """How many of the other sides rank above a seat, and how many tie with it."""
            own = rules.standing(table, content, seat)
            above, level = 0, -1
            for side in range(content.num_sides):
                standing = rules.standing(table, content, side)
                above += standing > own
                level += standing == own
            return above, level

        @compiled
        def win_share(table: Any, content: Any, seat: int) -> float:
            above, level = compare(table, content, seat)
            return 0.0 if above else 1 / (level + 1)

        @compiled
        def total_reward(table: Any, content: Any, reward: int, seat: int) -> float:
            """The sum of a seat's rewards so far."""
            sides: int = content.num_sides
            if reward == MARGIN:
                lead = sides * rules.score(table, content, seat)
                for side in range(sides):
                    lead -= rules.score(table, content, side)
                return lead / (sides - 1) / rules.MARGIN_UNIT
            if table.current_player != NOBODY:
                return 0.0
            if reward == RANK:
                above, level = compare(table, content, seat)
                return 1 - (2 * above + level) / (sides - 1)
            return (sides * win_share(table, content, seat) - 1) / (sides - 1)

        @compiled
        def deal_all(tables: Records, contents: Records, seeds: Any) -> int:
            """Deal every game. Returns the first game's current player."""
            for row in range(len(tables)):
                deal(tables[row], contents[0], seeds[row])
            return tables[0].current_player  # type: ignore[no-any-return]

        @compiled
        def apply_one(tables: Records, contents: Records, row: int, action: int) -> int:
            """Make a move if it is legal. Returns the next player, or `ILLEGAL`."""
            table = tables[row]
            if not is_legal(table.legal, action):
                return ILLEGAL
            rules.apply(table, contents[0], action)
            return table.current_player  # type: ignore[no-any-return]

        @compiled
        def show_one(
            tables: Records, contents: Records, row: int, seat: int, observation: Any, mask: Any
        ) -> None:
            show(tables[row], contents[0], seat, observation, mask)

        @compiled
        def show_rows(
            tables: Records, contents: Records, rows: Any, seats: Any, observations: Any, masks: Any
        ) -> None:
            """Write the observation and mask of `seats[k]` in game `rows[k]` to row `k`."""
            for place in range(len(rows)):
                table = tables[rows[place]]
                show(table, contents[0], seats[place], observations[place], masks[place])

        @compiled
        def observe_rows(tables: Records, contents: Records, seats: Any, observations: Any) -> None:
            """For each game, the observation of each of `seats[row]`; zeros for `NOBODY`."""
            for row in range(len(tables)):
                for place in range(seats.shape[1]):
                    if seats[row, place] == NOBODY:
                        observations[row, place, :] = np.float32(0)
                    else:
                        observe(
                            tables[row], contents[0], seats[row, place], observations[row, place]
                        )

        @compiled
        def resample_one(tables: Records, contents: Records, seat: int, seed: Any) -> None:
            rng = new_rng()
            seed_rng(rng, seed, RESAMPLE_STREAM, 0)
            rules.resample(tables[0], contents[0], seat, rng)

        @compiled
        def resample_rows(tables: Records, contents: Records, seats: Any, seeds: Any) -> None:
            for row in range(len(tables)):
                if seats[row] != NOBODY:
                    resample_one(tables[row:], contents, seats[row], seeds[row])

        @compiled
        def outcomes(
            tables: Records, contents: Records, reward: int, scores: Any, shares: Any, returns: Any
        ) -> None:
            """Each seat's score, share of the win and sum of rewards, as each game stands."""
            content = contents[0]
            for row in range(len(tables)):
                for seat in range(content.num_players):
                    scores[row, seat] = rules.score(tables[row], content, seat)
                    shares[row, seat] = win_share(tables[row], content, seat)
                    returns[row, seat] = total_reward(tables[row], content, reward, seat)

        @compiled
        def apply_rows(tables: Records, contents: Records, rows: Any, actions: Any) -> int:
            """Make `actions[k]` in the game `rows[k]`. Stops at the first illegal `k`, or -1."""
            for place in range(len(rows)):
                if apply_one(tables, contents, rows[place], actions[place]) == ILLEGAL:
                    return place
            return -1

        @compiled
        def move(table: Any, content: Any, action: int, reward: int, rewards: Any) -> None:
            """Make a move, and write each seat's reward, unless it is sure to be 0."""
            before = scratch_floats(MAX_SEATS)
            if reward == MARGIN:
                for seat in range(content.num_players):
                    before[seat] = total_reward(table, content, reward, seat)
            rules.apply(table, content, action)
            if reward == MARGIN or table.current_player == NOBODY:
                for seat in range(content.num_players):
                    rewards[seat] = total_reward(table, content, reward, seat) - before[seat]

        @compiled
        def step(
            first: int,
            stop: int,
            tables: Records,
            contents: Records,
            seeds: Any,
            actions: Any,
            where: Any,
            reward: int,
            auto_reset: bool,
            is_streamed: bool,
            observations: Any,
            masks: Any,
            players: Any,
            rewards: Any,
            done: Any,
            final_scores: Any,
        ) -> None:
            """One move in each of the games `first` to `stop` - 1 that `where` names."""
            content = contents[0]
            seats = content.num_players
            counts = empty_counts(observation_size)
            # A few games are moved and then shown, since the cache cannot hold the code of both.
            for start in range(first, stop, _GAMES_AT_ONCE):
                end = min(start + _GAMES_AT_ONCE, stop)
                for row in range(start, end):
                    table = tables[row]
                    prefetch(tables[min(row + _GAMES_AHEAD, len(tables) - 1)], _TABLE_BYTES)
                    for seat in range(seats):
                        rewards[row, seat] = 0
                        final_scores[row, seat] = 0
                    if where[row] and table.current_player != NOBODY:
                        move(table, content, actions[row], reward, rewards[row])
                    done[row] = table.current_player == NOBODY
                    if done[row]:
                        for seat in range(seats):
                            final_scores[row, seat] = rules.score(table, content, seat)
                        if auto_reset and where[row]:
                            seeds[row] = next_deal(seeds[row])
                            deal(table, content, seeds[row])
                for row in range(start, end):
                    table, observation = tables[row], observations[row]
                    players[row] = table.current_player
                    if table.current_player == NOBODY:
                        observation[:] = 0
                    else:
                        rules.observe(table, content, table.current_player, counts)
                        write_output(
                            observation, counts, rules.SCALE, observation_size, is_streamed
                        )
                    write_mask(table.legal, masks[row])

        # For other compiled code, on bare records.
        self.deal, self.observe, self.show = deal, observe, show
        self.win_share, self.total_reward = win_share, total_reward
        # For Python, on arrays.
        self.deal_all, self.step, self.outcomes = deal_all, step, outcomes
        self.apply_one, self.apply_rows = apply_one, apply_rows
        self.show_one, self.show_rows = show_one, show_rows
        self.resample_one, self.resample_rows = resample_one, resample_rows
        self.observe_rows = observe_rows


@functools.cache
def kernels_for(rules: Rules) -> Kernels:
    return Kernels(rules)
