"""Turns annotations into Numba types, and checks values against them."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np
from numba import from_dtype, types

_SCALARS = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    type(None): types.none,
}


@cache
def numba_type(annotation: Any) -> Any:
    """The type of a scalar, an array, a tuple or a NamedTuple of those."""
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if hasattr(annotation, "_fields"):
        fields = get_type_hints(annotation, include_extras=True).values()
        return types.BaseTuple.from_types([numba_type(field) for field in fields], annotation)
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([numba_type(item) for item in get_args(annotation)])
    dimensions = 1
    if get_origin(annotation) is Annotated:
        annotation, dimensions = get_args(annotation)
    item = get_args(annotation)[-1]
    scalar = get_args(item)[0] if get_origin(item) is np.dtype else item
    return types.Array(from_dtype(np.dtype(scalar)), dimensions, "C")


def signature_of(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    returned = numba_type(hints.pop("return"))
    return returned(*map(numba_type, hints.values()))


def conforms(value: Any, expected: Any) -> bool:
    """Whether compiled code may read `value` as the Numba type `expected`."""
    if isinstance(expected, types.Array):
        return (
            isinstance(value, np.ndarray)
            and value.dtype == expected.dtype.name
            and value.ndim == expected.ndim
            and value.flags.c_contiguous
        )
    if isinstance(expected, types.BaseTuple):
        return (
            isinstance(value, tuple)
            and len(value) == len(expected)
            and all(map(conforms, value, expected))
        )
    fractions = (float, np.floating) if isinstance(expected, types.Float) else ()
    return isinstance(value, (int, np.integer, np.bool_, *fractions))
