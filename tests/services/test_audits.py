from types import SimpleNamespace

import pytest

from tests.harness.api import eventually, fresh
from tests.harness.audits import BACKLIST, BREAD, codes_in, feed, isbn

CODES = {**BACKLIST, "kept": "LAW026000", "doubted": "CKB088000"}
FEED = feed(**CODES)


def audit(api, corpus, scheme="bisac", classifier="general", **more):
    job = api.post(f"/v1/classifiers/{classifier}/audits", {"corpus": corpus, "scheme": scheme, **more}, 202)
    return SimpleNamespace(
        job=job["id"], path=f"/v1/reports/{job['id']}", corpus=corpus, result=api.result(job)
    )


@pytest.fixture(scope="module")
def audited(api):
    return audit(api, api.corpus(file=FEED))


def subscribe(api, corpus):
    return api.post("/v1/subscriptions", {"id": fresh(), "corpus": corpus, "classifier": "general"})["id"]


def test_findings_are_paged_and_filtered_with_the_surest_conflicts_first(api, audited):
    url, counts = audited.result["results_url"], audited.result["counts"]
    every = api.items(url, limit=2)
    assert [each["verdict"] for each in every] == [name for name, n in counts.items() for _ in range(n)]
    assert {each["document"] for each in every} == set(CODES)
    conflicts = api.get(url, verdict="conflicts")
    assert conflicts["items"] == every[: conflicts["total"]]
    confidences = [each["confidence"] for each in conflicts["items"]]
    assert len(confidences) >= 2
    assert confidences == sorted(confidences, reverse=True)
    assert every[0]["suggested"][0]["evidence"]["terms"]
    some = api.items(url, verdict=["agrees", "invalid"], limit=1)
    assert [each["document"] for each in some] == ["typo", "right"]
    api.get(url, 422, cursor=99)
    api.get(url, 422, verdict="wrong")
    assert api.download(audited.result["url"]).startswith(b"PK")
    assert api.get(f"{audited.path}/audit") == audited.result
    (report,) = api.items("/v1/reports", kind="audit", corpus=audited.corpus, scheme="bisac")
    assert report["job"] == audited.job


def test_the_parts_of_a_large_corpus_add_up(api):
    books = [{"id": f"b{n:04}", "title": "Bread"} for n in range(1001)]
    books[-1] = {**BREAD, "id": "last", "subjects": {"thema": ["PHQ"]}}
    found = audit(api, api.corpus(books), "thema")
    assert (found.result["books"], found.result["counts"]["missing"]) == (1001, 1000)
    assert api.get(found.result["results_url"], limit=1)["items"][0]["document"] == "last"


def test_a_scheme_that_cannot_be_audited(api, audited, sample):
    body = {"corpus": audited.corpus, "scheme": "bisac"}
    assert "no BISAC codes" in api.post(f"/v1/classifiers/{sample.classifier}/audits", body, 422)["detail"]
    job = api.post("/v1/classifiers/general/audits", {**body, "scheme": "bisca"})
    assert "They have codes of: bisac" in api.failure(job)


def test_findings_go_to_review_and_verdicts_into_the_file(api, audited):
    name = subscribe(api, audited.corpus)
    path = f"/v1/subscriptions/{name}"
    api.post(f"{path}/feedback", {"document": "kept", "scheme": "bisac", "subjects": ["LAW026000"]})
    sent = api.result(api.post(f"{audited.path}/reviews", {"subscription": name}))
    waiting = {each["document"]: each for each in api.items(f"{path}/results", state="needs_review")}
    assert (sent["sent"], sent["confirmed"]) == (len(waiting), 1)
    assert [waiting[each]["warnings"][0]["code"] for each in ("wrong", "typo")] == [
        "audit_conflicts",
        "audit_invalid",
    ]
    verdict = api.post(
        f"{path}/feedback", {"document": "wrong", "scheme": "bisac", "subjects": ["CKB004000"]}
    )
    assert (verdict["state"], verdict["warnings"]) == ("confirmed", [])

    edited = feed(**{**CODES, "broad": "CKB000000 CKB004000", "new": "CKB000000"})
    report = api.result(
        api.upload(f"{audited.path}/corrections", edited, subscription=name, replace_conflicts=True)
    )
    codes = codes_in(api.download(report["url"]))
    assert (codes["wrong"], codes["kept"], codes["right"]) == (["CKB004000*"], ["LAW026000*"], ["CKB009000*"])
    assert (codes["broad"], codes["new"]) == (["CKB000000*", "CKB004000"], ["CKB000000*"])
    assert (report["changed"], report["not_audited"]) == (1, 1)


def test_a_book_that_changes_leaves_the_audits_review(api):
    found = audit(api, api.corpus(file=feed(a="FIC027020", b="FIC027020")))
    name = subscribe(api, found.corpus)

    def mend(document, number):
        book = {**BREAD, "id": document, "isbn": isbn(number), "subjects": {"bisac": ["CKB009000"]}}
        api.post(f"/v1/corpora/{found.corpus}/documents", {"documents": [book]})

    mend("a", 0)
    sent = api.result(api.post(f"{found.path}/reviews", {"subscription": name}))
    assert (sent["sent"], sent["changed"]) == (1, 1)
    mend("b", 1)
    eventually(lambda: not api.items(f"/v1/subscriptions/{name}/results", warning="audit_conflicts"))


def test_only_a_subscription_of_the_corpus_will_do(api, audited):
    other = subscribe(api, api.corpus([{**BREAD, "id": "wrong"}]))
    assert "follows" in api.post(f"{audited.path}/reviews", {"subscription": other}, 422)["detail"]
    api.upload(f"{audited.path}/corrections", FEED, 422, subscription=other)
