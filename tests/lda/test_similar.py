import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.fold_in import fold_in
from pressmark.lda.inspection.similar import similar_books, similar_to
from pressmark.lda.training import train
from tests.lda.corpora import ANALYSER, bags_of, books_of, settings_for, through_a_file


def test_the_true_nearest_are_found_in_a_mapped_file(wide, tmp_path):
    documents = TrainedDocuments.from_artefact(
        through_a_file(wide.documents.to_artefact(), tmp_path / "books")
    )
    theta = documents.theta().astype(float)
    for query in fold_in(wide.model, books_of(documents)[:30]):
        distances = jensenshannon(theta, query[None].astype(float), base=2, axis=1)
        found = similar_books(documents, query)
        assert [book.distance for book in found] == pytest.approx(np.sort(distances)[:10], abs=1e-4)
        assert [book.distance for book in found] == pytest.approx(
            [distances[documents.rows[b.id]] for b in found], abs=1e-4
        )


def test_a_book_is_not_like_itself_or_like_an_empty_one():
    documents = train(bags_of([[0, 0, 1], [], [0, 0, 1], [2, 3, 3]]), ANALYSER, settings_for(2)).documents
    assert [book.id for book in similar_to(documents, "book-0", limit=1_000)] == ["book-2", "book-3"]
    assert similar_to(documents, "book-1") == []
    with pytest.raises(KeyError):
        similar_to(documents, "book-9")


def test_a_mixture_of_another_length_is_refused(trained):
    with pytest.raises(ValueError, match="each topic"):
        similar_books(trained.documents, np.full(2, 0.5))
