"""What a retailer wants beside the subjects: Thema's qualifiers, an interest age and keywords."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from pressmark.document import Passage
from pressmark.subjects.answers.evidence import quote_span
from pressmark.subjects.answers.keywords import Keywords
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.facets.interest_age import InterestAge, InterestAges
from pressmark.subjects.facets.period import Periods
from pressmark.subjects.facets.place import Places
from pressmark.subjects.facets.qualifying import Book, Finding, Mention, QualifierKind
from pressmark.subjects.facets.settings import DetailSettings
from pressmark.subjects.results import Evidence, FacetValue, Qualifier
from pressmark.subjects.scores import Scored, Scores
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.thema import Demand, demands_of
from pressmark.text.analyser import Analyser

QUALIFIER_KINDS: tuple[type[QualifierKind], ...] = (Places, Periods)
_QUOTES = 3


class Detailer:
    """One classifier's tables of names and terms."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        known: Lexicon,
        analyser: Analyser,
        scheme: str | None,
        settings: DetailSettings,
    ) -> None:
        vocabulary = hierarchy.vocabulary
        self.settings, self._is_thema = settings, scheme == "thema"
        self.kinds = [kind(analyser, vocabulary.qualifiers) for kind in QUALIFIER_KINDS]
        self.ages = InterestAges(vocabulary)
        self.keywords = Keywords(hierarchy, known, analyser)
        self.vocabulary = vocabulary
        self.uploaded_labels = {each.id: each.label for each in vocabulary.qualifiers}

    def thema_code(self, subject: int) -> str:
        """The subject's own code in Thema, else that of its nearest ancestor, else ""."""
        subjects = self.vocabulary.subjects
        if self._is_thema:
            return subjects[subject].notation or subjects[subject].id
        path = reversed(self.vocabulary.path(subject))
        return next((code for each in path for code in subjects[each].mappings.get("thema", ()) if code), "")


class Details:
    """Those of one book. Each is worked out when it is first asked for."""

    def __init__(self, detailer: Detailer, book: Scored, scores: Scores, code: str) -> None:
        """`code` is the Thema code of the main subject, or empty where the answer is in another scheme."""
        self._detailer, self._scores, self._code = detailer, scores, code
        self._found: dict[tuple[QualifierKind, float], list[Finding]] = {}
        self._book = Book(book.document, book.tokens, detailer.settings)

    @property
    def facets(self) -> Mapping[str, FacetValue]:
        age = self._interest_age
        return {**self._scores.facets, "interest_age": age.facet} if age else self._scores.facets

    @cached_property
    def qualifiers(self) -> tuple[Qualifier, ...]:
        """Places, then periods, then the interest age."""
        found = []
        for kind, finding in self._findings(self._code):
            confidence = finding.weight / (finding.weight + self._detailer.settings.half_confidence_weight)
            label = kind.labels.get(finding.code, finding.code)
            found.append(Qualifier(finding.code, label, round(confidence, 4), _evidence(finding)))
        return (*found, *self._age_qualifier())

    def keywords(self, support_of: Callable[[int], Floats]) -> tuple[str, ...]:
        return self._detailer.keywords.choose(
            self._book, self._scores, self._main[0], support_of, self._names()
        )

    def unmet(self, code: str, note: str | None) -> Demand | None:
        """The first qualifier that this Thema code needs, and that neither the record nor we have."""
        audience = self._scores.facets.get("audience")
        for demand in demands_of(code, note, bool(audience and audience.value != "adult")):
            held = (
                *self._book.document.subjects.get("thema-qualifier", ()),
                *(q.id for q in self.qualifiers),
            )
            if not any(each.startswith(demand.starts) for each in held):
                return demand
        return None

    def _findings(self, code: str) -> Iterator[tuple[QualifierKind, Finding]]:
        """A subject that usually has a kind of qualifier needs less evidence for one."""
        settings = self._detailer.settings
        for kind, mentions in self._mentions:
            least = settings.least_weight
            if code.startswith(kind.expected_with):
                is_demanded = any(
                    mentions[0].code.startswith(each.starts) for each in demands_of(code, None, False)
                )
                least = settings.least_demanded_weight if is_demanded else settings.least_expected_weight
            elif code.startswith(kind.unexpected_with):
                least = settings.least_unexpected_weight
            if (kind, least) not in self._found:
                self._found[kind, least] = kind.findings(mentions, least, settings)
            for finding in self._found[kind, least]:
                yield kind, finding

    @cached_property
    def _main(self) -> tuple[int, str]:
        """The book's strongest subject and its Thema code, which are the same whatever is asked."""
        subject = int(self._scores.own.argmax())
        return subject, self._detailer.thema_code(subject)

    @cached_property
    def _mentions(self) -> list[tuple[QualifierKind, list[Mention]]]:
        """Of each kind that the book mentions."""
        kinds, (_, code) = self._detailer.kinds, self._main
        return [(kind, some) for kind in kinds if (some := kind.mentions(self._book, code))]

    @cached_property
    def _interest_age(self) -> InterestAge | None:
        return self._detailer.ages.judge(self._book, self._scores.own, self._scores.facets)

    def _age_qualifier(self) -> Iterator[Qualifier]:
        if (age := self._interest_age) and self._code.startswith(("Y", "X")):
            code, label = age.qualifier(is_educational=self._code.startswith("YP"))
            stated = self._book.document.age_range or ""
            quoted = (
                (Passage("age_range", 0, stated), 0, len(stated)) if age.source == "record" else age.quoted
            )
            evidence = Evidence((quote_span(*quoted, 1.0),) if quoted else ())
            yield Qualifier(
                code, self._detailer.uploaded_labels.get(code, label), age.facet.confidence, evidence
            )

    def _names(self) -> Iterator[str]:
        """The places and periods that the book is about, as it names them."""
        for _, finding in self._findings(self._main[1]):
            least = self._detailer.settings.part_share * max(each.weight for each in finding.mentions)
            names = [each for each in _strongest(finding.mentions) if each.is_name and each.weight >= least]
            yield from (each.passage.text[each.start : each.end] for each in names)


def _strongest(mentions: Sequence[Mention]) -> list[Mention]:
    """The weightiest few, each wording once with the weight of all its mentions."""
    by_wording: dict[str, Mention] = {}
    for each in mentions:
        wording = each.passage.text[each.start : each.end].lower()
        first = by_wording.get(wording)
        by_wording[wording] = first._replace(weight=first.weight + each.weight) if first else each
    return sorted(by_wording.values(), key=lambda each: -each.weight)[:_QUOTES]


def _evidence(finding: Finding) -> Evidence:
    return Evidence(
        tuple(
            quote_span(each.passage, each.start, each.end, each.weight / finding.weight)
            for each in _strongest(finding.mentions)
        )
    )
