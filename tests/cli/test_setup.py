import json

import pytest

from tests.harness.api import fresh
from tests.harness.books import THEME_VOCABULARY, THEMES, themed_books


@pytest.fixture
def files(tmp_path):
    def write(books, scheme="theme", vocabulary=THEME_VOCABULARY):
        lines = (json.dumps({**b, "subjects": {scheme: b["subjects"]["theme"]}}) for b in themed_books(books))
        (tmp_path / "books.jsonl").write_text("\n".join(lines))
        (tmp_path / "subjects.csv").write_bytes(vocabulary)
        return tmp_path / "books.jsonl", tmp_path / "subjects.csv"

    return write


def versions(done):
    return [done[step] and done[step]["version"] for step in ("vocabulary", "model", "classifier")]


def test_a_second_run_redoes_only_what_changed(pressmark, files):
    name = fresh()
    first = pressmark.json("setup", name, *files(60))
    assert (versions(first), first["classifier"]["labels"]["used_books"]) == ([1, 1, 1], 60)
    assert pressmark("setup", name, *files(60)).stdout.count("@1 is up to date.") == 3
    assert versions(pressmark.json("setup", name, *files(64))) == [1, 2, 2]
    changed = files(64, vocabulary=THEME_VOCABULARY + b"go,leisure,Go,stones\n")
    assert versions(pressmark.json("setup", name, *changed)) == [2, 2, 3]
    unlabelled = pressmark.json("setup", name, *changed, "--no-labels")
    assert (versions(unlabelled), unlabelled["classifier"]["labels"]) == ([2, 2, 4], None)


def test_a_second_run_updates_the_model_and_keeps_its_topics(pressmark, api, files):
    name = fresh()
    path = f"/v1/models/{name}/topics"
    pressmark("setup", name, *files(60), "--topics", 4)
    for topic in range(4):
        api.put(f"{path}/{topic}/name", {"name": f"Mine {topic}"})

    def topics():
        return [(each["name"], theme_of(each["terms"][0])) for each in api.items(path)]

    before = topics()
    assert pressmark.json("setup", name, *files(90))["model"]["updated_from"] == f"{name}@1"
    assert topics() == before
    retrained = pressmark.json("setup", name, *files(90), "--topics", 4, "--retrain")["model"]
    assert (retrained["version"], retrained["updated_from"], sorted(topics())) == (3, None, before)


def theme_of(term):
    return next(theme for theme, words in THEMES.items() if term.split()[0] in words.split())


def test_a_second_run_learns_from_feedback_that_was_given_or_withdrawn(pressmark, api, files):
    name = fresh()

    def learnt():
        built = pressmark.json("setup", name, *files(8))["classifier"]
        return built["version"], (built.get("feedback") or {}).get("books")

    assert learnt() == (1, None)
    pressmark("subscribe", name, "--corpus", name, "-c", name)
    assert learnt() == (1, None)
    pressmark("confirm", name, "b000001", "chess")
    assert [learnt(), learnt()] == [(2, 1), (2, 1)]
    api.delete(f"/v1/subscriptions/{name}/feedback/b000001")
    assert learnt() == (3, None)
    assert pressmark.json("move", name)["classifier"] == f"{name}@3"
    pressmark("delete", "subscription", name, "--yes", "--discard")


def test_a_second_run_keeps_accepted_terms(pressmark, api, files):
    name = fresh()
    assert versions(pressmark.json("setup", name, *files(8))) == [1, None, 1]
    api.result(
        api.post(f"/v1/vocabularies/{name}/terms", {"terms": [{"subject": "chess", "term": "zugzwang"}]})
    )
    assert versions(pressmark.json("setup", name, *files(8))) == [2, None, 2]
    assert api.classify(name, {"title": "Zugzwang"})[0]["subjects"][0]["path"][0] == "leisure"


def test_an_unrelated_file_does_not_become_the_vocabulary_unasked(pressmark, api, files):
    name, other = fresh(), b"id,parent,label\nx,,Dear Sir\ny,,Yours truly\n"
    pressmark("setup", name, *files(8))
    assert "--promote" in pressmark("setup", name, *files(8, vocabulary=other), code=1).stderr
    assert "not the current" in pressmark("vocabulary", name, "-", input=other).stderr
    assert [api.get(f"/v1/{each}/{name}")["version"] for each in ("vocabularies", "classifiers")] == [1, 1]
    assert versions(pressmark.json("setup", name, *files(8, vocabulary=other), "--promote")) == [4, None, 2]


def test_labels_of_another_published_scheme_are_not_taken_by_their_spelling(pressmark, tmp_path):
    name, books = fresh(), "id,title,bic\n1,Lava,RBC\n2,Lenses,PHJ\n"
    codes = tmp_path / "codes.csv"
    codes.write_text("id,parent,label,terms\nRBC,,Volcanoes,lava\nPHJ,,Optics,lens\n")
    ran = pressmark("setup", name, "-", codes, "--json", input=books)
    assert json.loads(ran.stdout)["classifier"]["labels"] is None
    assert "--labels bic" in ran.stderr
    declared = pressmark.json("setup", name, "-", codes, "--scheme", "bic", input=books)
    assert declared["classifier"]["labels"]["used_books"] == 2


def test_a_vocabulary_that_cannot_be_used_leaves_nothing_behind(pressmark, api, files):
    name = fresh()
    assert "subjects.csv cannot be used" in pressmark("setup", name, *files(8, vocabulary=b""), code=1).stderr
    api.get(f"/v1/corpora/{name}", 404)
