"""The schemes that ship: one answer by every route, and verdicts. The books are model-written."""

import csv
import io
import json

import pymarc
import pytest
from lxml import etree

from tests.formats import builders
from tests.harness.api import fresh
from tests.harness.books import THEMES, themed_books
from tests.harness.subscriptions import book, ids, themed_vocabulary

SCHEMES = ("thema", "bisac", "lcc", "ddc")
BOOKS = [
    {
        "id": "bread",
        "title": "Bread from a Tuscan Oven",
        "description": "Sixty recipes for baking sourdough loaves, focaccia and rolls from Tuscany, Italy.",
    },
    {
        "id": "chemistry",
        "title": "Organic Chemistry",
        "toc": ["Alkanes and alkenes", "Stereochemistry", "Aromatic compounds", "Reaction mechanisms"],
    },
    {
        "id": "headings",
        "title": "Fire Below",
        "subjects": {"lcsh": ["Volcanoes--Iceland"], "lcc": ["Chess openings"]},
    },
    {
        "id": "novel",
        "title": "The Long Afternoon",
        "description": "A quiet novel of a widow who returns to her childhood town, and her grief.",
    },
    {"id": "vague", "title": "Notes"},
]


@pytest.fixture
def general(subscribe):
    return lambda **fields: subscribe(
        *BOOKS, classifier="general", accept_confidence=None, **fields
    ).caught_up()


def rows(subscription, **fields):
    return {each["document"]: each for each in json.loads(subscription.export(format="json", **fields)[1])}


def shipped(result, scheme):
    return [each["id"] for each in result["schemes"][scheme]]


def onix_codes(content):
    subjects = etree.fromstring(content).iterfind(".//{*}Subject")
    return [
        (each.findtext("{*}SubjectSchemeIdentifier"), code)
        for each in subjects
        if (code := each.findtext("{*}SubjectCode"))
    ]


@pytest.mark.parametrize("named", [[], ["bisac", "thema"]])
def test_an_export_gives_the_codes_and_state_of_classify_in_any_scheme(api, general, named):
    subscription = general(schemes=named)
    for scheme in SCHEMES:
        direct = api.classify("general", *BOOKS, scheme=scheme)
        every, safe = (rows(subscription, scheme=scheme, unreviewed=each) for each in (True, False))
        assert {each["state"] for each in direct} == {"accepted", "needs_review"}
        for answer in direct:
            row = every[answer["id"]]
            assert (row["state"], ids(row)) == (answer["state"], ids(answer))
            assert row["qualifiers"] == answer.get("qualifiers", [])
            assert ids(safe[answer["id"]]) == [each["id"] for each in answer["subjects"] if each["accepted"]]


def test_results_webhooks_and_tables_have_every_scheme_that_ships(api, general, receive):
    receiver = receive()
    subscription = general(schemes=["BISAC", "Thema"], webhook_url=receiver.url)
    bisac, thema = (api.classify("general", *BOOKS, scheme=each) for each in ("bisac", "thema"))
    results = subscription.results()
    for result, *answers in zip(results, bisac, thema, strict=True):
        assert result["schemes"] == {"bisac": answers[0]["subjects"], "thema": answers[1]["subjects"]}
        assert (result["state"] == "accepted") == all(each["state"] == "accepted" for each in answers)
        assert result["facets"] == answers[0]["facets"]
        assert result["keywords"] == answers[0]["keywords"]
    subscription.delivered()
    assert sorted((call.data for call in receiver.calls), key=lambda each: each["sequence"]) == results

    report, content = subscription.export(format="csv", unreviewed=True)
    bread, *_ = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert report["schemes"] == ["bisac", "thema"]
    assert (bread["pressmark_code"], bread["pressmark_thema_code"]) == (ids(bisac[0])[0], ids(thema[0])[0])


def test_a_verdict_in_a_scheme_ships_as_given_beside_one_in_another(general):
    subscription = general(schemes=["bisac", "thema"])
    result = subscription.confirm("vague", "wbvs29", "3MPQ", scheme="Thema", qualifiers=["1DST-IT-TD"])
    assert (result["state"], result["confirmed_in"], shipped(result, "thema")) == (
        "confirmed",
        ["thema"],
        ["WBVS29"],
    )
    assert ids(result)[0].startswith("food-and-drink")
    assert shipped(result, "bisac")[0].startswith("CKB")
    result = subscription.confirm("vague", "CKB999000", scheme="bisac", sequence=result["sequence"])
    assert (shipped(result, "thema"), shipped(result, "bisac")) == (["WBVS29"], ["CKB999000"])
    assert subscription.confirm("vague", "CKB999000", scheme="bisac") == result

    _, content = subscription.export(
        builders.onix(builders.product(builders.detail(title="Notes"), reference="vague"))
    )
    assert onix_codes(content) == [
        ("10", "CKB999000"),
        ("93", "WBVS29"),
        ("94", "1DST-IT-TD"),
        ("96", "3MPQ"),
    ]
    _, content = subscription.export(builders.marc("001 vague", "245 00 $aNotes"), scheme="thema")
    (record,) = pymarc.MARCReader(content)
    assert [field["a"] for field in record.get_fields("072")] == ["WBVS29", "1DST-IT-TD", "3MPQ"]
    assert subscription.undo("vague")["confirmed_in"] == ["thema"]


def test_a_verdict_replaces_the_records_own_codes_only_on_request(subscribe):
    subscription = subscribe(book("a", "chess"), book("b", "chess")).caught_up()
    subscription.change(schemes=[subscription.created["vocabulary"].partition("@")[0], "thema"])
    own = (builders.subject("93", "FBA", main=True), builders.subject("10", "FIC019000"))
    feed = builders.onix(*(builders.product(builders.detail(*own), reference=name) for name in "ab"))
    earlier = subscription.export(feed)[1]
    subscription.confirm("a", "WBVS2", scheme="thema", qualifiers=["1DST"])

    def trade_codes(content):
        products = etree.fromstring(content).iterfind("{*}Product")
        return [
            {code for scheme, code in onix_codes(etree.tostring(each)) if scheme != "24"} for each in products
        ]

    assert all(each >= {"FBA", "FIC019000"} for each in trade_codes(subscription.export(feed)[1]))
    for file in (feed, earlier):
        content = subscription.export(file, replace="true")[1]
        assert trade_codes(content) == [{"FIC019000", "WBVS2", "1DST"}, trade_codes(earlier)[1]]
        mains = etree.fromstring(content).iterfind(".//{*}Subject[{*}MainSubject]/{*}SubjectCode")
        assert "WBVS2" in [each.text for each in mains]


def test_verdicts_in_a_scheme_are_carried_with_their_qualifiers(api, subscribe):
    first = subscribe(book("a", "chess")).caught_up()
    first.confirm("a", "WBVS2", scheme="thema", qualifiers=["1DST"])
    file = api.download(api.result(api.post(f"{first.path}/verdict-exports", {}))["url"])
    second = subscribe(corpus=first.corpus)
    assert api.result(api.upload(f"{second.path}/verdict-imports", file))["carried"] == 1
    result = second.result("a")
    assert (ids(result), shipped(result, "thema"), ids({"subjects": result["qualifiers"]})) == (
        ["baking"],
        ["WBVS2"],
        ["1DST"],
    )


@pytest.mark.parametrize(
    ("subjects", "fields", "blamed"),
    [
        (["Cookery"], {"scheme": "thema"}, "subjects"),
        (["1DST"], {"scheme": "thema"}, "subjects"),
        (["WB"], {"scheme": "thema", "qualifiers": ["Italy"]}, "qualifiers"),
        (["chess"], {"qualifiers": ["1DST"]}, "qualifiers"),
        (["547"], {"scheme": "ddc"}, "scheme"),
    ],
)
def test_what_is_no_code_of_the_scheme_is_refused(subscribe, subjects, fields, blamed):
    subscription = subscribe(book("a", "chess")).caught_up()
    assert subscription.confirm("a", *subjects, status=422, **fields)["errors"][0]["field"] == blamed
    assert subscription.verdicts() == []


def test_a_verdict_in_a_scheme_teaches_its_nearest_subject(api, subscribe):
    vocabulary, name = api.vocabulary(themed_vocabulary()), fresh()
    api.build("classifiers", id=name, vocabulary=vocabulary, encoder="none")
    books = [
        {"id": f"z{n}", "title": f"Zopf and Kugelhopf, part {n}", "keywords": ["zopf"]} for n in range(6)
    ]
    subscription = subscribe(*books, *themed_books(12), classifier=name).caught_up()
    assert ids(api.classify(name, {"title": "Zopf and Kugelhopf"})[0]) == []
    for each in books:
        subscription.confirm(each["id"], "WBVS2", scheme="thema")
    built = api.result(api.post("/v1/classifiers", {"id": name, "vocabulary": vocabulary, "encoder": "none"}))
    assert built["feedback"]["books"] == 6
    assert ids(api.classify(built["reference"], {"title": "Zopf and Kugelhopf"})[0])[0] == "baking"


def test_eighteen_right_verdicts_of_one_subject_leave_the_other_books_as_they_were(api, subscribe):
    vocabulary, name = api.vocabulary(themed_vocabulary()), fresh()
    api.build("classifiers", id=name, vocabulary=vocabulary, encoder="none")
    books = list(themed_books(120))
    # Bare titles, which a skewed classifier would be the first to carry off.
    books += [{"id": word, "title": f"On the {word}"} for words in THEMES.values() for word in words.split()]
    subscription = subscribe(*books, classifier=name, accept_confidence=None)
    before = {each["document"]: ids(each)[:1] for each in subscription.results(limit=1000)}
    for each in [each for each in books[:120] if each["subjects"]["theme"] == ["chess"]][:18]:
        subscription.confirm(each["id"], "chess")
    built = api.result(api.post("/v1/classifiers", {"id": name, "vocabulary": vocabulary, "encoder": "none"}))
    assert built["feedback"]["books"] == 18
    subscription.change(classifier=built["reference"])
    subscription.reclassify()
    assert {each["document"]: ids(each)[:1] for each in subscription.results(limit=1000)} == before
