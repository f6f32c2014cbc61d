"""What the encoder is given of a book, and of a subject."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pressmark.document import Document
from pressmark.subjects.encoders.encoder import MAX_CHARACTERS, Encodes, unit
from pressmark.subjects.parameters import Parameters, Weights
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.function_words import STOP_WORDS

_ANCESTORS = 2
_TERMS_PER_TEXT, _MAX_TEXTS = 20, 16
_BLANK_LINE = re.compile(r"\n\s*\n")
_WORD = re.compile(r"[^\W\d_]{2,}")
_CONTENTS_WORDS = "chapter part introduction conclusion conclusions index references contents preface"
_SAYS_NOTHING = frozenset(f"{STOP_WORDS['en']} {_CONTENTS_WORDS}".split())


def book_vectors(
    encoder: Encodes, books: Sequence[Document], parameters: Parameters, shortens: bool
) -> NDArray[np.float32]:
    words = parameters.encoded_words if shortens else {}
    return _sums(encoder, [_book_texts(book, parameters, words) for book in books])


def subject_vectors(
    encoder: Encodes, vocabulary: Vocabulary, most_texts: int = _MAX_TEXTS
) -> NDArray[np.float32]:
    """From each subject's label, its ancestors' labels and its terms. Many terms make several texts."""
    texts = []
    for number, subject in enumerate(vocabulary.subjects):
        labels = [vocabulary.subjects[each].label for each in vocabulary.path(number)[::-1][: 1 + _ANCESTORS]]
        count = min(most_texts, max(1, -(-len(subject.terms) // _TERMS_PER_TEXT)))
        groups = (subject.terms[first::count][:_TERMS_PER_TEXT] for first in range(count))
        texts.append([", ".join([*labels, *group]) for group in groups])
    return _sums(encoder, texts)


def passages_of(text: str | None, most: int) -> list[str]:
    """Up to `most` passages of running text, spread over it. A blank line parts them."""
    passages = [each for each in _BLANK_LINE.split(text or "") if each.strip()]
    count = min(most, len(passages))
    return [
        passages[(2 * number + 1) * len(passages) // (2 * count)][:MAX_CHARACTERS] for number in range(count)
    ]


def _book_texts(book: Document, parameters: Parameters, words: Weights) -> list[str]:
    title = ": ".join(filter(None, (book.title, book.subtitle)))
    if parameters.title_apart:
        rest = (each.text for each in book.passages() if each.field not in ("title", "subtitle"))
        return list(dict.fromkeys(filter(None, (title, _joined([title, *rest])))))
    if book.text and not book.description:
        passages = passages_of(book.text, parameters.encoded_passages)
        if len(passages) > 1:
            return [_joined([title, book.series, *book.keywords, *book.toc]) or passages[0], *passages]
    record = _joined([title, book.series, *book.keywords, book.description, *book.toc, book.text])
    return [shortened(record, int(words["first"]), int(words["most"])) if words else record]


def shortened(text: str, first: int, most: int) -> str:
    """At most `most` words: the `first` as they stand, and then those that say something new."""
    words = text.split()
    if len(words) <= most:
        return text
    kept = words[:first]
    seen = set(_WORD.findall(" ".join(kept).lower()))
    for match in _WORD.finditer(" ".join(words[first:])):
        if len(kept) == most:
            break
        if (word := match[0].lower()) not in seen and word not in _SAYS_NOTHING:
            seen.add(word)
            kept.append(match[0])
    return " ".join(kept)


def _joined(texts: Iterable[str | None]) -> str:
    taken, length = [], 0
    for text in filter(None, texts):
        if length > MAX_CHARACTERS:
            break
        taken.append(text[:MAX_CHARACTERS])
        length += len(text)
    return ". ".join(taken)


def _sums(encoder: Encodes, texts: Sequence[Sequence[str]]) -> NDArray[np.float32]:
    """One unit vector for each list of texts."""
    lists = [each or [""] for each in texts]
    sizes = np.array([len(each) for each in lists])
    vectors = encoder.encode([text for each in lists for text in each])
    return unit(np.add.reduceat(vectors, np.cumsum(sizes) - sizes))
