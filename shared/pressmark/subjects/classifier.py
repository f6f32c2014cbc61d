"""A classifier: from a book to its subjects. Everything that it needs is inside its artefact."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import Options
from pressmark.subjects.answers.results import Answer, Classification, Evidence, Flag
from pressmark.subjects.blend import BlendScorer
from pressmark.subjects.encoder import Encoder
from pressmark.subjects.evidence import Witness
from pressmark.subjects.kernels import Ints, greatest
from pressmark.subjects.paper import TermsScorer, TopicsScorer
from pressmark.subjects.question import Question
from pressmark.subjects.reading import SWEEPS, Reader, Reading
from pressmark.subjects.restriction import Restriction
from pressmark.subjects.rows import Lexicon
from pressmark.subjects.scoring import Scored, Scorer
from pressmark.subjects.storage import restore, store
from pressmark.subjects.vocabulary.crosswalks import Crosswalk, mapped_schemes
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.analyser import Analyser
from pressmark.text.foreign import foreign_language

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

_SCORERS: dict[str, type[Scorer]] = {"terms": TermsScorer, "topics": TopicsScorer, "blend": BlendScorer}
_DEFAULTS = Options()
_NO_EVIDENCE = Evidence()
_TOPIC_TERMS = 5
_LITTLE_EVIDENCE = Flag(
    "little_evidence", "Few words of this book say what it is about. Add its contents or its description."
)
_NO_FITTING_BRANCH = Flag(
    "no_fitting_branch",
    "The vocabulary has no branch for this book's form or audience, so all were considered.",
)


class Classifier:
    """Immutable, and safe to share between threads. `build.build_classifier` makes one."""

    def __init__(
        self,
        method: str,
        hierarchy: Hierarchy,
        reader: Reader,
        scorer: Scorer,
        known: Lexicon,
        seen: dict[str, NDArray[np.uint64]],
    ) -> None:
        self.method, self.hierarchy, self.reader, self.scorer = method, hierarchy, reader, scorer
        self.known = known
        """The vocabulary's terms."""
        self.seen = seen
        """Fingerprints of the `labelled` and the `unlabelled` books that it learnt from."""
        self.vocabulary: Vocabulary = hierarchy.vocabulary
        self.language: str = reader.analyser.language
        self.model: TopicModel | None = reader.model
        self.encoder_name = reader.encoder.name if reader.encoder else None
        self.schemes = mapped_schemes(self.vocabulary)
        self.crosswalk = cache(lambda scheme: Crosswalk(self.vocabulary, scheme))
        self._restriction = Restriction(self.vocabulary) if method == "blend" else None
        self.question = lru_cache(maxsize=64)(self._pose)
        self._topic_terms = cache(self._name_topic)

    def check(self, options: Options) -> None:
        """Raises `InputError` for options that this classifier cannot answer."""
        self.question(options)

    def classify(self, documents: Iterable[Document], options: Options = _DEFAULTS) -> list[Classification]:
        self.check(options)
        return [self.answer(book, options) for book in self.score(documents)]

    def score(self, documents: Iterable[Document]) -> Iterator[Scored]:
        """Each book's scores over all subjects, from which any number of questions can be answered."""
        for batch in self.reader.read_in_batches(documents):
            flags = [self._foreign(book.document) for book in batch]
            known = [self.known.table.known(book.tokens.keys) for book in batch]
            yield from map(self._score, batch, flags, known)

    def _score(self, book: Reading, flags: tuple[Flag, ...], known: Ints) -> Scored:
        document = book.document
        fit, fits = (None, True)
        if self._restriction and (document.form or document.audience or document.age_range):
            fit, fits = self._restriction.weights(document.form, document.readership)
        scores = self.scorer.score(book, fit)
        if scores is not None:
            flags += (_LITTLE_EVIDENCE,) * scores.thin + (_NO_FITTING_BRANCH,) * (not fits)
        return Scored(book, scores, flags, known)

    def answer(self, book: Scored, options: Options = _DEFAULTS, explain: bool = True) -> Classification:
        name, scores = book.reading.document.id, book.scores
        if scores is None:
            return Classification(name, "no_evidence", book.flags, book.coverage, ())
        witness = Witness(book.reading.tokens, scores, self._topic_terms)
        subjects = []
        for choice in self.question(options).choose(scores):
            subject = self.vocabulary.subjects[choice.subject]
            subjects.append(
                Answer(
                    id=choice.id,
                    label=subject.label,
                    path=choice.path,
                    score=_reported(choice.score),
                    confidence=round(min(1.0, scores.confidence(choice.share, choice.root_share)), 4),
                    evidence=witness.explain(choice.subject) if explain else _NO_EVIDENCE,
                    notation=subject.notation if choice.id == subject.id else choice.id,
                )
            )
        return Classification(name, "ok", book.flags, book.coverage, tuple(subjects))

    def _pose(self, options: Options) -> Question:
        scheme = options.scheme and options.scheme.lower()
        if scheme and scheme not in self.schemes and scheme != self.vocabulary.scheme:
            cure = f"It maps to {', '.join(self.schemes)}." if self.schemes else "Give it a crosswalk first."
            raise InputError(f"The vocabulary has no codes of the scheme {scheme!r}. {cure}", field="scheme")
        crosswalk = self.crosswalk(scheme) if scheme in self.schemes else None
        return Question(options, self.hierarchy, crosswalk, additive=self.method == "blend")

    def _foreign(self, document: Document) -> tuple[Flag, ...]:
        if other := foreign_language(document, self.language):
            message = f"The book's language seems to be {other!r}, and the classifier's is {self.language!r}."
            return (Flag("foreign_language", message),)
        return ()

    def _name_topic(self, topic: int) -> tuple[str, ...]:
        assert self.model is not None
        likeliest = greatest(np.ascontiguousarray(self.model.phi[topic]), _TOPIC_TERMS)[0]
        return tuple(self.model.dictionary.written[term] for term in likeliest)

    def to_artefact(self) -> Artefact:
        reader = self.reader
        meta = {
            "method": self.method,
            "vocabulary": self.vocabulary.to_json(),
            "analyser": reader.analyser.to_json(),
        }
        artefact = Artefact(meta).with_part("seen", Artefact({}, self.seen))
        artefact = artefact.with_part("scorer", store(self.scorer))
        parts = {"known": self.known, "model": reader.model, "encoder": reader.encoder}
        for name, part in parts.items():
            if part is not None:
                artefact = artefact.with_part(name, part.to_artefact())
        return artefact

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        meta = artefact.meta
        hierarchy = Hierarchy(Vocabulary.from_json(meta["vocabulary"]))
        model = None
        if "model" in meta:
            from pressmark.lda.model import TopicModel

            model = TopicModel.from_artefact(artefact.part("model"))
        encoder = Encoder.from_artefact(artefact.part("encoder")) if "encoder" in meta else None
        return cls(
            meta["method"],
            hierarchy,
            Reader(Analyser.from_json(meta["analyser"]), model, encoder, SWEEPS.get(meta["method"])),
            restore(_SCORERS[meta["method"]], artefact.part("scorer"), hierarchy),
            Lexicon.from_artefact(artefact.part("known")),
            dict(artefact.part("seen").arrays),
        )


def _reported(score: float) -> float:
    """Seven digits are all that float32 holds."""
    return min(1.0, round(score, 7))
