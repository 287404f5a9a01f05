"""A pantry: tokens counted by type, packed into one number so that a plan costs a few sums.

Byte `k` is the set of the types of which there are more than `k`. Counts stop at seven, so on an
outlandish pack a plan is only an estimate. The legal actions always have the last word.
"""

import numpy as np

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import count_bits, lowest_bit
from pastryzoo.envs.core.records import Field, Record, Vector
from pastryzoo.envs.sweet_mess.model.components import (
    ANY_BASIC,
    BASICS,
    NONE,
    SIDE_A,
    SIDE_B,
    SUPER,
)
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.state import Player

MOST = 7
_COLUMN = sum(1 << 8 * layer for layer in range(MOST))
_STACKS = np.array([_COLUMN & (1 << 8 * count) - 1 for count in range(16)])
_ALL_BASICS = ANY_BASIC * _COLUMN
_CARRIES = _COLUMN << BASICS


class Cost(Record):
    needs: int = Field(np.int64, ())  # type: ignore[assignment]
    """The pantry of the named basics. The two bits above them count the groups' tokens."""
    unnamed: int = Field(np.int64, ())  # type: ignore[assignment]
    """A mask of the basics that a group could be."""
    total: int = Field(np.int64, ())  # type: ignore[assignment]


@compiled
def pantry_of(counts: Vector) -> int:
    pantry = 0
    for token in range(len(counts)):
        pantry |= _STACKS[np.uint8(counts[token])] << token
    return pantry


@compiled
def count_of(pantry: int, token: int) -> int:
    return count_bits(pantry & _COLUMN << token)


@compiled
def add(pantry: int, tokens: int) -> int:
    """One more of each of a set of tokens."""
    columns = tokens * _COLUMN
    return pantry | (pantry & columns) << 8 & columns | tokens


@compiled
def remove(pantry: int, tokens: int) -> int:
    """One fewer of each of a set of tokens, where there is one."""
    columns = tokens * _COLUMN
    return pantry & ~columns | (pantry & columns) >> 8


@compiled
def write_cost(cost: Cost, card: Card) -> None:
    named = pantry_of(card.named)
    cost.needs = named | _STACKS[card.groups[0]] << BASICS | _STACKS[card.groups[1]] << BASICS + 1
    cost.unnamed, cost.total = (ANY_BASIC & ~named) * _COLUMN, card.total


@compiled
def with_chef(pantry: int, player: Player) -> int:
    """What the tokens can pay as, by the chef's power."""
    favourite = 1 << player.favourite
    if player.chef_side == SIDE_A and pantry & favourite:
        return add(remove(pantry, favourite), 1 << SUPER)
    if player.chef_side == SIDE_B and pantry >> SUPER & 1:
        return add(add(remove(pantry, 1 << SUPER), favourite), favourite)
    return pantry


@compiled
def missing(pantry: int, cost: Cost) -> int:
    """`payment.missing_from` without a loop: a byte carries if it holds any basic."""
    spare = pantry & cost.unnamed
    others = spare & (spare | _CARRIES) - _COLUMN
    groups = spare + _ALL_BASICS & _CARRIES | (others + _ALL_BASICS & _CARRIES) << 1
    short = count_bits(cost.needs & ~(pantry & _ALL_BASICS | groups))
    return max(short - count_of(pantry, SUPER), cost.total - count_bits(pantry), 0)


@compiled
def _most_plentiful(pantry: int, basics: int) -> int:
    """One of a set of basics, which is not empty."""
    while pantry & basics:
        basics &= pantry
        pantry >>= 8
    return lowest_bit(basics)


@compiled
def after_paying(pantry: int, jars: int, player: Player, card: Card, first: int, last: int) -> int:
    """What a thrifty payment leaves. `first` and `last` are the groups' types, or NONE."""
    bill, favourite = pantry_of(card.named), 1 << player.favourite
    for group in range(2):
        if card.groups[group]:
            basic = last if group else first
            if basic == NONE:
                basic = _most_plentiful(add(pantry, jars), ANY_BASIC & ~bill)
            bill |= _STACKS[card.groups[group]] << basic
    loose = card.any - count_bits(jars & ~bill)
    bill = remove(bill, jars)
    if (
        player.chef_side == SIDE_B
        and bill >> 8 & favourite
        and bill & ~pantry & favourite * _COLUMN
    ):
        pantry = with_chef(pantry, player)
    unmet = count_bits(bill & ~pantry)
    while bill:
        pantry = remove(pantry, bill & ANY_BASIC)
        bill >>= 8
    if unmet and player.chef_side == SIDE_A:
        pantry = with_chef(pantry, player)
    for _ in range(unmet):
        pantry = remove(pantry, 1 << SUPER)
    for _ in range(loose):
        odd_ones = pantry & ~(pantry >> 8) & ANY_BASIC
        tokens = odd_ones if odd_ones else pantry & ANY_BASIC | 1 << SUPER
        pantry = remove(pantry, tokens & -tokens)
    return pantry
