"""S3's refusals, from a server that gives them as S3 does, and the local copies on a short disk."""

import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

from pressmark import artefact
from pressmark.runtime.errors import MisconfiguredError, UnavailableError
from pressmark.runtime.storage import cache
from pressmark.runtime.storage.s3 import S3Blobs
from tests.harness.api import fresh


class Refusing(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, code = self.server.refusal
        body = f"<Error><Code>{code}</Code></Error>".encode()
        if code == "NoSuchKey" and "list-type" in self.path:
            status, body = 200, b"<ListBucketResult></ListBucketResult>"
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_PUT = do_POST = answer  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def s3(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_REGION"):
            monkeypatch.setenv(name, "test")
        server.blobs = S3Blobs(f"s3://books/{fresh()}", tmp_path, 1 << 20)
        yield server
        server.shutdown()


def write(blobs):
    with blobs.writing("kept/a") as path:
        path.write_text("a")


@pytest.mark.parametrize(
    "call", [write, lambda b: b.path("kept/a"), lambda b: b.list("kept"), lambda b: b.delete("kept")]
)
@pytest.mark.parametrize(
    ("status", "code", "error", "cause"),
    [
        (404, "NoSuchBucket", MisconfiguredError, "'books' does not exist"),
        (403, "AccessDenied", MisconfiguredError, "credentials"),
        (400, "ExpiredToken", MisconfiguredError, "credentials"),
        (301, "PermanentRedirect", MisconfiguredError, "AWS_REGION"),
        (400, "AuthorizationHeaderMalformed", MisconfiguredError, "AWS_REGION"),
        (503, "SlowDown", UnavailableError, "Try again shortly"),
    ],
)
def test_a_refusal_names_its_cause(s3, call, status, code, error, cause):
    s3.refusal = status, code
    with pytest.raises(error, match=cause):
        call(s3.blobs)


def test_a_missing_key_is_not_blamed_on_the_bucket(s3):
    s3.refusal = 404, "NoSuchKey"
    with pytest.raises(FileNotFoundError):
        s3.blobs.path("kept/a")


@pytest.fixture
def copies(monkeypatch, tmp_path):
    """Ten copies of 100 bytes, oldest first, on a disk of 2,000 bytes."""
    paths = [tmp_path / "s3" / str(number) / "artefact" for number in range(10)]
    for number, path in enumerate(paths):
        path.parent.mkdir(parents=True)
        path.write_bytes(bytes(100))
        os.utime(path, (number, number))
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    monkeypatch.setattr(
        shutil,
        "disk_usage",
        lambda _: SimpleNamespace(free=2000 - 100 * sum(each.exists() for each in paths)),
    )
    return paths


def left(copies):
    return [number for number, path in enumerate(copies) if path.exists()]


def test_the_oldest_copies_give_way_to_a_short_disk(copies):
    cache.make_room(200)
    assert left(copies) == [7, 8, 9]


def test_a_copy_stays_while_a_job_or_a_request_needs_it(copies):
    with cache.pinning():
        os.utime(cache.use(copies[0]), (0, 0))
        cache.use(copies[1])
        cache.make_room(10_000)
        assert left(copies) == [0, 1]
    cache.make_room(10_000)
    assert left(copies) == [1]


def test_a_mapped_copy_stays_since_removing_it_would_free_nothing(copies):
    artefact.write(artefact.Artefact({}, {"values": np.ones(3)}), "model", copies[0])
    os.utime(copies[0], (0, 0))
    mapped = artefact.read("model", copies[0])
    cache.make_room(10_000)
    assert left(copies) == [0]
    del mapped
    cache.make_room(10_000)
    assert left(copies) == []
