"""Array types, and the few operations on arrays that every algorithm shares."""

from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Mask = NDArray[np.bool_]

# Types of kernel arguments, all C-contiguous: (element, dimensions, read-only). A kernel's one compiled
# signature is made from these.
Vector = Annotated[Floats, "float64", 1, True]
Matrix = Annotated[Floats, "float64", 2, True]
Codes = Annotated[Indices, "int32", 1, True]
Offsets = Annotated[NDArray[np.int64], "int64", 1, True]
VectorOut = Annotated[Floats, "float64", 1, False]
MatrixOut = Annotated[Floats, "float64", 2, False]
CodesOut = Annotated[Indices, "int32", 1, False]

Array = TypeVar("Array", bound=NDArray[Any])


def read_only(array: Array) -> Array:
    array.setflags(write=False)
    return array


def log(probabilities: Floats) -> Floats:
    """The natural logarithm, with -inf for 0 and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def transposed(matrix: Floats) -> Floats:
    return np.ascontiguousarray(matrix.T)
