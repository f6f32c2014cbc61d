"""An audit's verdicts. The books are model-written."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.works import share_evidence
from pressmark.subjects.reports import audit_summary
from pressmark.subjects.reports.audit import Auditor, Correction, blinded
from pressmark.subjects.reports.bic import thema_code
from pressmark.subjects.reports.notations import NOTATIONS
from tests.harness.audits import BREAD, MURDER
from tests.subjects.invented import catalogue


@pytest.fixture(scope="module")
def auditors(general):
    return {scheme: Auditor(general, scheme) for scheme in NOTATIONS}


@pytest.fixture(scope="module")
def finding(auditors):
    def of(book, scheme, *codes, **fields):
        book = replace(Document.from_json(book), subjects={scheme: codes, **fields.pop("also", {})}, **fields)
        return next(auditors[scheme].audit([book]))

    return of


@pytest.mark.parametrize(
    ("book", "scheme", "codes", "verdict"),
    [
        (BREAD, "bisac", "CKB009000", "agrees"),
        (BREAD, "bisac", "CKB000000", "too_general"),
        (BREAD, "bisac", "CKB", "too_general"),
        (BREAD, "bisac", "LAW026000", "conflicts"),
        (BREAD, "bisac", "CKB0090", "invalid"),
        (BREAD, "bisac", "ZZZ009000", "invalid"),
        (BREAD, "bisac", "", "missing"),
        (BREAD, "bisac", "ckb009000 CKB000000", "agrees"),
        (BREAD, "bisac", "CKB009000 LAW026000", "agrees"),
        (BREAD, "bisac", "CKB009000 FIC027020", "conflicts"),
        (BREAD, "bisac", "LAW026000 CKB009000", "conflicts"),
        (BREAD, "thema", "WBVS2 1DST", "agrees"),
        (BREAD, "thema", "WBVS", "too_general"),
        (BREAD, "thema", "W", "too_general"),
        (BREAD, "thema", "PHQ", "conflicts"),
        (BREAD, "thema", "WGF", "conflicts"),
        (BREAD, "thema", "HBJD", "invalid"),
        (BREAD, "thema", "1DST", "missing"),
        (MURDER, "thema", "FFP FXL NHTB", "agrees"),
        (BREAD, "bic", "WBVS", "too_general"),
        (MURDER, "bic", "FFC", "agrees"),
        (BREAD, "bic", "FA", "conflicts"),
        (BREAD, "bic", "NHB", "invalid"),
        (BREAD, "lcc", "TX769.B37", "agrees"),
        (BREAD, "lcc", "KF4550", "conflicts"),
        (BREAD, "lcc", "WB100", "invalid"),
        (MURDER, "lcc", "PR6068.A57", "agrees"),
        (MURDER, "lcc", "PS3569", "agrees"),
        (BREAD, "ddc", "641.8/15", "agrees"),
        (BREAD, "ddc", "600", "too_general"),
        (BREAD, "ddc", "530.12", "conflicts"),
        (BREAD, "ddc", "64", "invalid"),
        (MURDER, "ddc", "823.92", "agrees"),
        ({"title": "Qzx"}, "bisac", "LAW026000", "unsure"),
    ],
)
def test_verdicts(finding, book, scheme, codes, verdict):
    assert finding(book, scheme, *codes.split()).verdict == verdict


def test_a_code_that_the_classifier_lacks_is_judged_through_a_broader_one(finding, auditors):
    assert "FIC022990" not in auditors["bisac"].codes.codes
    (code,) = finding(MURDER, "bisac", "FIC022990").to_json()["existing"]
    assert code == {"id": "FIC022990", "label": None, "verdict": "agrees", "judged_as": "FIC022000"}
    assert finding(BREAD, "bisac", "FIC022990").verdict == "conflicts"
    assert finding(BREAD, "bisac", "COOKING / General").verdict == "unsure"


def test_a_conflict_gives_its_evidence(finding):
    found = finding(BREAD, "bisac", "LAW026000")
    main = found.answer.subjects[0]
    assert main.id.startswith("CKB")
    assert all(each in found.reason for each in ("LAW026000", main.id, main.evidence.terms[0].term))


def test_neither_codes_nor_what_they_imply_steer_the_answer(finding):
    implied = {"form": "fiction", "audience": "children", "metadata": {"from_subjects": ["form", "audience"]}}
    steered = finding(BREAD, "bisac", "JUV002000", also={"lcsh": ("Dragons--Fiction",)}, **implied)
    assert steered.answer == finding(BREAD, "bisac").answer
    assert steered.verdict == "conflicts"
    lent = share_evidence(Document(title="Bread"), [Document(title="Bread", **implied)])
    assert (lent.form, blinded(lent, "bisac")) == ("fiction", Document(title="Bread", metadata=lent.metadata))


def test_a_book_in_another_language_never_conflicts(finding):
    text = (
        "Wir backen das Brot mit dem Sauerteig, und es ist nicht so schwer, wie man denkt, auch für Anfänger."
    )
    found = finding(
        {"title": "Sourdough bread baking", "description": text}, "bisac", "LAW026000", language="de"
    )
    assert found.verdict == "unsure"


def test_corrections(finding):
    assert finding(BREAD, "bisac", "CKB009000").correction is None
    assert finding(BREAD, "bisac", "CKB000000").correction.remove == ("CKB000000",)
    assert finding(BREAD, "bisac", "CKB009000", "oops").correction == Correction(("CKB009000",), ("oops",))
    assert finding({"title": "Qzx"}, "bisac", "oops").correction is None
    assert finding(BREAD, "ddc", "530.12").correction is None


def test_bic_is_carried_over_to_thema(finding):
    assert finding(BREAD, "bic", "WBVS").correction.add[0].startswith("WBVS")
    assert finding(BREAD, "bic", "WBVS", also={"thema": ("WBA",)}).correction is None
    assert finding(BREAD, "bic", "FA").existing[0].code.judged_as == "FBA"
    moved = {"HBJD1": "NHD", "HBTZ1": "NHTZ1", "FC": "FBC", "FXA": "XAM", "BGHA": "DNBH1", "PHQ": "PHQ"}
    assert {code: thema_code(code) for code in moved} == moved


@given(st.sampled_from(sorted(NOTATIONS)), st.text("ACFHIKQXY0129. /-é", min_size=1, max_size=9))
def test_any_spelling_is_placed_or_explained(auditors, scheme, text):
    code = auditors[scheme].codes.place(text)
    assert bool(code.field) != bool(code.problem)


def test_a_house_scheme(sciences):
    book = next(each for each in catalogue(40, seed=2) if each.subjects["own"] == ("baking",))
    vocabulary = sciences.vocabulary
    root = vocabulary.path(vocabulary.index["baking"])[0]
    other = next(vocabulary.subjects[each].id for each in sciences.hierarchy.roots if each != root)
    expected = {"baking": "agrees", "Baking": "agrees", vocabulary.subjects[root].id: "too_general"}
    expected |= {other: "conflicts", "knitting": "invalid"}
    findings = list(Auditor(sciences, "own").audit(replace(book, subjects={"own": (c,)}) for c in expected))
    assert [each.verdict for each in findings] == list(expected.values())
    assert findings[-1].correction is None  # a later edition of the list may have it
    with pytest.raises(InputError, match="no BISAC codes"):
        Auditor(sciences, "bisac")


def test_labels_that_were_learnt_do_not_vouch_for_themselves(taught, sciences):
    books = [book for book in catalogue(240, seed=1) if book.subjects["own"] != ("baking",)][:5]
    auditor, tally = Auditor(taught, "own"), Counter()
    found = list(
        audit_summary.count_findings(auditor.audit(audit_summary.count_books(auditor, books, tally)), tally)
    )
    assert [each.answer for each in found] == [each.answer for each in Auditor(sciences, "own").audit(books)]
    assert "labels of 5 of these books" in audit_summary.summary(auditor, tally)["warnings"][0]


def test_a_second_reading_that_differs_leaves_the_code_unsure(finding, auditors):
    conflict, auditor = finding(BREAD, "bisac", "FIC022000"), auditors["bisac"]
    assert auditor.with_second_reading(conflict, ["FIC022000"], "A novel.").verdict == "unsure"
    assert auditor.with_second_reading(conflict, ["CKB009000"], "Recipes.").verdict == "conflicts"
