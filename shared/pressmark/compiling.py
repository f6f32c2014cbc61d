"""Kernels that are compiled when their module is imported, so that no book pays for it.

The signatures take read-only arrays, as a mapped artefact holds, and so accept writable ones too.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])
_njit: Any = numba.njit  # its annotations lack the options below


def array_of(kind: str, dimensions: int = 1, *, writable: bool = False) -> Any:
    return numba.types.Array(getattr(numba, kind), dimensions, "C", readonly=not writable)


def tuple_of(*members: Any) -> Any:
    return numba.types.Tuple(members)  # type: ignore[no-untyped-call]


FLOATS, INTS, OFFSETS, KEYS = map(array_of, ("float32", "int32", "int64", "uint64"))
FLOATS_OUT, INTS_OUT, KEYS_OUT = (array_of(kind, writable=True) for kind in ("float32", "int32", "uint64"))
"""A kernel fills these in: numba takes longer to hand back an array than numpy does to make one."""


def compiled(*arguments: Any, nogil: bool = False) -> Callable[[_Function], _Function]:
    """A brief kernel keeps the interpreter's lock, and so sees no other thread's work half done."""
    return cast(
        "Callable[[_Function], _Function]", _njit([arguments], cache=True, nogil=nogil, error_model="numpy")
    )


def inlined(function: _Function) -> _Function:
    """A part of a kernel. It allocates nothing, and so needs no reference counts."""
    return cast("_Function", _part(function, forceinline=True))


def in_any_order(function: _Function) -> _Function:
    """A part of a kernel whose sum or maximum may be taken several numbers at a time."""
    return cast("_Function", _part(function, fastmath={"reassoc", "nnan", "nsz"}))


def _part(function: Callable[..., Any], **options: Any) -> Any:
    return _njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)(
        function
    )
