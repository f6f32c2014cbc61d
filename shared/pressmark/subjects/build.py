"""Building a classifier from a vocabulary and whatever else there is."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers import METHODS
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.hierarchy import Hierarchy
from pressmark.subjects.paper import TermsScorer, TopicsScorer
from pressmark.subjects.reading import Reader
from pressmark.subjects.vocabulary import Vocabulary
from pressmark.text.analyser import Analyser

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel


def build_classifier(
    vocabulary: Vocabulary,
    *,
    method: str = "blend",
    model: "TopicModel | None" = None,
    books: Iterable[Document] | None = None,
    labelled: Iterable[Document] | None = None,
    scheme: str | None = None,
    language: str | None = None,
    encoder: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Classifier, dict[str, Any]]:
    if method not in METHODS:
        raise InputError(f"method is {method!r}. Choose one of {', '.join(METHODS)}.", field="method")
    hierarchy = Hierarchy(vocabulary)
    analyser = model.analyser if model else Analyser(language or vocabulary.language)
    by_terms = TermsScorer.build(hierarchy, analyser)
    if method == "topics":
        if model is None:
            raise InputError("The method 'topics' needs a model.", field="model")
        classifier = Classifier(
            method,
            hierarchy,
            Reader(analyser, model),
            TopicsScorer.build(hierarchy, model),
            by_terms.lexicon,
            {},
        )
    else:
        classifier = Classifier(method, hierarchy, Reader(analyser), by_terms, by_terms.lexicon, {})
    report = {
        "method": method,
        "language": analyser.language,
        "subjects": len(vocabulary),
        "terms": len(by_terms.lexicon),
        "books": 0,
        "encoder": None,
        "labels": None,
        "warnings": [],
    }
    return classifier, report
