import csv
import io
from types import SimpleNamespace

import pytest

from tests.harness.api import fresh
from tests.harness.books import THEME_VOCABULARY, THEMES, themed_books

BOOKS = list(themed_books(120))
STRAY = {"id": "stray", "title": "Quasar and nebula"}
VOCABULARY = THEME_VOCABULARY + b"law,,Law,statute; tort\nwills,law,Wills,probate\n"


@pytest.fixture(scope="module")
def house(api):
    corpus, vocabulary = api.corpus([*BOOKS, STRAY]), api.vocabulary(VOCABULARY)
    classifier = api.build("classifiers", vocabulary=vocabulary, method="terms")
    house = SimpleNamespace(corpus=corpus, vocabulary=vocabulary, classifier=classifier)
    house.survey = run(api, classifier, "coverage", corpus=corpus)
    return house


def run(api, classifier, route, **body):
    """The path that reads the finished job."""
    job = api.post(f"/v1/classifiers/{classifier}/{route}", body, 202)
    api.result(job)
    return f"/v1/reports/{job['id']}"


def job_of(report):
    return report.rpartition("/")[2]


def test_coverage_goes_both_ways(api, house):
    found = api.get(f"{house.survey}/coverage")
    assert found == api.get(f"/v1/jobs/{job_of(house.survey)}")["result"]
    assert (found["classifier"], found["vocabulary"]) == (f"{house.classifier}@1", f"{house.vocabulary}@1")
    assert (found["books"], found["no_evidence"], found["revision"]) == (121, 1, 121)
    known = {"volcano", "magma", "lava", "eruption"} | {w for t in THEMES.values() for w in t.split()[:3]}
    words = [word for book in BOOKS for word in (book["title"], *book["toc"])]
    assert found["known_tokens"] == sum(word in known for word in words)
    assert found["worst_books"][0]["unknown_terms"] == ["Quasar", "nebula"]
    assert [subject["id"] for subject in found["untouched_subjects"]] == ["law"]
    untouched = api.items(f"{house.survey}/subjects", untouched=True, limit=1)
    assert [(each["id"], each["coverage"]) for each in untouched] == [("law", 0), ("wills", 0)]
    (volcanoes,) = api.items(f"{house.survey}/subjects", within="nature", depth=2)
    assert (volcanoes["coverage"], volcanoes["books"]) == (1, 30)
    assert len(api.download(found["url"]).splitlines()) == 121


def test_the_profile_agrees_with_the_books_under_each_subject(api, house):
    subjects = api.get(f"{house.survey}/profile")["subjects"]
    assert {each["id"] for each in subjects} == {"nature", "leisure", *THEMES}
    for subject in subjects:
        books = api.items(f"{house.survey}/books", subject=subject["id"], limit=25)
        assert len(books) == subject["books"] > 0
        assert all(subject["id"] in book["subjects"][0]["path"] for book in books)
        confidences = [book["subjects"][0]["confidence"] for book in books]
        assert confidences == sorted(confidences, reverse=True)
    roots = api.get(f"{house.survey}/profile", depth=1)["subjects"]
    assert [(each["id"], each["books"]) for each in roots] == [("leisure", 90), ("nature", 30)]
    assert sum(each["share"] for each in roots) == pytest.approx(1, abs=1e-4)
    narrowed = api.get(f"{house.survey}/profile", within="leisure", depth=2, limit=2)
    assert (narrowed["total"], len(narrowed["subjects"])) == (3, 2)
    assert api.get(f"{house.survey}/books", subject="wills")["total"] == 0
    assert api.get(f"{house.survey}/books", order="coverage")["items"][0]["title"] == STRAY["title"]
    api.get(f"{house.survey}/books", 422, subject="absent")
    api.get(f"{house.survey}/profile", 422, depth=3)


def test_a_query_and_a_list_of_ids_are_profiled_side_by_side(api, house, sample):
    baking = run(api, house.classifier, "coverage", corpus=house.corpus, q="bread OR flour")
    chess = run(api, house.classifier, "coverage", corpus=house.corpus, ids=["b000003", "b000007"])
    both = api.get(f"{baking}/profile-comparison", other=job_of(chess), depth=2)
    assert both["books"][1] == 2
    assert {each["id"]: each["difference"] for each in both["subjects"]} == {"baking": -1, "chess": 1}
    foreign = run(api, sample.classifier, "coverage", corpus=sample.corpus)
    api.get(f"{baking}/profile-comparison", 422, other=job_of(foreign))

    def latest(**inputs):
        found = api.items(
            "/v1/reports", classifier=house.classifier, corpus=house.corpus, kind="survey", **inputs
        )
        return [each["job"] for each in found]

    assert latest(limit=1) == [job_of(chess), job_of(baking), job_of(house.survey)]
    assert latest(q="") == [job_of(house.survey)]
    assert latest(q="bread OR flour") == [job_of(baking)]
    assert latest(id=["b000007", "b000003"]) == [job_of(chess)]
    assert (
        api.http.get("/v1/reports", params={"corpus": house.corpus, "status": "failed"}).json()["items"] == []
    )


def test_a_report_goes_stale_when_its_corpus_changes_or_is_replaced(api, house):
    corpus = api.corpus(BOOKS[:2])
    report = run(api, house.classifier, "coverage", corpus=corpus)

    def stale():
        return [each["stale"] for each in api.items("/v1/reports", corpus=corpus)]

    assert stale() == [False]
    api.post(f"/v1/corpora/{corpus}/documents", {"documents": [STRAY]})
    assert stale() == [True]
    api.delete(f"/v1/corpora/{corpus}")
    assert stale() == [True]
    api.corpus(BOOKS[2:4], id=corpus)
    assert stale() == [True]
    api.delete(f"/v1/jobs/{job_of(report)}")
    assert stale() == []
    api.get(f"{report}/books", 404)


def test_the_chunks_of_a_large_corpus_add_up(api, house):
    books = list(themed_books(2100, words=30))
    job = api.post(f"/v1/classifiers/{house.classifier}/coverage", {"corpus": api.corpus(books)})
    found = api.result(job)
    assert api.job(job)["progress"]["total"] == 3
    assert (found["books"], found["tokens"]) == (2100, 2100 * 30)
    listed = api.items(f"/v1/reports/{job['id']}/books", subject="chess", limit=400)
    assert sorted(book["id"] for book in listed) == [book["id"] for book in books[3::4]]


def test_any_classifier_names_the_topics_of_any_model(api, house, sample):
    stars = [{"id": f"s{n}", "title": "quasar", "toc": ["nebula", "pulsar", "comet"] * 6} for n in range(30)]
    corpus = api.corpus(BOOKS + stars)
    model = api.build("models", corpus=corpus, topics=5, seed=1, iterations=100)
    path = f"/v1/classifiers/{house.classifier}/topic-subjects"
    named = api.get(path, model=model, limit=1)
    assert (
        {each["path"][0] for topic in named["topics"] for each in topic["subjects"]}
        <= set(named["roots"])
        != set()
    )
    assert named == api.get(path, model=f"{model}@1", limit=1)
    assert named["model"] == f"{model}@1"
    explained = [topic for topic in named["topics"] if topic["explained"] > 0.2]
    assert len(explained) == 4
    for topic in explained:
        (subject,) = topic["subjects"]
        assert topic["terms"][0] in THEMES[subject["id"]].split()
    assert {t["subjects"][0]["depth"] for t in api.get(path, model=model, depth=1)["topics"]} == {1}
    survey = run(api, house.classifier, "coverage", corpus=corpus, model=model)
    (unexplained,) = api.get(f"{survey}/coverage")["unexplained_topics"]
    assert "nebula" in unexplained["terms"][:3]
    assert len(api.get("/v1/classifiers/general/topic-subjects", model=model)["topics"]) == 5
    assert api.get(f"/v1/classifiers/{sample.classifier}/topic-subjects")["model"] == f"{sample.model}@1"
    api.get(path, 422)
    api.get(path, 404, model=fresh())


def test_an_evaluation_counts_the_wrong_labels(api, house):
    mislabelled = [{**book, "subjects": {"theme": ["chess"]}} for book in BOOKS[:40:4]]
    corpus = api.corpus([*mislabelled, *BOOKS[40:80], STRAY])
    report = run(api, house.classifier, "evaluations", corpus=corpus, scheme="theme", k=1)
    found = api.get(f"{report}/evaluation")
    assert (found["books"], found["precision_at_1"]) == (50, 0.8)
    (confusion,) = found["confusions"]
    assert (confusion["expected"]["id"], confusion["answered"]["id"]) == ("chess", "volcanoes")
    assert [each["job"] for each in api.items("/v1/reports", corpus=corpus, scheme="theme")] == [
        job_of(report)
    ]
    api.get(f"{report}/profile", 404)

    job = api.post(f"/v1/classifiers/{house.classifier}/evaluations", {"corpus": corpus, "scheme": "lcc"})
    assert "theme" in api.failure(job)
    api.get(f"/v1/reports/{job['id']}/evaluation", 409)


def test_a_form_that_was_inferred_from_the_labels_is_not_shown_to_the_classifier(api):
    book = {"title": "The Second World War", "form": "fiction", "subjects": {"thema": ["F"]}}
    scores = []
    for metadata in ({}, {"from_subjects": ["form"]}):
        corpus = api.corpus({**book, "id": name, "metadata": metadata} for name in "ab")
        report = run(api, "general", "evaluations", corpus=corpus, scheme="thema")
        scores.append(api.get(f"{report}/evaluation")["precision_at_1"])
    assert scores == [1, 0]


def test_a_comparison_gives_every_changed_book(api):
    books = [*themed_books(440), {"id": "z", "title": "=magma", "subjects": {"theme": ["volcanoes"]}}]
    corpus = api.corpus(books)
    name = api.build("classifiers", vocabulary=api.vocabulary(THEME_VOCABULARY), method="terms")
    worse = api.vocabulary(
        THEME_VOCABULARY.replace(b"volcanoes,nature", b"fire,nature") + b"volcanoes,,Tors,\n"
    )
    api.build("classifiers", id=name, vocabulary=worse, method="terms")
    report = run(api, name, "comparisons", baseline=f"{name}@1", corpus=corpus, scheme="theme")
    found = api.get(f"{report}/comparison")
    assert (found["classifier"], found["baseline"]) == (f"{name}@2", f"{name}@1")
    assert found["moves"] == [{"old": "volcanoes", "new": "fire", "books": 111}]
    assert (found["accuracy"]["better"], found["accuracy"]["worse"]) == (0, 111)
    changes = api.items(f"{report}/changes", limit=50)
    assert [change["id"] for change in changes] == [book["id"] for book in books[::4]]
    assert found["changes"] == changes[:100]
    rows = list(csv.DictReader(io.StringIO(api.download(found["url"]).decode("utf-8-sig"))))
    assert (len(rows), rows[-1]["title"], rows[-1]["new_id"]) == (111, "'=magma", "fire")
    api.post(f"/v1/classifiers/{name}/comparisons", {"baseline": name, "corpus": corpus}, 422)


def test_accepting_the_proposals_raises_coverage(api, house):
    report = run(api, house.classifier, "enrichments", corpus=house.corpus)
    proposals = api.items(f"{report}/proposals", limit=10)
    assert proposals == api.get(f"{report}/enrichment")["proposals"]
    assert {"caldera", "sourdough", "keel", "rook"} <= {each["term"] for each in proposals}
    titles = {book["id"]: book["title"] for book in BOOKS}
    for each in proposals:
        assert each["term"] in THEMES[each["subject"]].split()
        assert all(titles[book["id"]] == book["title"] for book in each["examples"])
    assert {each["subject"] for each in api.items(f"{report}/proposals", within="nature")} == {"volcanoes"}
    one = run(api, house.classifier, "enrichments", corpus=house.corpus, subject="chess", limit=2)
    assert [each["subject"] for each in api.items(f"{one}/proposals")] == ["chess", "chess"]

    vocabulary = api.vocabulary(VOCABULARY)
    terms = [{"subject": each["subject"], "term": each["term"]} for each in proposals]
    asked = {"terms": terms, "corpus": house.corpus}
    accepted = api.result(api.post(f"/v1/vocabularies/{vocabulary}/terms", asked, 202))
    assert (accepted["reference"], accepted["added"]) == (f"{vocabulary}@2", len(terms))
    assert "rook" in api.get(f"/v1/vocabularies/{vocabulary}/subjects/chess")["terms"]
    classifier = api.build("classifiers", vocabulary=vocabulary, method="terms")
    surveys = {"before": house.survey, "after": run(api, classifier, "coverage", corpus=house.corpus)}
    for side, survey in surveys.items():
        measured = api.get(f"{survey}/coverage")["corpus_coverage"]
        assert accepted["coverage"][side]["coverage"] == pytest.approx(measured, abs=1e-4)
    assert accepted["coverage"]["after"]["coverage"] > 0.9
    assert "already" in api.post(f"/v1/vocabularies/{vocabulary}/terms", asked, 422)["detail"]


def test_acceptances_in_quick_succession_lose_no_term(api):
    vocabulary = api.vocabulary(VOCABULARY)
    taken = []
    for term in ("rook", "knight", "castling", "endgame"):
        body = {"terms": [{"subject": "chess", "term": term}]}
        response = api.http.post(f"/v1/vocabularies/{vocabulary}/terms", json=body)
        assert response.status_code in (202, 409)
        taken += [(term, response.json())] * response.is_success
    for _, job in taken:
        api.result(job)
    assert api.get(f"/v1/vocabularies/{vocabulary}/subjects/chess")["terms"][3:] == [
        term for term, _ in taken
    ]


@pytest.mark.parametrize(
    ("route", "body", "status", "field"),
    [
        ("coverage", {"corpus": "absent"}, 404, "corpus"),
        ("coverage", {"q": "magma AND"}, 422, "q"),
        ("coverage", {"q": "zeppelin"}, 422, "q"),
        ("coverage", {"ids": ["b000001", "absent"]}, 422, "ids"),
        ("coverage", {"ids": ["b000001"], "q": "bread"}, 422, "ids"),
        ("coverage", {"model": "absent"}, 404, "model"),
        ("evaluations", {}, 422, "scheme"),
        ("evaluations", {"scheme": "theme", "depth": 3}, 422, "depth"),
        ("evaluations", {"scheme": "theme", "within": ["absent"]}, 422, "within"),
        ("comparisons", {"baseline": "absent"}, 404, "baseline"),
        ("enrichments", {"subject": "absent"}, 422, "subject"),
        ("enrichments", {"limit": 0}, 422, "limit"),
    ],
)
def test_bad_input_is_refused_when_it_is_posted(api, house, route, body, status, field):
    problem = api.post(
        f"/v1/classifiers/{house.classifier}/{route}", {"corpus": house.corpus, **body}, status
    )
    assert problem["errors"][0]["field"] == field


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"terms": []}, 422),
        ({"terms": [{"subject": "absent", "term": "rook"}]}, 422),
        ({"terms": [{"subject": "chess", "term": "the"}]}, 422),
        ({"terms": [{"subject": "chess", "term": "rook"}], "corpus": "absent"}, 404),
    ],
)
def test_bad_terms_are_refused_when_they_are_posted(api, house, body, status):
    api.post(f"/v1/vocabularies/{house.vocabulary}/terms", body, status)
