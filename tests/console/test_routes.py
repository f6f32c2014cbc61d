"""The routes that a cataloguer's desk needs: claims, several files at once, and a table's columns."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.subscriptions import Subscription, themed_vocabulary


@pytest.fixture(scope="module")
def classifier(api):
    return api.build("classifiers", vocabulary=api.vocabulary(themed_vocabulary()), method="terms")


def test_reviewers_who_claim_at_once_get_different_books(api, classifier):
    path = f"{Subscription(api, classifier).path}/claims"

    def claim(reviewer, documents=tuple("abcde")):
        return api.post(path, {"reviewer": f"r{reviewer}", "documents": documents})["document"]

    with ThreadPoolExecutor(6) as pool:
        handed = list(pool.map(claim, range(6)))
    assert sorted(map(str, handed)) == ["None", *"abcde"]
    holder, idle = handed.index("c"), handed.index(None)
    assert (claim(holder), claim(idle)) == ("c", None)
    assert (claim(holder, ()), claim(idle)) == (None, "c")


def test_files_are_answered_together_and_share_a_works_evidence(api, classifier):
    path = f"/v1/classifiers/{classifier}/classify-files"
    contents = {
        "bare.csv": b"title,isbn\nAt home,9780306406157\n",
        "empty.xml": b"",
        "full.csv": b"title,isbn,description\nAt home,9780306406157,Dough and yeast\n",
    }
    files = [("file", each) for each in contents.items()]
    found = api.call("POST", path, files=files, data={"scheme": "thema"})
    assert [bool(each["refusal"]) for each in found["files"]] == [False, True, False]
    assert [(each["file"], each["subjects"][0]["id"]) for each in found["results"]] == [
        (0, "WBVS"),
        (2, "WBVS"),
    ]

    table = api.http.post(f"{path}/download", files=files, data={"scheme": "thema", "format": "csv"})
    report = json.loads(table.headers["Pressmark-Report"])
    assert (table.text.count("WBVS"), report["records"], report["unread"]) == (2, 2, 1)
    refused = api.call("POST", f"{path}/download", 422, files=files, data={"format": "records"})
    assert "None of the files is ONIX or MARC" in refused["detail"]
    assert "empty.xml was not read" in api.call("POST", path, 422, files=files[1:2])["detail"]


def test_a_preview_follows_the_mapping_and_a_file_that_is_no_table_has_no_columns(api):
    found = api.upload("/v1/previews", b"Werk,Preis\nFire,7\n", columns='{"Werk": "title"}')
    assert found["columns"] == [
        {"name": "Werk", "field": "title", "examples": ["Fire"]},
        {"name": "Preis", "field": None, "examples": ["7"]},
    ]
    assert api.upload("/v1/previews", b'{"title": "Fire"}')["columns"] == []
