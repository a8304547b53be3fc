"""The compiled loops of a build. No other part of the project imports numba.

A kernel releases the GIL, checks no bounds and allocates nothing: its caller brings every array
and runs it in threads. numba's own `parallel=True` is not safe under threads or after a fork.
Indexes are unsigned where speed matters, which spares numba its test for negative ones.
"""

from collections.abc import Callable
from typing import TypeVar

import numba
import numpy as np

Result = TypeVar("Result")

# Without reference counts (_nrt), threads do not contend for the arrays that they share.
_OPTIONS: dict[str, bool | str] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile a function on first use, and keep the result for later processes.

    numba keeps it in NUMBA_CACHE_DIR, else beside the source, else in the user's cache folder.
    """
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # none of the three can be written
        return numba.njit(**_OPTIONS)(function)


def helper(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile a function that only kernels call."""
    options = _OPTIONS | {"no_cpython_wrapper": True}
    return numba.njit(**options)(function)


def read_only(array: np.ndarray, dtype: type) -> np.ndarray:
    """Return a caller's array in one form, since numba compiles anew for each form it meets."""
    view: np.ndarray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view
