"""Blobs in S3. Artefacts are mapped from files, so what is read is kept in a local folder of bounded size."""

import functools
import hashlib
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from obstore.exceptions import BaseError, GenericError
from obstore.store import S3Store

from pressmark.runtime.errors import MisconfiguredError, UnavailableError
from pressmark.runtime.storage import cache
from pressmark.runtime.storage.blobs import replacing

log = logging.getLogger(__name__)

_WRONG_REGION = ("redirect without LOCATION", "PermanentRedirect", "AuthorizationHeaderMalformed")
_DENIED = ("403 Forbidden", "401 Unauthorized", "ExpiredToken", "InvalidToken")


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
                return cache.use(path)
            blob = store.get(key)
            path = self._copy_of(key, blob.meta["e_tag"])
            cache.trim(self._local, self._local_bytes - blob.meta["size"])
            cache.make_room(blob.meta["size"])
            with replacing(path) as partial, partial.open("wb") as file:
                file.writelines(blob.stream(1 << 20))
        return cache.use(path)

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

    @contextmanager
    def _store(self) -> Iterator[S3Store]:
        try:
            store = _connect(self._url, os.getpid())
            try:
                yield store
            except (FileNotFoundError, GenericError) as error:
                # The refusal of a HEAD has no body, and a 404 may be of the key. A listing names the cause.
                if isinstance(error, FileNotFoundError) or "400 Bad Request" in str(error):
                    store.list_with_delimiter("probe")
                raise
        except (BaseError, FileNotFoundError) as error:
            if refusal := _refusal(error, urlsplit(self._url).netloc):
                raise MisconfiguredError(refusal) from None
            if not isinstance(error, BaseError):
                raise
            log.warning("S3 cannot be used: %s", str(error).partition("\n")[0])
            raise UnavailableError("The store of artefacts does not answer. Try again shortly.") from None


def _refusal(error: Exception, bucket: str) -> str | None:
    """The cause and cure of an error that waiting will not end. obstore gives most only as text."""
    text = str(error)
    if "NoSuchBucket" in text:
        return f"The S3 bucket {bucket!r} does not exist. Create it, or correct PRESSMARK_BLOB_URL."
    if any(sign in text for sign in _WRONG_REGION):
        return f"The S3 bucket {bucket!r} is in another region. Correct AWS_REGION."
    if any(sign in text for sign in _DENIED):
        return (
            f"S3 denies access to the bucket {bucket!r}. Correct the AWS_* credentials, "
            "or allow them to list it and to get, put and delete its objects."
        )
    return None


@functools.cache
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
        # Few retries, so that a request fails quickly. Jobs and clients retry by themselves.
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
