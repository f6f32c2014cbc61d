"""Building a classifier from a vocabulary and whatever else there is."""

from array import array
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import METHODS
from pressmark.subjects.blend import BlendScorer
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.encoder import fetch_encoder
from pressmark.subjects.fingerprints import as_array, fingerprints
from pressmark.subjects.paper import TermsScorer, TopicsScorer
from pressmark.subjects.reading import SWEEPS, Reader
from pressmark.subjects.rows import Lexicon
from pressmark.subjects.scoring import Scorer
from pressmark.subjects.unlabelled import build_unlabelled
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.labels import LabelReader
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.subjects.vocabulary.terms import vocabulary_terms
from pressmark.text.analyser import Analyser

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

_STEPS = 1000
_CALLS_PER_REPORT = 200
_WELL_CALIBRATED = 300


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
    """`books` are those that the model was trained on: an evaluation can then say that it has met them.

    `labelled` books have labels of `scheme`. Both are read once. `progress` may raise to cancel.
    """
    _check(method, model, labelled is not None, scheme, encoder)
    hierarchy = Hierarchy(vocabulary)
    analyser = _analyser(vocabulary, model, language)
    reader = Reader(
        analyser,
        None if method == "terms" else model,
        fetch_encoder(encoder) if encoder else None,
        SWEEPS.get(method),
    )
    known = Lexicon(sorted(vocabulary_terms(vocabulary, analyser)))
    if not len(known) and labelled is None and not encoder:
        raise InputError(
            "No label or term of the vocabulary holds a word that can be matched.", field="vocabulary"
        )
    pace = _Progress(progress)
    seen = {"unlabelled": array("Q"), "labelled": array("Q")}
    book_count = 0
    for book in books if books and reader.model else ():
        book_count += 1
        seen["unlabelled"].extend(fingerprints(book))
        pace.stage(0, 0)(0)

    labels = None
    scorer: Scorer
    if method == "terms":
        scorer = TermsScorer.build(hierarchy, analyser)
    elif method == "topics" and model:
        scorer = TopicsScorer.build(hierarchy, model)
    else:
        scorer = build_unlabelled(hierarchy, reader, pace.stage(0, 1 if labelled is None else 0.2))
        if labelled is not None and scheme:
            scorer, labels = _learn(scorer, reader, labelled, scheme, seen["labelled"], pace)
    if progress:
        progress(_STEPS, _STEPS)
    prints = {kind: as_array(found) for kind, found in seen.items()}
    report = {
        "method": method,
        "language": analyser.language,
        "subjects": len(vocabulary),
        "terms": len(known),
        "books": book_count,
        "encoder": encoder,
        "labels": labels,
        "warnings": _warnings(vocabulary, analyser, labels),
    }
    return Classifier(method, hierarchy, reader, scorer, known, prints), report


def _check(
    method: str, model: "TopicModel | None", labelled: bool, scheme: str | None, encoder: str | None
) -> None:
    if method not in METHODS:
        raise InputError(f"method is {method!r}. Choose one of {', '.join(METHODS)}.", field="method")
    if method == "topics" and model is None:
        raise InputError("The method 'topics' needs a model.", field="model")
    for field, given in (("labels", labelled), ("encoder", encoder)):
        if given and method != "blend":
            raise InputError(f"The method {method!r} takes no {field}. Use the method 'blend'.", field=field)
    if labelled and not scheme:
        raise InputError("Name the scheme that the books' labels stand under.", field="labels")


def _analyser(vocabulary: Vocabulary, model: "TopicModel | None", language: str | None) -> Analyser:
    if model is None:
        return Analyser(language or vocabulary.language)
    if language and Analyser(language).language != model.analyser.language:
        return Analyser(language)
    return model.analyser


def _learn(
    scorer: BlendScorer,
    reader: Reader,
    documents: Iterable[Document],
    scheme: str,
    prints: "array[int]",
    pace: "_Progress",
) -> tuple[BlendScorer, dict[str, Any]]:
    from pressmark.subjects.examples import Examples  # brings the optimiser, which nothing else needs
    from pressmark.subjects.learning import learn

    labels = LabelReader(scorer.hierarchy.vocabulary, scheme)
    examples, tick = Examples(scorer, reader), pace.stage(0.2, 0.6)
    # The number of books is not known until they have been read.
    examples.read(documents, labels, lambda: tick(labels.books / (labels.books + 5000)))
    prints.extend(examples.fingerprints)
    scorer, report = learn(*examples.finish(), pace.stage(0.6, 0.98))
    return scorer, {**labels.report(), **report}


def _warnings(vocabulary: Vocabulary, analyser: Analyser, labels: dict[str, Any] | None) -> list[str]:
    warnings = []
    translated = any(analyser.language in subject.labels for subject in vocabulary.subjects)
    if Analyser(vocabulary.language).language != analyser.language and not translated:
        warnings.append(
            f"The vocabulary's language is {vocabulary.language!r} and the books' is {analyser.language!r}, "
            f"so few of its words will match. Give it a column label_{analyser.language}."
        )
    if labels and labels["unknown_labels"]:
        commonest = ", ".join(f"{each['label']!r} ({each['books']:,})" for each in labels["unknown"][:5])
        warnings.append(
            f"{labels['unknown_labels']:,} labels are not in the vocabulary and were skipped: {commonest}."
        )
    if labels and labels["held_out"] < _WELL_CALIBRATED:
        warnings.append(f"Confidence was calibrated on only {labels['held_out']:,} books, so it is rough.")
    return warnings


class _Progress:
    """Reports each step once, and now and then within a long step, so that a build can be cancelled."""

    def __init__(self, report: Callable[[int, int], None] | None) -> None:
        self._report, self._done, self._calls = report, -1, 0

    def stage(self, start: float, end: float) -> Callable[[float], None]:
        def tick(part: float) -> None:
            self._calls += 1
            done = max(self._done, int(_STEPS * (start + part * (end - start))))
            if self._report and (done > self._done or self._calls % _CALLS_PER_REPORT == 0):
                self._done = done
                self._report(done, _STEPS)

        return tick
