"""A classifier: from a book to its subjects. Its artefact holds all that it needs but the encoder."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects import migration
from pressmark.subjects.answers import warnings
from pressmark.subjects.answers.acceptance import accepted
from pressmark.subjects.answers.details import Detailer, Details
from pressmark.subjects.answers.evidence import evidence_for
from pressmark.subjects.answers.options import Options
from pressmark.subjects.answers.question import Choice, Question
from pressmark.subjects.arrays.kernels import greatest
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.baselines import TermsScorer, TopicsScorer
from pressmark.subjects.blend import Blend
from pressmark.subjects.encoders.encoder import shared_encoder
from pressmark.subjects.encoders.memo import VectorMemo
from pressmark.subjects.facets.settings import DetailSettings
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch, Reader
from pressmark.subjects.results import Answer, Classification, Evidence
from pressmark.subjects.scores import Scored, Scorer, Scores
from pressmark.subjects.vocabulary.crosswalks import Crosswalk, mapped_schemes
from pressmark.subjects.vocabulary.headings import Headings
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.analyser import Analyser

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

VERSION = 2
"""Of a classifier's fields. `migration` brings earlier ones to it."""
_SCORERS: dict[str, Callable[[Artefact, Hierarchy, Parameters], Scorer]] = {
    "terms": TermsScorer.from_artefact,
    "topics": TopicsScorer.from_artefact,
    "blend": Blend.from_artefact,
}
_DEFAULTS = Options()
_TOPIC_TERMS = 5


def _missing_encoder(checksum: str) -> Artefact:
    raise InputError(f"The classifier needs the encoder with the checksum {checksum}. Fetch that first.")


@dataclass(frozen=True)
class Origins:
    """What a classifier was made from."""

    known: Lexicon
    """The vocabulary's terms."""
    seen: Mapping[str, NDArray[np.uint64]]
    """Fingerprints of the `labelled` and the `unlabelled` books that it learnt from."""
    scheme: str | None = None
    """The scheme that the vocabulary was recognised as."""
    label_scheme: str | None = None


class Classifier:
    """Immutable, and safe to share between threads. `build.build_classifier` makes one."""

    def __init__(
        self,
        method: str,
        hierarchy: Hierarchy,
        reader: Reader,
        scorer: Scorer,
        origins: Origins,
        detail_settings: DetailSettings | None = None,
    ) -> None:
        self.detail_settings = detail_settings or DetailSettings()
        self.method, self.hierarchy, self.reader, self.scorer, self.origins = (
            method,
            hierarchy,
            reader,
            scorer,
            origins,
        )
        self.known, self.seen = origins.known, origins.seen
        self.vocabulary: Vocabulary = hierarchy.vocabulary
        self.scheme = self.vocabulary.scheme or origins.scheme
        """The scheme of its subjects' ids, where that is stated or was recognised."""
        self.language: str = reader.analyser.language
        self.model: TopicModel | None = reader.model
        self.schemes = mapped_schemes(self.vocabulary)
        self.crosswalk = cache(lambda scheme: Crosswalk(self.vocabulary, scheme))
        self.question = lru_cache(maxsize=64)(self._pose)
        self._topic_terms = cache(self._name_topic)

    def classify(self, documents: Iterable[Document], options: Options = _DEFAULTS) -> list[Classification]:
        return list(self.classify_each(documents, options))

    def classify_each(
        self, documents: Iterable[Document], options: Options = _DEFAULTS
    ) -> Iterator[Classification]:
        """The whole way of a book."""
        question = self.question(options)
        books = self.with_headings(documents, [options.scheme])
        for batch in self.reader.read(books, self.hierarchy.size):  # analyse
            scores = self.scorer.score(batch)  # let each view score the subjects, and join the views
            for book in self._scored(batch, scores):
                choices = (
                    question.choose(book.scores) if book.scores else []
                )  # choose, with calibrated confidence
                yield self._result(book, choices, question, explain=True)  # accept, and explain

    def score(self, documents: Iterable[Document]) -> Iterator[Scored]:
        """The first half of that way, for asking several questions of one book with `answer`."""
        for batch in self.reader.read(documents, self.hierarchy.size):
            yield from self._scored(batch, self.scorer.score(batch))

    def answer(self, book: Scored, options: Options = _DEFAULTS, explain: bool = True) -> Classification:
        question = self.question(options)
        return self._result(book, question.choose(book.scores) if book.scores else [], question, explain)

    def with_headings(
        self, documents: Iterable[Document], asked_for: Collection[str | None]
    ) -> Iterator[Document]:
        """The books with their headings of other schemes as keywords. An evaluation leaves this step out."""
        schemes = {scheme and scheme.lower() for scheme in asked_for}
        is_read = self.method == "blend"
        return (
            self._headings.read(book, schemes) if book.subjects and is_read else book for book in documents
        )

    def reading_with(self, memo: VectorMemo | None) -> "Classifier":
        """The same classifier, taking vectors from the memo if that is of its own encoder."""
        if not memo or not self.reader.encoder or memo.encoder.checksum != self.reader.encoder.checksum:
            return self
        reader = replace(self.reader, memo=memo)
        return Classifier(
            self.method, self.hierarchy, reader, self.scorer, self.origins, self.detail_settings
        )

    def check(self, options: Options) -> None:
        """Raises `InputError` for options that this classifier cannot answer."""
        self.question(options)

    def _scored(self, batch: Batch, scores: list[Scores | None]) -> Iterator[Scored]:
        for document, tokens, language, found in zip(
            batch.documents, batch.tokens, batch.foreign, scores, strict=True
        ):
            flags = found.flags if found else ()
            if language and not self.reader.reads(language):
                flags = (warnings.foreign_language(language, self.language), *flags)
            yield Scored(document, tokens, found, flags, self.known.table.known(tokens.keys))

    def _result(
        self, book: Scored, choices: list[Choice], question: Question, explain: bool
    ) -> Classification:
        """Evidence, keywords, qualifiers and the interest age are given only to `explain`."""
        name, scores, is_thema = book.document.id, book.scores, question.scheme == "thema"
        if scores is None:
            return Classification(
                name, "no_evidence", book.flags, book.coverage, (), qualifiers=() if is_thema else None
            )
        scores = replace(scores, explain=cache(scores.explain)) if explain else scores
        answers = [self._answer(choice, book, scores, explain) for choice in choices]
        codes = [each.notation or each.id for each in answers] if is_thema else []
        details = Details(self._detailer, book, scores, codes[0] if codes else "")
        flags, lacking = book.flags, []
        for code, answer in zip(codes, answers, strict=False):
            number = self.vocabulary.index.get(answer.id)
            lacking.append(
                details.unmet(code, None if number is None else self.vocabulary.subjects[number].note)
            )
        if lacking and lacking[0]:
            flags = (*flags, warnings.qualifier_missing(codes[0], lacking[0]))
        verdicts = accepted(choices, flags, question.accept_confidence, lacking)
        subjects = tuple(
            [replace(each, accepted=True) if ok else each for each, ok in zip(answers, verdicts, strict=True)]
        )
        if not explain:
            return Classification(name, "ok", flags, book.coverage, subjects, scores.facets)
        keywords = details.keywords(lambda subject: scores.explain(subject).terms)
        qualifiers = details.qualifiers if is_thema else None
        return Classification(
            name, "ok", flags, book.coverage, subjects, details.facets, keywords, qualifiers
        )

    def _answer(self, choice: Choice, book: Scored, scores: Scores, explain: bool) -> Answer:
        subject, code = self.vocabulary.subjects[choice.subject], choice.path[-1]
        return Answer(
            id=code,
            label=subject.label,
            path=choice.path,
            score=min(1.0, round(choice.score, 7)),  # all the digits that float32 holds
            confidence=round(choice.confidence, 4),
            evidence=evidence_for(choice.subject, book.tokens, scores, self._topic_terms)
            if explain
            else Evidence(),
            notation=subject.notation if code == subject.id else code,
        )

    def _pose(self, options: Options) -> Question:
        scheme = options.scheme and options.scheme.lower()
        if scheme and scheme not in self.schemes and scheme != self.scheme:
            cure = f"It maps to {', '.join(self.schemes)}." if self.schemes else "Give it a crosswalk first."
            raise InputError(f"The vocabulary has no codes of the scheme {scheme!r}. {cure}", field="scheme")
        crosswalk = self.crosswalk(scheme) if scheme in self.schemes else None
        return Question(
            options,
            self.hierarchy,
            crosswalk,
            scheme or self.scheme,
            self.reader.parameters,
            self.method == "blend",
        )

    @cached_property
    def _detailer(self) -> Detailer:
        return Detailer(self.hierarchy, self.known, self.reader.analyser, self.scheme, self.detail_settings)

    @cached_property
    def _headings(self) -> Headings:
        return Headings(self.vocabulary, {self.scheme, self.origins.label_scheme})

    def _name_topic(self, topic: int) -> tuple[str, ...]:
        assert self.model is not None
        likeliest = greatest(np.ascontiguousarray(self.model.phi[topic]), _TOPIC_TERMS)[0]
        return tuple(self.model.dictionary.written[term] for term in likeliest)

    def to_artefact(self) -> Artefact:
        """The encoder is named by its checksum.

        Whoever keeps the artefact must keep `reader.encoder.stored` too.
        """
        reader = self.reader
        meta = {
            "version": VERSION,
            "method": self.method,
            "parameters": asdict(reader.parameters),
            "vocabulary": self.vocabulary.to_json(),
            "analyser": reader.analyser.to_json(),
            "encoder": reader.encoder and reader.encoder.checksum,
            "scheme": self.origins.scheme,
            "label_scheme": self.origins.label_scheme,
            "details": asdict(self.detail_settings),
        }
        return Artefact(meta).with_parts(
            {
                "seen": Artefact({}, self.seen),
                "known": self.known.to_artefact(),
                "scorer": self.scorer.to_artefact(),
                "model": reader.model.to_artefact() if reader.model else None,
            }
        )

    @classmethod
    def from_artefact(
        cls, stored: Artefact, read_encoder: Callable[[str], Artefact] = _missing_encoder
    ) -> Self:
        """`read_encoder` is given a checksum, unless the process has that encoder loaded."""
        if "version" not in stored.meta:
            stored, read_encoder = migration.from_version_1(stored)
        meta, model = stored.meta, None
        hierarchy, parameters = (
            Hierarchy(Vocabulary.from_json(meta["vocabulary"])),
            Parameters(**meta["parameters"]),
        )
        if "model" in meta:
            from pressmark.lda.model import TopicModel

            model = TopicModel.from_artefact(stored.part("model"))
        encoder = shared_encoder(meta["encoder"], read_encoder) if meta["encoder"] else None
        return cls(
            meta["method"],
            hierarchy,
            Reader(Analyser.from_json(meta["analyser"]), parameters, model, encoder),
            _SCORERS[meta["method"]](stored.part("scorer"), hierarchy, parameters),
            Origins(
                Lexicon.from_artefact(stored.part("known")),
                stored.part("seen").arrays,
                meta["scheme"],
                meta["label_scheme"],
            ),
            DetailSettings(**meta.get("details", {})),
        )
