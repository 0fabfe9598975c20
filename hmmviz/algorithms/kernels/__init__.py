"""Compiled loops over plain arrays. They see emission likelihoods and a row index for each step, never a symbol.

Sequences come end to end in `rows`; sequence n is `rows[bounds[n]:bounds[n + 1]]`. Its table has one more column
than it has symbols, starting at `bounds[n] + n`, and a column's true values are its cells × 2 ** its shift.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from numba import njit, types
from numba.core.cgutils import alloca_once
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., object])

# Sums may be reordered, which lets them use vector instructions. Infinities keep their meaning.
_FAST = {"reassoc", "contract", "nsz", "nnan"}
# Up to here, the kernels are unrolled for the whole matrix.
FEW_STATES = 4

_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: Function) -> Function:
    # Numba's disk cache notices changes to a kernel's own file only, so its name stands for the files that it calls.
    function.__qualname__ += f"_{_SOURCES:x}"
    compiled = njit(nogil=True, fastmath=_FAST, error_model="numpy")(function)
    # With nowhere to write, numba raises this. Each process then compiles for itself.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def inlined(function: Function) -> Function:
    """A part of a kernel, compiled into it, so that a constant argument unrolls its loops.

    Called as `part(2, a, b)`, it is compiled afresh for that constant, which gives the fastest code but costs a second
    at the first run. Called as `part(3, *rest)`, it shares one compilation. So large parts spell out few sizes.
    """
    return njit(forceinline=True, fastmath=_FAST, error_model="numpy", _nrt=False)(function)


@intrinsic
def room_on_stack(typing_context: Any) -> Any:
    """A pointer to two columns of FEW_STATES, for `carray`. Nothing can overlap them, so they stay in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return alloca_once(builder, context.get_value_type(types.float64), size=2 * FEW_STATES)

    return types.CPointer(types.float64)(), generate
