"""Tying a vocabulary's subjects to the concepts: by words, by vectors and, in a known scheme, by code."""

import re
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.subjects.arrays.dense import softmax
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.facets import FACETS
from pressmark.subjects.general.data import NAME, general_vocabulary
from pressmark.subjects.general.training import Knowledge
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.views.encoder import centred
from pressmark.subjects.views.view import Linking, Wording
from pressmark.subjects.vocabulary.crosswalks import broader_codes, mapped_schemes
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.keys import keys_of

_SUBJECTS_AT_ONCE = 1000
_CONCEPTS_OF_SUBJECT, _SUBJECTS_OF_CONCEPT = 16, 32
_CONTEXT = 0.3
"""The weight of a parent's words in reading a subject: "General" under "Optics" is about optics."""
_MOST_CODES = 0.85
"""A vocabulary that has this part of `general`'s codes in a scheme is that scheme.

BIC has far less of Thema's.
"""
_BISAC = re.compile(r"[A-Z]{3}\d{6}")


def known_scheme(vocabulary: Vocabulary) -> str | None:
    """The scheme that the vocabulary is, if `general` has codes in it, or `general` itself."""
    general = general_vocabulary()
    if vocabulary.scheme:
        return vocabulary.scheme if vocabulary.scheme in mapped_schemes(general) else None
    codes = _by_code(vocabulary)
    assignable = [subject.notation or subject.id for subject in vocabulary.subjects if subject.assignable]
    sections = {subject.mappings["bisac"][0][:3] for subject in general.subjects}
    if sum(bool(_BISAC.fullmatch(code)) and code[:3] in sections for code in assignable) > _MOST_CODES * len(
        assignable
    ):
        return "bisac"
    for scheme in (NAME, *mapped_schemes(general)):
        # Any table may number its rows, so DDC is known only by name.
        if scheme != "ddc" and len((ours := set(_codes(scheme))) & codes.keys()) >= _MOST_CODES * len(ours):
            return scheme
    return None


def link(
    knowledge: Knowledge,
    hierarchy: Hierarchy,
    wording: Wording,
    vectors: Floats | None,
    scheme: str | None,
    tick: Callable[[], None],
) -> Linking:
    """Mixtures and links are softmaxes of one likeness, over the concepts and over the subjects."""
    concepts = knowledge.general.ranker.shape
    mixtures, nearest, likeness = (
        [],
        np.empty((0, concepts.size), np.intp),
        np.empty((0, concepts.size), np.float32),
    )
    for first, odds in _likeness(knowledge, hierarchy, wording, vectors, scheme):
        tick()
        mixtures.append(Rows.greatest(softmax(odds), _CONCEPTS_OF_SUBJECT).to_scipy())
        subjects = np.broadcast_to(np.arange(first, first + len(odds))[:, None], odds.shape)
        nearest, likeness = np.concatenate([nearest, subjects]), np.concatenate([likeness, odds])
        if len(likeness) > _SUBJECTS_OF_CONCEPT:
            kept = np.argpartition(-likeness, _SUBJECTS_OF_CONCEPT, axis=0)[:_SUBJECTS_OF_CONCEPT]
            nearest, likeness = np.take_along_axis(nearest, kept, 0), np.take_along_axis(likeness, kept, 0)
    offsets = np.arange(concepts.size + 1) * len(nearest)
    links = sparse.csr_array(
        (softmax(likeness.T).ravel(), nearest.T.ravel(), offsets), (concepts.size, hierarchy.size)
    )
    return Linking(concepts, sparse.vstack(mixtures, format="csr"), links, scheme is not None)


def subject_facets(
    hierarchy: Hierarchy, knowledge: Knowledge | None, linking: Linking | None
) -> dict[str, Floats]:
    """For each facet, [subject, class]: by the vocabulary's marks, and within them by the concepts."""
    found = {}
    for facet in FACETS:
        chances = facet.admitted(facet.marks(hierarchy.vocabulary))
        if knowledge and linking:
            classes = linking.mixtures @ knowledge.general.classes[facet.name]
            if not linking.by_codes:
                # "Scandinavian" says little by itself, and much under "Novels".
                branches = _summing_to_one(hierarchy.branches @ classes)
                classes = hierarchy.shape.path_means(np.ascontiguousarray(branches.T)).T ** 2
            chances = chances * (classes + 1e-6)
        found[facet.name] = _summing_to_one(chances)
    return found


def _likeness(
    knowledge: Knowledge, hierarchy: Hierarchy, wording: Wording, vectors: Floats | None, scheme: str | None
) -> Iterator[tuple[int, Floats]]:
    """Log-odds [subject, concept], for some subjects at a time, with the number of the first."""
    general = knowledge.general
    weights = general.parameters.likeness
    words = general.words
    children, parents, parts = hierarchy.links
    above = sparse.csr_array((_CONTEXT * parts, (children, parents)), (hierarchy.size,) * 2)
    texts = (2 * (wording.weights + above @ (wording.weights + above @ wording.weights))).log1p()
    numbers = words.lexicon.table.find(keys_of(list(wording.lexicon.index))) if words else None
    vectors = None if vectors is None else centred(vectors, knowledge.mean_book)
    by_codes = _CodeLikeness(hierarchy, scheme, general.parameters) if scheme else None
    for first in range(0, hierarchy.size, _SUBJECTS_AT_ONCE):
        some = slice(first, min(hierarchy.size, first + _SUBJECTS_AT_ONCE))
        odds = np.zeros((some.stop - first, general.ranker.shape.size), np.float32)
        if words and numbers is not None:
            terms = Rows.of(texts[some])
            feature = words.score_terms(terms._replace(columns=numbers[terms.columns])).features["any words"]
            odds += (
                weights["words" if vectors is not None else "words alone"]
                * np.reshape(feature.scale, (-1, 1))
                * feature.values
            )
        if vectors is not None:
            odds += weights["encoder" if words else "encoder alone"] * vectors[some] @ knowledge.labels.T
        if by_codes:
            odds += by_codes.of(some)
        yield first, odds


class _CodeLikeness:
    def __init__(self, hierarchy: Hierarchy, scheme: str, parameters: Parameters) -> None:
        self._hierarchy, self._weights = hierarchy, parameters.likeness
        numbers = _by_code(hierarchy.vocabulary)
        found = (
            next((numbers[each] for each in (code, *broader_codes(scheme, code)) if each in numbers), -1)
            for code in _codes(scheme)
        )
        self._subjects: NDArray[np.intp] = np.fromiter(found, np.intp)
        """Each concept's subject, or -1."""

    def of(self, some: slice) -> Floats:
        weights, roots, is_found = self._weights, self._hierarchy.shape.roots, self._subjects >= 0
        is_below = self._hierarchy.branches[self._subjects][:, some].T.toarray()
        odds = weights["section"] * (roots[some, None] == roots[self._subjects]) + weights["below"] * is_below
        odds += weights["code"] * (np.arange(some.start, some.stop)[:, None] == self._subjects)
        return np.asarray(odds * is_found, np.float32)


def _codes(scheme: str) -> list[str]:
    """Each concept's code."""
    return [each.id if scheme == NAME else each.mappings[scheme][0] for each in general_vocabulary().subjects]


def _by_code(vocabulary: Vocabulary) -> dict[str, int]:
    noted = {
        subject.notation: number for number, subject in enumerate(vocabulary.subjects) if subject.notation
    }
    return noted | vocabulary.index


def _summing_to_one(matrix: Floats) -> Floats:
    return np.asarray(matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-30), np.float32)
