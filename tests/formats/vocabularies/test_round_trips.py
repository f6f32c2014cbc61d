import contextlib
import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pressmark.errors import InputError
from pressmark.formats.vocabularies import apply_crosswalk, read_vocabulary, write_csv, write_skos
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

characters = st.one_of(st.sampled_from("=+-@';,\\\"|/ %#:a"), st.characters(categories=["L", "N", "P", "S"]))
texts = st.text(characters, min_size=1, max_size=12).map(lambda text: " ".join(text.split())).filter(bool)
ids = (texts | texts.map("http://example.org/{}".format)).filter(lambda text: not text.startswith("<"))


def tuples(items, least=0):
    return st.lists(items, min_size=least, max_size=3, unique=True).map(tuple)


@st.composite
def vocabularies(draw):
    names = draw(st.lists(ids, min_size=1, max_size=5, unique=True))
    subjects = [
        Subject(
            id=name,
            label=draw(texts),
            parents=draw(tuples(st.sampled_from(names[:number]))) if number else (),
            terms=draw(tuples(texts)),
            notation=draw(st.none() | texts),
            note=draw(st.none() | tuples(texts, 1).map("\n".join)),
            assignable=draw(st.booleans()),
            labels=draw(st.dictionaries(st.sampled_from(["fr", "pt-br"]), texts)),
            mappings=draw(st.dictionaries(st.sampled_from(["thema", "example.org", "bic"]), tuples(ids, 1))),
            form=draw(st.sampled_from([None, "fiction", "non-fiction"])),
            audience=draw(st.sampled_from([None, "children", "teen", "adult"])),
        )
        for number, name in enumerate(names)
    ]
    declared = st.sampled_from(["en", "de"]), st.sampled_from([None, "house"]), st.none() | texts
    return Vocabulary(draw(st.permutations(subjects)), *map(draw, declared))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips") / "file"


@given(vocabulary=vocabularies())
def test_an_export_reads_back_as_it_was(path, vocabulary):
    for write in (write_csv, write_skos):
        write(vocabulary, path)
        again, warnings = read_vocabulary(path)
        assert (again.to_json(), warnings) == (vocabulary.to_json(), [])


def test_formulas_stay_text(path):
    vocabulary = Vocabulary([Subject("-1", "=1+1", terms=("@home", "x"), note="'=A1")])
    write_csv(vocabulary, path)
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines())) == [
        ["id", "parent", "label", "terms", "note"],
        ["'-1", "", "'=1+1", "'@home; x", "''=A1"],
    ]
    assert read_vocabulary(path)[0].subjects == vocabulary.subjects


def test_skos_uses_public_names_where_there_are_any(path):
    write_skos(Vocabulary([Subject("http://example.org/a", "A", mappings={"gnd": ("1-2",)})]), path)
    assert "<http://example.org/a> a skos:Concept" in path.read_text()
    assert "skos:closeMatch <https://d-nb.info/gnd/1-2>" in path.read_text()


PIECES = [
    *(
        "id",
        "parent",
        "label",
        "label_de",
        "code",
        "path",
        "topic_id",
        "topic_name",
        "thema",
        "a",
        "1.1",
        "é",
    ),
    *(",", ";", "\t", "\n", "\r", " ", " / ", '"', ": ", "# ", "- ", "\0", "<a>", "{", "[", "_", "\x1c"),
    *("id,label\n", "code,path\n", "uri,label_fi\n", "@prefix a: <a> .", "<?xml ", "PK\x03\x04"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join).map(str.encode) | st.binary(max_size=30))
def test_any_file_is_read_or_refused(path, content):
    path.write_bytes(content)
    with contextlib.suppress(InputError):
        assert all(subject.id and subject.label for subject in read_vocabulary(path)[0].subjects)
    with contextlib.suppress(InputError):
        assert apply_crosswalk(Vocabulary([Subject("a", "A")]), path, scheme="thema")[1]["mapped"] == 1
