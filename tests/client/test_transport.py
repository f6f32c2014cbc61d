"""What a healthy suite does not do on request, from a scripted server."""

import json
import threading
import tracemalloc
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from pressmark.client import ApiError, Client, UnreachableError
from pressmark.client.transport import Transport
from pressmark.errors import InputError
from pressmark_cli.main import main

PROBLEM = {"Content-Type": "application/problem+json"}
DONE = (200, {}, json.dumps({"id": "x", "items": [], "next_cursor": None}))


def refusal(status, wait=None):
    return status, PROBLEM | ({"Retry-After": wait} if wait else {}), '{"detail": "Not now \\u001b[2J"}'


class Scripted(BaseHTTPRequestHandler):
    def answer(self):
        left = size = int(self.headers.get("Content-Length", 0))
        while left:
            left -= len(self.rfile.read(min(left, 1 << 16)))
        self.server.seen.append((self.headers, size))
        status, headers, body = self.server.script.pop(0)
        self.send_response_only(status)
        for header in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    do_GET = do_POST = answer  # noqa: N815


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Scripted) as running:
        running.seen, running.pauses, running.url = [], [], f"http://127.0.0.1:{running.server_port}"
        monkeypatch.setenv("PRESSMARK_URL", running.url)
        monkeypatch.setattr("pressmark.client.transport.time.sleep", running.pauses.append)
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_an_upload_is_streamed_again_after_the_wait_that_was_asked_for(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PRESSMARK_API_KEY", " secret\n")
    with (tmp_path / "large").open("wb") as file:
        file.truncate(32 << 20)
    server.script = [refusal(429, "7"), refusal(503, "2"), DONE]
    with Client() as client:
        tracemalloc.start()
        client.import_file("books", tmp_path / "large")
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert (server.pauses, len(server.seen)) == ([7, 2], 3)
    ((key, _, size),) = {(each["Authorization"], each["Idempotency-Key"], size) for each, size in server.seen}
    assert (key, size >> 20) == ("Bearer secret", 32)
    assert peak < 8 << 20


def test_a_longer_wait_is_left_to_the_caller_and_services_wait_for_none(server):
    server.script = [refusal(429, "3600"), refusal(429, "1")]
    for transport in (Client().transport, Transport(server.url)):
        with pytest.raises(ApiError) as raised:
            transport.call("GET", "/v1/models")
        assert (raised.value.status, server.pauses) == (429, [])


def test_a_download_that_breaks_off_leaves_the_earlier_file(server, tmp_path):
    (target := tmp_path / "subjects.csv").write_text("earlier")
    server.script = [(200, {"Content-Length": "100"}, "half")]
    with Client() as client, pytest.raises(UnreachableError):
        client.download_vocabulary("house", target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_mistyped_key_is_not_shown(server):
    with pytest.raises(InputError) as raised:
        Client(api_key="secret\nmore")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        ([refusal(401)], 6, "PRESSMARK_API_KEY"),
        ([refusal(403)], 6, "Not now"),
        ([refusal(422)], 1, "Not now"),
        ([refusal(500)], 5, "Not now"),
        ([refusal(429, "1")] * 5, 5, "Not now"),
        ([refusal(503)] * 5, 5, "Not now"),
        ([(200, {}, "<html>")], 5, "is not Pressmark"),
    ],
)
def test_the_command_tells_refusals_apart(server, script, code, cause):
    server.script = list(script)
    ran = CliRunner().invoke(main, ["list", "models"], catch_exceptions=False)
    assert (ran.exit_code, ran.stdout, server.script) == (code, "", [])
    assert cause in ran.stderr
    assert "\x1b" not in ran.stderr
