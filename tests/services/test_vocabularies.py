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


def test_changes_posted_back_to_back_build_on_each_other(api):
    name = api.vocabulary(THEME_VOCABULARY)
    path = f"/v1/vocabularies/{name}"
    jobs = [
        api.upload("/v1/vocabularies", THEME_VOCABULARY.rstrip() + b"\nbees,,Bees,hive\n", id=name),
        api.upload(f"{path}/crosswalks", b"id,thema\nbees,WNCN\n", scheme="thema"),
        api.upload(f"{path}/crosswalks", b"id,ddc\nbees,638\n", scheme="ddc"),
        *(
            api.post(f"{path}/terms", {"terms": [{"subject": "bees", "term": each}]})
            for each in ("wax", "drone")
        ),
    ]
    assert [api.result(job).get("source") for job in jobs] == [None, *(f"{name}@{n}" for n in range(2, 6))]
    bees = api.get(f"{path}/subjects/bees")
    assert (bees["mappings"], bees["terms"]) == (
        {"thema": ["WNCN"], "ddc": ["638"]},
        ["hive", "wax", "drone"],
    )

    body = {"terms": [{"subject": "bees", "term": "swarm"}]}
    assert f"{name}@6 is current" in api.post(f"{path}@2/terms", body, 409)["detail"]
    assert api.result(api.post(f"{path}@2/terms", {**body, "promote": False}))["source"] == f"{name}@2"
    again = api.result(
        api.upload("/v1/vocabularies", THEME_VOCABULARY.rstrip() + b"\nbees,,Bees,hive\n", id=name)
    )
    assert f"lacks 2 of the terms and the ddc codes and the thema codes of {name}@6" in again["warnings"][0]


def test_a_version_that_shares_almost_no_id_is_not_promoted_unasked(api):
    name = api.vocabulary(HEADER + "".join(f"{n},,Subject {n},\n" for n in range(1, 60)).encode())
    stray = HEADER + b"1,,Dear Sir,\nx,,Yours faithfully,\n"
    result = api.result(api.upload("/v1/vocabularies", stray, id=name))
    assert (result["promoted"], api.get(f"/v1/vocabularies/{name}")["version"]) == (False, 1)
    assert "1 of the 59 subject ids" in result["warnings"][0]
    assert api.result(api.upload("/v1/vocabularies", stray, id=name, promote="true"))["promoted"]
    assert api.get(f"/v1/vocabularies/{name}")["version"] == 3


def test_a_crosswalk_lets_a_classifier_answer_in_another_scheme(api):
    name = api.vocabulary(THEME_VOCABULARY)
    table = b"id,thema\nvolcanoes,RBC\nbaking,WBVS\n"
    result = api.result(api.upload(f"/v1/vocabularies/{name}/crosswalks", table, scheme="thema"))
    assert (result["reference"], result["mappings"]) == (f"{name}@2", ["thema"])
    assert [each["id"] for each in api.items(f"/v1/vocabularies/{name}/subjects", q="wbvs")] == ["baking"]
    classifier = api.build("classifiers", vocabulary=name)
    assert api.classify(classifier, {"title": "Lava"}, scheme="thema")[0]["subjects"][0]["id"] == "RBC"
