"""Compiled loops over plain arrays. They see emission likelihoods and a row index for each step, never a symbol.

Sequences come end to end in `rows`; sequence n is `rows[bounds[n]:bounds[n + 1]]`. Its table has one more column
than it has symbols, starting at `bounds[n] + n`, and a column's true values are its cells × 2 ** its shift.

No kernel calls one in another file: numba's disk cache would not notice when that file changed.
"""

from collections.abc import Callable
from typing import TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., object])

# Sums may be reordered, which lets them use vector instructions. Infinities keep their meaning.
_FAST = {"reassoc", "contract", "nsz", "nnan"}


def kernel(function: Function) -> Function:
    return njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")(function)


def inlined(function: Function) -> Function:
    """A part of a kernel, compiled into it, so that a constant argument unrolls its loops."""
    return njit(forceinline=True, fastmath=_FAST, error_model="numpy", _nrt=False)(function)
