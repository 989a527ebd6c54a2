"""Eight labels' numbers in one register. These can be called only inside kernels.

Rows by label are padded to a multiple of `LANES`. A plain loop over so few items spends its
time on starting and stopping.
"""

from collections.abc import Callable
from math import factorial, log
from typing import Annotated, Any, NewType, TypeAlias

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from plainly.engine.arrays import I8, F32Matrix

LANES = 8
I8Matrix: TypeAlias = Annotated[I8, 2]
Lanes = NewType("Lanes", object)

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_INTS, _FLOATS = ir.VectorType(_INT, LANES), ir.VectorType(ir.FloatType(), LANES)
_EXPONENT_BIAS, _FRACTION_BITS, _SERIES_TERMS = 127, 23, 7


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def padded(labels: int) -> int:
    return -(-labels // LANES) * LANES


def _address(context: Any, builder: Any, kind: Any, matrix: Any, row: Any, first: Any) -> Any:
    matrix = context.make_array(kind)(context, builder, matrix)
    rows, columns = cgutils.unpack_tuple(builder, matrix.shape)
    if config.BOUNDSCHECK:
        cgutils.do_boundscheck(context, builder, row, rows)
        cgutils.do_boundscheck(context, builder, builder.add(first, _WORD(LANES - 1)), columns)
    at = builder.add(builder.mul(row, columns), first)
    items = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return builder.bitcast(builder.gep(matrix.data, [at]), items.as_pointer())


def _load(_typing: Any, matrix: Any, _row: Any, _first: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        items = builder.load(_address(context, builder, matrix, *arguments), align=1)
        return items if matrix.dtype == types.float32 else builder.sitofp(items, _FLOATS)

    return _LANES(matrix, types.int64, types.int64), generate


def _store(_typing: Any, matrix: Any, _row: Any, _first: Any, _lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, matrix, *arguments[:3]), align=4)
        return context.get_dummy_value()

    return types.none(matrix, types.int64, types.int64, _LANES), generate


def _operation(emit: Callable[..., Any], signature: Any) -> Any:
    """An intrinsic whose code is `emit(builder, *arguments)`."""
    typed = signature, lambda _context, builder, _signature, arguments: emit(builder, *arguments)
    by_arity = {
        1: lambda _typing, _a: typed,
        2: lambda _typing, _a, _b: typed,
        4: lambda _typing, _a, _b, _c, _d: typed,
    }
    return intrinsic(by_arity[len(signature.args)])


def _spread(builder: Any, value: Any) -> Any:
    lanes = builder.insert_element(_FLOATS(None), value, _INT(0))
    return builder.shuffle_vector(lanes, lanes, _INTS(None))


def _if_above(builder: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other), then, otherwise)


def _larger(builder: Any, one: Any, other: Any) -> Any:
    return _if_above(builder, one, other, one, other)


def _across(combine: Callable[..., Any]) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        for distance in (4, 2, 1):
            order = _INTS([lane ^ distance for lane in range(LANES)])
            lanes = combine(builder, lanes, builder.shuffle_vector(lanes, lanes, order))
        return lanes

    return _operation(emit, _LANES(_LANES))


def _exponential(builder: Any, lanes: Any) -> Any:
    """Two to a whole power, which is put together from bits, times a series for the rest."""
    powers = builder.fmul(lanes, _FLOATS([1 / log(2)] * LANES))
    whole = builder.fptosi(builder.fsub(powers, _FLOATS([0.5] * LANES)), _INTS)
    rest, series = builder.fsub(powers, builder.sitofp(whole, _FLOATS)), None
    for term in reversed(range(_SERIES_TERMS)):
        factor = _FLOATS([log(2) ** term / factorial(term)] * LANES)
        series = factor if series is None else builder.fadd(builder.fmul(series, rest), factor)
    exponent = builder.add(whole, _INTS([_EXPONENT_BIAS] * LANES))
    bits = builder.shl(exponent, _INTS([_FRACTION_BITS] * LANES))
    return builder.fmul(series, builder.bitcast(bits, _FLOATS))


_Binary = Callable[[Lanes, Lanes], Lanes]
_BINARY = _LANES(_LANES, _LANES)

#: `load(matrix, row, first)`: the items of a row from `first` on. All must be in bounds.
load: Callable[[F32Matrix | I8Matrix, int, int], Lanes] = intrinsic(_load)
store: Callable[[F32Matrix, int, int, Lanes], None] = intrinsic(_store)
#: One number in every lane.
spread: Callable[[Any], Lanes] = _operation(_spread, _LANES(types.float32))
plus: _Binary = _operation(ir.IRBuilder.fadd, _BINARY)
minus: _Binary = _operation(ir.IRBuilder.fsub, _BINARY)
times: _Binary = _operation(ir.IRBuilder.fmul, _BINARY)
over: _Binary = _operation(ir.IRBuilder.fdiv, _BINARY)
larger: _Binary = _operation(_larger, _BINARY)
#: `if_above(one, other, then, otherwise)`, lane by lane.
if_above: Callable[[Lanes, Lanes, Lanes, Lanes], Lanes] = _operation(
    _if_above, _LANES(*[_LANES] * 4)
)
#: For numbers from -80 to 0.
exponential: Callable[[Lanes], Lanes] = _operation(_exponential, _LANES(_LANES))
#: These leave their result in every lane.
sum_of: Callable[[Lanes], Lanes] = _across(ir.IRBuilder.fadd)
largest_of: Callable[[Lanes], Lanes] = _across(_larger)
