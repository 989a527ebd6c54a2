"""Operations on a block of neighbouring items at once. They can be called only inside kernels.

Numba would compile them item by item.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 16


def _block_at(context: Any, builder: Any, array_type: Any, array: Any, at: Any) -> Any:
    held = context.make_array(array_type)(context, builder, array)
    if config.BOUNDSCHECK:
        for index in (at, builder.add(at, at.type(BLOCK - 1))):
            cgutils.do_boundscheck(context, builder, index, held.nitems)
    block = ir.VectorType(context.get_data_type(array_type.dtype), BLOCK)
    return builder.bitcast(builder.gep(held.data, [at]), block.as_pointer())


def _least(_typing: Any, numbers: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        block = builder.load(_block_at(context, builder, numbers, *arguments), align=1)
        shape = ir.FunctionType(block.type.element, [block.type])
        name = f"llvm.vector.reduce.smin.v{BLOCK}{block.type.element}"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [block])

    return numbers.dtype(numbers, types.int64), generate


def _copy(_typing: Any, source: Any, _start: Any, out: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        block = builder.load(_block_at(context, builder, source, *arguments[:2]), align=1)
        builder.store(block, _block_at(context, builder, out, *arguments[2:]), align=1)
        return context.get_dummy_value()

    return types.none(source, types.int64, out, types.int64), generate


#: `least_in_block(numbers, at)`: the least of `numbers[at:at + BLOCK]`, which are signed.
least_in_block: Callable[[Any, int], int] = intrinsic(_least)
#: `copy_block(source, start, out, at)`: `out[at:at + BLOCK] = source[start:start + BLOCK]`.
copy_block: Callable[[Any, int, Any, int], None] = intrinsic(_copy)
