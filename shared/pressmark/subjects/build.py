"""Building a classifier from a vocabulary and whatever else there is."""

import random
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import METHODS
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.baselines import TermsScorer, TopicsScorer
from pressmark.subjects.blend import Blend
from pressmark.subjects.classifier import Classifier, Origins
from pressmark.subjects.encoders.encoder import Encoder
from pressmark.subjects.encoders.memo import VectorMemo
from pressmark.subjects.encoders.texts import subject_vectors
from pressmark.subjects.fingerprints import as_array, fingerprints
from pressmark.subjects.general import linking
from pressmark.subjects.general.data import NAME, general_vocabulary
from pressmark.subjects.general.training import Knowledge, knowledge_for, wording_for
from pressmark.subjects.learning.examples import Labelled, read_examples
from pressmark.subjects.parameters import Parameters, default_parameters
from pressmark.subjects.ranking.joining import Ranker
from pressmark.subjects.reading import Reader
from pressmark.subjects.reports.promotion import compare_versions
from pressmark.subjects.scores import Scorer
from pressmark.subjects.views import VIEWS
from pressmark.subjects.views.view import Sources, View
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.labels import LabelReader, without_hints
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.subjects.vocabulary.terms import vocabulary_terms
from pressmark.text.analyser import Analyser

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel
    from pressmark.subjects.learning.learn import Learnt

_STEPS = 1000
_CALLS_PER_REPORT = 20
SAMPLED_BOOKS = 1000
_WELL_CALIBRATED = 300


def build_classifier(
    vocabulary: Vocabulary,
    *,
    method: str = "blend",
    model: "TopicModel | None" = None,
    books: Iterable[Document] | None = None,
    labelled: Iterable[Document] | None = None,
    scheme: str | None = None,
    catalogue: Iterable[Document] | None = None,
    language: str | None = None,
    encoder: VectorMemo | None = None,
    parameters: Parameters | None = None,
    current: Classifier | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Classifier, dict[str, Any]]:
    """The classifier, and a report. All books are read once, and `progress` may raise to cancel.

    `books` are those that the model was trained on: an evaluation can then say that it has met them.
    `labelled` books have labels of `scheme`. `catalogue` is the books that those were taken from, if that is
    not `books`. The report compares the result with the `current` version.
    """
    _check(method, model, labelled is not None, scheme, encoder is not None)
    hierarchy, parameters, pace = (
        Hierarchy(vocabulary),
        parameters or default_parameters(),
        _Progress(progress),
    )
    analyser = analyser_for(vocabulary, model, language)
    if method == "topics":
        parameters = replace(parameters, fold_in_sweeps=0)  # as many as for an embedding
    reader = Reader(
        analyser, parameters, None if method == "terms" else model, encoder.encoder if encoder else None
    )
    known = Lexicon(sorted(vocabulary_terms(vocabulary, analyser)))
    if not len(known) and labelled is None and not encoder:
        raise InputError(
            "No label or term of the vocabulary holds a word that can be matched.", field="vocabulary"
        )
    if encoder:
        encoder.tick = pace.wait
    seen = {"unlabelled": array("Q"), "labelled": array("Q")}
    book_count, sample = _sample(books if books and reader.model else (), seen["unlabelled"], pace)
    recognised = linking.known_scheme(vocabulary) if method == "blend" else None

    labels = None
    held_out: list[tuple[Document, list[int], bool]] = []
    scorer: Scorer
    if method == "terms":
        scorer = TermsScorer.build(hierarchy, analyser)
    elif method == "topics" and model:
        scorer = TopicsScorer.build(hierarchy, model)
    else:
        building = replace(reader, memo=encoder)
        knowledge = knowledge_for(reader)
        scorer = _blend(
            hierarchy, building, knowledge, recognised, pace.stage(0.1, 1 if labelled is None else 0.2)
        )
        if labelled is not None and scheme:
            sample = sample if catalogue is None else _sample(catalogue, array("Q"), pace)[1]
            scorer, labels, held_out = _learn(
                scorer, building, LabelReader(vocabulary, scheme), labelled, sample, seen["labelled"], pace
            )
    prints = {kind: as_array(found) for kind, found in seen.items()}
    origins = Origins(known, prints, None if recognised == NAME else recognised, scheme and scheme.lower())
    report: dict[str, Any] = {
        "method": method,
        "language": analyser.language,
        "subjects": len(vocabulary),
        "terms": len(known),
        "books": book_count,
        "encoder": reader.encoder and reader.encoder.card.name,
        "labels": labels,
        "warnings": _warnings(vocabulary, analyser, reader.encoder, labels),
    }
    report["comparison"] = current and compare_versions(
        current.reading_with(encoder),
        Classifier(method, hierarchy, reader, scorer, origins).reading_with(encoder),
        sample,
        held_out,
    )
    pace.stage(1, 1)(1)
    return Classifier(method, hierarchy, reader, scorer, origins), report


def _blend(
    hierarchy: Hierarchy,
    reader: Reader,
    knowledge: Knowledge | None,
    scheme: str | None,
    tick: Callable[[float], None],
) -> Blend:
    vocabulary, parameters = hierarchy.vocabulary, reader.parameters
    general = knowledge.general if knowledge else None
    if general and not reader.model and _is_general(vocabulary):
        return Blend(hierarchy, parameters, general, None, by_codes=True)
    wording = wording_for(vocabulary, reader, knowledge)
    vectors = subject_vectors(reader.memo, vocabulary) if reader.memo else None
    links = (
        linking.link(knowledge, hierarchy, wording, vectors, scheme, lambda: tick(0.6)) if knowledge else None
    )
    views: list[View] = []
    blend = Blend(
        hierarchy,
        parameters,
        general,
        Ranker(views, parameters.vocabulary_weights, hierarchy.shape),
        by_codes=bool(links and scheme),
    )

    def shares(books: Iterable[Document]) -> Iterator[Floats]:
        for batch in replace(reader, model=None).read(books, hierarchy.size):
            tick(0.8)
            ranking = blend.rank(batch)[1]
            yield from ranking.shares * (ranking.evidence > 0)[:, None]

    mean_book = knowledge.mean_book if knowledge else np.empty(0, np.float32)
    facets = linking.subject_facets(hierarchy, knowledge, links)
    sources = Sources(hierarchy, reader, facets, wording, vectors, mean_book, links, shares=shares)
    for kind in VIEWS:
        views += filter(None, [kind.build(sources)])
    return blend


def _is_general(vocabulary: Vocabulary) -> bool:
    """Whether it has the very subjects of `general`. Their codes may differ."""
    ours, theirs = (
        [replace(each, mappings={}) for each in one.subjects] for one in (general_vocabulary(), vocabulary)
    )
    return ours == theirs


def _sample(books: Iterable[Document], prints: "array[int]", pace: "_Progress") -> tuple[int, list[Document]]:
    """The number of the books, and a random sample of them. Their fingerprints are added to `prints`."""
    count, sample, chance = 0, [], random.Random(0)
    for count, book in enumerate(books, 1):
        prints.extend(fingerprints(book))
        if count <= SAMPLED_BOOKS:
            sample.append(without_hints(book))
        elif (place := chance.randrange(count)) < SAMPLED_BOOKS:
            sample[place] = without_hints(book)
        if count % SAMPLED_BOOKS == 0:
            pace.wait()
    return count, sample


def _check(
    method: str, model: "TopicModel | None", labelled: bool, scheme: str | None, encoder: bool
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


def analyser_for(vocabulary: Vocabulary, model: "TopicModel | None", language: str | None) -> Analyser:
    """A classifier's language is that of its labelled books, else of its model, else of its vocabulary."""
    if model is None:
        return Analyser(language or vocabulary.language)
    if language and Analyser(language).language != model.analyser.language:
        return Analyser(language)
    return model.analyser


def _learn(
    blend: Blend,
    reader: Reader,
    labels: LabelReader,
    documents: Iterable[Document],
    catalogue: list[Document],
    prints: "array[int]",
    pace: "_Progress",
) -> "Learnt":
    from pressmark.subjects.learning.learn import learn  # brings the optimiser, which nothing else needs

    tick = pace.stage(0.2, 0.6)
    unlabelled: list[Document] = []

    def labelled() -> Iterator[Labelled]:
        for book in documents:
            if subjects := labels.read(book):
                yield Labelled(without_hints(book), subjects)
            elif len(unlabelled) < SAMPLED_BOOKS:
                unlabelled.append(book)

    # The number of books is not known until they have been read.
    examples = read_examples(blend, reader, labelled(), lambda: tick(labels.books / (labels.books + 5000)))
    if not labels.used_books:
        raise InputError(labels.why_none(), field="labels")
    prints.extend(examples.fingerprints)
    if not catalogue and labels.books > 2 * labels.used_books:
        catalogue += unlabelled
    learnt = learn(blend, reader, examples, catalogue, pace.stage(0.6, 0.95))
    return learnt._replace(report={**labels.report(), **learnt.report})


def _warnings(
    vocabulary: Vocabulary, analyser: Analyser, encoder: Encoder | None, labels: dict[str, Any] | None
) -> list[str]:
    warnings = []
    translated = any(analyser.language in subject.labels for subject in vocabulary.subjects)
    language = Analyser(vocabulary.language).language
    is_bridged = encoder and {language, analyser.language} <= set(encoder.card.languages)
    if language != analyser.language and not translated and not is_bridged:
        warnings.append(
            f"The vocabulary's language is {vocabulary.language!r} and the books' is {analyser.language!r}, "
            f"so few of its words will match. Give it a column label_{analyser.language}, or use a model and "
            f"labelled books in {vocabulary.language!r}."
        )
    if labels and labels["unknown_labels"]:
        commonest = ", ".join(f"{each['label']!r} ({each['books']:,})" for each in labels["unknown"][:5])
        warnings.append(
            f"{labels['unknown_labels']:,} labels are not in the vocabulary and were skipped: {commonest}."
        )
    if labels and not labels["fair_sample"]:
        warnings.append(
            "The labelled books are few, or unlike the rest of the catalogue, so they move only the "
            "books that resemble them."
        )
    elif labels and labels["held_out"] < _WELL_CALIBRATED:
        warnings.append(f"Confidence was calibrated on only {labels['held_out']:,} books, so it is rough.")
    return warnings


class _Progress:
    """Reports each step once, and now and then within a long step, so that a build can be cancelled."""

    def __init__(self, report: Callable[[int, int], None] | None) -> None:
        self._report, self._done, self._calls = report, -1, 0

    def wait(self) -> None:
        self.stage(0, 0)(0)

    def stage(self, start: float, end: float) -> Callable[[float], None]:
        def tick(part: float) -> None:
            self._calls += 1
            done = max(self._done, int(_STEPS * (start + part * (end - start))))
            if self._report and (done > self._done or self._calls % _CALLS_PER_REPORT == 0):
                self._done = done
                self._report(done, _STEPS)

        return tick
