import pytest

from tests.harness.api import fresh
from tests.harness.books import THEME_VOCABULARY

HEADER = b"id,parent,label,terms\n"


def test_the_tree_is_browsed_and_searched(api, sample):
    path = f"/v1/vocabularies/{sample.vocabulary}/subjects"

    def found(**query):
        return [subject["id"] for subject in api.items(path, limit=2, **query)]

    assert found(depth=1) == ["earth", "physics", "computing", "history", "cookery", "fiction"]
    assert found(parent="geology") == ["volcanoes", "fossils"]
    assert found(q="VOLC") == found(q="pyroclastic") == ["volcanoes"]
    assert api.get(f"{path}/volcanoes")["path"] == ["earth", "geology", "volcanoes"]
    api.get(path, 404, parent="nothing")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (b"a,b,A,\nb,a,B,\n", ["cycle", "line"]),
        (b"a,,A,\nb,a,B,\na,,C,\n", ["'a'", "line 4"]),
        (b"a,,A,\nb,x,B,\n", ["'x'", "line 3"]),
    ],
)
def test_a_broken_vocabulary_names_the_cause_and_changes_nothing(api, rows, words):
    name = api.vocabulary(THEME_VOCABULARY)
    detail = api.failure(api.upload("/v1/vocabularies", HEADER + rows, id=name))
    assert all(word in detail.lower() for word in words), detail
    assert [each["reference"] for each in api.items(f"/v1/vocabularies/{name}/versions")] == [f"{name}@1"]


def test_labels_that_match_nothing_or_collide_are_reported(api):
    file = HEADER + b"a,,Animals,\nb,,Animation,\nc,,The,\n"
    warnings = " ".join(api.result(api.upload("/v1/vocabularies", file, id=fresh()))["warnings"])
    assert all(label in warnings for label in ("Animals", "Animation", "The"))


def test_a_new_version_leaves_classifiers_as_they_were(api):
    name = api.vocabulary(THEME_VOCABULARY)
    classifier = api.build("classifiers", vocabulary=name)
    before = api.classify(classifier, {"title": "Lava and bread"})
    api.vocabulary(HEADER + b"chess,,Chess,lava\n", id=name)
    assert api.get(f"/v1/vocabularies/{name}")["subjects"] == 1
    assert api.classify(classifier, {"title": "Lava and bread"}) == before
    api.delete(f"/v1/vocabularies/{name}")
    assert api.classify(classifier, {"title": "Lava and bread"}) == before


@pytest.mark.parametrize("format", ["csv", "skos"])
def test_an_export_uploads_as_the_same_tree(api, sample, format):
    def tree(name):
        subjects = api.items(f"/v1/vocabularies/{name}/subjects")
        return sorted((each["label"], each["depth"], sorted(each["terms"])) for each in subjects)

    exported = api.download(f"/v1/vocabularies/{sample.vocabulary}/export", format=format)
    assert tree(api.vocabulary(exported)) == tree(sample.vocabulary)


def test_a_crosswalk_lets_a_classifier_answer_in_another_scheme(api):
    name = api.vocabulary(THEME_VOCABULARY)
    table = b"id,thema\nvolcanoes,RBC\nbaking,WBVS\n"
    result = api.result(api.upload(f"/v1/vocabularies/{name}/crosswalks", table, scheme="thema"))
    assert (result["reference"], result["mappings"]) == (f"{name}@2", ["thema"])
    classifier = api.build("classifiers", vocabulary=name)
    assert api.classify(classifier, {"title": "Lava"}, scheme="thema")[0]["subjects"][0]["id"] == "RBC"
