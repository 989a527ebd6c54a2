"""Array annotations. A kernel's signature is read from them: all are C-contiguous."""

from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

Flags: TypeAlias = NDArray[np.bool_]  # for NumPy; kernels take them as U8
U8: TypeAlias = NDArray[np.uint8]
U16: TypeAlias = NDArray[np.uint16]
U32: TypeAlias = NDArray[np.uint32]
I8: TypeAlias = NDArray[np.int8]
I16: TypeAlias = NDArray[np.int16]
I32: TypeAlias = NDArray[np.int32]
I64: TypeAlias = NDArray[np.int64]
F32: TypeAlias = NDArray[np.float32]
F64: TypeAlias = NDArray[np.float64]

# The annotation's argument is the number of dimensions.
U8Matrix: TypeAlias = Annotated[U8, 2]
I8Matrix: TypeAlias = Annotated[I8, 2]
U16Matrix: TypeAlias = Annotated[U16, 2]
I16Matrix: TypeAlias = Annotated[I16, 2]
I32Matrix: TypeAlias = Annotated[I32, 2]
F32Matrix: TypeAlias = Annotated[F32, 2]
