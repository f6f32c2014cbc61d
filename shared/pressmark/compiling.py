"""The decorators that compile kernels with numba, and the array types of their signatures.

The signatures take read-only arrays, as a mapped artefact holds, and so accept writable ones too.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numba
from numba.core import caching

from pressmark.kernel_cache import ROOT, kernel_cache_key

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
    """Compiles a kernel for these argument types when its module is imported, so that no book pays for it.

    Without `nogil` it keeps the interpreter's lock, and so sees no other thread's work half done.
    """
    return lambda function: _cached(function, [arguments], nogil=nogil)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles a kernel at its first call. It releases the interpreter's lock, and may allocate nothing."""
    return _cached(function, nogil=True, _nrt=False)


def inlined(function: _Function) -> _Function:
    """Compiles a helper into the kernels that call it. It may allocate nothing."""
    return _helper(function, forceinline=True)


def in_any_order(function: _Function) -> _Function:
    """Compiles a helper whose sum or maximum may be reordered, so that it can be vectorised."""
    return _helper(function, fastmath={"reassoc", "nnan", "nsz"})


def _helper(function: _Function, **options: Any) -> _Function:
    options |= {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast("_Function", _njit(error_model="numpy", **options)(function))


def _cached(function: _Function, *signatures: Any, **options: Any) -> _Function:
    """Compiles through numba's disk cache. Locators that NUMBA_CACHE_LOCATOR_CLASSES names replace ours."""
    config: Any = numba.config
    chosen = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = chosen or f"{__name__}.PackageLocator"
    try:
        return cast("_Function", _njit(*signatures, cache=True, error_model="numpy", **options)(function))
    finally:
        config.CACHE_LOCATOR_CLASSES = chosen


class PackageLocator:
    """Keeps a kernel where numba would, in a file whose name holds the key of the kernel's package."""

    def __init__(self, usual: Any, key: str) -> None:
        self._usual, self._key = usual, key

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self | None:
        path = Path(file)
        package = path.relative_to(ROOT).parts[0] if path.is_relative_to(ROOT) else ""
        kinds: Any = (
            caching.UserProvidedCacheLocator,
            caching.InTreeCacheLocator,
            caching.UserWideCacheLocator,
        )
        usual = next(filter(None, (kind.from_function(function, file) for kind in kinds)), None)
        return cls(usual, kernel_cache_key(package)) if usual else None

    def get_disambiguator(self) -> str:
        return f"{self._key}-{self._usual.get_disambiguator()}"

    def __getattr__(self, name: str) -> Any:
        return getattr(self._usual, name)
