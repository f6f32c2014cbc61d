"""Bad input gets a problem document that names the cause, and queues nothing."""

import pytest

from pressmark import SERVICES
from tests.harness.api import fresh

BOOK = {"title": "Lava"}
CLASSIFY = "/v1/classifiers/general/classify"


def newest_jobs(api):
    return [job["id"] for name in SERVICES for job in api.get(f"/v1/{name}/jobs", limit=1)["items"]]


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("/v1/corpora", {}, 422, "id"),
        ("/v1/corpora", {"id": "../x"}, 422, "id"),
        ("/v1/corpora", {"id": "x\n"}, 422, "id"),
        ("/v1/corpora", {"id": "x", "language": "klingon"}, 422, "language"),
        ("/v1/corpora/CORPUS/documents", {"documents": BOOK}, 422, "documents"),
        ("/v1/corpora/CORPUS/documents", {"documents": [BOOK] * 1001}, 422, "documents"),
        ("/v1/models", {"id": "m", "corpus": "nothing"}, 404, "corpus"),
        ("/v1/models", {"id": "m", "corpus": "EMPTY"}, 422, "corpus"),
        ("/v1/models", {"id": "m", "corpus": "CORPUS", "topics": 10**9}, 422, "topics"),
        ("/v1/models", {"id": "m", "corpus": "CORPUS", "topics": "20"}, 422, "topics"),
        ("/v1/models", {"id": "m", "corpus": "CORPUS", "alpha": 0}, 422, "alpha"),
        ("/v1/models", {"id": "m", "corpus": "CORPUS", "topic": 20}, 422, "topic"),
        ("/v1/models", {"id": "m", "corpus": "CORPUS", "vocabulary": "general@9"}, 404, "vocabulary"),
        ("/v1/embeddings", {"model": "nothing", "documents": [BOOK]}, 404, "model"),
        ("/v1/classifiers", {"id": "c", "vocabulary": "nothing"}, 404, "vocabulary"),
        ("/v1/classifiers", {"id": "c", "vocabulary": "general", "method": "topics"}, 422, "model"),
        ("/v1/classifiers", {"id": "c", "vocabulary": "general", "method": "best"}, 422, "method"),
        (CLASSIFY, {"documents": [BOOK, {"toc": "one entry"}]}, 422, "documents.1.toc"),
        (CLASSIFY, {"documents": [BOOK], "depth": 9}, 422, "depth"),
        (CLASSIFY, {"documents": [BOOK], "scheme": "nothing"}, 422, "scheme"),
        (CLASSIFY, {"documents": [BOOK], "within": ["nothing"]}, 422, "within"),
        ("/v1/classifiers/general/bulk", {"corpus": "CORPUS", "q": "zzxqy"}, 422, "q"),
    ],
)
def test_a_bad_call_names_its_field(api, sample, path, body, status, field):
    names = {"CORPUS": lambda: sample.corpus, "EMPTY": api.corpus}
    body = {**body, "corpus": names[body["corpus"]]()} if body.get("corpus") in names else body
    before = newest_jobs(api)
    problem = api.post(path.replace("CORPUS", sample.corpus), body, status)
    assert [error["field"] for error in problem["errors"]] == [field]
    assert newest_jobs(api) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"id":\n "x",}', "line 2"),
        (b"[]", "object"),
        (b'{"id": "\xe9"}', "UTF-8"),
        (b"[" * 100_000, "nested"),
    ],
    ids=["comma", "array", "latin-1", "deep"],
)
def test_a_body_that_is_no_json_object_says_why(api, content, cause):
    assert cause in api.call("POST", "/v1/corpora", 400, content=content)["detail"]


def test_json_as_shells_and_editors_send_it_is_read(api):
    content = f'\ufeff{{"id": "{fresh()}", "language": null}}'.encode()
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert api.call("POST", "/v1/corpora", 201, content=content, headers=form)["language"] == "en"


def test_limits_on_size_are_named(api):
    assert "64 MB" in api.call("POST", "/v1/corpora", 413, content=b" " * (64 << 20 | 1))["detail"]


def test_unknown_things_and_methods_are_problems_too(api):
    for path in ("/v1/nothing", "/v1/jobs/nothing", "/v1/jobs/corpus-0", "/v1/models/nothing@x"):
        assert api.get(path, 404)["detail"]
    api.call("PATCH", "/v1/corpora", 405)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "books.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "https://books.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
    ids=str,
)
@pytest.mark.one_machine
def test_another_sites_page_cannot_call_the_api(api, headers):
    name = fresh()
    api.post("/v1/corpora", {"id": name}, 403, headers=headers)
    api.get(f"/v1/corpora/{name}", 404)


@pytest.mark.one_machine
def test_the_suites_own_page_can(api, suite):
    api.post("/v1/corpora", {"id": fresh()}, 201, headers={"Origin": suite.url})
    api.post("/v1/corpora", {"id": fresh()}, 201, headers={"Host": f"localhost:{suite.port}"})
