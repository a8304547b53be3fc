"""The compiled loops of a build. No other part of the project imports numba.

A kernel releases the GIL, checks no bounds and allocates nothing: its caller brings every array
and runs it in threads. numba's own `parallel=True` is not safe under threads or after a fork.
Indexes are unsigned where speed matters, which spares numba its test for negative ones.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numba
import numpy as np

Result = TypeVar("Result")

# Without reference counts (_nrt), threads do not contend for the arrays that they share.
_njit: Callable[..., Callable] = partial(
    numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False
)


def kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile a function on first use, and keep the result for later processes.

    numba keeps it in NUMBA_CACHE_DIR, else beside the source, else in the user's cache folder.
    """
    try:
        return _njit(function, cache=True)
    except RuntimeError:  # none of the three can be written
        return _njit(function)


def helper(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile a function that only kernels call."""
    return _njit(function, no_cpython_wrapper=True)


def read_only(array: np.ndarray, dtype: type) -> np.ndarray:
    """Return a caller's array in one form, since numba compiles anew for each form it meets."""
    view: np.ndarray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view
