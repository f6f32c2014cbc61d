"""docker/nginx.conf, in front of replicas that only say who they are and what they got."""

import json
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from pressmark import SERVICES
from tests.deployment.gateway import Gateway, calls
from tests.deployment.manifests import OVERLAYS, behind, containers, of_kind
from tests.harness.api import eventually
from tests.harness.suite import free_port

pytestmark = pytest.mark.deployment


class Replica(BaseHTTPRequestHandler):
    def answer(self):
        self.server.calls += 1
        size = len(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        if self.server.name:
            self.send_response(200)
            self.end_headers()
            got = {
                "name": self.server.name,
                "path": self.path,
                "size": size,
                "id": self.headers["X-Request-ID"],
            }
            self.wfile.write(json.dumps(got).encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def replica(name):
    """Without a name, it dies over each request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Replica) as server:
        server.name, server.calls = name, 0
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def gateway(folder, *ports, deployment="compose", replicas=None):
    with (
        Gateway(folder, deployment, replicas or dict.fromkeys(SERVICES, ports)) as nginx,
        httpx.Client(base_url=nginx.url, trust_env=False, timeout=60) as nginx.http,
    ):
        yield nginx


@pytest.mark.parametrize("deployment", ["compose", *OVERLAYS])
def test_every_path_reaches_the_service_that_owns_it(deployment, tmp_path):
    runs = {name: each.command[2:] for name, each in containers(deployment).items() if each.role == "run"}
    with ExitStack() as stack:
        ports = {name: [stack.enter_context(replica(name)).server_port] for name in runs}
        http = stack.enter_context(gateway(tmp_path, deployment=deployment, replicas=ports)).http
        for service, method, path in [*calls(), ("console", "GET", "/"), ("console", "GET", "/console/a.js")]:
            for address in (path, f"{path}?q=/v1/models"):
                got = http.request(method, address).json()
                assert service in runs[got["name"]], (method, address)
                assert got["path"] == address
        awkward = "/v1/corpora/c/documents/..%2F..%2F..%2Fmodels//caf%C3%A9"
        got = http.get(awkward).json()
        assert (runs[got["name"]], got["path"]) == (["corpus"], awkward)
        assert http.get("/metrics").status_code == 404


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_ingress_gives_every_path_to_the_gateway(overlay):
    (ingress,) = of_kind(overlay, "Ingress").values()
    ((route,),) = (rule["http"]["paths"] for rule in ingress["spec"]["rules"])
    assert (route["path"], route["pathType"]) == ("/", "Prefix")
    service = route["backend"]["service"]
    assert behind(overlay, service["name"], service["port"]["name"]) == "gateway"


def test_an_upload_reaches_the_service_while_it_is_being_sent(tmp_path):
    with replica("one") as one, gateway(tmp_path, one.server_port) as nginx:

        def body():
            yield bytes(1 << 20)
            eventually(lambda: one.calls, 20)
            yield bytes(99 << 20)

        headers = {"Content-Length": str(100 << 20)}
        assert (
            nginx.http.post("/v1/corpora/c/imports", content=body(), headers=headers).json()["size"]
            == 100 << 20
        )


def test_any_call_passes_over_a_replica_that_does_not_listen(tmp_path):
    with replica("one") as one, gateway(tmp_path, free_port(), one.server_port) as nginx:
        for _ in range(4):
            assert nginx.http.post("/v1/corpora/c/imports", content=bytes(3 << 20)).json()["size"] == 3 << 20


@pytest.mark.parametrize(
    ("method", "path", "is_repeated"),
    [
        ("GET", "/v1/corpora", True),
        ("POST", "/v1/classifiers/general@1/classify", True),
        ("POST", "/v1/embeddings", True),
        ("POST", "/annif/v1/projects/general/suggest-batch?limit=3", True),
        ("POST", "/v1/embeddings/bulk", False),
        ("POST", "/v1/models", False),
        ("PATCH", "/v1/subscriptions/s", False),
    ],
)
def test_a_call_that_a_replica_dies_over_is_repeated_only_if_that_is_safe(
    method, path, is_repeated, tmp_path
):
    size = 0 if method == "GET" else 2 << 20 if is_repeated else 10
    with (
        replica(None) as dying,
        replica("two") as two,
        gateway(tmp_path, dying.server_port, two.server_port) as nginx,
    ):
        answer = nginx.http.request(method, path, content=bytes(size))
    assert (answer.status_code, dying.calls, two.calls) == ((200, 1, 1) if is_repeated else (503, 1, 0))
    assert not is_repeated or answer.json()["size"] == size


def test_without_a_replica_the_answer_is_a_problem_and_the_log_holds_no_query(tmp_path):
    with gateway(tmp_path, free_port()) as nginx:
        answer = nginx.http.get("/v1/corpora/c/documents?q=volcano", headers={"X-Request-ID": "mine-1"})
    assert (answer.status_code, answer.json()["status"]) == (503, 503)
    assert "corpus service" in answer.json()["detail"]
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert (answer.headers["Retry-After"], answer.headers["X-Request-ID"]) == ("1", "mine-1")
    assert json.loads(nginx.log)["request_id"] == "mine-1"
    assert "volcano" not in nginx.log


def test_a_request_keeps_a_usable_id_and_otherwise_gets_one(tmp_path):
    with replica("one") as one, gateway(tmp_path, one.server_port) as nginx:
        for given, is_kept in (("mine-1", True), ("", False), ('two "words"', False)):
            answer = nginx.http.get("/v1/models", headers={"X-Request-ID": given})
            assert answer.headers["X-Request-ID"] == answer.json()["id"]
            assert (answer.json()["id"] == given) is is_kept
