"""The inner loop of a network's layer, with its sums held in vector registers.

LLVM would keep the sums in memory, since it cannot tell that they do not overlap the weights.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from pastryzoo.envs.core.jit.compiling import compiles_to


def _sum_block(
    typing_context: Any, numbers: Any, inputs: Any, active: Any, out: Any, first: Any, size: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        weights, factors, places, sums = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], args, strict=False)
        )
        block = ir.VectorType(ir.FloatType(), size.literal_value)

        def pointer(array: Any, place: Any, kind: Any, length: int = 1) -> Any:
            if context.enable_boundscheck:
                last = builder.add(place, cgutils.intp_t(length - 1))
                cgutils.do_boundscheck(context, builder, last, array.nitems, 0)
            return builder.bitcast(builder.gep(array.data, [place]), kind.as_pointer())

        def row(number: Any) -> Any:
            place = builder.add(builder.mul(number, sums.nitems), args[4])
            return builder.load(pointer(weights, place, block, block.count), align=4, typ=block)

        total = cgutils.alloca_once_value(builder, row(cgutils.intp_t(0)))
        with cgutils.for_range(builder, places.nitems) as loop:
            index = builder.load(pointer(places, loop.index, cgutils.intp_t))
            factor = builder.load(pointer(factors, index, block.element))
            lone = builder.insert_element(block(None), factor, cgutils.int32_t(0))
            zeros = ir.VectorType(cgutils.int32_t, block.count)(None)
            repeated = builder.shuffle_vector(lone, lone, zeros)
            product = builder.fmul(repeated, row(builder.add(index, cgutils.intp_t(1))))
            builder.store(builder.fadd(builder.load(total), product), total)
        builder.store(builder.load(total), pointer(sums, args[4], block, block.count), align=4)

    fits = all(each.layout == "C" for each in (numbers, inputs, active, out))
    fits &= numbers.dtype == inputs.dtype == out.dtype == types.float32
    if not fits or active.dtype != types.intp or not isinstance(size, types.IntegerLiteral):
        return None
    return types.none(numbers, inputs, active, out, types.intp, size), generate


@compiles_to(_sum_block)
def sum_block(numbers: Any, inputs: Any, active: Any, out: Any, first: int, size: int) -> None:
    """Compute `size` of a layer's outputs, from `first` on. Nothing is fused or reordered.

    `numbers` has the biases, then a row of weights for each input. `active` lists the inputs that
    count. `size` is a literal number.
    """
    rows = np.asarray(numbers)[: (len(inputs) + 1) * len(out)].reshape(-1, len(out))
    total = rows[0, first : first + size].copy()
    for index in np.asarray(active):
        total += np.asarray(inputs)[index] * rows[index + 1, first : first + size]
    np.asarray(out)[first : first + size] = total
