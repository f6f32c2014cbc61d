"""A vocabulary's own words, as terms."""

from collections.abc import Iterator

from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.text.analyser import Analyser
from pressmark.text.words import WORD, spelling


def names(subject: Subject, language: str) -> Iterator[str]:
    """The subject's label, and its label in this language if that is another."""
    yield subject.label
    for tag, label in subject.labels.items():
        if tag.replace("_", "-").partition("-")[0] == language and label != subject.label:
            yield label


def subject_texts(subject: Subject, language: str) -> tuple[str, ...]:
    """A label counts as one of the subject's terms."""
    return *names(subject, language), *subject.terms


def vocabulary_terms(vocabulary: Vocabulary, analyser: Analyser) -> set[str]:
    texts = (text for subject in vocabulary.subjects for text in subject_texts(subject, analyser.language))
    return {term for text in texts for term in analyser.terms(text, "label")}


def spellings(text: str, analyser: Analyser) -> list[str]:
    lexicon = analyser.lexicon
    return [
        spelling(stem, lexicon.fold(run[start:end]))
        for run in text.split()
        for kind, stem, start, end in lexicon.pieces[run]
        if kind == WORD
    ]
