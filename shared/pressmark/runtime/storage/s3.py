"""Blobs in S3. Artefacts are mapped from files, so what is read is kept in a local folder of bounded size."""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from obstore.exceptions import BaseError
from obstore.store import S3Store

from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.storage.blobs import replacing

log = logging.getLogger(__name__)

_ALWAYS_KEPT = 16
"""The files that were used last may be in use, so they stay however large they are."""


class S3Blobs:
    """The endpoint, region and credentials are those of the usual AWS_* variables."""

    def __init__(self, url: str, local: Path, local_bytes: int) -> None:
        self._url = url
        self._local = local
        self._local_bytes = local_bytes

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        with TemporaryDirectory(prefix="pressmark-") as folder:
            path = Path(folder, key.rpartition("/")[2])
            yield path
            with self._store() as store:
                store.put(key, path, max_concurrency=2)

    def path(self, key: str) -> Path:
        with self._store() as store:
            # A checkpoint is written again under its key, so a copy is of one ETag.
            path = self._copy_of(key, store.head(key)["e_tag"])
            with suppress(FileNotFoundError):
                os.utime(path)
                return path
            blob = store.get(key)
            path = self._copy_of(key, blob.meta["e_tag"])
            self._make_room(blob.meta["size"])
            with replacing(path) as partial, partial.open("wb") as file:
                file.writelines(blob.stream(1 << 20))
        return path

    def exists(self, key: str) -> bool:
        prefix, _, name = key.rpartition("/")
        return name in self.list(prefix)

    def list(self, prefix: str) -> list[str]:
        with self._store() as store:
            found = store.list_with_delimiter(prefix)
        keys = [*found["common_prefixes"], *(blob["path"] for blob in found["objects"])]
        return sorted(key.rpartition("/")[2] for key in keys)

    def keys(self) -> Iterator[str]:
        with self._store() as store:
            yield from (blob["path"] for some in store.list() for blob in some)

    def delete(self, prefix: str) -> None:
        with self._store() as store:
            for some in store.list(prefix, chunk_size=1000):
                store.delete([blob["path"] for blob in some])
        shutil.rmtree(self._local / prefix, ignore_errors=True)

    def _copy_of(self, key: str, e_tag: str | None) -> Path:
        # The name comes last, because a download takes its type from it.
        prefix, _, name = key.rpartition("/")
        return self._local / prefix / hashlib.sha256(str(e_tag).encode()).hexdigest()[:16] / name

    def _make_room(self, size: int) -> None:
        copies = []
        for folder, _, names in os.walk(self._local):
            for path in (Path(folder, name) for name in names):
                with suppress(FileNotFoundError):
                    copies.append((path.stat().st_mtime, path.stat().st_size, path))
        excess = size + sum(length for _, length, _ in copies) - self._local_bytes
        for _, length, path in sorted(copies)[:-_ALWAYS_KEPT]:
            if excess <= 0:
                break
            path.unlink(missing_ok=True)
            excess -= length
            with suppress(OSError):
                os.removedirs(path.parent)

    @contextmanager
    def _store(self) -> Iterator[S3Store]:
        try:
            yield _connect(self._url, os.getpid())
        except BaseError as error:
            log.warning("S3 cannot be used: %s", str(error).partition("\n")[0])
            raise UnavailableError("The store of artefacts does not answer. Try again shortly.") from None


@cache
def _connect(url: str, process: int) -> S3Store:
    """One for each process, because connections must not cross a fork."""
    return S3Store.from_url(
        url,
        client_options={
            "allow_http": True,
            "connect_timeout": timedelta(seconds=2),
            "read_timeout": timedelta(seconds=20),
            "timeout": timedelta(hours=1),
        },
        # Jobs and clients have patience of their own, and a request should hear quickly.
        retry_config={
            "max_retries": 2,
            "retry_timeout": timedelta(seconds=3),
            "backoff": {
                "init_backoff": timedelta(seconds=0.05),
                "max_backoff": timedelta(seconds=0.2),
                "base": 2,
            },
        },
    )
