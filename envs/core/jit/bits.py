"""Operations on 64-bit words that take the processor one instruction or a few."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from pastryzoo.envs.core.jit.compiling import compiles_to


def _count_bits(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.uint64), generate


@compiles_to(_count_bits)
def count_bits(word: Any) -> int:
    return (int(word) % 2**64).bit_count()


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


@compiles_to(_lowest_bit)
def lowest_bit(word: Any) -> int:
    """The place of the lowest bit that is set; 64 if none is."""
    return count_bits((int(word) & -int(word)) - 1)


def _bit_length(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(args[0].type(64), builder.ctlz(args[0], cgutils.false_bit))

    return types.int64(types.uint64), generate


@compiles_to(_bit_length)
def bit_length(word: Any) -> int:
    """One more than the place of the highest bit that is set; 0 if none is."""
    return (int(word) % 2**64).bit_length()


def _spread_bits(typing_context: Any, word: Any, mask: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(args[0], ir.VectorType(ir.IntType(1), 64))
        flags = builder.zext(bits, ir.VectorType(ir.IntType(8), 64))
        first = builder.gep(context.make_array(mask)(context, builder, args[1]).data, [args[2]])
        builder.store(flags, builder.bitcast(first, flags.type.as_pointer()), align=1)

    fits = mask.layout == "C" and mask.dtype in (types.int8, types.boolean)
    return (types.none(types.uint64, mask, types.int64), generate) if fits else None


@compiles_to(_spread_bits)
def write_bits(word: Any, mask: Any, start: int) -> None:
    """Write a word's 64 bits, lowest first, as bytes from `mask[start]` on."""
    mask[start : start + 64] = [int(word) >> bit & 1 for bit in range(64)]
