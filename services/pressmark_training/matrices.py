"""phi and theta as downloads, made a block of rows at a time."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from pressmark.formats.results import disarm_formula
from pressmark.lda.sampling.random import Array
from pressmark_training.store import Stored

_BLOCK_CELLS = 1 << 18


@dataclass(frozen=True)
class Matrix:
    """A row for each term or book, and a column for each topic."""

    name: str
    heading: str
    labels: Sequence[str]
    topics: int
    rows: Callable[[int, int], Array]

    def blocks(self) -> Iterator[tuple[Sequence[str], Array]]:
        size = max(1, _BLOCK_CELLS // self.topics)
        for start in range(0, len(self.labels), size):
            yield (
                self.labels[start : start + size],
                np.ascontiguousarray(self.rows(start, start + size), "<f4"),
            )


def phi(stored: Stored) -> Matrix:
    model = stored.model
    return Matrix("phi", "term", model.dictionary.written, model.topics, lambda a, b: model.word_topics[a:b])


def theta(stored: Stored) -> Matrix:
    return Matrix("theta", "id", stored.documents.ids, stored.model.topics, stored.documents.theta)


def csv_blocks(matrix: Matrix) -> Iterator[str]:
    yield ",".join([matrix.heading, *(f"topic_{topic}" for topic in range(matrix.topics))]) + "\r\n"
    for labels, rows in matrix.blocks():
        block = io.StringIO()
        label_writer = csv.writer(block, lineterminator=",", quoting=csv.QUOTE_ALL)
        for label, row in zip(labels, rows, strict=True):
            label_writer.writerow([disarm_formula(label)])
            # A JSON array is a row of CSV in brackets, and orjson prints floats many times faster than csv.
            block.write(orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode() + "\r\n")
        yield block.getvalue()


def write_npz(matrix: Matrix, path: Path) -> None:
    """As numpy.savez would, but without the whole matrix in memory."""
    header = {"descr": "<f4", "fortran_order": False, "shape": (len(matrix.labels), matrix.topics)}
    with zipfile.ZipFile(path, "w") as archive:
        with archive.open(f"{matrix.heading}s.npy", "w", force_zip64=True) as file:
            np.save(file, np.array(matrix.labels, str))
        with archive.open(f"{matrix.name}.npy", "w", force_zip64=True) as file:
            np.lib.format.write_array_header_1_0(file, header)
            for _, rows in matrix.blocks():
                file.write(rows.tobytes())
