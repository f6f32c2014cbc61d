"""Names the folder for compiled kernels."""

import hashlib
import re
from pathlib import Path


def kernel_cache_key() -> str:
    """A hash of the source that is compiled, and of its constants.

    numba notices an edit to a kernel's own file, but not to a helper or a constant in another.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.glob("*.py")):
        source = path.read_bytes()
        if path.name == "tuning.py" or re.search(rb"^@(kernel|step|intrinsic)\b", source, re.MULTILINE):
            digest.update(source)
    return digest.hexdigest()[:16]
