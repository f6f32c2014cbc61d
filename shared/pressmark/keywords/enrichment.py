"""Proposes the terms that a subject's books use and the vocabulary lacks.

Each book is placed under a subject (see `placing`), and counts in the branch of each of that subject's
parents. A term is a candidate for a subject if the vocabulary has it nowhere, and its books fall in the
subject's branch clearly more often than chance. Candidates are ranked by books * specificity ** 2.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.keywords.accepting import subject_number
from pressmark.keywords.counts import Matrix, Rows, document_frequencies, examples, term_counts
from pressmark.keywords.placing import NOWHERE, Placements, place, settle
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.subjects.vocabulary.terms import vocabulary_terms
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags, count_terms

MAX_PROPOSALS = 1_000
_PROGRESS_EVERY = 256
_DEVIATIONS = 3
"""A term must be in a branch this many binomial standard deviations more often than chance would have it."""


@dataclass(frozen=True)
class EnrichmentOptions:
    subject: str | None = None
    """The one subject to propose terms for; None for the whole vocabulary."""
    limit: int = 50
    """For each subject."""
    min_books: int = 3
    min_specificity: float = 0.3

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_PROPOSALS:
            raise InputError(f"limit must be from 1 to {MAX_PROPOSALS:,}.", field="limit")
        if self.min_books < 1:
            raise InputError("min_books must be at least 1.", field="min_books")
        if not 0 <= self.min_specificity <= 1:
            raise InputError("min_specificity must be from 0 to 1.", field="min_specificity")


@dataclass(frozen=True)
class Proposal:
    subject: str
    label: str
    term: str
    """As people write it."""
    score: float
    books: int
    """The books of the subject's branch that hold the term."""
    other_books: int
    subject_books: int
    """All the books of the branch."""
    specificity: float
    """0 if the term's books are in the branch as often as any book is, 1 if all of them are."""
    examples: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "examples": list(self.examples)}


_DEFAULTS = EnrichmentOptions()


def propose_terms(
    classifier: Classifier,
    books: Iterable[Document],
    options: EnrichmentOptions = _DEFAULTS,
    progress: Callable[[int], None] | None = None,
) -> list[Proposal]:
    """Best first. It reads the books once, and none of their labels. `progress` gets the number read."""
    vocabulary, analyser = classifier.vocabulary, classifier.reader.analyser
    if options.subject is not None:
        subject_number(vocabulary, options.subject, "subject")
    subjects, confidences = array("q"), array("d")

    def classified() -> Iterator[Document]:
        for book in classifier.score(books):
            subject, confidence = place(classifier, book)
            subjects.append(subject)
            confidences.append(confidence)
            yield book.document
            if progress and len(subjects) % _PROGRESS_EVERY == 0:
                progress(len(subjects))

    bags = count_terms(classified(), analyser, min_documents=options.min_books)
    placements = Placements(np.array(subjects, np.intp), np.array(confidences))
    return _proposals(bags, placements, vocabulary, analyser, options)


def _proposals(
    bags: Bags, placements: Placements, vocabulary: Vocabulary, analyser: Analyser, options: EnrichmentOptions
) -> list[Proposal]:
    # The surest books come first, to be the examples.
    rows = np.argsort(-placements.confidences, kind="stable")
    rows = rows[placements.subjects[rows] != NOWHERE]
    if not len(rows) or not len(bags.dictionary):
        return []
    counts = term_counts(bags)
    holds = counts[rows]
    holds.data[:] = 1
    members = _branch_members(vocabulary, settle(counts, placements, vocabulary)[rows].tolist())
    known = vocabulary_terms(vocabulary, analyser)

    subjects, terms, books, specificity = _candidates(members, holds, options)
    fresh = np.array([term not in known for term in bags.dictionary.terms], bool)[terms]
    fresh &= _brings_no_stray_word(bags, subjects, terms, known)
    if options.subject is None:
        chosen = _deepest(np.flatnonzero(fresh), np.array(vocabulary.depths)[subjects], terms, specificity)
    else:
        chosen = np.flatnonzero(fresh & (subjects == vocabulary.index[options.subject]))

    # About how many books the term would draw to the right branch, beyond chance.
    scores = books * specificity**2
    best: dict[int, list[int]] = {}
    for candidate in chosen[np.lexsort((terms[chosen], -scores[chosen]))]:
        if len(listed := best.setdefault(int(subjects[candidate]), [])) < options.limit:
            listed.append(candidate)

    found, everywhere = [], document_frequencies(holds)
    for number, listed in best.items():
        subject, branch = vocabulary.subjects[number], rows[members[[number]].indices]
        for candidate, ids in zip(listed, examples(bags, counts, branch, terms[listed]), strict=True):
            found.append(
                Proposal(
                    subject=subject.id,
                    label=subject.label,
                    term=bags.dictionary.written[terms[candidate]],
                    score=round(float(scores[candidate]), 4),
                    books=int(books[candidate]),
                    other_books=int(everywhere[terms[candidate]] - books[candidate]),
                    subject_books=len(branch),
                    specificity=round(float(specificity[candidate]), 4),
                    examples=ids,
                )
            )
    return sorted(found, key=lambda proposal: -proposal.score)


def _branch_members(vocabulary: Vocabulary, main_subjects: list[int]) -> Matrix:
    """[subject, book]: 1 where the book's main subject is that one or lies under it, by any parent."""
    above: dict[int, set[int]] = {}
    for subject in set(main_subjects):
        above[subject], level = set(), {subject}
        while level:
            above[subject] |= level
            level = {parent for each in level for parent in vocabulary.parents[each]} - above[subject]
    offsets = np.cumsum([0, *(len(above[subject]) for subject in main_subjects)])
    branches = np.array([each for subject in main_subjects for each in above[subject]])
    shape = len(main_subjects), len(vocabulary)
    return csr_array((np.ones(len(branches), np.float32), branches, offsets), shape=shape).T.tocsr()


def _candidates(members: Matrix, holds: Matrix, options: EnrichmentOptions) -> tuple[Rows, Rows, Any, Any]:
    """The pairs of subject and term that pass the limits, with their books and specificity."""
    table = (members @ holds).tocoo()
    enough = table.data >= options.min_books
    subjects, terms, books = table.row[enough], table.col[enough], table.data[enough].astype(float)
    chance = (np.diff(members.indptr) / holds.shape[0])[subjects]
    holders = document_frequencies(holds)[terms]
    no_accident = books - holders * chance > _DEVIATIONS * np.sqrt(holders * chance * (1 - chance))
    # One more book, falling by chance, keeps three out of three from counting as certainty.
    share = (books + chance) / (holders + 1)
    specificity = (share - chance) / np.maximum(1 - chance, 1e-6)
    kept = no_accident & (specificity >= options.min_specificity)
    return subjects[kept].astype(np.intp), terms[kept].astype(np.intp), books[kept], specificity[kept]


def _brings_no_stray_word(bags: Bags, subjects: Rows, terms: Rows, known: set[str]) -> Any:
    """Accepting a biword adds its words too. Each must be known already, or suit the subject by itself."""
    dictionary = bags.dictionary
    pairs = list(zip(subjects.tolist(), terms.tolist(), strict=True))
    suitable = set(pairs)
    return np.array(
        [
            all(
                word in known or word not in dictionary.index or (subject, dictionary.index[word]) in suitable
                for word in dictionary.terms[term].split(" ")
            )
            for subject, term in pairs
        ],
        bool,
    )


def _deepest(candidates: Rows, depths: Rows, terms: Rows, specificity: Any) -> Rows:
    """A term is proposed once, for the narrowest subject that it suits."""
    ordered = candidates[np.lexsort((-specificity[candidates], -depths[candidates]))]
    return ordered[np.unique(terms[ordered], return_index=True)[1]]
