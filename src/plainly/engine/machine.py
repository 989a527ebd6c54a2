"""Machine operations that Python has no words for. They can be called only inside kernels."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

_WORD = ir.IntType(64)
_INT = ir.IntType(32)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _load_eight(_typing: Any, data: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, at = arguments
        if config.BOUNDSCHECK:
            size = context.make_array(data)(context, builder, array).nitems
            for index in (at, builder.add(at, _WORD(7))):
                cgutils.do_boundscheck(context, builder, index, size)
        address = _address(context, builder, data, array, at)
        return builder.load(builder.bitcast(address, _WORD.as_pointer()), align=1)

    return types.int64(data, types.int64), generate


def _prefetch(_typing: Any, array: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, array, *arguments), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])  # read, keep near, data
        return context.get_dummy_value()

    return types.none(array, types.int64), generate


def _mix(_typing: Any, _state: Any, _value: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(builder.xor(*arguments), wide), wide(0x9E3779B97F4A7C15))
        high = builder.trunc(builder.lshr(product, wide(64)), _WORD)
        return builder.xor(high, builder.trunc(product, _WORD))

    return types.int64(types.int64, types.int64), generate


#: `load_eight(data, at)`: eight bytes as one little-endian integer. All must be in bounds.
load_eight: Callable[[Any, int], int] = intrinsic(_load_eight)
#: `prefetch(array, at)`: start fetching an item that will be read soon. Any index is safe.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
#: `mix(state, value)`: one step of a 64-bit hash. Stored models depend on its exact result.
mix: Callable[[int, int], int] = intrinsic(_mix)
