"""A client for tests, which holds every JSON answer against the server's own OpenAPI document."""

import time
import uuid
from functools import cached_property
from pathlib import Path

import httpx
from jsonschema import Draft202012Validator
from werkzeug.exceptions import HTTPException
from werkzeug.routing import Map, Rule


def fresh():
    return f"t-{uuid.uuid4().hex[:10]}"


def eventually(look, seconds=120):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still {found!r} after {seconds} s"
        time.sleep(0.03)
    return found


class Api:
    def __init__(self, url, key=None):
        self.url = url
        self.key = key
        self.http = httpx.Client(
            base_url=url, timeout=120, trust_env=False, headers=key and {"Authorization": f"Bearer {key}"}
        )

    def hang_up(self):
        """A server that is stopping waits a while for connections that are kept open."""
        self.http.close()
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False, headers=self.http.headers)

    @cached_property
    def contract(self):
        return self.http.get("/openapi.json").json()

    @cached_property
    def _routes(self):
        paths = self.contract["paths"]
        rules = [Rule(path.replace("{", "<").replace("}", ">"), endpoint=path) for path in paths]
        return Map(rules).bind("localhost")

    def call(self, method, path, status=None, **request):
        """The JSON answer. Without `status`, any 2xx will do."""
        response = self.http.request(method, path, **request)
        expected = response.is_success if status is None else response.status_code == status
        assert expected, f"{method} {path}: {response.status_code} {response.text[:2000]}"
        self._validate(method, response)
        return response.json()

    def get(self, path, status=None, **params):
        return self.call("GET", path, status, params=params or None)

    def post(self, path, body=None, status=None, **request):
        return self.call("POST", path, status, json=body, **request)

    def put(self, path, body=None, status=None):
        return self.call("PUT", path, status, json=body)

    def delete(self, path, status=None):
        return self.call("DELETE", path, status)

    def upload(self, path, file, status=None, headers=None, **fields):
        """`file` is a path, or the content."""
        part = (file.name, file.read_bytes()) if isinstance(file, Path) else ("upload", file)
        return self.call("POST", path, status, files={"file": part}, data=fields, headers=headers)

    def download(self, path, **params):
        response = self.http.get(path, params=params or None)
        assert response.status_code == 200, response.text[:2000]
        return response.content

    def items(self, path, **params):
        page = self.get(path, **params)
        found = page["items"]
        while page["next_cursor"] and page["items"]:
            page = self.get(path, **{**params, "cursor": page["next_cursor"]})
            found += page["items"]
        return found

    def job(self, job):
        return self.get(f"/v1/jobs/{job['id']}")

    def ended(self, job):
        return eventually(lambda: (now := self.job(job))["status"] not in ("queued", "running") and now, 300)

    def result(self, job):
        job = self.ended(job)
        assert job["status"] == "succeeded", job["error"]
        return job["result"]

    def failure(self, job):
        job = self.ended(job)
        assert job["status"] == "failed", job
        return job["error"]["detail"]

    def corpus(self, documents=(), file=None, **fields):
        name = self.post("/v1/corpora", {"id": fresh(), **fields}, 201)["id"]
        documents = list(documents)
        for start in range(0, len(documents), 1000):
            added = self.post(f"/v1/corpora/{name}/documents", {"documents": documents[start : start + 1000]})
            assert added["rejected"] == []
        if file:
            self.result(self.upload(f"/v1/corpora/{name}/imports", file))
        return name

    def vocabulary(self, file, **fields):
        return self.result(self.upload("/v1/vocabularies", file, **{"id": fresh(), **fields}))["id"]

    def build(self, collection, **body):
        return self.result(self.post(f"/v1/{collection}", {"id": fresh(), **body}, 202))["id"]

    def classify(self, classifier, *documents, **options):
        return self.post(f"/v1/classifiers/{classifier}/classify", {"documents": documents, **options})[
            "results"
        ]

    def _validate(self, method, response):
        try:
            path, _ = self._routes.match(response.request.url.raw_path.decode().partition("?")[0])
            answers = self.contract["paths"][path][method.lower()]["responses"]
        except (HTTPException, KeyError):
            assert not (response.is_success and response.url.path.startswith("/v1/")), "not in the contract"
            return
        answer = (
            answers[str(response.status_code)]
            if response.is_success
            else self.contract["components"]["responses"]["Problem"]
        )
        schema, body = answer["content"][response.headers["Content-Type"]]["schema"], response.json()
        if path == "/v1/jobs/{job}" and "anyOf" in schema:  # its own kind's, not the last, which fits any job
            named = [
                self.closed_components["schemas"][each["$ref"].rpartition("/")[2]] for each in schema["anyOf"]
            ]
            own = [each for each in named if each["properties"]["kind"].get("const") == body["kind"]]
            schema = own[0] if len(own) == 1 else {"anyOf": own or named}
        Draft202012Validator({**schema, "components": self.closed_components}).validate(body)

    @cached_property
    def closed_components(self):
        """The contract lets answers gain fields. Here one that it does not list is an error."""
        schemas = {
            name: {"additionalProperties": False, **each} if "properties" in each else each
            for name, each in self.contract["components"]["schemas"].items()
        }
        return {**self.contract["components"], "schemas": schemas}
