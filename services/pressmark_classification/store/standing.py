"""Which verdicts stand on a result: each scheme's latest on that very book, while it keeps its meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.identity import same_book
from pressmark.formats.isbn import isbn13
from pressmark.subjects.results import Evidence
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.review import codes, shipping
from pressmark_classification.review.shipping import Answer
from pressmark_classification.store import history, meanings, results, subscriptions, suggestions
from pressmark_classification.store.history import Verdict
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription

_CHECKED_AT_ONCE = 500


def store(
    db: Connection,
    subscription: Subscription,
    vocabulary: Vocabulary,
    old: Mapping[str, Result],
    new: Sequence[Result],
) -> dict[str, Result]:
    """As `results.store`, once each result has been given the verdicts that stand on it."""
    histories = history.of_documents(db, subscription, (result.document for result in new))
    settled = []
    for result in new:
        verdicts = []
        for verdict in histories[result.document]:
            verdicts.append(_following(verdict, result))
            if verdicts[-1] != verdict:
                history.save(db, subscription, verdicts[-1])
        settled.append(_with_verdicts(result, history.standing(verdicts), vocabulary) if verdicts else result)
    return results.store(db, subscription, old, settled)


def check_all(db: Connection, number: int, vocabulary: Vocabulary) -> None:
    """Sends back to review the verdicts that the vocabulary has outdated, and restores those that it fits."""
    last = ""
    while True:
        subscription = subscriptions.numbered(db, number)
        some = results.with_verdicts(db, subscription, last, _CHECKED_AT_ONCE)
        if not some:
            return
        last = some[-1].document
        unsure = [
            each
            for each in some
            if not each.feedback or meanings.outdated(each.feedback["subjects"], vocabulary)
        ]
        store(db, subscription, vocabulary, {each.document: each for each in unsure}, unsure)


def _following(verdict: Verdict, book: Result) -> Verdict:
    """The verdict follows corrections to its book, and is set aside while another book has the id."""
    isbn = isbn13(book.isbn or "")
    # Only a valid ISBN can set a verdict aside, so a record without one is no sign that its book is back.
    if not same_book(verdict, book) or (verdict.is_set_aside and not (isbn and book.title)):
        return replace(verdict, is_set_aside=True)
    return replace(verdict, isbn=isbn or verdict.isbn, title=book.title or verdict.title, is_set_aside=False)


def _with_verdicts(result: Result, verdicts: Sequence[Verdict], vocabulary: Vocabulary) -> Result:
    bare = replace(result, feedback=None, verdict=None, confirmed_by=None, doubt=None)
    if not verdicts:
        return replace(bare, spot_check=None, checked_at=None)
    latest = verdicts[-1]
    if cause := outdated(latest, vocabulary):
        doubt = {"code": "verdict_outdated", "message": f"{cause} Confirm the book again."}
        # The suggestion may be as old as the verdict, and must not offer the subject in its old meaning.
        suggestion = result.suggestion and _still_meant(result.suggestion, vocabulary)
        return replace(bare, verdict=latest.number, doubt=doubt, suggestion=suggestion)
    feedback = result.feedback
    if not feedback or result.verdict != latest.number or meanings.outdated(feedback["subjects"], vocabulary):
        fitting = [each for each in verdicts if not outdated(each, vocabulary)]
        feedback = _feedback(fitting, vocabulary, result.suggestion)
    check = result.spot_check
    check = check and {**check, "is_right": shipping.is_right(check["accepted"], feedback)}
    return replace(
        bare, verdict=latest.number, feedback=feedback, confirmed_by=latest.given_by, spot_check=check
    )


def outdated(verdict: Verdict, vocabulary: Vocabulary) -> str | None:
    """Why its subjects no longer fit, if so. Another scheme's codes keep their meaning."""
    return None if verdict.scheme else meanings.outdated(verdict.subjects, vocabulary)


def _still_meant(suggestion: Answer, vocabulary: Vocabulary) -> Answer:
    kept = [each for each in suggestion["subjects"] if meanings.keeps_meaning(each, vocabulary)]
    schemes = suggestion.get("schemes", {})
    own = {name: kept for name in schemes if name == suggestion["own"]}
    return {**suggestion, "subjects": kept, "schemes": {**schemes, **own}}


def _feedback(verdicts: Sequence[Verdict], vocabulary: Vocabulary, suggestion: Answer | None) -> Answer:
    """Joins one verdict a scheme. Without one in the vocabulary's own, the nearest subjects stand in."""
    latest = verdicts[-1]
    feedback: dict[str, Any] = {"classifier": latest.answer["classifier"], "warnings": []}
    if given := {
        each.scheme: {one["id"]: one["label"] for one in each.subjects} for each in verdicts if each.scheme
    }:
        feedback["codes"] = {scheme: shipping.coded_subjects(labels) for scheme, labels in given.items()}
    for verdict in verdicts:
        if verdict.qualifiers or scheme_key(verdict.scheme or vocabulary.scheme or "") == "thema":
            feedback["qualifiers"] = [_qualifier(name, vocabulary, suggestion) for name in verdict.qualifiers]
    if own := next((each for each in verdicts if each.scheme is None), None):
        return {**feedback, "subjects": suggestions.confirmed(vocabulary, own.ids)}
    suggested = {name for each in (suggestion["subjects"] if suggestion else ()) for name in each["path"]}
    nearest = (codes.nearest_subject(vocabulary, str(latest.scheme), name, suggested) for name in latest.ids)
    subjects = suggestions.confirmed(vocabulary, list(dict.fromkeys(filter(None, nearest))))
    return {**feedback, "subjects": subjects, "is_nearest": True}


def _qualifier(name: str, vocabulary: Vocabulary, suggestion: Answer | None) -> dict[str, Any]:
    suggested = {each["id"]: each for each in (suggestion or {}).get("qualifiers", ())}
    label = next((each.label for each in vocabulary.qualifiers if each.id == name), name)
    bare = {"id": name, "label": label, "evidence": Evidence().to_json()}
    return {**suggested.get(name, bare), "confidence": 1.0}
