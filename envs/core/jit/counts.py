"""`Counts`: how many cards there are of each of up to 32 kinds, as one value in compiled code.

Such values stay in a vector register, and add and subtract in one instruction. Each count is from
-128 to 127. With the JIT disabled, they are NumPy arrays.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from pastryzoo.envs.core.jit.compiling import compiles_to
from pastryzoo.envs.core.jit.memory import CACHE_LINE
from pastryzoo.envs.core.jit.rows import Row, first_of, fit, lanes, pieces, repeated

Counts = Any

_KINDS = 32
_VECTOR = ir.VectorType(cgutils.int8_t, _KINDS)
_CARDS_AT_ONCE = 8
_ONE_HOT = bytes(_KINDS + 255) + b"\1" + bytes(_KINDS)
"""A card's counts start `card` bytes before the 1, within one cache line. -1 is read as 255."""


class _CountsType(types.Type):  # type: ignore[misc]
    pass


_counts = _CountsType("Counts")
register_model(_CountsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operation: Any, instruction: Any) -> None:
    type_callable(operation)(
        lambda context: lambda first, second: _counts if first == second == _counts else None
    )
    lower_builtin(operation, _CountsType, _CountsType)(
        lambda context, builder, signature, args: instruction(builder, *args)
    )


_define(operator.add, ir.IRBuilder.add)
_define(operator.iadd, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.isub, ir.IRBuilder.sub)


def _counted(builder: Any, cards: Any) -> Any:
    """The counts of a vector of cards."""
    name = "pastryzoo.one_hot"
    if (one_hot := builder.module.globals.get(name)) is None:
        one_hot = cgutils.global_constant(builder, name, cgutils.make_bytearray(_ONE_HOT))
        one_hot.align = CACHE_LINE
    word = builder.not_(builder.bitcast(cards, ir.IntType(8 * cards.type.count)))
    total = _VECTOR(None)
    for lane in range(cards.type.count):
        byte = builder.trunc(builder.lshr(word, word.type(8 * lane)), cgutils.int8_t)
        offset = builder.add(builder.zext(byte, cgutils.intp_t), cgutils.intp_t(_KINDS))
        window = cgutils.pointer_add(builder, one_hot, offset, _VECTOR.as_pointer())
        total = builder.add(total, builder.load(window, align=1, typ=_VECTOR))
    return total


def _count_card(typing_context: Any, card: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _counted(builder, repeated(builder, builder.trunc(args[0], cgutils.int8_t), 1))

    return _counts(types.int64), generate


@compiles_to(_count_card)
def count_card(card: int) -> Counts:
    """A single card, or none for -1."""
    return (np.arange(_KINDS) == card).astype(np.int8)


def _count_hand(typing_context: Any, cards: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        hand, total = Row(context, builder, cards, args[0]), _VECTOR(None)
        for place in range(size.literal_value):
            total = builder.add(total, _counted(builder, hand.load(place, 1, 8)))
        return total

    return (_counts(cards, size), generate) if fit([cards], [size]) else None


@compiles_to(_count_hand)
def count_hand(cards: Any, size: int) -> Counts:
    """The first few cards of a row, other than -1. `size` is a number or a plain global name."""
    return (first_of(cards, size)[:, None] == np.arange(_KINDS)).sum(axis=0, dtype=np.int8)


def _count_pile(typing_context: Any, deck: Any, size: Any, length: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cards, number = Row(context, builder, deck, args[0]), cgutils.intp_t
        places = ir.VectorType(cgutils.int8_t, _CARDS_AT_ONCE)

        def spread(value: Any) -> Any:
            return repeated(builder, builder.trunc(value, cgutils.int8_t), _CARDS_AT_ONCE)

        def count_below(stop: Any) -> Any:
            first = builder.sub(stop, number(_CARDS_AT_ONCE))
            first = builder.select(cgutils.is_neg_int(builder, first), number(0), first)
            own = builder.add(spread(first), places(list(range(_CARDS_AT_ONCE))))
            is_in_pile = builder.and_(
                builder.icmp_signed(">=", own, spread(top)),
                builder.icmp_signed("<", own, spread(stop)),
            )
            # Without AVX-512, a masked load would branch at each card.
            some = cards.load(first, _CARDS_AT_ONCE, 8)
            return _counted(builder, builder.select(is_in_pile, some, places(-1)))

        end = length.literal_value
        top = builder.sub(number(end), args[1])
        # Most piles end here, so that their size takes no branch.
        total = cgutils.alloca_once_value(builder, count_below(number(end)))
        with cgutils.for_range_slice(
            builder, number(end - _CARDS_AT_ONCE), top, number(-_CARDS_AT_ONCE), inc=False
        ) as (stop, _):
            builder.store(builder.add(builder.load(total), count_below(stop)), total)
        return builder.load(total)

    fits = fit([deck], [length], 127) and length.literal_value >= _CARDS_AT_ONCE
    return (_counts(deck, types.int64, length), generate) if fits else None


@compiles_to(_count_pile)
def count_pile(deck: Any, size: int, length: int) -> Counts:
    """The last `size` cards of a row whose `length`, from 8 to 127, is a plain global name."""
    return count_hand(first_of(deck, length)[length - size :], size)


def _read_counts(typing_context: Any, row: Any, kinds: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        numbers, counts = Row(context, builder, row, args[0]), _VECTOR(None)
        for piece in pieces(kinds.literal_value):
            some = numbers.load(piece.start, len(piece), 8)
            places = [piece.index(kind) if kind in piece else _KINDS for kind in range(_KINDS)]
            counts = builder.or_(counts, lanes(builder, some, places))
        return counts

    return (_counts(row, kinds), generate) if fit([row], [kinds], _KINDS) else None


@compiles_to(_read_counts)
def read_counts(row: Any, kinds: int) -> Counts:
    """From a row with a count for each of the first `kinds`, a plain global name."""
    return np.pad(first_of(row, kinds).astype(np.int8), (0, _KINDS - kinds))


def _write_counts(typing_context: Any, row: Any, counts: Any, kinds: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        Row(context, builder, row, args[0]).store_lanes(args[1], kinds.literal_value, True)

    return (types.none(row, _counts, kinds), generate) if fit([row], [kinds], _KINDS) else None


@compiles_to(_write_counts)
def write_counts(row: Any, counts: Counts, kinds: int) -> None:
    first_of(row, kinds)[:] = counts[:kinds]


def _higher(typing_context: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed(">", *args), *args)

    return _counts(_counts, _counts), generate


@compiles_to(_higher)
def higher(first: Counts, second: Counts) -> Counts:
    """The higher count of each kind."""
    return np.maximum(first, second)
