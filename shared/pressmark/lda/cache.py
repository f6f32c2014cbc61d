"""Names the folder for compiled kernels."""

import hashlib
from pathlib import Path


def kernel_cache_key() -> str:
    """A hash of this package's source.

    numba notices an edit to a kernel's own file, but not to a helper or a constant in another.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
