"""Inner loops that run as plain Python on small input and compiled by numba on large input.

Loading numba takes far longer than a textbook problem does, so it is imported only for work that needs it.
numba's cache notices changes to a kernel's own file only: a kernel and its helpers share a file.
"""

import threading
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar, get_args

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# The most work, as `_work` counts it, that forward and Viterbi finish within about 15 ms.
_INSTANT_UNCOMPILED = 12_000
_INSTANT_COMPILED = 1_500_000

# Lets a helper's sums and maxima run in any order, so in vector registers. Infinities keep their meaning.
_VECTORISABLE = {"reassoc", "contract", "nsz", "nnan"}

_kernels: list["Kernel[..., Any]"] = []
_unregistered_helpers: list[Callable[..., Any]] = []
_compiling = threading.Lock()


class Kernel(Generic[Arguments, Result]):
    """Decorates an inner loop whose arguments are annotated with the types in `arrays`."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.function = function
        self.compiled: Callable[Arguments, Result] | None = None
        _kernels.append(self)

    def sized(self, n_states: int, length: int) -> Callable[Arguments, Result]:
        """The form to run on a problem of this size. A small problem never waits for the lock."""
        if self.compiled is not None:
            return self.compiled
        return self.function if _work(n_states, length) <= _INSTANT_UNCOMPILED else self.load()

    def load(self) -> Callable[Arguments, Result]:
        with _compiling:
            if self.compiled is None:
                self.compiled = _compile(self.function)
            return self.compiled


def helper(function: Function) -> Function:
    """Let kernels call this function. It stays plain Python for every other caller."""
    _unregistered_helpers.append(function)
    return function


def warm_up() -> None:
    """Load every kernel from numba's cache, compiling those that are not in it."""
    for kernel in _kernels:
        kernel.load()


def is_instant(n_states: int, length: int) -> bool:
    """Whether forward or Viterbi of this size would return within about 15 ms, loading nothing."""
    loaded = all(kernel.compiled is not None for kernel in _kernels)
    return _work(n_states, length) <= (_INSTANT_COMPILED if loaded else _INSTANT_UNCOMPILED)


def _work(n_states: int, length: int) -> int:
    """A step costs N² for its transitions, and a few times N for its cells."""
    return length * (n_states + 2) ** 2


def _compile(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    import numba.extending

    def numba_type(annotation: object) -> Any:
        if annotation in (bool, float):
            return numba.boolean if annotation is bool else numba.float64
        _, element, dimensions, read_only = get_args(annotation)
        return numba.types.Array(getattr(numba, element), dimensions, "C", readonly=read_only)

    while _unregistered_helpers:
        numba.extending.register_jitable(forceinline=True, fastmath=_VECTORISABLE)(
            _unregistered_helpers.pop()
        )
    signature = tuple(numba_type(hint) for name, hint in function.__annotations__.items() if name != "return")
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    compiled: Callable[Arguments, Result]
    try:
        compiled = numba.njit(signature, cache=True, **options)(function)
    except (RuntimeError, OSError):  # There is nowhere to write the cache.
        compiled = numba.njit(signature, **options)(function)
    return compiled
