"""A book's neighbours among the books that a model learnt from."""

from typing import Any

from pressmark.document import Document
from pressmark.lda.fold_in import embed
from pressmark.lda.inspection.similar import SimilarBook, similar_books, similar_to
from pressmark.lda.model import TopicModel
from pressmark.runtime.errors import NotFoundError
from pressmark_embedding.store import Books


def to_stored(books: Books, book: str, limit: int) -> dict[str, Any]:
    documents = books.documents
    if book not in documents.rows:
        raise NotFoundError(
            f"The model learnt from no book {book!r}. Send the book as `document`, or update the model.",
            field="id",
        )
    return _answer(
        books, bool(documents.lengths[documents.rows[book]]), similar_to(documents, book, limit=limit)
    )


def to_new(model: TopicModel, books: Books, book: Document, limit: int) -> dict[str, Any]:
    theta = embed(model, [book])[0].topics
    if theta is None:
        return _answer(books, False, [])
    return _answer(books, True, similar_books(books.documents, theta, limit=limit, without=book.id))


def _answer(books: Books, has_evidence: bool, found: list[SimilarBook]) -> dict[str, Any]:
    rows = books.documents.rows
    return {
        "status": "ok" if has_evidence else "no_evidence",
        "books": [
            {"id": each.id, "title": books.titles[rows[each.id]], "distance": each.distance} for each in found
        ],
    }
