"""`general` on invented trade books: their codes, their facets, and when they are accepted."""

from dataclasses import replace

import pytest

from pressmark.document import Document
from pressmark.subjects.answers.options import Options
from pressmark.subjects.build import build_classifier
from pressmark.subjects.general.data import general_vocabulary
from pressmark.subjects.general.linking import known_scheme
from pressmark.subjects.reports.evaluation import evaluate
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from tests.subjects.invented import classify, ids, vocabulary

CHEMISTRY = Document(
    title="Organic Chemistry",
    description="A textbook of alkanes, alkenes and aromatic compounds, with reaction mechanisms, "
    "stereochemistry, "
    "spectroscopy and synthesis. Each chapter ends with problems.",
)
BREAD = Document(
    title="Slow Loaves",
    description="Sixty recipes for sourdough, rye bread and baguettes, with step-by-step advice on flour, "
    "starters, kneading and baking in a home oven.",
)
WAR_NOVEL = Document(
    title="The Ferryman's Winter",
    description="Stalingrad, 1942. When Katya finds a wounded German hiding in her cellar, "
    "she knows she should "
    "give him up. But as the siege tightens, she must decide whom she can trust. A sweeping novel of "
    "love and war.",
)
WAR_HISTORY = Document(
    title="The Battle for Stalingrad",
    description="Drawing on newly opened Soviet archives, this history examines the "
    "strategy and logistics of the "
    "Red Army and the Wehrmacht in the decisive campaign of the Second World War. With maps and notes.",
)
PICTURE_BOOK = Document(
    title="Goodnight, Little Otter",
    description="Little Otter is not sleepy! A rhyming bedtime story to read aloud to toddlers.",
)
LIFE = Document(
    title="Einstein",
    subtitle="A biography",
    description="From his boyhood in Munich through the patent office, two marriages and exile in Princeton, "
    "the life of the man who gave us relativity.",
)
COSY = Document(
    title="Scones and Suspects",
    description="When the village busybody is found dead in her tea shop, amateur "
    "sleuth Posy and her cat must "
    "find the killer before the church fete. The third cozy mystery in the series.",
)


def warnings_of(result):
    return [flag.code for flag in result.warnings]


@pytest.mark.parametrize(
    ("book", "section", "form", "audience"),
    [
        (WAR_NOVEL, "FIC", "fiction", "adult"),
        (WAR_HISTORY, "HIS", "non-fiction", "adult"),
        (PICTURE_BOOK, "JUV", "fiction", "children"),
        (LIFE, "BIO", "life", "adult"),
        (BREAD, "CKB", "non-fiction", "adult"),
    ],
)
def test_books_on_one_theme_are_told_apart_by_their_kind(general, book, section, form, audience):
    result = classify(general, book, scheme="bisac")
    assert result.subjects[0].id[:3] == section
    assert [(each.value, each.source) for each in map(result.facets.get, ("form", "audience"))] == [
        (form, "text"),
        (audience, "text"),
    ]


@pytest.mark.parametrize(("scheme", "code"), [("bisac", "FIC022070"), ("thema", "FFJ")])
def test_trade_schemes_give_up_to_three_specific_codes(general, scheme, code):
    result = classify(general, COSY, scheme=scheme)
    assert result.subjects[0].id[:6] == code[:6]
    assert len(result.subjects) <= 3
    assert all(len(each.path) > 1 for each in result.subjects)
    assert [each.score for each in result.subjects] == sorted(
        (each.score for each in result.subjects), reverse=True
    )


def test_a_sure_section_without_a_clear_code_goes_to_review(general):
    strict = replace(general.reader.parameters, clear_code_lead=1e6)
    undecided = type(general)(
        "blend",
        general.hierarchy,
        replace(general.reader, parameters=strict),
        general.scorer,
        general.origins,
    )
    assert classify(general, BREAD, scheme="bisac").state == "accepted"
    assert classify(undecided, BREAD, scheme="bisac").state == "needs_review"


def test_in_ddc_an_accepted_answer_goes_only_as_deep_as_is_sure(general):
    deepest = classify(general, CHEMISTRY, scheme="ddc", accept_confidence=0).subjects[0]
    raised = classify(general, CHEMISTRY, scheme="ddc", accept_confidence=deepest.confidence + 0.001)
    assert deepest.id.startswith("547")
    assert (raised.state, raised.subjects[0].id in deepest.path[:-1]) == ("accepted", True)


@pytest.mark.parametrize("audience", ["children", "teen", "upper secondary education"])
def test_a_textbook_stays_chemistry_whatever_audience_its_record_states(general, audience):
    assert classify(general, replace(CHEMISTRY, audience=audience)).subjects[0].path[0] == "chemistry"


def test_an_erotic_novel_from_seventeen_is_for_adults(general):
    book = Document(
        title="His to Command",
        description="She signed the contract. Now every night in his penthouse is a lesson in "
        "desire. An explicit, steamy romance.",
        audience="general adult",
        age_range="17+",
    )
    assert ids(general, book, scheme="bisac")[0][:3] == "FIC"


def test_a_wrong_old_code_is_overruled_and_named(general):
    result = classify(general, replace(BREAD, form="fiction", metadata={"from_subjects": ["form"]}))
    assert (result.subjects[0].path[0], result.state, warnings_of(result)) == (
        "food-and-drink",
        "needs_review",
        ["record_conflict"],
    )
    assert "codes imply the form 'fiction', but the text reads as 'non-fiction'" in result.warnings[0].message
    assert result.facets["form"].source == "text"


def test_a_stated_form_decides_where_the_text_allows_both(general):
    book = Document(title="The Siege", description="Leningrad in the winter of 1941.")
    results = [
        classify(general, replace(book, form=form), scheme="bisac") for form in ("fiction", "non-fiction")
    ]
    assert [each.subjects[0].id[:3] == "FIC" for each in results] == [True, False]
    assert [each.facets["form"].source for each in results] == ["record", "record"]


@pytest.mark.parametrize("scheme", [None, "bisac", "thema", "lcc", "ddc"])
def test_a_title_and_a_form_are_too_little_to_accept(general, scheme):
    assert (
        classify(general, Document(title="Sense and sensibility", form="fiction"), scheme=scheme).state
        == "needs_review"
    )


def test_striking_out_branches_makes_nothing_look_sure(general):
    assert classify(general, BREAD, exclude=["food-and-drink"]).subjects[0].confidence < 0.3


def test_headings_of_other_schemes_are_evidence_but_not_in_an_evaluation(general):
    book = Document(
        title="Selected papers", subjects={"lcsh": ("Volcanoes--Iceland", "Magmas"), "lcc": ("QE",)}
    )
    assert ids(general, book, scheme="lcc")[0] == "QE"
    assert evaluate(general, [book], "lcc")["precision_at_1"] == 0
    own = Document(title="Selected papers", subjects={"lcc": ("Volcanoes",), "any": ("food-and-drink",)})
    assert classify(general, own, scheme="lcc") == classify(general, "Selected papers", scheme="lcc")


@pytest.mark.parametrize(
    ("text", "scheme", "wrong"),
    [
        ("Sophocles: Antigone and Oedipus the King, Greek tragedies in a new translation", "ddc", "822"),
        ("The genocide in Rwanda, 1994: a history", "ddc", "940.53"),
        ("The genocide in Rwanda, 1994: a history", "thema", "NHTZ1"),
        ("The Iraq War: a military history of the invasion of 2003", "ddc", "959"),
        ("My first book about Islam: children learn about the mosque and Ramadan", "ddc", "220"),
        ("A father's memoir of raising his sons alone", "ddc", "920.7"),
        ("A Japanese novel of a Tokyo clerk's loneliness, translated from the Japanese", "ddc", "863"),
        ("Social democracy in Europe: the welfare state and the centre left", "thema", "JPFC"),
        ("The Eastern Orthodox Church: its liturgy, icons and patriarchs", "thema", "QRMB1"),
        ("Rugby league: a history of the thirteen-a-side game", "thema", "SFBT"),
        ("Radio broadcasting: making programmes and podcasts", "thema", "ATJ"),
        ("The complete strategy guide and walkthrough to the video game", "thema", "WD"),
        ("A comic book for children: a graphic novel of a superhero hamster", "thema", "YFB"),
    ],
)
def test_a_code_says_no_more_than_the_book_does(general, text, scheme, wrong):
    assert not ids(general, text, scheme=scheme)[0].startswith(wrong)


def test_genres_are_given_no_nationality():
    genres = [
        each
        for each in general_vocabulary().subjects
        if each.id.startswith(("fiction.crime", "fiction.romance", "fiction.fantasy"))
    ]
    assert genres
    assert [
        each.id
        for each in genres
        if each.mappings["lcc"][0] in ("PS", "PR") or each.mappings["ddc"][0][:2] in ("81", "82")
    ] == []


BISAC = Vocabulary(
    Subject(code, label, (code[:3] + "000000",) * (code[3:] != "000000"))
    for code, label in {
        "FIC000000": "Section one",
        "FIC022070": "Shelf a",
        "FIC032000": "Shelf b",
        "FIC009000": "Shelf c",
        "CKB000000": "Section two",
        "CKB009000": "Shelf d",
        "CKB086000": "Shelf e",
        "HIS000000": "Section three",
        "HIS027100": "Shelf f",
    }.items()
)


def test_an_uploaded_bisac_is_known_by_its_codes_and_section_labels_do_not_flatten_it():
    books = [
        replace(book, id=str(n), title=f"{book.title} {n}", subjects={"bisac": (code,)})
        for n in range(12)
        for book, code in ((COSY, "FIC000000"), (BREAD, "CKB000000"))
    ]
    for labelled in (None, books):
        classifier, _ = build_classifier(BISAC, labelled=labelled, scheme="bisac")
        found = classifier.classify([COSY, BREAD, WAR_HISTORY], Options(scheme="bisac"))
        assert [each.subjects[0].id for each in found] == ["FIC022070", "CKB009000", "HIS027100"]


def test_a_scheme_that_only_spells_some_codes_alike_is_not_taken_for_thema():
    assert known_scheme(vocabulary("F | | Fiction", "FF | F | Crime", "FA | F | Modern fiction")) is None
    assert known_scheme(Vocabulary(BISAC.subjects, scheme="house")) is None
