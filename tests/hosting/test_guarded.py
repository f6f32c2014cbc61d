"""API keys, limits, logs and metrics, on a suite of their own."""

import json
import time
from string import ascii_lowercase

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from pressmark.runtime.keys import FOLLOW_SECONDS
from tests.harness.api import Api, eventually, fresh
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.suite import Suite

CLASSIFY, BODY = "/v1/classifiers/general/classify", {"documents": [{"title": "Volcanoes and lava"}]}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    settings = {
        "PRESSMARK_LOG_FORMAT": "json",
        "PRESSMARK_LOG_LEVEL": "info",
        "PRESSMARK_MAX_QUEUED_JOBS": "2",
    }
    with Suite(tmp_path_factory.mktemp("guarded"), **settings) as suite:
        suite.api.post(CLASSIFY, BODY)
        suite.keys = {
            scope: suite.run("keys", "create", scope, "--scope", scope)
            for scope in ("classify", "write", "admin")
        }
        suite.callers = {scope: Api(suite.url, key) for scope, key in suite.keys.items()}
        yield suite


def lines(suite):
    return [json.loads(line) for line in suite.log.splitlines() if line.startswith("{")]


def test_once_there_is_a_key_every_call_needs_one(guarded):
    for path, methods in guarded.api.contract["paths"].items():
        for method in methods.keys() - {"parameters"}:
            answer = guarded.api.http.request(
                method, path.replace("{topic}", "0").replace("{", "").replace("}", "")
            )
            assert (answer.status_code, answer.headers["WWW-Authenticate"][:6]) == (401, "Bearer"), path
    guarded.api.get("/metrics", 401)
    Api(guarded.url, guarded.keys["admin"][:-1]).post(CLASSIFY, BODY, 401)
    assert guarded.api.get("/readyz")["status"] == "ready"


def test_each_scope_includes_those_before_it(guarded):
    classify, write, admin = guarded.callers.values()
    for caller in (classify, write, admin):
        caller.post(CLASSIFY, BODY)
    assert "scope write" in classify.get("/v1/corpora", 403)["detail"]
    corpus = write.corpus(themed_books(8))
    classify.get(f"/v1/corpora/{corpus}/documents", 403)
    classify.post("/v1/embeddings/similar", {"model": "any", "id": "1"}, 403)
    write.post("/v1/embeddings/similar", {"model": "any", "id": "1"}, 404)
    write.delete(f"/v1/corpora/{corpus}", 403)
    admin.delete(f"/v1/corpora/{corpus}")


def test_every_operation_needs_the_scope_that_the_docs_give_it(guarded):
    """A new route needs `write`, unless it is added here after a look at what it shows."""
    collections = ("corpora", "vocabularies", "models", "classifiers", "subscriptions")
    classifying = {
        ("post", "/v1/classifiers/{reference}/classify"),
        ("post", "/v1/classifiers/{reference}/classify-files"),
        ("post", "/v1/classifiers/{reference}/classify-files/download"),
        ("post", "/v1/previews"),
        ("post", "/v1/embeddings"),
        ("get", "/v1/classifiers"),
        ("get", "/v1/classifiers/{reference}"),
    }
    scopes = list(guarded.callers)
    for path, methods in guarded.api.contract["paths"].items():
        for method in methods.keys() - {"parameters"}:
            if (method, path) in classifying or path.startswith("/annif/"):
                scope = "classify"
            elif method == "delete" and path.count("/") == 3 and path.split("/")[2] in collections:
                scope = "admin"
            else:
                scope = "write"
            assert methods[method]["security"][0] == {"key": [scope]}, (method, path)
            address = path.replace("{topic}", "0").replace("{", "").replace("}", "")
            for name, caller in guarded.callers.items():
                is_refused = caller.http.request(method, address).status_code == 403
                assert is_refused is (scopes.index(name) < scopes.index(scope)), (name, method, path)


def test_a_classify_key_sees_no_book_that_a_classifier_learnt_from(guarded):
    classify, write, _ = guarded.callers.values()
    books = [
        {**book, "id": f"embargoed-{book['id']}", "title": f"Embargoed{letter}x"}
        for book, letter in zip(themed_books(24), ascii_lowercase, strict=False)
    ]
    corpus = write.corpus(books)
    model = write.build("models", corpus=corpus, topics=4, iterations=10)
    labels = {"corpus": corpus, "scheme": "theme"}
    name = write.build(
        "classifiers", vocabulary=write.vocabulary(THEME_VOCABULARY), model=model, labels=labels
    )
    asked = {"documents": [{key: value for key, value in books[0].items() if key not in ("id", "title")}]}
    seen = [
        classify.get(f"/v1/classifiers/{name}"),
        classify.post(f"/v1/classifiers/{name}/classify", asked),
        classify.post("/v1/embeddings", {"model": model, **asked}),
        classify.get(f"/annif/v1/projects/{name}"),
        classify.download("/metrics"),
    ]
    assert "embargoed-" not in str(seen)
    assert "Embargoed" not in str(seen)


def test_annifs_clients_can_give_a_key_in_the_address(guarded):
    login = ("", guarded.keys["classify"])
    assert guarded.api.http.get("/annif/v1/projects", auth=login).status_code == 200
    assert guarded.api.http.get("/v1/classifiers", auth=login).status_code == 401


def test_a_revoked_key_ends_at_once_and_no_key_is_stored(guarded):
    key = guarded.run("keys", "create", "brief")
    Api(guarded.url, key).post(CLASSIFY, BODY)
    guarded.run("keys", "revoke", "brief")
    for _ in range(6):
        Api(guarded.url, key).post(CLASSIFY, BODY, 401)
    listed = guarded.run("keys", "list")
    assert "brief\tclassify\tdefault limit\trevoked" in listed
    stored = b"".join(path.read_bytes() for path in guarded.data.glob("records/keys*"))
    assert b"brief" in stored
    assert key.encode() not in stored + listed.encode()


def test_a_restore_does_not_bring_a_revoked_key_back(guarded, tmp_path):
    leaked = Api(guarded.url, guarded.run("keys", "create", "leaked"))
    guarded.run("backup", tmp_path / "backup")
    guarded.run("keys", "revoke", "leaked")
    assert "are valid: classify, write, admin." in guarded.run("restore", tmp_path / "backup", "--replace")
    time.sleep(FOLLOW_SECONDS)
    leaked.post(CLASSIFY, BODY, 401)
    guarded.callers["classify"].post(CLASSIFY, BODY)


def test_a_key_over_its_rate_is_told_when_to_return_unless_redis_is_away(guarded):
    slow = Api(guarded.url, guarded.run("keys", "create", "slow", "--rate-limit", "3"))
    answers = [slow.http.post(CLASSIFY, json=BODY) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert 1 <= int(answers[-1].headers["Retry-After"]) <= 60
    guarded.callers["classify"].post(CLASSIFY, BODY)
    broker = guarded.part("broker")
    broker.suspend()
    try:
        slow.post(CLASSIFY, BODY)
        assert guarded.api.get("/readyz")["lacking"] == ["broker"]
    finally:
        broker.resume()
    time.sleep(1)  # for which a server leaves a broker alone that has failed it


def samples(api):
    families = text_string_to_metric_families(api.download("/metrics").decode())
    return {
        (each.name, *sorted(each.labels.values())): each.value
        for family in families
        for each in family.samples
    }


def test_queued_jobs_are_bounded_and_show_in_the_metrics(guarded):
    api = guarded.callers["write"]
    body = {"id": fresh(), "corpus": api.corpus(themed_books(500)), "iterations": 100_000}
    jobs = [api.post("/v1/models", body)]
    eventually(lambda: api.job(jobs[0])["status"] == "running")
    jobs += [api.post("/v1/models", body) for _ in range(2)]
    assert "2 queued jobs" in api.post("/v1/models", body, 429)["detail"]
    now = samples(api)
    assert now["pressmark_jobs", "queued", "training.models"] == 2
    assert now["pressmark_oldest_job_seconds", "running", "training.models"] > 0
    for job in reversed(jobs):
        api.post(f"/v1/jobs/{job['id']}/cancel")


def test_metrics_count_requests_and_books_over_all_processes(guarded):
    api = guarded.callers["classify"]
    empty = ("pressmark_books_total", "classification", "no_evidence")
    requests = ("pressmark_request_seconds_count", "/v1/classifiers/<reference>/classify", "200", "POST")
    before = samples(api)
    for _ in range(10):
        httpx.post(api.url + CLASSIFY, json={"documents": [{}]}, headers=api.http.headers, trust_env=False)
    after = samples(api)
    assert [after[name] - before.get(name, 0) for name in (empty, requests)] == [10, 10]


def test_one_id_follows_a_request_through_its_job_and_the_other_services(guarded):
    api = guarded.callers["write"]
    body = {"id": fresh(), "vocabulary": api.vocabulary(THEME_VOCABULARY)}
    job = api.post("/v1/classifiers", body, headers={"X-Request-ID": "order-17"})
    api.result(job)
    eventually(lambda: any(job["id"] in line["message"] for line in lines(guarded)))
    ours = [line for line in lines(guarded) if line["request_id"] == "order-17"]
    assert {("/v1/classifiers", "write"), ("/v1/vocabularies/<reference>/artefact", "the services")} <= {
        (line.get("route"), line.get("key")) for line in ours
    }
    assert any(job["id"] in line["message"] for line in ours)


def test_logs_hold_no_key_and_no_text_of_a_book(guarded):
    api, word = guarded.callers["write"], "Unpublishable"
    corpus = api.corpus([{"id": word, "title": word}])
    api.get(f"/v1/corpora/{corpus}/documents/{word}")
    api.get(f"/v1/corpora/{corpus}/documents", q=word)
    assert word not in api.post(CLASSIFY, {"documents": [{"toc": word}]}, 422)["detail"]
    api.ended(api.upload(f"/v1/corpora/{corpus}/imports", f'{{"title": "{word}"'.encode()))
    secrets = [word, *guarded.keys.values(), (guarded.data / "service-key").read_text()]
    assert not [secret for secret in secrets if secret in guarded.log]


def test_sigterm_lets_a_request_in_progress_end(guarded):
    content = json.dumps(BODY).encode()

    def slowly():
        yield content[:5]
        time.sleep(0.3)
        guarded.process.terminate()
        eventually(lambda: not any(each.name() == "pm-corpus" for each in guarded.living()))
        time.sleep(0.5)
        yield content[5:]

    assert guarded.callers["classify"].call("POST", CLASSIFY, content=slowly())["results"][0]["subjects"]
    assert guarded.process.wait(60) == 0
