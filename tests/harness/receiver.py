"""A webhook receiver on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.harness.api import eventually


class Receiver:
    """`answer` takes a call and gives a status, or a status and headers, or None to hang up."""

    def __init__(self, answer=lambda call: 204, port=0, tls=None):
        self.answer = answer
        self.calls = []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.receiver = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.port}/hook"

    def wait_for(self, count):
        eventually(lambda: len(self.calls) >= count)
        return list(self.calls)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        receiver, length = self.server.receiver, int(self.headers["Content-Length"])
        body = self.rfile.read(length)
        self.close_connection = True
        if len(body) < length or receiver.closing.is_set():
            return
        call = SimpleNamespace(
            path=self.path,
            headers=dict(self.headers),
            id=self.headers["webhook-id"],
            body=body,
            data=json.loads(body).get("data"),
            client=self.client_address,
            write=self.wfile.write,
        )
        receiver.calls.append(call)
        if answer := receiver.answer(call):
            status, headers = answer if isinstance(answer, tuple) else (answer, {})
            self.send_response(status)
            for name, value in {"Content-Length": "0", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.close_connection = headers.get("Connection") == "close"

    def log_message(self, *_):
        pass
