"""What the encoder is given of a book, and of a subject."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pressmark.document import Document
from pressmark.subjects.encoders.encoder import MAX_CHARACTERS, Encodes, unit
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.vocabulary.model import Vocabulary

_ANCESTORS = 2
_TERMS_PER_TEXT, _MAX_TEXTS = 20, 16
_BLANK_LINE = re.compile(r"\n\s*\n")


def book_vectors(encoder: Encodes, books: Sequence[Document], parameters: Parameters) -> NDArray[np.float32]:
    return _sums(encoder, [_book_texts(book, parameters) for book in books])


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


def _book_texts(book: Document, parameters: Parameters) -> list[str]:
    title = ": ".join(filter(None, (book.title, book.subtitle)))
    if parameters.title_apart:
        rest = (each.text for each in book.passages() if each.field not in ("title", "subtitle"))
        return list(dict.fromkeys(filter(None, (title, _joined([title, *rest])))))
    if book.text and not book.description:
        passages = passages_of(book.text, parameters.encoded_passages)
        if len(passages) > 1:
            return [_joined([title, book.series, *book.keywords, *book.toc]) or passages[0], *passages]
    return [_joined([title, book.series, *book.keywords, book.description, *book.toc, book.text])]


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
