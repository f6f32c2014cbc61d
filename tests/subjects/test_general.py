"""The built-in vocabulary, and invented trade books."""

import csv
import json
import re
from collections import Counter
from dataclasses import replace

import pytest

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.facets import FACETS
from pressmark.subjects.general.data import SUBJECTS, general_vocabulary, shelf
from pressmark.subjects.vocabulary.checks import check_vocabulary
from pressmark.text.analyser import Analyser
from tests.subjects.invented import classify, ids

GENERAL = general_vocabulary()


def codes(scheme):
    return {code for subject in GENERAL.subjects for code in subject.mappings[scheme]}


def test_its_size_and_shape():
    assert len(GENERAL) >= 600
    assert GENERAL.depth == 4
    assert len({term.casefold() for subject in GENERAL.subjects for term in subject.terms}) >= 15_000
    assert {each.id for each in GENERAL.subjects if not each.parents} == {
        each.stem for each in SUBJECTS.glob("*.csv")
    }
    assert all(
        subject.mappings[scheme]
        for subject in GENERAL.subjects
        for scheme in ("thema", "bisac", "lcc", "ddc")
    )
    assert all(re.fullmatch(r"\d{3}(\.\d+)?", code) for code in codes("ddc"))


def test_no_label_is_empty_or_collides():
    assert check_vocabulary(GENERAL) == []


def test_no_term_is_empty_or_repeated_in_its_file():
    analyser = Analyser("en")
    terms = Counter(
        (subject.id.partition(".")[0], term.casefold())
        for subject in GENERAL.subjects
        for term in subject.terms
    )
    assert [term for term, count in terms.items() if count > 1] == []
    assert [term for _, term in terms if not analyser.terms(term, "label")] == []


def test_no_two_terms_of_a_subject_collide():
    analyser = Analyser("en")
    stems = Counter(
        (each.id, *analyser.terms(term, "label")) for each in GENERAL.subjects for term in each.terms
    )
    assert [stem for stem, count in stems.items() if count > 1] == []


def test_its_codes_exist(shared_data):
    folder = shared_data / "vocabularies"
    thema = json.loads((folder / "as-published/thema_v1.6_en.json").read_bytes())["CodeList"]["ThemaCodes"][
        "Code"
    ]
    assert codes("thema") - {each["CodeValue"] for each in thema} == set()
    with (folder / "lcc.csv").open(encoding="utf-8") as file:
        assert codes("lcc") - {row["id"] for row in csv.DictReader(file)} == set()
    with (shared_data / "trade/bisac.csv").open(encoding="utf-8") as file:
        assert codes("bisac") - {row["Code"] for row in csv.DictReader(file)} == set()


def test_the_shelf_is_large_and_covers_every_subject():
    examples = shelf()
    used = {name for example in examples for name in example.subjects}
    leaves = {
        each.id for each, children in zip(GENERAL.subjects, GENERAL.children, strict=True) if not children
    }
    assert len(examples) >= 5000
    assert used - GENERAL.index.keys() == leaves - used == set()
    assert all(example.facets[facet.name] in facet.classes for example in examples for facet in FACETS)
    assert len({example.book.description for example in examples}) > 0.7 * len(examples)


@pytest.mark.parametrize(
    ("root", "title", "blurb"),
    [
        ("food-and-drink", "Weeknight Curries", "Eighty quick recipes for dal, biryani and flatbreads."),
        ("travel", "Lisbon on Foot", "A pocket travel guide with maps, walking tours, hotels and day trips."),
        (
            "hobbies",
            "Socks for Everyone",
            "Twenty knitting patterns, with advice on yarn, needles and stitches.",
        ),
        ("self-help", "Small Steps", "Build better habits, beat procrastination and reach your goals."),
        ("children", "Goodnight, Little Otter", "A rhyming bedtime story to read aloud to sleepy toddlers!"),
        (
            "fiction",
            "The Ninth Tide",
            "When a body washes up, Detective Mara Quill must find the killer before he finds her.",
        ),
        (
            "fiction",
            "A Duke for Winter",
            "She needs a husband. He's a rake. Soon neither can resist falling in love.",
        ),
        (
            "biography",
            "Out of the Wings",
            "In this candid memoir she looks back on her childhood, and how she became famous.",
        ),
        ("home-and-garden", "The Shady Plot", "Perennials, shrubs, compost and pruning for a small garden."),
    ],
)
def test_trade_books(general, root, title, blurb):
    assert ids(general, Document(title=title, description=blurb), depth=1)[0] == root


def test_form_and_audience_choose_the_branch(general):
    war = Document(title="Stalingrad", description="The Red Army and the Wehrmacht in the Second World War.")
    books = (war, replace(war, form="fiction"), replace(war, age_range="8-11"))
    assert [classify(general, book).subjects[0].path[0] for book in books] == [
        "history",
        "fiction",
        "children",
    ]


def test_it_answers_in_other_schemes(general):
    book = "Eigenvalues, matrices and vector spaces"
    found = {scheme: ids(general, book, scheme=scheme, limit=50, threshold=0) for scheme in general.schemes}
    assert (found["lcc"][0], found["thema"][0][:2], found["ddc"][0][:2]) == ("QA", "PB", "51")
    assert all(len(set(each)) == len(each) for each in found.values())
    assert all(len(code) > 1 for code in found["thema"])
    with pytest.raises(InputError, match="It maps to bisac, ddc, lcc, thema"):
        ids(general, book, scheme="udc")
