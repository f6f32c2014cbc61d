"""Which verdict stands on a result: the latest on that very book, while its subjects keep their meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from pressmark.formats.identity import same_book
from pressmark.formats.isbn import isbn13
from pressmark.subjects.vocabulary.model import Vocabulary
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
    """As `results.store`, once each result has been given the verdict that stands on it."""
    histories = history.of_documents(db, subscription, (result.document for result in new))
    settled = []
    for result in new:
        verdicts = []
        for verdict in histories[result.document]:
            verdicts.append(_following(verdict, result))
            if verdicts[-1] != verdict:
                history.save(db, subscription, verdicts[-1])
        settled.append(_with_verdict(result, history.latest(verdicts), vocabulary) if verdicts else result)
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


def _with_verdict(result: Result, verdict: Verdict | None, vocabulary: Vocabulary) -> Result:
    bare = replace(result, feedback=None, verdict=None, confirmed_by=None, doubt=None)
    if verdict is None:
        return bare
    if cause := meanings.outdated(verdict.subjects, vocabulary):
        doubt = {"code": "verdict_outdated", "message": f"{cause} Confirm the book again."}
        # The suggestion may be as old as the verdict, and must not offer the subject in its old meaning.
        suggestion = result.suggestion and {
            **result.suggestion,
            "subjects": [
                each for each in result.suggestion["subjects"] if meanings.keeps_meaning(each, vocabulary)
            ],
        }
        return replace(bare, verdict=verdict.number, doubt=doubt, suggestion=suggestion)
    is_shown = result.feedback and result.verdict == verdict.number
    feedback = (
        result.feedback
        if is_shown
        else {**verdict.answer, "subjects": suggestions.confirmed(vocabulary, verdict.ids)}
    )
    return replace(bare, verdict=verdict.number, feedback=feedback, confirmed_by=verdict.given_by)
