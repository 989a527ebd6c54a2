"""Work on many items at once, where a plain loop would branch on each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from plainly.engine.arrays import F32
from plainly.engine.kernel import inline_kernel, kernel

LANES = 16
_INT, _WORD, _MASK = ir.IntType(32), ir.IntType(64), ir.IntType(LANES)
_INTS = ir.VectorType(_INT, LANES)


def _count_at_most(_typing: Any, items: Any, _at: Any, _lanes: Any, _limit: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, at, lanes, limit = arguments
        array = context.make_array(items)(context, builder, array)
        if config.BOUNDSCHECK:
            for index in (at, builder.add(at, _WORD(LANES - 1))):
                cgutils.do_boundscheck(context, builder, index, array.nitems)
        address = builder.bitcast(builder.gep(array.data, [at]), _INTS.as_pointer())
        limits = builder.insert_element(_INTS(None), builder.trunc(limit, _INT), _INT(0))
        limits = builder.shuffle_vector(limits, limits, _INTS(None))
        found = builder.icmp_signed("<=", builder.load(address, align=4), limits)
        chosen = builder.and_(builder.bitcast(found, _MASK), builder.trunc(lanes, _MASK))
        return builder.zext(builder.ctpop(chosen), _WORD)

    return types.int64(items, types.int64, types.int64, types.int64), generate


#: `count_at_most(items, at, lanes, limit)`: how many of the `LANES` 32-bit items from `at` are at
#: most `limit`, among those whose bit is set in `lanes`. All must be in bounds.
count_at_most: Callable[[Any, int, int, int], int] = intrinsic(_count_at_most)


@kernel
def best_of(values: F32) -> int:
    """The first index of the largest value, of which there must be one."""
    # A maximum of floats does not vectorize, so they become integers in the same order.
    bits, best = values.view(np.int32), -(1 << 63)
    for index in range(len(bits)):
        ordered = bits[index] ^ ((bits[index] >> 31) & 0x7FFFFFFF)
        best = max(best, (ordered << 32) - index)
    return -best & 0xFFFFFFFF


@inline_kernel
def padded(count: int) -> int:
    """`count` rounded up: a loop's last few items cost more than a whole block of them."""
    return (count + 7) & -8 if count < 48 else (count + 63) & -64
