"""Cutting a stream into batches that are bounded in number and in size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], most: int, size_of: Callable[[T], int], most_size: int) -> Iterator[list[T]]:
    """A batch ends with the item that takes it to `most` items or past `most_size`."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == most or size > most_size:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
