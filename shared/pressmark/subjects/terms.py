"""A vocabulary's own words, as terms."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from pressmark.subjects.vocabulary import Subject, Vocabulary
from pressmark.text.analyser import Analyser
from pressmark.text.words import WORD, Lexicon, Memo

SPELT = "="
"""Joins a stem and one spelling of it. No term of the analyser holds this sign."""


def names(subject: Subject, language: str) -> Iterator[str]:
    """The subject's label, and its label in this language if that is another."""
    yield subject.label
    for tag, label in subject.labels.items():
        if tag.replace("_", "-").partition("-")[0] == language and label != subject.label:
            yield label


def subject_terms(subject: Subject, analyser: Analyser) -> list[str]:
    """With repeats. A label counts as one of the subject's terms."""
    texts = (*names(subject, analyser.language), *subject.terms)
    return [term for text in texts for term in analyser.terms(text, "label")]


def vocabulary_terms(vocabulary: Vocabulary, analyser: Analyser) -> set[str]:
    return {term for subject in vocabulary.subjects for term in subject_terms(subject, analyser)}


def spellings(text: str, analyser: Analyser) -> list[tuple[str, str]]:
    """Each word's stem, and a term for its spelling: "animals" and "animation" share only a stem."""
    spell = _speller(analyser.lexicon)
    return list(chain.from_iterable(map(spell.__getitem__, text.split())))


@lru_cache(maxsize=8)
def _speller(lexicon: Lexicon) -> Memo[tuple[tuple[str, str], ...]]:
    def spell(run: str) -> tuple[tuple[str, str], ...]:
        words = ((stem, lexicon.fold(run[a:b])) for kind, stem, a, b in lexicon.pieces[run] if kind == WORD)
        return tuple((stem, stem + SPELT + _singular(word)) for stem, word in words)

    return Memo(spell)


def _singular(word: str) -> str:
    """Crude, which is enough: it only has to give one key to a word and its plural."""
    word = word.removesuffix("'s")
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s").removesuffix("e")
