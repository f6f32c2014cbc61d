"""From a catalogue and a vocabulary to a classified book."""

import json

import pytest

from tests.harness.api import fresh
from tests.harness.books import THEME_VOCABULARY, themed_books
from tests.harness.suite import EXAMPLES

VOLCANO = {"id": "v", "title": "Volcanoes", "toc": ["Magma and lava", "Eruptions", "Inside the caldera"]}


@pytest.fixture(scope="module")
def themed(api):
    vocabulary = api.vocabulary(THEME_VOCABULARY)
    corpus = api.corpus(themed_books(200))
    return vocabulary, corpus, api.build("models", corpus=corpus, topics=4, seed=1, alpha=0.05)


@pytest.mark.parametrize("method", ["terms", "topics", "blend"])
@pytest.mark.parametrize(("depth", "path"), [(1, ["nature"]), (2, ["nature", "volcanoes"])])
def test_each_method_finds_the_subject_at_each_depth(api, themed, method, depth, path):
    vocabulary, _, model = themed
    inputs = {} if method == "terms" else {"model": model}
    classifier = api.build("classifiers", vocabulary=vocabulary, method=method, **inputs)
    (result,) = api.classify(classifier, VOLCANO, depth=depth, limit=1)
    (subject,) = result["subjects"]
    assert subject["path"] == path
    assert 0 < result["coverage"] <= 1
    assert subject["evidence"]["topics" if method == "topics" else "terms"]


def test_topics_carry_words_that_the_vocabulary_lacks(api, themed):
    vocabulary, _, model = themed
    book = {"title": "Pumice, tephra and basalt"}
    by_terms, blend = (
        api.build("classifiers", vocabulary=vocabulary, **more)
        for more in ({"method": "terms"}, {"model": model})
    )
    assert api.classify(by_terms, book)[0]["status"] == "no_evidence"
    assert api.classify(blend, book, depth=2)[0]["subjects"][0]["id"] == "volcanoes"


def test_labels_teach_subjects_that_have_no_terms(api, themed):
    _, corpus, _ = themed
    vocabulary = api.vocabulary(
        b"id,label\nvolcanoes,Shelf A1\nbaking,Shelf B2\nsailing,Shelf C3\nchess,Shelf D4\n"
    )
    classifier = api.build("classifiers", vocabulary=vocabulary, labels={"corpus": corpus, "scheme": "theme"})
    assert api.classify(classifier, VOLCANO)[0]["subjects"][0]["id"] == "volcanoes"
    labels = api.get(f"/v1/classifiers/{classifier}")["labels"]
    assert (labels["corpus"], labels["scheme"], labels["used_books"]) == (corpus, "theme", 200)
    useless = {"id": fresh(), "vocabulary": vocabulary, "labels": {"corpus": corpus, "scheme": "lcc"}}
    assert "theme" in api.failure(api.post("/v1/classifiers", useless))


def test_the_built_in_classifier_is_ready_at_the_start(api):
    book = json.loads((EXAMPLES / "new-book.json").read_text())
    answer = api.post("/v1/classifiers/general/classify", {**book, "scheme": "thema"})
    assert answer["classifier"] == "general@1"
    assert answer["results"][0]["subjects"][0]["id"].startswith("RB")


def test_books_without_evidence_keep_their_places(api, sample):
    books = [{"id": "empty"}, VOLCANO, {"id": "stop", "title": "the of and"}, {"title": "zzxqy"}]
    results = api.classify(sample.classifier, *books)
    assert [(each["id"], each["status"], bool(each["subjects"])) for each in results] == [
        ("empty", "no_evidence", False),
        ("v", "ok", True),
        ("stop", "no_evidence", False),
        (None, "no_evidence", False),
    ]
    assert results[1] == api.classify(sample.classifier, VOLCANO)[0]


def test_a_file_is_classified_as_its_books_would_be(api, sample):
    lines = f"{json.dumps(VOLCANO)}\n{{broken\n{json.dumps({'id': 'b', 'title': 'Bread'})}\n".encode()
    path = f"/v1/classifiers/{sample.classifier}/classify"
    answer = api.upload(path, lines, limit=1, exclude=["physics", "history"], with_documents=True)
    assert [each["position"] for each in answer["results"]] == [1, 3]
    assert [each["position"] for each in answer["rejected"]] == [2]
    assert answer["results"][0]["document"] == VOLCANO
    (alone,) = api.classify(sample.classifier, VOLCANO, limit=1, exclude=["physics", "history"])
    assert answer["results"][0]["subjects"] == alone["subjects"]


def test_a_whole_corpus_gets_the_answers_of_single_requests(api, themed):
    vocabulary, _, model = themed
    books = list(themed_books(2100, words=6, seed=5))
    books[0] |= {"metadata": {"serial": 10**400}}  # JSON allows it, though no float holds it
    classifier = api.build("classifiers", vocabulary=vocabulary, model=model)
    job = api.post(f"/v1/classifiers/{classifier}/bulk", {"corpus": api.corpus(books), "limit": 2})
    result = api.result(job)
    assert api.job(job)["progress"] == {"done": 3, "total": 3}
    downloaded = [json.loads(line) for line in api.download(result["url"]).splitlines()]
    assert [each["id"] for each in downloaded] == [book["id"] for book in books]
    assert api.items(result["results_url"], limit=1000) == downloaded
    assert downloaded[1990:2010] == api.classify(classifier, *books[1990:2010], limit=2)
