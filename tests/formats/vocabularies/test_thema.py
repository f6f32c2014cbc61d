import json

import pytest

from pressmark.errors import InputError

# The codes are Thema's; the headings and notes are invented.
CODES = [
    ("F", "", "Stories", "DO NOT USE: code ‘F’ itself, but one below"),
    ("FF", "F", "Crime", "Also class here: whodunits, the heist, or capers etc. Use with: X, See also: FH"),
    ("FP", "F", "Passion", "DO NOT USE: with FF code"),
    ("FZ", "F", "Companions", "DO NOT USE: FZ itself - use one below"),
    ("N", "", "The past", ""),
    ("NH", "N", "History", ""),
    ("X", "", "Comics", ""),
    ("Y", "", "Young readers", ""),
    ("YF", "Y", "Their stories", ""),
    ("YN", "Y", "Their facts", ""),
    ("1", "", "Places", ""),
    ("1DDU-GB", "1", "An island", ""),
]
KEYS = ("CodeValue", "CodeParent", "CodeDescription", "CodeNotes")


def as_json(codes):
    listed = [dict(zip(KEYS, code, strict=True)) for code in codes]
    return json.dumps({"CodeList": {"IssueNumber": 1.6, "ThemaCodes": {"Code": listed}}}, indent=1)


def test_the_scheme_is_declared_and_qualifiers_are_set_apart(read):
    found = read(as_json(CODES))
    assert (found.vocabulary.scheme, found.vocabulary.scheme_version) == ("thema", "1.6")
    assert list(found) == [code[0] for code in CODES[:-2]]
    assert [each.id for each in found.vocabulary.qualifiers] == [code[0] for code in CODES[-2:]]


def test_notes_give_terms_and_forbid_only_the_code_itself(read):
    found = read(as_json(CODES))
    assert (found["FF"].terms, found["FF"].note) == (("whodunits", "heist", "capers"), CODES[1][3])
    assert [found[code].assignable for code in ("F", "FF", "FP", "FZ")] == [False, True, True, False]


def test_branches_have_a_form_and_an_audience(read):
    found = read(as_json(CODES))
    assert {
        code: (found[code].form, found[code].audience) for code in ("FF", "NH", "X", "Y", "YF", "YN")
    } == {
        "FF": ("fiction", "adult"),
        "NH": ("non-fiction", "adult"),
        "X": (None, None),
        "Y": (None, "children"),
        "YF": ("fiction", "children"),
        "YN": ("non-fiction", "children"),
    }


@pytest.mark.parametrize("header", [("id", "parent", "label", "note"), KEYS])
def test_a_table_gets_the_same_rules_if_its_scheme_is_thema(read, header):
    table = "\n".join("\t".join(row) for row in [header, *CODES])
    assert read(table, scheme="Thema") == read(as_json(CODES))
    assert read(table)["F"].form is None


def test_a_table_without_notes_keeps_the_roots_from_being_assigned(read):
    found = read("id,parent,label,audience\nY,,Young\nYF,Y,Stories,teen\n", scheme="thema")
    assert (found["Y"].assignable, found["YF"].assignable, found["YF"].audience) == (False, True, "teen")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_json(CODES)[:300], r"Line \d+, column \d+: the JSON is cut short"),
        (as_json([CODES[0], ("FF", "F", None, "")]), "Code 2 of the list has no CodeDescription"),
        ('{"CodeList": {"ThemaCodes": {"Code": 5}}}', "not Thema's"),
        ("[" * 100_000, "not Thema's"),
    ],
    ids=["cut", "no heading", "no list", "nested"],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
