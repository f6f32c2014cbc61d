"""The file that a model or a classifier is stored in: arrays and JSON, never pickle.

It is a safetensors file. Its header holds the kind, the format number and a SHA-256 checksum; the JSON part
is one more array, of bytes. Reading maps the file, so that all processes share one copy in memory.
"""

import fcntl
import hashlib
import json
import mmap
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from pressmark.errors import InputError

FORMAT = 2
"""Format 2 differs from 1 in a classifier's fields alone, which `subjects.migration` brings up to date."""
_JSON = "json"
_DTYPES = {
    "F64": "<f8", "F32": "<f4", "F16": "<f2", "BOOL": "?",
    "I64": "<i8", "I32": "<i4", "I16": "<i2", "I8": "i1",
    "U64": "<u8", "U32": "<u4", "U16": "<u2", "U8": "u1",
}  # fmt: skip


class ArtefactError(InputError):
    """The file is not a whole artefact of a format that this release reads."""


@dataclass(frozen=True)
class Artefact:
    """Arrays that were read from a file are read-only."""

    meta: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    def with_part(self, name: str, part: "Artefact") -> "Artefact":
        """This artefact with another inside it, as a classifier holds its topic model."""
        inner = {f"{name}/{key}": array for key, array in part.arrays.items()}
        return Artefact({**self.meta, name: part.meta}, {**self.arrays, **inner})

    def with_parts(self, parts: Mapping[str, "Artefact | None"]) -> "Artefact":
        """Those that are None are left out."""
        whole = self
        for name, part in parts.items():
            whole = whole if part is None else whole.with_part(name, part)
        return whole

    def part(self, name: str) -> "Artefact":
        prefix = f"{name}/"
        inner = {key.removeprefix(prefix): a for key, a in self.arrays.items() if key.startswith(prefix)}
        return Artefact(self.meta[name], inner)


def checksum(arrays: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}\n".encode())
        digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def write(artefact: Artefact, kind: str, path: Path) -> None:
    # safetensors saves the buffer as it lies, which would be wrong for a transposed array.
    arrays = {name: np.ascontiguousarray(array) for name, array in artefact.arrays.items()}
    arrays[_JSON] = np.frombuffer(json.dumps(artefact.meta, allow_nan=False).encode(), np.uint8)
    try:
        save_file(arrays, path, {"kind": kind, "format": str(FORMAT), "checksum": checksum(arrays)})
    except SafetensorError as error:
        # It wraps the system's error, and callers must be able to tell a full disk.
        if number := re.search(r"os error (\d+)", str(error)):
            raise OSError(int(number[1]), os.strerror(int(number[1]))) from error
        raise


def read(kind: str, path: Path) -> Artefact:
    try:
        with safe_open(path, "np") as opened:
            stamp = opened.metadata() or {}
    except SafetensorError as error:
        raise ArtefactError(f"The {kind} file is cut short or damaged ({error}).") from error
    if stamp.get("kind") != kind:
        raise ArtefactError(f"The file is not a Pressmark {kind}.")
    if stamp.get("format") not in [str(number) for number in range(1, FORMAT + 1)]:
        raise ArtefactError(
            f"The {kind} file has format {stamp.get('format')} and this release reads formats up to "
            f"{FORMAT}. "
            "Upgrade Pressmark."
        )
    arrays = _mapped(path)
    if checksum(arrays) != stamp.get("checksum"):
        raise ArtefactError(f"The {kind} file is damaged: its checksum does not match.")
    return Artefact(json.loads(arrays.pop(_JSON).tobytes()), arrays)


def _mapped(path: Path) -> dict[str, NDArray[Any]]:
    """Views into the file; safetensors' own numpy loader would copy every array."""
    with path.open("rb") as file:
        # The lock lasts as long as the mapping. It tells a cache that removing the file would free nothing.
        fcntl.flock(file, fcntl.LOCK_SH)
        memory = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    start = 8 + int.from_bytes(memory[:8], "little")
    header = json.loads(bytes(memory[8:start]))
    del header["__metadata__"]
    data = memory[start:]
    return {
        name: np.frombuffer(data[slice(*place["data_offsets"])], _DTYPES[place["dtype"]]).reshape(
            place["shape"]
        )
        for name, place in header.items()
    }
