"""Annif's own client against /annif/v1."""

import pytest
import requests
from annif_client import AnnifClient

from pressmark import __version__

TEXT = "Volcanoes: magma, lava and the eruption of a caldera. With a note on bread."
VOCABULARY = """uri,notation,label_en,label_fi
http://example.org/volcanoes,55,Volcanoes,Tulivuoret
http://example.org/bread,,Bread,Leipä
http://example.org/chess,79,Chess,Šakki
""".encode()


@pytest.fixture
def annif(api, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return AnnifClient(
        api_base=f"{api.url}/annif/v1/".replace("//", f"//key:{api.key}@" if api.key else "//", 1)
    )


@pytest.fixture(scope="module")
def project(api):
    return api.build("classifiers", vocabulary=api.vocabulary(VOCABULARY, language="en"))


def test_classifiers_are_projects(api, annif, project):
    assert annif.api_info["version"] == api.get("/annif/v1")["version"] == __version__
    found = annif.get_project(project)
    assert found in annif.projects
    assert found in api.get("/annif/v1/projects")["projects"]
    assert (found["project_id"], found["language"], found["is_trained"]) == (project, "en", True)
    assert (found["vocab"]["languages"], found["vocab"]["size"]) == (["en", "fi"], 3)
    with pytest.raises(ValueError, match="There is no classifier 'yso-en'"):
        annif.suggest("yso-en", TEXT)


def test_suggest_gives_uris_labels_and_falling_scores(api, annif, project):
    results = annif.suggest(project, "Volcanoes, volcanoes and more volcanoes, with some bread")
    first, second, *_ = results
    assert (first["uri"], first["label"], first["notation"]) == (
        "http://example.org/volcanoes",
        "Volcanoes",
        "55",
    )
    assert (second["label"], second["notation"]) == ("Bread", None)
    assert 1 >= first["score"] > second["score"] >= 0
    assert annif.suggest(project, "") == []


def test_limit_and_threshold(api, annif):
    results = annif.suggest("general", TEXT)
    assert 2 <= len(results) <= 10
    assert results[0]["uri"] == api.classify("general", {"text": TEXT})[0]["subjects"][0]["id"]
    assert annif.suggest("general", TEXT, limit=1) == results[:1]
    assert annif.suggest("general", TEXT, threshold=results[0]["score"]) == results[:1]
    assert len(annif.suggest("general", TEXT, limit=5000)) >= len(results)
    with pytest.raises(requests.HTTPError):
        annif.suggest("general", TEXT, threshold=2)


def test_a_batch_is_a_bare_array_in_order(api, annif, project):
    documents = [
        {"document_id": "a", "text": "chess", "metadata": {}},
        {"text": "of the \ud800"},
        {"text": TEXT},
    ]
    answers = annif.suggest_batch(project, documents, limit=1)
    assert [answer["document_id"] for answer in answers] == ["a", None, None]
    assert [answer["results"] for answer in answers] == [
        annif.suggest(project, text, limit=1) for text in ("chess", "", TEXT)
    ]
    path = f"/annif/v1/projects/{project}/suggest-batch"
    assert (
        api.post(path, {"documents": documents[:1]}, params={"language": "fi"})[0]["results"][0]["label"]
        == "Šakki"
    )
    assert (
        "It has: en, fi"
        in api.post(path, {"documents": documents[:1]}, 422, params={"language": "sv"})["detail"]
    )
    assert api.post(path, {"documents": []}) == []


def test_a_text_of_600_kb_is_accepted_in_either_kind_of_form(api, annif, project):
    text = "Volcanoes at large. " * 30_000
    results = annif.suggest(project, text)
    assert results[0]["label"] == "Volcanoes"
    form = {"text": (None, text), "metadata_title": (None, "Ignored")}
    assert api.post(f"/annif/v1/projects/{project}/suggest", files=form) == {"results": results}
