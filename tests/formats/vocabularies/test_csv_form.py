import gzip

import pytest

from pressmark.errors import InputError
from pressmark.formats.vocabularies import files, read_vocabulary, write_csv, write_skos
from pressmark.subjects.vocabulary.model import Subject
from tests.conftest import REPOSITORY

HEADER = "id,parent,label,terms\n"
CLEAN = HEADER + 'geo,,Géologie,roche; minéral\n2,geo,"Volcans, séismes",lave; cratère\n'
EXPECTED = [
    Subject("geo", "Géologie", terms=("roche", "minéral")),
    Subject("2", "Volcans, séismes", ("geo",), ("lave", "cratère")),
]
ROWS = [
    ["id", "parent", "label", "terms"],
    ["geo", "", "Géologie", "roche; minéral"],
    [2, "geo", "Volcans, séismes", "lave\ncratère"],
]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        "Our subjects,,,\n,,,\n" + CLEAN + ",,,\n\n",
        CLEAN.replace(HEADER, " ID , Parent ID,Name,Keywords\n"),
        CLEAN.replace("\n2,", "\n" + HEADER + "2,"),
        CLEAN.replace(",geo,", ",<geo>,"),
        'id;parent;label;terms\ngeo;;Géologie;"roche; minéral"\n2;geo;Volcans, séismes;"lave; cratère"\n',
        "label\tid\tterms\tparent\nGéologie\tgeo\troche;minéral;\nVolcans, séismes\t2\tlave;cratère\tgeo\n",
        {"Subjects": ROWS},
        {"One": ROWS[:2], "Empty": [], "Two": ROWS[::2]},
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    found = read(content)
    assert list(found.values()) == EXPECTED
    assert found.warnings == []


def test_optional_columns(read):
    found = read(
        "id,parent,label,terms,notation,note,assignable,label_de,map_thema,map_ddc,form,audience,colour\n"
        "a,,A\nb,,B\n"
        'c,a; b,C,x\\; y; z,1.2,Mind this,No,Ce,UM; UN,"4,6",Non fiction,Teen,red\n'
    )
    assert found["c"] == Subject(
        *("c", "C", ("a", "b"), ("x; y", "z"), "1.2", "Mind this", False, {"de": "Ce"}),
        *({"thema": ("UM", "UN"), "ddc": ("004.6",)}, "non-fiction", "teen"),
    )
    assert "'colour'" in found.warnings[0]


def test_the_file_declares_its_scheme_and_the_caller_overrules_it(read):
    content = "id,label,language,scheme,scheme_version\na,Eins,German,House,3\nb,Zwei\n"
    declared = read(content).vocabulary
    assert (declared.language, declared.scheme, declared.scheme_version) == ("de", "house", "3")
    given = read(content, language="fr", scheme="Other", scheme_version="4").vocabulary
    assert (given.language, given.scheme, given.scheme_version) == ("fr", "other", "4")


def test_a_language_picks_its_label_column(read):
    found = read("id,label,label_de\na,Light,Licht\nb,Sound,\n", language="de")
    assert (found["a"].label, found["a"].labels, found["b"].label) == ("Licht", {"en": "Light"}, "Sound")
    assert "no label in 'de'" in found.warnings[0]


def test_annif_csv(read):
    content = "uri,notation,label_fi,label_en\nhttp://example.org/1,53,valo,light\n"
    assert list(read(content).values()) == [
        Subject("http://example.org/1", "light", notation="53", labels={"fi": "valo"})
    ]
    assert read(content, language="fi").tree == [("http://example.org/1", "valo")]
    with pytest.raises(InputError, match=r"no labels in the language 'de'.*en, fi"):
        read(content, language="de")


def test_annif_tsv(read):
    found = read('<http://example.org/1>\tlight, visible\t53\n<http://example.org/2>\t"Big" bang\n')
    assert found.tree == [("http://example.org/1", "light, visible"), ("http://example.org/2", '"Big" bang')]
    assert found["http://example.org/1"].notation == "53"


def test_openalex_levels_have_ids_of_their_own(read):
    header = "topic_id,topic_name,subfield_id,subfield_name,field_id,field_name,keywords,summary\n"
    found = read(header + "1,Lava,1,Geology,1,Earth,Magma; Ash,On lava.\n2,Ice,1,Geology,1,Earth,,\n")
    assert found.tree == [("f1", "Earth"), ("s1", "f1", "Geology"), ("t1", "s1", "Lava"), ("t2", "s1", "Ice")]
    assert (found["t1"].terms, found["t1"].note) == (("Magma", "Ash"), "On lava.")
    with pytest.raises(InputError, match="Line 3 puts the subfield 1 under another parent than line 2"):
        read(header + "1,Lava,1,Geology,1,Earth\n2,Ice,1,Geology,2,Sky\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (HEADER, "no subjects"),
        (HEADER + "a,b,A\nb,a,B\n", r"Line \d.*cycle"),
        (HEADER + "a,,A\n\na,,B\n", "Line 4.*repeated id of line 2"),
        (HEADER + "a,z,A\n", "Line 2.*'z', which is missing"),
        (HEADER + "a,,\n", "Line 2.*no label"),
        (HEADER + ",,A\n", "Line 2.*no id"),
        (HEADER + "a,,A,x,y\n", "Line 2 has 5 cells"),
        (HEADER + 'a,,"A\nb,,B\n', "Line 2: a quote is not closed"),
        ("id,label,label\na,A,B\n", "'label' twice"),
        ("parent,label\n,A\n", "no column 'id'"),
        ("id,label,form\na,A,poem\n", "Line 2: form is 'poem'"),
        ("a,,A,x\nb,a,B,y\n", "Line 1 has several columns, but no header"),
        ("# ours\nNummer;Titel\n1;Licht\n2;Schall\n", "Line 2 has several columns, but no header"),
        ("<http://example.org/1>\tlight\nsound\n", "Line 2 should be a <URI>"),
        ({"One": ROWS, "Two": [ROWS[0], ["x", "", "X", "", "y"]]}, "Sheet 'Two': Line 2"),
        (gzip.compress(CLEAN.encode()), "gzip"),
        (b"%PDF-1.7\n", "PDF"),
        ('{"id": "1", "title": "A book"}\n{"id": "2"}\n', "JSON, but not Thema's"),
    ],
)
def test_a_refusal_names_the_cause_and_the_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ROWS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 2)
    with pytest.raises(InputError, match="limit"):
        read(CLEAN)


def test_the_example_vocabulary():
    vocabulary, warnings = read_vocabulary(REPOSITORY / "examples" / "subjects.csv")
    assert (len(vocabulary), vocabulary.depths.count(1), warnings) == (25, 6, [])
    assert all(subject.mappings["thema"] for subject in vocabulary.subjects)


def test_dewey_numbers_that_a_spreadsheet_took_for_numbers(read):
    rows = [
        ["id", "parent", "label"],
        [4, None, "Computers"],
        [4.6, 4, "Networks"],
        ["５５１", None, "Geology"],
    ]
    assert [each[:-1] for each in read({"Dewey": rows}, scheme="ddc").tree] == [
        ("004",),
        ("004.6", "004"),
        ("551",),
    ]
    assert list(read("id,parent,label\n5,,Science\n55,5,Earth\n551,55,Geology", scheme="ddc")) == [
        "5",
        "55",
        "551",
    ]


def test_every_form_reads_back_from_a_table_and_from_skos(read, tmp_path):
    forms = ["fiction", "non-fiction", "verse", "drama", "comics", "life"]
    vocabulary = read("id,label,form\n" + "\n".join(f"{form},{form},{form}" for form in forms)).vocabulary
    for write in write_csv, write_skos:
        write(vocabulary, tmp_path / "out")
        assert sorted(each.form for each in read((tmp_path / "out").read_bytes()).values()) == sorted(forms)


@pytest.mark.parametrize(
    ("codes", "scheme"),
    [
        ("BUS000000 FIC000000 JNF000000 JUV000000 YAF000000", "bisac"),
        ("FBA JBSF NHB QRM YFB", "thema"),
        ("FA JFSJ HBG HRC YFB", None),
    ],
)
def test_a_plain_table_shows_its_scheme_by_its_codes(read, codes, scheme):
    assert (
        read(HEADER + "".join(f"{code},,Of {code}\n" for code in codes.split())).vocabulary.scheme == scheme
    )
