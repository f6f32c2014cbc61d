import re

import pytest

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.vocabularies import read_vocabulary
from pressmark.subjects.build import build_classifier
from tests.conftest import REPOSITORY


@pytest.fixture
def folder(shared_data):
    return shared_data / "vocabularies"


@pytest.mark.parametrize(
    ("name", "subjects", "roots", "language"),
    [
        ("gnd.csv", 9802, 9802, "en"),
        ("lcc.csv", 8282, 21, "en"),
        ("as-published/yso-archaeology.rdf", 130, 79, "en"),
        ("as-published/yso-archaeology-subjects.csv", 125, 125, "fi"),
        ("as-published/yso-archaeology-subjects.tsv", 125, 125, "en"),
    ],
)
def test_sizes(folder, name, subjects, roots, language):
    vocabulary, warnings = read_vocabulary(folder / name)
    assert (len(vocabulary), vocabulary.depths.count(1), vocabulary.language) == (subjects, roots, language)
    assert warnings == []


def test_thema(folder):
    thema, _ = read_vocabulary(folder / "as-published/thema_v1.6_en.json")
    assert (len(thema), thema.scheme, thema.scheme_version) == (3422, "thema", "1.6")
    assert {each.id for each in thema.subjects if not each.assignable} == {
        each.id
        for each in thema.subjects
        if any(f"{mark} itself" in (each.note or "") for mark in _banned(each.id))
    }
    examples, _ = read_vocabulary(REPOSITORY / "examples" / "subjects.csv")
    assert all(each.mappings["thema"][0] in thema.index for each in examples.subjects)


def _banned(code):
    return f"DO NOT USE: code ‘{code}’", f"DO NOT USE: {code}"


def test_stw(folder):
    stw, warnings = read_vocabulary(folder / "as-published/stw-9.06.ttl")
    # One of the file's 6,244 concepts is deprecated.
    assert (len(stw), stw.depths.count(1), stw.scheme_version) == (6243, 7, "9.06")
    assert sum(len(parents) > 1 for parents in stw.parents) > len(stw) / 2
    assert stw.subjects[stw.index["http://zbw.eu/stw/thsys/70002"]].label == "Europe"
    assert len(warnings) == 1


def test_openalex_has_the_subjects_of_its_converted_copy_under_four_domains(folder):
    published, _ = read_vocabulary(folder / "as-published/openalex_topic_mapping_table.csv")
    converted, _ = read_vocabulary(folder / "openalex.csv")
    assert [published.depths.count(depth) for depth in (1, 2, 3, 4)] == [4, 26, 252, 4516]
    assert published.index.keys() - converted.index.keys() == {"d1", "d2", "d3", "d4"}


def test_kallipos_has_the_subjects_of_its_converted_copy(folder):
    published, _ = read_vocabulary(folder / "as-published/kallipos.xlsx")
    converted, _ = read_vocabulary(folder / "kallipos.csv")
    assert published.index == converted.index
    assert published.subjects[0].terms == converted.subjects[0].terms


@pytest.mark.parametrize("name", ["domains.json", "as-published/EDITEUR-LICENSE.txt"])
def test_files_that_are_no_vocabularies_are_refused(folder, name):
    with pytest.raises(InputError, match="id,parent,label,terms"):
        read_vocabulary(folder / name)


@pytest.mark.parametrize(
    ("name", "title", "label"),
    [
        ("kallipos.xlsx", "Linear algebra, topology and differential equations", "math"),
        ("openalex_topic_mapping_table.csv", "Earthquake and tectonic studies", "geophysics|earthquake"),
        ("stw-9.06.ttl", "Monetary policy", "economics|monetary"),
        ("thema_v1.6_en.json", "Volcanology and seismology", "volcanology"),
        ("yso-archaeology.rdf", "Runestones", "runestones"),
        ("yso-archaeology-subjects.csv", "Riimukivet", "riimukivet"),
        ("yso-archaeology-subjects.tsv", "Riimukivet", "riimukivet"),
    ],
)
def test_each_published_vocabulary_classifies(folder, name, title, label):
    vocabulary, _ = read_vocabulary(folder / "as-published" / name)
    classifier, _ = build_classifier(vocabulary)
    [answer] = classifier.classify([Document(title=title)])
    assert re.search(label, answer.subjects[0].label.lower())
