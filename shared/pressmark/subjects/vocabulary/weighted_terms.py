"""A vocabulary's words as weighted terms, for `blend`."""

import re
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from pressmark.subjects.arrays.lexicon import Lexicon, TermRows
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.subjects.vocabulary.terms import names, spellings
from pressmark.text.analyser import Analyser
from pressmark.text.words import SPELT

_ELSEWHERE = re.compile(
    r"\b(?:see also|see|do not use|prefer|not for|use with|use in|excludes?)\b", re.IGNORECASE
)
_INSTRUCTION = re.compile(r"\b(?:use for|use all|class here|codes?|works|books|titles)\b", re.IGNORECASE)


def weigh_subjects(
    vocabulary: Vocabulary, analyser: Analyser, parameters: Parameters
) -> tuple[Lexicon, sparse.csr_array]:
    """[subject, term].

    A word's spelling is a term too where the vocabulary spells its stem in several ways.
    """
    rows = TermRows()
    for subject in vocabulary.subjects:
        weights: dict[str, float] = {}
        for term, weight in _weighted_terms(subject, analyser, parameters):
            weights[term] = weights.get(term, 0.0) + weight
        rows.add(weights)
    lexicon, matrix = rows.finish()
    terms = list(lexicon.index)
    spelt: dict[str, list[int]] = {}
    for number, term in enumerate(terms):
        if SPELT in term:
            spelt.setdefault(term.partition(SPELT)[0], []).append(number)
    kept = np.ones(len(terms), bool)
    kept[[numbers[0] for numbers in spelt.values() if len(numbers) == 1]] = False
    return Lexicon(terms[number] for number in np.flatnonzero(kept)), matrix[:, kept]


def _weighted_terms(
    subject: Subject, analyser: Analyser, parameters: Parameters
) -> Iterator[tuple[str, float]]:
    texts = [
        (name, parameters.label_weight, parameters.label_weight) for name in names(subject, analyser.language)
    ]
    texts += [(term, 1.0, parameters.word_of_phrase_weight) for term in subject.terms]
    for text, whole, part in texts:
        terms = analyser.terms(text, "label")
        word = whole if len(terms) == 1 else part
        yield from ((term, whole if " " in term else word) for term in terms)
        yield from ((spelt, parameters.spelling_weight * word) for spelt in spellings(text, analyser))
    if subject.note:
        # What follows "See also" or "DO NOT USE" in a scope note is about other subjects.
        scope = _ELSEWHERE.split(subject.note)[0]
        yield from (
            (term, parameters.note_weight) for term in analyser.terms(_INSTRUCTION.sub(".", scope), "label")
        )
