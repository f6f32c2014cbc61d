"""What one export writes for each result: its answers in the export's schemes, as a row or for a record."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pressmark.document import Document
from pressmark.formats.assigned import code, model_of
from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.enrich import Enrichment, Heading, Scheme
from pressmark.formats.identity import same_book
from pressmark_classification.review import shipping
from pressmark_classification.review.shipping import Answer, Subjects
from pressmark_classification.store import meanings, subscriptions, suggestions
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tasks.labels import books_named


class Shipment:
    def __init__(self, subscription: Subscription, params: Mapping[str, Any]) -> None:
        _, classifier = loaded.get(subscription.classifier)
        self.subscription, self._vocabulary = subscription, classifier.vocabulary
        self._own, self._asked = subscriptions.own_scheme(subscription), subscriptions.asked(subscription)
        self._unreviewed, self._replaces = params["unreviewed"], params.get("replace", False)
        named = subscriptions.spelt_schemes(self._own, classifier.schemes, named_schemes(params))
        self._is_named = bool(named)
        self.names: list[str] = named or subscription.schemes or [self._own]
        own = Scheme(self._own, self._vocabulary.scheme_version, ancestors=self._ancestors)
        self.schemes = [own if name == self._own else Scheme(name) for name in self.names]
        self.counts = Counter(records=0, enriched=0, subjects=0, needs_review=0, unmapped=0)

    def suggest(self, books: Sequence[Document]) -> list[Answer]:
        return suggestions.for_books(self.subscription, books, self.names)

    def answered(self, found: Sequence[Result]) -> list[Result]:
        """The results, classified again where their stored suggestion does not answer for this export."""
        lacking = {result.document: result for result in found if not self._is_answered(result)}
        books = [
            book
            for book in books_named(self.subscription.corpus, lacking)
            # The corpus may be ahead of the subscription, and have another book under the id or none.
            if same_book(lacking[str(book.id)], book)
        ]
        new = {book.id: answer for book, answer in zip(books, self.suggest(books), strict=True)}
        empty = suggestions.without_subjects(self.subscription, schemes=self.names)
        return [
            replace(each, suggestion=new.get(each.document, empty)) if each.document in lacking else each
            for each in found
        ]

    def row(self, result: Result) -> dict[str, Any]:
        """The book as `write_subjects` takes it."""
        answer, state, chosen = self._choose(result)
        first, *others = (
            [
                {"id": code(each), "label": self._label(name, each), "confidence": each["confidence"]}
                for each in subjects
            ]
            for name, subjects in chosen.items()
        )
        details = _details(answer, chosen) if any(chosen.values()) else _details({}, chosen)
        return {
            **{name: getattr(result, name) for name in ("document", "revision", "isbn", "title")},
            "state": state,
            "classifier": answer["classifier"],
            "scheme": self.names[0],
            "subjects": first,
            "schemes": dict(zip(self.names[1:], others, strict=True)),
            **details,
        }

    def enrichment(self, record: Document, result: Result) -> Enrichment:
        answer, _, chosen = self._choose(result)
        feedback = result.feedback or {}
        own_verdict = {self._own} if feedback and not feedback.get("is_nearest") else set()
        given = {*feedback.get("codes", ()), *own_verdict}

        def heading(scheme: str, subject: Mapping[str, Any]) -> Heading:
            is_confirmed = bool(own_verdict) or scheme in given
            confidence = None if feedback and subject["confidence"] == 1 else subject["confidence"]
            return Heading(
                code(subject), self._label(scheme, subject), confidence, is_confirmed, model_of(answer)
            )

        headings = {name: [heading(name, each) for each in subjects] for name, subjects in chosen.items()}
        details = _details(answer, chosen)
        if "qualifiers" in feedback and details["qualifiers"]:
            thema = next(name for name in headings if scheme_key(name) == "thema")
            headings[thema] += (Heading(each["id"], confirmed=True) for each in details.pop("qualifiers"))
        replaced = [name for name in self.names if self._replaces and name in given and chosen[name]]
        corrects = {name: record.subjects.get(scheme_key(name), ()) for name in replaced}
        enrichment = Enrichment.of_result(details, headings)
        return replace(enrichment, corrects=corrects) if any(corrects.values()) else enrichment

    def _is_answered(self, result: Result) -> bool:
        """An export that names its schemes answers as classify does now. Any other follows the feed."""
        suggestion = result.suggestion or {}
        if self._is_named and suggestion.get("asked") != self._asked:
            return False
        return all(name == self._own or name in suggestion.get("schemes", ()) for name in self.names)

    def _choose(self, result: Result) -> tuple[Answer, str, dict[str, Subjects]]:
        """The book's answer, its state in these schemes, and the subjects to write. It counts them."""
        if result.feedback:
            subjects = list(map(self._mapped_today, result.feedback["subjects"]))
            result = replace(result, feedback={**result.feedback, "subjects": subjects})
        answer = result.answer
        assert answer is not None
        offered = {
            name: answer["subjects"] if name == self._own else answer["schemes"][name] for name in self.names
        }
        is_accepted = all(map(shipping.is_accepted, offered.values()))
        state = "confirmed" if result.feedback else "accepted" if is_accepted else "needs_review"
        chosen: dict[str, Subjects] = {}
        for name, some in offered.items():
            wanted = [each for each in some if each["accepted"] or self._unreviewed]
            chosen[name] = [each for each in wanted if name != self._own or not self._is_reused(each)]
            self.counts["unmapped"] += len(wanted) - len(chosen[name]) + self._unmapped(result.feedback, name)
        written = sum(map(len, chosen.values()))
        self.counts.update(
            records=1, subjects=written, enriched=bool(written), needs_review=state == "needs_review"
        )
        return answer, state, chosen

    def _unmapped(self, feedback: Answer | None, scheme: str) -> int:
        if not feedback or scheme == self._own or scheme in feedback.get("codes", ()):
            return 0
        return sum(not subject["mappings"].get(scheme) for subject in feedback["subjects"])

    def _mapped_today(self, subject: Mapping[str, Any]) -> Mapping[str, Any]:
        """A crosswalk may be younger than the verdict."""
        if not meanings.keeps_meaning(subject, self._vocabulary):
            return subject
        return {**subject, "mappings": suggestions.mappings(self._vocabulary, subject["id"])}

    def _is_reused(self, subject: Mapping[str, Any]) -> bool:
        """Whether its id has passed to another subject since the result was stored."""
        return subject["id"] in self._vocabulary.index and not meanings.keeps_meaning(
            subject, self._vocabulary
        )

    def _label(self, scheme: str, subject: Mapping[str, Any]) -> str | None:
        """Our label is not another scheme's heading."""
        return str(subject["label"]) if scheme == self._own else None

    def _ancestors(self, name: str) -> Collection[str]:
        vocabulary = self._vocabulary
        above = vocabulary.path(vocabulary.index[name])[:-1] if name in vocabulary.index else ()
        return [vocabulary.subjects[each].notation or vocabulary.subjects[each].id for each in above]


def named_schemes(params: Mapping[str, Any]) -> list[str]:
    """The schemes that an export's request names: `scheme`, which a form may repeat, and then `schemes`."""
    first = params.get("scheme") or []
    return [*([first] if isinstance(first, str) else first), *params.get("schemes", ())]


def _details(answer: Answer, schemes: Collection[str]) -> dict[str, Any]:
    has_thema = "thema" in map(scheme_key, schemes)
    return {
        "qualifiers": answer.get("qualifiers", []) if has_thema else [],
        "facets": answer.get("facets", {}),
        "keywords": answer.get("keywords", []),
    }
