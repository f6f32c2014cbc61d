"""Names the folder for compiled kernels."""

import hashlib
import re
from pathlib import Path

_COMPILES = re.compile(rb"\n@(kernel|step|intrinsic|compiled|inlined|in_any_order)\b")
_WITH_CONSTANTS = ("tuning.py", "words.py", "compiling.py")


def kernel_cache_key() -> str:
    """A hash of the source that is compiled, and of its constants.

    numba notices an edit to a kernel's own file, but not to a helper or a constant in another.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.glob("**/*.py")):
        source = path.read_bytes()
        if path.name in _WITH_CONSTANTS or _COMPILES.search(source):
            digest.update(source)
    return digest.hexdigest()[:16]
