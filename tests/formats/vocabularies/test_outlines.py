import pytest

from pressmark.errors import InputError

TREE = [
    ("physics", "Physics"),
    ("light-colour", "physics", "Light, colour"),
    ("lasers", "light-colour", "Lasers"),
    ("cookery-baking", "Cookery: baking"),
]


@pytest.mark.parametrize(
    "content",
    [
        "Physics\n  Light, colour\n    Lasers\n\nCookery: baking\n",
        "Physics\r\n\tLight, colour\r\n\t\tLasers\r\nCookery: baking".encode("utf-16"),
        "Physics\n\tLight, colour\n        Lasers\nCookery: baking\n",
        "Physics\n\xa0Light, colour\n\xa0\xa0Lasers\nCookery: baking\n",
        "- Physics\n  * Light, colour\n    • Lasers\n- Cookery: baking\n",
        "# Physics\n## Light, colour\n- Lasers\n# Cookery: baking\n",
        "1 Physics\n1.1 Light, colour\n1.1.1 Lasers\n2. Cookery: baking\n",
        "1. Physics\n   1. Light, colour\n      1. Lasers\n2. Cookery: baking\n",
        'Physics,,\n,"Light, colour",\n,,Lasers\nCookery: baking,,\n',
        {"Sheet1": [["Physics"], ["", "Light, colour"], ["", "", "Lasers"], ["Cookery: baking"]]},
    ],
)
def test_outlines(read, content):
    found = read(content)
    assert (found.tree, found.warnings) == (TREE, [])


def test_terms_follow_a_colon(read):
    found = read("Physics: energy; wave\n  Optics: basics: lens;\n")
    assert [(subject.label, subject.terms) for subject in found.values()] == [
        ("Physics", ("energy", "wave")),
        ("Optics: basics", ("lens",)),
    ]


def test_ids_differ_where_labels_are_alike(read):
    found = read("C\n  General\nC++\n  General\nC#\n1968 protests\n")
    assert list(found) == ["c", "c.general", "c-plus-plus", "c-plus-plus.general", "c-sharp", "1968-protests"]


def test_a_flat_list_is_read_with_a_warning(read):
    found = read("Physics\nCookery\n")
    assert list(found) == ["physics", "cookery"]
    assert "one subject a line" in found.warnings[0]


def test_a_sheet_a_subject(read):
    found = read(
        {"_HISTORY": [["Terms"], ["Rome"], [], [1968, "Rome"]], "ΕTHICS": [["Duty"]], "ΝΟΜΟΙ": [["Δίκη"]]}
    )
    assert [(subject.id, subject.label, subject.terms) for subject in found.values()] == [
        ("history", "HISTORY", ("Rome", "1968")),
        ("ethics", "ETHICS", ("Duty",)),
        ("νομοι", "ΝΟΜΟΙ", ("Δίκη",)),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A\n    B\n  C\n", "Line 3 is indented less than line 2"),
        ("A\n  B\n\tC\n", "Line 2 is indented with spaces, and others with tabs"),
        ("A\n  B\n  b\n", "Line 3.*repeated id of line 2"),
        ("1 A\n2.1 B\n", "Line 2: 2.1 stands under 1"),
        ("A\n" + "B" * 400, "Line 2 is longer"),
        ("".join(f"{' ' * depth}A{depth}\n" for depth in range(60)), "Line 51.*limit"),
        ("This is a letter that was uploaded by mistake in place of the subjects.\n", "running text"),
        ({"Sheet1": [["a"]], "Sheet2": [["b"]]}, "'Sheet1' has no header and is not named after a subject"),
        ({"Ours": [["Nummer", "Titel"], [1, "Licht"]]}, "'Ours' has several columns"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
