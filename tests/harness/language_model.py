"""A stand-in for a language model's server, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate
from types import SimpleNamespace

KEY = "sk-not-a-real-key"


def completion(content, finish_reason="stop", **message):
    """The body of an answer. `content` is the model's text, or what that is the JSON of."""
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def choosing(*subjects, reason="It reads so."):
    return completion({"subjects": subjects, "reason": reason})


def nearest(code, call):
    """Chooses the first candidate that shares the longest start with the code."""
    return choosing(max(call.ids, key=lambda name: sum(map(code.startswith, accumulate(name)))))


class StandIn:
    """`answer` takes a call and gives a body, or a status, a body and headers, or None to hang up."""

    def __init__(self, answer=lambda call: choosing(call.ids[0])):
        self.answer = answer
        self.calls = []
        self.under_way = self.most_at_once = 0
        self.lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.settings = {"PRESSMARK_LLM_URL": self.url, "PRESSMARK_LLM_MODEL": "stand-in"}

    def about(self, title):
        return [call for call in self.calls if call.title == title]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stand_in = self.server.stand_in
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        system, book = (message["content"] for message in request["messages"])
        schema = request["response_format"]["json_schema"]["schema"]
        call = SimpleNamespace(
            path=self.path,
            headers=self.headers,
            request=request,
            system=system,
            book=book,
            title=book.partition("\n")[0].removeprefix("Title: "),
            ids=schema["properties"]["subjects"]["items"]["enum"],
        )
        with stand_in.lock:
            stand_in.calls.append(call)
            stand_in.under_way += 1
            stand_in.most_at_once = max(stand_in.most_at_once, stand_in.under_way)
        try:
            answer = stand_in.answer(call)
        finally:
            with stand_in.lock:
                stand_in.under_way -= 1
        if answer is not None:
            status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
            self._send(status, body if isinstance(body, bytes) else json.dumps(body).encode(), headers)

    def _send(self, status, body, headers):
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
