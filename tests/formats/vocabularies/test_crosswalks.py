import pytest

from pressmark.errors import InputError
from pressmark.formats.vocabularies import apply_crosswalk
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

BIC = Vocabulary(
    [
        Subject("F", "Fiction", assignable=False),
        Subject("FA", "Novels", ("F",), mappings={"thema": ("OLD",), "lcc": ("PN",)}),
        Subject("FF", "Crime", ("F",), mappings={"lcc": ("PN",)}),
        Subject("war", "War", ("F",), notation="FJM"),
    ],
    scheme="bic",
    scheme_version="2.1",
)


def mappings(vocabulary, scheme):
    return {each.id: each.mappings[scheme] for each in vocabulary.subjects if scheme in each.mappings}


@pytest.mark.parametrize(
    "content",
    [
        "FA,FB; FBA\nFJM,FJM\n",
        "from,to\nFA,FB\nFA,FBA\n<war>,FJM\nFF,n/a\n",
        'Thema;BIC\n"FB, FBA";FA\nFJM;FJM\n',
        "id,map_thema\nFA,FB FBA 1DDU\nwar,FJM\n",
        {
            "Read me": [["How to use this"]],
            "Map": [
                ["BIC to Thema"],
                ["BIC heading", "BIC code", "Thema code 1", "Thema heading", "Thema code 2", "Thema Qual 1"],
                ["Novels", "FA", "FB", "General", "FBA", "3MP"],
                ["War", "FJM", "FJM"],
            ],
        },
    ],
)
def test_codes_come_from_the_table_and_never_from_their_spelling(saved, content):
    mapped, report = apply_crosswalk(BIC, saved(content), scheme="Thema")
    assert mappings(mapped, "thema") == {"FA": ("FB", "FBA"), "war": ("FJM",)}
    assert (report["mapped"], report["unmapped"], report["unknown"]) == (2, ["FF"], [])
    assert mappings(mapped, "lcc") == mappings(BIC, "lcc")
    assert (mapped.scheme, mapped.scheme_version) == ("bic", "2.1")


def test_unknown_codes_are_reported_and_earlier_mappings_stay(saved):
    mapped, report = apply_crosswalk(BIC, saved("bic,thema\nFF,FF\nZZ,FB\n"), scheme="thema")
    assert mappings(mapped, "thema") == {"FA": ("OLD",), "FF": ("FF",)}
    assert report == {
        "scheme": "thema",
        "mapped": 1,
        "unmapped_count": 1,
        "unmapped": ["war"],
        "unknown_count": 1,
        "unknown": [{"line": 3, "code": "ZZ"}],
    }


def test_a_table_may_start_from_a_scheme_that_the_vocabulary_maps_to(saved):
    mapped, _ = apply_crosswalk(BIC, saved("LCC;Dewey\nPN;8,3\nwar;355\n"), scheme="ddc")
    assert mappings(mapped, "ddc") == {"FA": ("008.3",), "FF": ("008.3",)}


@pytest.mark.parametrize(
    ("content", "scheme", "message"),
    [
        ("bisac,thema\nFF,FF\n", "thema", "maps from bisac, but the vocabulary's scheme is bic"),
        ("bic,thema\nFF,FF\n", "ddc", "Line 1 names another scheme"),
        ("bic,thema\nFF,FF\n", "bic", "not the vocabulary's own"),
        ("bic,thema\nQQ,FF\n", "thema", "No row maps"),
        ("FF,Crime,FF\n", "thema", "Line 1 has 3 cells"),
        ('bic,thema\nFF,"FF\n', "thema", "Line 2: a quote"),
        ("", "thema", "empty"),
    ],
)
def test_refusals(saved, content, scheme, message):
    with pytest.raises(InputError, match=message):
        apply_crosswalk(BIC, saved(content), scheme=scheme)
