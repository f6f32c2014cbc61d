"""A book's neighbours among the stored books that a model learnt from."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from pressmark.document import Document
from pressmark.lda.fold_in import embed
from pressmark.lda.inspection.similar import SimilarBook, similar_books, similar_to
from pressmark.lda.model import TopicModel
from pressmark.runtime.errors import NotFoundError
from pressmark.runtime.stored_books import best_stored, stored_titles
from pressmark_embedding.store import Books

_NO_EVIDENCE = {"status": "no_evidence", "books": []}


def to_stored(books: Books, book: str, limit: int) -> dict[str, Any]:
    documents = books.documents
    if book not in documents.rows:
        raise NotFoundError(
            f"The model learnt from no book {book!r}. Send the book as `document`, or update the model.",
            field="id",
        )
    if not stored_titles(books.corpus, [book]):
        raise NotFoundError(f"The book {book!r} has been deleted from {books.corpus!r}.", field="id")
    if not documents.lengths[documents.rows[book]]:
        return _NO_EVIDENCE
    return _answer(books, lambda size: similar_to(documents, book, limit=size), limit)


def to_new(model: TopicModel, books: Books, book: Document, limit: int) -> dict[str, Any]:
    theta = embed(model, [book])[0].topics
    if theta is None:
        return _NO_EVIDENCE
    return _answer(
        books, lambda size: similar_books(books.documents, theta, limit=size, without=book.id), limit
    )


def _answer(books: Books, nearest: Callable[[int], list[SimilarBook]], limit: int) -> dict[str, Any]:
    found = best_stored(books.corpus, lambda size: [asdict(each) for each in nearest(size)], limit)
    return {"status": "ok", "books": found}
