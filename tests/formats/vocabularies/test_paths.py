import pytest

from pressmark.errors import InputError

ROWS = [
    ["COM000000", "COMPUTERS / General"],
    ["COM051000", "COMPUTERS / Programming / General"],
    ["COM051010", "COMPUTERS / Programming / Input/Output (see also Devices / Other)"],
    ["COM099010", "Computers / Kinds / Big, Old *"],
]
TREE = [
    ("COM000000", "COMPUTERS"),
    ("COM051000", "COM000000", "Programming"),
    ("COM051010", "COM051000", "Input/Output"),
    ("computers.kinds", "COM000000", "Kinds"),
    ("COM099010", "computers.kinds", "Big, Old"),
]


def as_csv(rows):
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS),
        as_csv([["Code", "Literal"], *ROWS]),
        as_csv([["code", "label", "path"], *([code, "x", path] for code, path in ROWS)]),
        as_csv([["Our list"], ["Kennung", "Pfad"], *ROWS]),
        as_csv(row[::-1] for row in ROWS),
        as_csv(ROWS).replace(" / ", " > "),
        as_csv([*ROWS, ["", "COMPUTERS / Coding see Programming"]]),
        {"2026": [["Subject headings"], [], ["BISAC Code", "BISAC Heading"], *ROWS]},
    ],
)
def test_paths_become_a_tree_in_which_general_is_the_branch_itself(read, content):
    found = read(content)
    assert found.tree == TREE
    assert [subject.id for subject in found.values() if not subject.assignable] == ["computers.kinds"]
    assert found.vocabulary.scheme == "bisac"


def test_bisac_sections_have_a_form_and_an_audience(read):
    sections = {
        "FICTION": ("fiction", "adult"),
        "JUVENILE FICTION": ("fiction", "children"),
        "JUVENILE NONFICTION": ("non-fiction", "children"),
        "YOUNG ADULT FICTION": ("fiction", "teen"),
        "YOUNG ADULT NONFICTION": ("non-fiction", "teen"),
        "HISTORY": ("non-fiction", "adult"),
        "POETRY": (None, "adult"),
    }
    found = read(as_csv([f"AAA{number:06}", f"{name} / General"] for number, name in enumerate(sections)))
    assert {subject.label: (subject.form, subject.audience) for subject in found.values()} == sections


def test_a_house_scheme_with_bare_slashes(read):
    found = read("code,path\n1,Fiction\n2,Fiction/General\n3,Sport/Golf\n")
    assert found.tree == [("1", "Fiction"), ("2", "1", "General"), ("sport", "Sport"), ("3", "sport", "Golf")]
    assert (found.vocabulary.scheme, found["1"].form, found["sport"].form) == (None, "fiction", None)


def test_a_slash_in_a_label_is_no_path(read):
    assert len(read("id,parent,label\na,,Crime / mystery\n")) == 1
    assert len(read("id,label\na,Crime / mystery\nb,Romance\nc,Horror\n")) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,path\n1,A / B\n2,a / b\n", "Line 3.*same path as line 2"),
        ("code,path\n1,A / B\n1,A / C\n", "Line 3.*repeated id"),
        ("code,path\n1,A / B\n,A / C\n", "Line 3 has no code"),
        ("code,path\n1,A / B\n2,\n", "Line 3.*no path"),
        ("1,A / B\n2,A / C\n3,A / D, E\n", "Line 3 has 3 cells"),
        ("code,path\n1," + "A / " * 60, "Line 2.*limit of 50 levels"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
