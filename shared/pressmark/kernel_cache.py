"""Tells when compiled kernels are out of date. It does not import numba."""

import hashlib
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent

_COMPILES = re.compile(rb"\n@(kernel|intrinsic|compiled|inlined|in_any_order)\b")
_WITH_CONSTANTS = ("tuning.py", "words.py")
_SOURCES = {"text": ("text",), "lda": ("lda",)}
"""The folders that a package's kernels are compiled from. Any other package may inline from anywhere."""


@cache
def kernel_cache_key(package: str = "") -> str:
    """A hash of the source and the constants of one package's kernels, or by default of all kernels.

    numba notices an edit to a kernel's own file, but not to a helper or a constant in another.
    """
    digest = hashlib.sha256((ROOT / "compiling.py").read_bytes())
    for folder in _SOURCES.get(package, ("",)):
        for path in sorted((ROOT / folder).rglob("*.py")):
            source = path.read_bytes()
            if path.name in _WITH_CONSTANTS or _COMPILES.search(source):
                digest.update(source)
    return digest.hexdigest()[:16]
