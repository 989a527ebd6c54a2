"""SIMD intrinsics, for short loops that Numba would run item by item. Only kernels can call them.

They are written in LLVM's portable vector types, so they compile for any CPU. Integers come in
blocks of `BLOCK` items, and floats in a `Vector` of `LANES`. All items must be in bounds.
"""

from collections.abc import Callable
from math import factorial, log
from typing import Any, NewType

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from plainly.engine.arrays import F32Matrix, I8Matrix

BLOCK, LANES = 16, 8
Vector = NewType("Vector", object)

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_INTS, _FLOATS = ir.VectorType(_INT, LANES), ir.VectorType(ir.FloatType(), LANES)
_EXPONENT_BIAS, _FRACTION_BITS, _SERIES_TERMS = 127, 23, 7


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def padded(count: int) -> int:
    """`count` rounded up to whole vectors."""
    return -(-count // LANES) * LANES


def _pointer(context: Any, builder: Any, kind: Any, size: int, array: Any, *indices: Any) -> Any:
    """To `size` items of an array, or of a row of a matrix."""
    array = context.make_array(kind)(context, builder, array)
    shape, at = cgutils.unpack_tuple(builder, array.shape), indices[-1]
    if config.BOUNDSCHECK:
        last = builder.add(at, _WORD(size - 1))
        for index, limit in (*zip(indices, shape, strict=True), (last, shape[-1])):
            cgutils.do_boundscheck(context, builder, index, limit)
    if kind.ndim == 2:
        at = builder.add(builder.mul(indices[0], shape[1]), at)
    items = ir.VectorType(context.get_data_type(kind.dtype), size)
    return builder.bitcast(builder.gep(array.data, [at]), items.as_pointer())


def _splat(builder: Any, value: Any, size: int = LANES) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, size)(None), value, _INT(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, size)(None))


def _count_at_most(_typing: Any, items: Any, _at: Any, _mask: Any, _limit: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, at, mask, limit = arguments
        block = builder.load(_pointer(context, builder, items, BLOCK, array, at), align=4)
        found = builder.icmp_signed("<=", block, _splat(builder, builder.trunc(limit, _INT), BLOCK))
        bits = ir.IntType(BLOCK)
        chosen = builder.and_(builder.bitcast(found, bits), builder.trunc(mask, bits))
        return builder.zext(builder.ctpop(chosen), _WORD)

    return types.int64(items, types.int64, types.int64, types.int64), generate


def _least_in_block(_typing: Any, items: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        block = builder.load(_pointer(context, builder, items, BLOCK, *arguments), align=1)
        shape = ir.FunctionType(block.type.element, [block.type])
        name = f"llvm.vector.reduce.smin.v{BLOCK}{block.type.element}"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), [block])

    return items.dtype(items, types.int64), generate


def _copy_block(_typing: Any, source: Any, _start: Any, out: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        block = builder.load(_pointer(context, builder, source, BLOCK, *arguments[:2]), align=1)
        builder.store(block, _pointer(context, builder, out, BLOCK, *arguments[2:]), align=1)
        return context.get_dummy_value()

    return types.none(source, types.int64, out, types.int64), generate


def _four_dots(_typing: Any, matrix: Any, _row: Any, items: Any) -> Any:
    result = types.UniTuple(types.int64, 4)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        weights, row, inputs = arguments
        wide, sums = ir.VectorType(_INT, BLOCK), []
        for _ in range(4):
            sums.append(cgutils.alloca_once_value(builder, _INTS(None)))
        size = context.make_array(items)(context, builder, inputs).nitems
        with cgutils.for_range(builder, builder.udiv(size, _WORD(BLOCK))) as loop:
            at = builder.mul(loop.index, _WORD(BLOCK))
            block = builder.load(_pointer(context, builder, items, BLOCK, inputs, at), align=2)
            for step, total in enumerate(sums):
                place = weights, builder.add(row, _WORD(step)), at
                other = builder.load(_pointer(context, builder, matrix, BLOCK, *place), align=2)
                products = builder.mul(builder.sext(block, wide), builder.sext(other, wide))
                # Adding neighbours is the pattern that CPUs have one instruction for.
                halves = (_INTS(list(range(first, BLOCK, 2))) for first in range(2))
                pairs = builder.add(
                    *(builder.shuffle_vector(products, products, x) for x in halves)
                )
                builder.store(builder.add(builder.load(total), pairs), total)
        name, shape = f"llvm.vector.reduce.add.v{LANES}i32", ir.FunctionType(_INT, [_INTS])
        reduce = cgutils.get_or_insert_function(builder.module, shape, name)
        dots = [builder.sext(builder.call(reduce, [builder.load(x)]), _WORD) for x in sums]
        return context.make_tuple(builder, result, dots)

    return result(matrix, types.int64, items), generate


#: `four_dots(matrix, row, items)`: the dot products of 16-bit items, in whole blocks, with four
#: rows from `row` on. Each must fit in 32 bits.
four_dots: Callable[[Any, int, Any], tuple[int, int, int, int]] = intrinsic(_four_dots)
#: `count_at_most(items, at, mask, limit)`: how many 32-bit items of the block at `at` are at most
#: `limit`, among those whose bit is set in `mask`.
count_at_most: Callable[[Any, int, int, int], int] = intrinsic(_count_at_most)
#: `least_in_block(items, at)`: the least of `items[at:at + BLOCK]`, which are signed.
least_in_block: Callable[[Any, int], int] = intrinsic(_least_in_block)
#: `copy_block(source, start, out, at)`: `out[at:at + BLOCK] = source[start:start + BLOCK]`.
copy_block: Callable[[Any, int, Any, int], None] = intrinsic(_copy_block)


def _load(_typing: Any, matrix: Any, _row: Any, _first: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        items = builder.load(_pointer(context, builder, matrix, LANES, *arguments), align=1)
        return items if matrix.dtype == types.float32 else builder.sitofp(items, _FLOATS)

    return _VECTOR(matrix, types.int64, types.int64), generate


def _store(_typing: Any, matrix: Any, _row: Any, _first: Any, _vector: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        *place, vector = arguments
        builder.store(vector, _pointer(context, builder, matrix, LANES, *place), align=4)
        return context.get_dummy_value()

    return types.none(matrix, types.int64, types.int64, _VECTOR), generate


def _operation(emit: Callable[..., Any], *parameters: Any) -> Any:
    """An intrinsic that gives a vector, and whose code is `emit(builder, *arguments)`."""
    typed = _VECTOR(*parameters), lambda _context, builder, _types, values: emit(builder, *values)
    by_arity = {
        1: lambda _typing, _a: typed,
        2: lambda _typing, _a, _b: typed,
        4: lambda _typing, _a, _b, _c, _d: typed,
    }
    return intrinsic(by_arity[len(parameters)])


def _where_greater(builder: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other), then, otherwise)


def _maximum(builder: Any, one: Any, other: Any) -> Any:
    return _where_greater(builder, one, other, one, other)


def _reduction(combine: Callable[..., Any]) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        for distance in (4, 2, 1):
            order = _INTS([lane ^ distance for lane in range(LANES)])
            vector = combine(builder, vector, builder.shuffle_vector(vector, vector, order))
        return vector

    return _operation(emit, _VECTOR)


def _exp(builder: Any, vector: Any) -> Any:
    """Two to a whole power, which is put together from bits, times a Taylor series for the rest."""
    powers = builder.fmul(vector, _FLOATS([1 / log(2)] * LANES))
    whole = builder.fptosi(builder.fsub(powers, _FLOATS([0.5] * LANES)), _INTS)
    rest, series = builder.fsub(powers, builder.sitofp(whole, _FLOATS)), None
    for term in reversed(range(_SERIES_TERMS)):
        factor = _FLOATS([log(2) ** term / factorial(term)] * LANES)
        series = factor if series is None else builder.fadd(builder.fmul(series, rest), factor)
    exponent = builder.add(whole, _INTS([_EXPONENT_BIAS] * LANES))
    bits = builder.shl(exponent, _INTS([_FRACTION_BITS] * LANES))
    return builder.fmul(series, builder.bitcast(bits, _FLOATS))


_Unary = Callable[[Vector], Vector]
_Binary = Callable[[Vector, Vector], Vector]

#: `load(matrix, row, first)`: the items of a row from `first` on.
load: Callable[[F32Matrix | I8Matrix, int, int], Vector] = intrinsic(_load)
store: Callable[[F32Matrix, int, int, Vector], None] = intrinsic(_store)
#: One number in every lane.
splat: Callable[[Any], Vector] = _operation(_splat, types.float32)
add: _Binary = _operation(ir.IRBuilder.fadd, _VECTOR, _VECTOR)
subtract: _Binary = _operation(ir.IRBuilder.fsub, _VECTOR, _VECTOR)
multiply: _Binary = _operation(ir.IRBuilder.fmul, _VECTOR, _VECTOR)
divide: _Binary = _operation(ir.IRBuilder.fdiv, _VECTOR, _VECTOR)
maximum: _Binary = _operation(_maximum, _VECTOR, _VECTOR)
#: `where_greater(one, other, then, otherwise)`, lane by lane.
where_greater: Callable[[Vector, Vector, Vector, Vector], Vector] = _operation(
    _where_greater, *[_VECTOR] * 4
)
#: For numbers from -80 to 0.
exp: _Unary = _operation(_exp, _VECTOR)
#: These leave their result in every lane.
reduce_sum: _Unary = _reduction(ir.IRBuilder.fadd)
reduce_max: _Unary = _reduction(_maximum)
