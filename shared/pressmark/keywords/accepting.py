"""Accepted terms make a new vocabulary."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.subjects.vocabulary.terms import vocabulary_terms
from pressmark.text.analyser import Analyser

MAX_TERM_LENGTH = 200


def with_terms(vocabulary: Vocabulary, accepted: Iterable[tuple[str, str]], analyser: Analyser) -> Vocabulary:
    """A new vocabulary with these (subject id, term) pairs added, but for those that it has already."""
    added: dict[int, dict[str, str]] = {}
    for subject_id, typed in accepted:
        term = " ".join(typed.split())
        if len(term) > MAX_TERM_LENGTH or ";" in term or not analyser.terms(term, "label"):
            raise InputError(
                f"{term[:50]!r} cannot be a term. A term has a word that is no stop word or number, "
                f"no semicolon, and at most {MAX_TERM_LENGTH} characters.",
                field="terms",
            )
        number = subject_number(vocabulary, subject_id, "terms")
        added.setdefault(number, {}).setdefault(term.casefold(), term)

    subjects = list(vocabulary.subjects)
    for number, terms in added.items():
        subject = subjects[number]
        own = {text.casefold() for text in (subject.label, *subject.terms)}
        new = tuple(term for folded, term in terms.items() if folded not in own)
        subjects[number] = replace(subject, terms=subject.terms + new)
    return vocabulary.with_subjects(subjects)


def coverage_change(
    books: Iterable[Document], before: Vocabulary, after: Vocabulary, analyser: Analyser
) -> dict[str, Any]:
    """The share of the books' tokens that each vocabulary knows, and the books of which it knows none."""
    known = {"before": vocabulary_terms(before, analyser), "after": vocabulary_terms(after, analyser)}
    tokens: Counter[str] = Counter()
    uncovered: Counter[str] = Counter()
    total = gained = count = 0
    for book in books:
        terms = analyser.document_terms(book)
        hits = {name: sum(map(vocabulary.__contains__, terms)) for name, vocabulary in known.items()}
        tokens.update(hits)
        uncovered.update(name for name in known if not hits[name])
        total, gained, count = total + len(terms), gained + (hits["after"] > hits["before"]), count + 1
    sides = {
        name: {"coverage": tokens[name] / max(total, 1), "uncovered_books": uncovered[name]} for name in known
    }
    return {"books": count, "tokens": total, "books_better_covered": gained, **sides}


def subject_number(vocabulary: Vocabulary, subject: str, field: str) -> int:
    if subject not in vocabulary.index:
        raise InputError(
            f"The vocabulary has no subject {subject[:100]!r}. Give a subject's id.", field=field
        )
    return vocabulary.index[subject]
