"""An audit: each book's existing codes held against what its text says.

The book is classified without its codes. That gives a chance for every branch of the scheme, and a code
conflicts where its branch is so unlikely that a mistake explains the code nearly as well.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.subjects.answers.options import Options
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.blend import Blend
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.fingerprints import is_among
from pressmark.subjects.reports.existing_codes import Branch, Code, CodeList, stated_codes
from pressmark.subjects.results import Answer, Classification
from pressmark.subjects.scores import Scored, Scores
from pressmark.subjects.vocabulary.labels import without_hints

Verdict = Literal["conflicts", "invalid", "too_general", "missing", "unsure", "agrees"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""In the order of an audit's findings."""

_WRONG_CODES = 0.1
"""The part of a backlist's codes that is taken to be wrong before any text is read."""
_LARGEST_PART = 0.2
"""Of the wrong codes, in one branch. Without it a scheme of few fields would conflict on slight doubt."""
_RIVAL_SHARE = 0.25
"""A field agrees if it has this part of the best field's chance,"""
_SUBFIELD_SHARE = 0.02
"""and the code's subfield this part of the field's."""
_LEADING_SHARE = 0.5
"""A narrower code that has this part of a code's branch makes that code too general."""
_CLEAR = 0.7
"""A conflict needs this confidence beside a code that may be right,"""
_SURE = 0.9
"""and this to be given a correction."""
LEAST_CONFLICT = 0.3
"""The chance of being wrong from which a code conflicts. tests/benchmarks/audit.py shows the trade-off."""
_BATCH_BOOKS, _BATCH_CHARACTERS = 500, 1 << 22
_TERMS_NAMED = 3


@dataclass(frozen=True)
class JudgedCode:
    code: Code
    verdict: Verdict
    confidence: float | None = None

    def to_json(self) -> dict[str, Any]:
        code = self.code
        return {"id": code.id, "label": code.label, "verdict": self.verdict, "judged_as": code.judged_as}


@dataclass(frozen=True)
class Correction:
    """The codes to add are in the scheme of the suggestions, which is Thema for BIC."""

    add: tuple[str, ...]
    remove: tuple[str, ...] = ()


@dataclass(frozen=True)
class Finding:
    book: Document
    """As it was classified, without its codes."""
    verdict: Verdict
    confidence: float | None
    """In the verdict. For a book without codes, in the first suggestion."""
    reason: str
    existing: tuple[JudgedCode, ...]
    answer: Classification
    correction: Correction | None = None

    def to_json(self) -> dict[str, Any]:
        correction = self.correction
        return {
            "document": self.book.id,
            "title": self.book.title,
            "isbn": self.book.isbn,
            "verdict": self.verdict,
            "confidence": None if self.confidence is None else round(self.confidence, 4),
            "reason": self.reason,
            "existing": [each.to_json() for each in self.existing],
            "suggested": [each.to_json() for each in self.answer.subjects],
            "correction": correction and {"add": list(correction.add), "remove": list(correction.remove)},
        }


def blinded(book: Document, scheme: str) -> Document:
    """The book without any codes, and without the values that a reader of files chose by them."""
    book = replace(without_hints(book), subjects={})
    # A reader lets a children's code overrule "general", and a literature number MARC's "not fiction".
    if "general" in (book.audience or "").casefold():
        book = replace(book, audience=None)
    return replace(book, form=None) if scheme in ("lcc", "ddc") and book.form == "non-fiction" else book


class Auditor:
    """Raises `InputError` for a scheme that the classifier cannot answer in."""

    def __init__(self, classifier: Classifier, scheme: str, least_conflict: float = LEAST_CONFLICT) -> None:
        self.scheme = scheme.strip().lower()
        self.codes = CodeList(classifier, self.scheme)
        self.options: Options = self.codes.options
        self._classifier, self._least_conflict = classifier, least_conflict
        self._untaught = _without_labels(classifier)

    def audit(self, books: Iterable[Document]) -> Iterator[Finding]:
        for batch in batches(books, _BATCH_BOOKS, _size, _BATCH_CHARACTERS):
            blind = [blinded(book, self.scheme) for book in batch]
            learnt = [self.has_learnt_from(book) for book in batch]
            readings = {
                was_learnt: classifier.score(
                    [b for b, is_so in zip(blind, learnt, strict=True) if is_so == was_learnt]
                )
                for was_learnt, classifier in ((False, self._classifier), (True, self._untaught))
            }
            for book, was_learnt in zip(batch, learnt, strict=True):
                yield self._finding(book, next(readings[was_learnt]))

    def has_learnt_from(self, book: Document) -> bool:
        """Such a book is judged without what the classifier learnt from labels, its own among them."""
        return self._untaught is not self._classifier and is_among(book, self._classifier.seen["labelled"])

    def with_second_reading(self, finding: Finding, ids: Collection[str], reason: str) -> Finding:
        """Weighs in another reader's choice of subjects. Where the two differ, the verdict is `unsure`."""
        index = self.codes.hierarchy.vocabulary.index
        chosen = [index[each] for each in ids if each in index]
        fields = [each.code.field.members for each in finding.existing if each.code.field]
        if not chosen or not fields or finding.verdict not in ("conflicts", "unsure", "agrees"):
            return finding
        supports = any(np.isin(chosen, members).any() for members in fields)
        reason = f"{finding.reason} A second reading {'supports' if supports else 'doubts'} it: {reason}"
        if finding.verdict == ("conflicts" if supports else "agrees"):
            return replace(finding, verdict="unsure", confidence=None, reason=reason, correction=None)
        if finding.verdict == "unsure" and not supports:
            return replace(finding, verdict="conflicts", confidence=self._least_conflict, reason=reason)
        return replace(finding, reason=reason)

    def _finding(self, record: Document, book: Scored) -> Finding:
        # Warnings about our own answer, such as a missing qualifier, cast no doubt on the reading.
        answer = replace(self._classifier.answer(book, self.options), warnings=book.flags)
        codes = [self.codes.place(each) for each in stated_codes(record, self.scheme)]
        if not codes:
            has_words = f"{self.scheme}-heading" in record.subjects
            reason = "The record has words in place of a code." if has_words else "The record has no code."
            confidence = answer.subjects[0].confidence if answer.subjects else None
            finding = Finding(
                book.document, "missing", confidence, f"{reason} {_reading(answer)}", (), answer
            )
            return replace(finding, correction=self._correction(finding, record, None))
        chances = self._chances(book.scores) if book.scores and answer.subjects else None
        judged = _together([self._judge(code, chances, answer) for code in codes])
        worst = _deciding(judged)
        reason = self._reason(worst, answer, chances)
        finding = Finding(book.document, worst.verdict, worst.confidence, reason, tuple(judged), answer)
        return replace(finding, correction=self._correction(finding, record, chances))

    def _chances(self, scores: Scores) -> Floats:
        """For each code, the chance that it is the book's.

        The best field has the classifier's calibrated confidence, and the others divide the rest by share.
        """
        question = self._classifier.question(self.options)
        shares = question.shares(scores)
        own, fields = self.codes.hierarchy.own_parts(shares), self.codes.field_numbers
        is_best = fields == np.bincount(fields, own).argmax()
        best, rest = float(own[is_best].sum()), float(own[~is_best].sum())
        confidence = scores.confidence(best, int(scores.own.argmax()), question.scheme)
        factors = np.where(is_best, confidence / max(best, 1e-30), (1 - confidence) / max(rest, 1e-30))
        return np.asarray(own * factors, np.float32)

    def _judge(self, code: Code, chances: Floats | None, answer: Classification) -> JudgedCode:
        if code.is_invalid:
            return JudgedCode(code, "invalid", 1.0)
        if chances is None or code.field is None:
            return JudgedCode(code, "unsure")
        wrong = max(_chance_of_mistake(each, chances) for each in (code.field, code.subfield) if each)
        if not self._is_supported(code, code.field, chances, answer):
            is_clear = wrong >= self._least_conflict and not answer.warnings
            return JudgedCode(code, "conflicts", wrong) if is_clear else JudgedCode(code, "unsure")
        if (narrower := self._narrower(code, chances, answer)) and not answer.warnings:
            return JudgedCode(code, "too_general", narrower.confidence)
        return JudgedCode(code, "agrees", 1 - wrong)

    def _is_supported(self, code: Code, field: Branch, chances: Floats, answer: Classification) -> bool:
        if code.number == self._number(answer.subjects[0]):
            return True
        chance = chances[field.members].sum()
        if chance < _RIVAL_SHARE * np.bincount(self.codes.field_numbers, chances).max():
            return False
        return not code.subfield or bool(chances[code.subfield.members].sum() >= _SUBFIELD_SHARE * chance)

    def _narrower(self, code: Code, chances: Floats, answer: Classification) -> Answer | None:
        """The suggestion that says what the code says, and more."""
        below = next((each for each in answer.subjects if self._lies_below(each, code)), None)
        return below if below and (code.is_bare or self._leads(below, code, chances)) else None

    def _lies_below(self, subject: Answer, code: Code) -> bool:
        return code.narrower is not None and self._number(subject) in code.narrower

    def _leads(self, subject: Answer, code: Code, chances: Floats) -> bool:
        branch = chances[code.narrower].sum() + (chances[code.number] if code.number is not None else 0)
        ours = chances[self.codes.hierarchy.below([self._number(subject)])].sum()
        return bool(ours >= _LEADING_SHARE * branch)

    def _number(self, subject: Answer) -> int:
        return self.codes.hierarchy.vocabulary.index[subject.id]

    def _reason(self, judged: JudgedCode, answer: Classification, chances: Floats | None) -> str:
        code = judged.code
        named = f"{code.id} ({code.label})" if code.label and code.label != code.id else code.id
        if code.problem:
            return f"{code.problem} {_reading(answer)}"
        if judged.verdict == "too_general" and chances is not None:
            narrower = self._narrower(code, chances, answer)
            assert narrower is not None
            return f"{named} fits, and {_explained(narrower)} says more."
        if judged.verdict == "agrees":
            return f"{named} fits the text."
        if judged.verdict == "conflicts":
            return f"The text gives almost no support to {named}. {_reading(answer)}"
        if answer.warnings:
            return f"{named} cannot be judged. {answer.warnings[0].message}"
        return f"The text neither bears out nor rules out {named}. {_reading(answer)}"

    def _correction(self, finding: Finding, record: Document, chances: Floats | None) -> Correction | None:
        """Only accepted suggestions are added. No shelf mark, and no code that may be right, is removed."""
        accepted = [each for each in finding.answer.subjects if each.accepted]
        add = _qualified(map(_code, accepted), finding.answer)
        faulty = [each for each in finding.existing if self._is_faulty(each, accepted, chances)]
        remove = tuple(each.code.id for each in faulty)
        agreeing = [each.code for each in finding.existing if each.verdict == "agrees"]
        if self.scheme != self.codes.answered_scheme:
            return self._in_thema(finding, record, add, remove)
        if finding.verdict == "missing":
            return Correction(add) if add else None
        is_shelf_mark = self.codes.notation and self.codes.notation.is_shelf_mark
        if finding.verdict == "agrees" or not remove or is_shelf_mark:
            return None
        add = (agreeing[0].id,) if agreeing else add
        return Correction(add, remove) if add else None

    def _in_thema(
        self, finding: Finding, record: Document, accepted: tuple[str, ...], faulty: tuple[str, ...]
    ) -> Correction | None:
        """A record with BIC alone gains Thema: the twins of its codes that fit, or else our suggestions."""
        if stated_codes(record, "thema") or finding.verdict == "unsure":
            return None
        if finding.verdict == "conflicts" and not faulty:
            return None
        twins = [
            each.code.judged_as
            for each in finding.existing
            if each.verdict == "agrees" or (each.verdict == "too_general" and each.code.id not in faulty)
            if each.code.judged_as and len(each.code.judged_as) > 1
        ]
        add = _qualified(twins, finding.answer) or accepted
        wrong = {each.code.id for each in finding.existing if each.verdict != "too_general"}
        return Correction(add, tuple(each for each in faulty if each in wrong)) if add else None

    def _is_faulty(self, judged: JudgedCode, accepted: Sequence[Answer], chances: Floats | None) -> bool:
        """Whether the code is surely malformed, wrong, or outdone by our main subject."""
        if judged.verdict == "too_general" and accepted and chances is not None:
            return self._lies_below(accepted[0], judged.code) and self._leads(
                accepted[0], judged.code, chances
            )
        return judged.code.is_malformed or (judged.verdict == "conflicts" and _reaches(judged, _SURE))


def _without_labels(classifier: Classifier) -> Classifier:
    scorer = classifier.scorer
    if not isinstance(scorer, Blend) or not scorer.supervised:
        return classifier
    untaught = replace(scorer, supervised=None)
    return Classifier(
        classifier.method,
        classifier.hierarchy,
        classifier.reader,
        untaught,
        classifier.origins,
        classifier.detail_settings,
    )


def _size(book: Document) -> int:
    return sum(len(passage.text) for passage in book.passages())


def _chance_of_mistake(branch: Branch, chances: Floats) -> float:
    """That a code of this branch is wrong, by Bayes' rule."""
    by_mistake = _WRONG_CODES * min(branch.part, _LARGEST_PART)
    return by_mistake / (by_mistake + (1 - _WRONG_CODES) * float(chances[branch.members].sum()))


def _reaches(judged: JudgedCode, confidence: float) -> bool:
    return (judged.confidence or 0) >= confidence


def _together(judged: list[JudgedCode]) -> list[JudgedCode]:
    """Allows for a book's lesser topics, which its blurb may not show.

    Beside a code that may be right, only the main code or one for a kind of book conflicts, and clearly.
    """
    if all(each.verdict in ("conflicts", "invalid") for each in judged):
        return judged
    return [
        JudgedCode(each.code, "unsure")
        if each.verdict == "conflicts"
        and not (_reaches(each, _CLEAR) and (not place or each.code.names_kind))
        else each
        for place, each in enumerate(judged)
    ]


def _deciding(judged: list[JudgedCode]) -> JudgedCode:
    """The code whose verdict is the book's."""
    order = ("conflicts", "invalid", "agrees", "too_general", "unsure")
    return min(judged, key=lambda each: order.index(each.verdict))


def _code(subject: Answer) -> str:
    return subject.notation or subject.id


def _qualified(codes: Iterable[str], answer: Classification) -> tuple[str, ...]:
    """The codes, if there are any, and then Thema's qualifiers, which some of them demand."""
    distinct = tuple(dict.fromkeys(codes))
    return distinct and (*distinct, *(each.id for each in answer.qualifiers or ()))


def _explained(subject: Answer) -> str:
    terms = ", ".join(f"“{each.term}”" for each in subject.evidence.terms[:_TERMS_NAMED])
    return f"{_code(subject)} ({subject.label}{f', by {terms}' if terms else ''})"


def _reading(answer: Classification) -> str:
    if not answer.subjects:
        return "The book has no words that say what it is about."
    return f"It reads as {_explained(answer.subjects[0])}."
