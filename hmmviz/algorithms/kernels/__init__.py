"""Compiled loops over plain arrays. They see emission likelihoods and a row index for each step, never a symbol.

Sequences come end to end in `rows`; sequence n is `rows[bounds[n]:bounds[n + 1]]`. Its table has one more column
than it has symbols, starting at `bounds[n] + n`, and a column's true values are its cells × 2 ** its shift.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, types
from numba.core.cgutils import alloca_once, get_or_insert_function
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., object])

# Sums may be reordered, which lets them use vector instructions. Infinities keep their meaning.
_FAST = {"reassoc", "contract", "nsz", "nnan"}
# Up to here, the kernels are unrolled for the whole matrix.
FEW_STATES = 4
# The longest column that a sweep is unrolled for.
ROOM = 8
# Unless told not to, numba also compiles a way in from C, and one from Python, which often take longer than the rest.
_OPTIONS: dict[str, Any] = {"fastmath": _FAST, "error_model": "numpy", "no_cfunc_wrapper": True}

_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: Function) -> Function:
    # Numba's disk cache notices changes to a kernel's own file only, so its name stands for the files that it calls.
    function.__qualname__ += f"_{_SOURCES:x}"
    compiled = njit(nogil=True, **_OPTIONS)(function)
    # With nowhere to write, numba raises this. Each process then compiles for itself.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def inlined(function: Function) -> Function:
    """A part of a kernel, compiled into it, so that a constant argument unrolls its loops.

    Called as `part(2, a, b)`, it is compiled afresh for that constant, which gives the fastest code but costs a second
    at the first run. Called as `part(3, *rest)`, it shares one compilation. So large parts spell out few sizes.
    Python must call it as `part.py_func`.
    """
    return njit(forceinline=True, no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function)


@intrinsic
def room_on_stack(typing_context: Any) -> Any:
    """A pointer to a column, for `carray`. Nothing can overlap it, so it stays in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return alloca_once(builder, context.get_value_type(types.float64), size=ROOM)

    return types.CPointer(types.float64)(), generate


@intrinsic
def largest_of_eight_sums(typing_context: Any, first: Any, second: Any) -> Any:
    """`max(first[:8] + second[:8])` in vector instructions, which the compiler does not use for an unrolled loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        eight = ir.VectorType(ir.DoubleType(), 8)
        arrays = [context.make_array(kind)(context, builder, array) for kind, array in zip(signature.args, arguments)]
        vectors = [builder.load(builder.bitcast(array.data, eight.as_pointer()), align=8) for array in arrays]
        shape = ir.FunctionType(ir.DoubleType(), [eight])
        largest = get_or_insert_function(builder.module, shape, "llvm.vector.reduce.fmax.v8f64")
        return builder.call(largest, [builder.fadd(*vectors)], fastmath=sorted(_FAST))

    return types.float64(first, second), generate
