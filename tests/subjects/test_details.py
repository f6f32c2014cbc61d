"""Qualifiers, interest ages and keywords."""

import json
import random
from dataclasses import replace

import pytest

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.formats.vocabularies import read_vocabulary
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.facets.names import read_names
from pressmark.subjects.facets.settings import DetailSettings
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

THEMA = Options(scheme="thema")
TUSCANY = Document(
    title="The long table",
    description="Recipes from a farmhouse kitchen in Tuscany: fresh pasta, bean soups and wild boar, "
    "with olive oil from the first pressing. A delicious, bestselling cookbook of fresh pasta.",
)
GUIDE = "A travel guide with maps, itineraries, hotels, restaurants and the best sights, for every budget."
STORY = "A funny story for children about a dragon who starts school and makes friends."


def answer(classifier, options=THEMA, **fields):
    return classifier.classify([Document(**fields)], options)[0]


def codes(result, kind):
    return [each.id for each in result.qualifiers if each.id.startswith(kind)]


def test_a_region_gives_its_country_and_quotes_the_book(general):
    (italy,) = general.classify([TUSCANY], THEMA)[0].to_json()["qualifiers"]
    (quoted,) = italy["evidence"]["terms"]
    assert (italy["id"], italy["label"], quoted["term"], quoted["field"]) == (
        "1DST",
        "Italy",
        "Tuscany",
        "description",
    )
    assert "kitchen in Tuscany" in quoted["text"]
    assert "qualifiers" not in general.classify([TUSCANY], Options(scheme="bisac"))[0].to_json()


@pytest.mark.parametrize(
    ("title", "description", "places"),
    [
        ("Turkey", GUIDE, ["1DTT"]),
        ("A travel guide to Java", GUIDE, ["1FMN"]),
        ("Jordan", GUIDE, ["1FBJ"]),
        ("Walking in Georgia", f"{GUIDE} It starts from Tbilisi.", ["1DTG"]),
        (
            "Peach season",
            "A novel of three sisters who inherit an orchard in rural Georgia.",
            ["1KBB-US-SEG"],
        ),
        ("Dust", "A novel of a family's ruin in Paris, Texas.", ["1KBB-US-SWT"]),
        ("The glen", "A murder in Edinburgh sends a detective across Scotland.", ["1DDU-GB-S"]),
        ("Legions", "A history of the Roman Empire, and of how Rome fed its armies.", ["1QBAR"]),
        ("Crowns", "A history of kingship in France, Spain, Poland, Sweden and Hungary.", ["1D"]),
        ("Quiet", "A novel of grief and of two sisters. London: Reed and Sons, 1954.", []),
        ("Quiet", "A novel of two sisters. 'As fine as a spring in Paris' Ann Reed", []),
        ("Gone", "A USA TODAY BESTSELLER. A thriller about a missing girl.", []),
        ("Tunnels", "A novel about the homeless in New York by a prize-winning author.", ["1KBB-US-NAKC"]),
        ("A HISTORY OF JAPAN", None, ["1FPJ"]),
        (
            "Roast Turkey and Trimmings",
            "Recipes for turkey, Brussels sprouts and French fries. Turkey is easy.",
            [],
        ),
        ("Programming in Java", "Learn classes, threads and generics in Java. Java runs everywhere.", []),
        ("Jordan", "A novel. Jordan has lost her job, and nobody believes in Jordan but her sister.", []),
        ("Air", "A biography of the basketball player Michael Jordan and his six championships.", []),
        ("The waves within", "A study of Virginia Woolf and Jack London as novelists.", []),
        ("Quiet", "A novel of grief and of two sisters. First published in London by a small press.", []),
        ("Quiet", "A novel of grief and of two sisters who stop speaking. Ann Reed lives in Dublin.", []),
        (
            "Quiet",
            "A New York Times bestseller. A novel. “As fine as spring in Paris.” —Boston Globe",
            [],
        ),
        ("Verbs", "Learn Italian with drills in grammar, Italian verbs and everyday conversation.", []),
    ],
)
def test_places(general, title, description, places):
    assert codes(answer(general, title=title, description=description), "1") == places


@pytest.mark.parametrize(
    ("description", "periods"),
    [
        ("A history of rationing during the Second World War.", ["3MPBLB"]),
        ("A history of housing after World War II.", ["3MP"]),
        ("A historical novel of a governess in Victorian London.", ["3MNQ-GB-V"]),
        ("A history of jazz clubs in the 1920s.", ["3MPBGH"]),
        ("A history of trade in the late eighteenth century.", ["3MLQ"]),
        ("A history of 12th-century monasteries.", ["3KLK"]),
        ("A history of drama in the fifth century BC.", ["3CT"]),
        ("A history of the railways, 1830-1890.", ["3MN"]),
        ("Lisbon, 1755. A historical novel of a priest and an earthquake.", ["3MLQM"]),
        ("A novel of two sisters, first published in 1925, and winner of a prize in 1926.", []),
        ("A history of ideas in 1500 pages, with 1200 pictures and 1,900 notes.", []),
        ("A novel of a civil war among the stars.", []),
    ],
)
def test_periods(general, description, periods):
    assert codes(answer(general, description=description), "3") == periods


def test_a_code_that_needs_a_qualifier_gets_one_or_goes_to_review(general):
    sure = replace(THEMA, accept_confidence=0)
    placed, unplaced = (Document(title=title, description=GUIDE) for title in ("Portugal", "The island"))
    recorded = replace(unplaced, subjects={"thema-qualifier": ("1DSM",)})
    books = [placed, unplaced, recorded]
    results = general.classify(books, sure)
    assert [each.subjects[0].id[:3] for each in results] == ["WTH"] * 3
    assert [each.state for each in results] == ["accepted", "needs_review", "accepted"]
    assert [(flag.code, "place" in flag.message) for flag in results[1].warnings] == [
        ("qualifier_missing", True)
    ]
    assert [general.answer(each, sure, explain=False).state for each in general.score(books)] == [
        each.state for each in results
    ]
    assert not general.classify([unplaced], Options(scheme="bisac"))[0].warnings


@pytest.mark.parametrize(
    ("fields", "ages", "source", "qualifier"),
    [
        ({"age_range": "9-11", "description": f"{STORY} Ages 4-8."}, "9-11", "record", "5AK"),
        ({"description": f"{STORY} See pages 2-3. For ages 6 to 9."}, "6-9", "text", "5AG"),
        ({"description": f"{STORY} Ages seven and up."}, "7+", "text", "5AH"),
        ({"description": f"{STORY} Grades K-2."}, "5-8", "text", "5AF"),
        ({"description": f"{STORY} A sturdy board book."}, "0-3", "text", "5AB"),
        (
            {"description": "A bedtime picture story in rhyme: a sleepy little bear says goodnight."},
            "3-7",
            "text",
            "5AC",
        ),
        (
            {"audience": "young adult", "description": "A novel of first love in high school."},
            "13-17",
            "text",
            "5AP",
        ),
    ],
)
def test_interest_ages(general, fields, ages, source, qualifier):
    result = answer(general, title="Ember", **fields)
    age = result.facets["interest_age"]
    assert (age.value, age.source, codes(result, "5A")) == (ages, source, [qualifier])


def test_a_book_about_children_has_no_interest_age(general):
    blurb = "A guide for parents to sleep, discipline and tantrums, and to raising children aged 2-5."
    result = answer(general, title="Calm parenting", description=blurb)
    assert ("interest_age" in result.facets, result.qualifiers) == (False, ())


def test_keywords_come_from_the_book_without_its_title_or_praise(general):
    keywords = general.classify([TUSCANY])[0].keywords
    assert {"Tuscany", "fresh pasta"} <= set(keywords)
    assert not {"long", "table", "delicious", "bestselling"} & set(" ".join(keywords).lower().split())
    assert general.classify([TUSCANY], THEMA)[0].keywords == keywords
    assert general.answer(next(general.score([TUSCANY])), explain=False).keywords == ()


def test_any_text_stays_within_the_limits_and_is_quoted_truly(general):
    rng = random.Random(3)
    names = [name.text for file in ("places.txt", "periods.txt") for name in read_names(file)[1]]
    terms = [term for subject in general.vocabulary.subjects for term in subject.terms]
    odd = [
        "in",
        "İ",
        "ß",
        "“",
        "” —",
        "1066",
        "1999-12",
        "2029s",
        "0th century",
        "ages 17-3",
        "grade k",
        ",",
        ".",
        "\n",
    ]

    def text(words):
        return " ".join(rng.choice(rng.choice([names, terms, odd])) for _ in range(words))

    books = [
        Document(
            title=text(3),
            description=text(120),
            keywords=tuple(text(1) for _ in range(rng.randrange(25))),
            audience=rng.choice([None, "children"]),
        )
        for _ in range(60)
    ]
    results = general.classify(books, THEMA)
    assert results[7] == general.classify(books[7:8], THEMA)[0]
    assert max(len(each.keywords) for each in results) == 20
    for book, result in zip(books, results, strict=True):
        assert len("".join(result.keywords).replace(" ", "").encode()) <= 250
        assert len({each.lower() for each in result.keywords}) == len(result.keywords)
        for quoted in (term for each in result.qualifiers for term in each.evidence.terms):
            assert quoted.term in "".join(getattr(book, quoted.field))


@pytest.fixture(scope="module")
def uploaded(tmp_path_factory):
    """A few of Thema's codes, under headings of our own."""
    rows = [
        ("N", "The past", "", ""),
        ("NHB", "Histories of peoples and towns", "N", ""),
        ("W", "Leisure", "", ""),
        ("WGF", "Railways and trains", "W", "Use with: PLACE 1* Qualifiers"),
        ("1DST", "Italia / Italy", "", ""),
        ("1DST-IT-N", "Tuscany", "1DST", "Also class here: Val Tiberina"),
        ("1DDU", "UK", "", ""),
        ("1DDU-GB-ESBR", "Reading", "1DDU", ""),
        ("3KB-JP-K", "300 to 591 (Japanese Kofun period)", "", ""),
    ]
    listed = [
        dict(zip(("CodeValue", "CodeDescription", "CodeParent", "CodeNotes"), row, strict=True))
        for row in rows
    ]
    path = tmp_path_factory.mktemp("thema") / "thema.json"
    path.write_text(json.dumps({"CodeList": {"ThemaCodes": {"Code": listed}}}))
    vocabulary = Vocabulary.from_json(read_vocabulary(path)[0].to_json())
    return build_classifier(vocabulary, method="terms")[0]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Histories of towns in Tuscany.", [("1DST-IT-N", "Tuscany")]),
        ("Histories of towns in the Val Tiberina.", [("1DST-IT-N", "Tuscany")]),
        ("Histories of peoples in Reading.", [("1DDU-GB-ESBR", "Reading")]),
        ("Reading the histories of towns.", []),
        ("Histories of towns in Scotland.", [("1DDU", "UK")]),
        ("Histories of towns in the Kofun period.", [("3KB-JP-K", "300 to 591 (Japanese Kofun period)")]),
    ],
)
def test_an_uploaded_thema_gives_its_own_qualifiers(uploaded, reloaded, description, expected):
    result = answer(reloaded(uploaded), Options(), description=description)
    assert [(each.id, each.label) for each in result.qualifiers] == expected


def test_an_uploaded_note_demands_a_qualifier(uploaded):
    warnings = answer(uploaded, Options(), title="Railways and trains").warnings
    assert "qualifier_missing" in [flag.code for flag in warnings]


def test_an_artefact_keeps_its_settings_or_gets_the_defaults(uploaded, reloaded):
    parts = (uploaded.method, uploaded.hierarchy, uploaded.reader, uploaded.scorer, uploaded.origins)
    strict = reloaded(Classifier(*parts, DetailSettings(least_expected_weight=9)))
    assert answer(strict, Options(), description="Histories of towns in Tuscany.").qualifiers == ()
    stored = strict.to_artefact()
    older = Artefact({name: value for name, value in stored.meta.items() if name != "details"}, stored.arrays)
    assert Classifier.from_artefact(older).detail_settings == DetailSettings()


def test_another_language_gets_countries_and_years():
    history = Subject("g", "Geschichte", terms=("Eisenbahn",), mappings={"thema": ("NHB",)})
    classifier = build_classifier(Vocabulary([history], "de"), method="terms")[0]
    result = answer(
        classifier, title="Die Eisenbahn in Italien", description="Eine Geschichte der 1920er Jahre."
    )
    assert [each.id for each in result.qualifiers] == ["1DST", "3MPBGH"]


def test_a_vocabulary_stored_without_qualifiers_opens():
    stored = {
        "language": "en",
        "scheme": "thema",
        "scheme_version": None,
        "subjects": [{"id": "N", "label": "Past"}],
    }
    vocabulary = Vocabulary.from_json(stored)
    assert (vocabulary.qualifiers, vocabulary.to_json()["subjects"]) == (
        (),
        [{"id": "N", "label": "Past", "assignable": True}],
    )
