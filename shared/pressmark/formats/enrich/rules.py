"""The rules of writing: what of our offer goes into a record, and which subject may be its main one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pressmark.document import Document, Readership
from pressmark.formats.books import markup, schemes
from pressmark.formats.enrich import notations
from pressmark.formats.enrich.headings import Enrichment, Heading, Scheme, SubjectsOf
from pressmark.formats.identity import identified
from pressmark.formats.records import Record
from pressmark.subjects.vocabulary.labels import without_hints
from pressmark.subjects.vocabulary.thema import AGE_QUALIFIERS

MAX_BISAC_CODES = 3
MAX_KEYWORDS = 20
MAX_KEYWORD_BYTES = 500
"""For all keywords together, with their separators."""

_TRADE_SCHEMES = ("thema", "bisac", "bic")


@dataclass(frozen=True, slots=True)
class Stated:
    """What others have written into a record."""

    codes: Mapping[str, Sequence[str]]
    """The codes and headings of each scheme, by its key. The main subject comes first."""
    facets: Collection[str]
    """Which of `FACETS` the record has."""
    by_us: Collection[str] = ()
    """The keys of the schemes in which we have written subjects before."""


@dataclass(frozen=True, slots=True)
class SubjectPlan:
    scheme: Scheme
    subjects: list[Heading]
    """What the record does not hold yet, best first."""
    qualifiers: list[Heading]
    main: Heading | None
    why_no_main: tuple[str, ...]
    """A warning for records that need a main subject from us."""


@dataclass(frozen=True, slots=True)
class Plan:
    schemes: list[SubjectPlan]
    renewed: set[str]
    """The facets whose values from an earlier pass go."""
    audience: Readership | None
    ages: tuple[int, int | None] | None
    keywords: list[str]
    warnings: tuple[str, ...]
    withdrawn: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The record's own codes that go, by their scheme's key."""

    def withdraws(self, found: Iterable[tuple[str, str]]) -> bool:
        """Whether an element or a field with these (scheme, code) pairs goes: if all its codes do."""
        codes = schemes.labels(found) if self.withdrawn else {}
        return bool(codes) and all(
            set(some) <= set(self.withdrawn.get(key, ())) for key, some in codes.items()
        )

    @property
    def subject_count(self) -> int:
        return sum(len(each.subjects) for each in self.schemes)


@dataclass(frozen=True, slots=True)
class Planner:
    subjects_of: SubjectsOf
    schemes: Sequence[Scheme]
    always: Collection[str]
    """The facets to write even where the record has its own."""

    def plan(self, record: Record, stated: Stated) -> Plan | None:
        """None where the caller has nothing to say of the record."""
        record = identified(record)
        if (offer := self.subjects_of(record)) is None:
            return None
        if not isinstance(offer, Enrichment):
            offer = Enrichment({self.schemes[0].name: offer})
        if offer.corrects is not None:
            return self._correction(record.document, offer, stated)
        return self._addition(record.document, offer, stated)

    def _correction(self, document: Document, offer: Enrichment, stated: Stated) -> Plan | None:
        """Plans as if the record had never had the withdrawn codes. None where it would gain nothing."""
        offered = [(scheme, each) for scheme in self.schemes for each in offer.subjects.get(scheme.name, ())]
        corrects = offer.corrects or {}
        unconfirmed = {
            scheme.key for scheme, each in offered if scheme.name in corrects and not each.confirmed
        }
        if not unconfirmed.isdisjoint(stated.by_us):
            return None
        withdrawn = {each.key: corrects.get(each.name, ()) for each in self.schemes}

        def remaining(codes: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
            kept = {key: [c for c in some if c not in withdrawn.get(key, ())] for key, some in codes.items()}
            return {key: tuple(some) for key, some in kept.items() if some}

        if any(withdrawn.values()):
            document = replace(without_hints(document), subjects=remaining(document.subjects))
            stated = replace(stated, codes=remaining(stated.codes))
        plan = self._addition(document, offer, stated)
        is_held = any(
            _is_held(scheme, each, stated.codes.get(scheme.key, ()))
            for scheme, each in offered
            if not notations.is_qualifier(scheme.key, each.code)
        )
        return replace(plan, withdrawn=withdrawn) if plan.subject_count or is_held else None

    def _addition(self, document: Document, offer: Enrichment, stated: Stated) -> Plan:
        offered = {
            scheme.key: (scheme, _tidied(offer.subjects[scheme.name]))
            for scheme in self.schemes
            if scheme.name in offer.subjects
        }
        mains = _main_codes(document.subjects) or _main_codes(
            {key: [each.code for each in headings] for key, (_, headings) in offered.items()}
        )
        audience, ages = self._readers(document, offer, stated, mains)
        warnings: list[str] = []
        plans = [
            _subjects(document, ages or document.ages, scheme, headings, stated.codes.get(key, ()), warnings)
            for key, (scheme, headings) in offered.items()
        ]
        renewed = {"audience", "interest_age"} if offer.audience or offer.interest_age else set()
        renewed |= set() if offer.keywords is None else {"keywords"}
        keywords = _keywords(offer.keywords or (), document.keywords) if self._may("keywords", stated) else []
        return Plan(plans, renewed, audience, ages, keywords, tuple(warnings))

    def _may(self, facet: str, stated: Stated) -> bool:
        return facet in self.always or facet not in stated.facets

    def _readers(
        self, document: Document, offer: Enrichment, stated: Stated, mains: list[tuple[str, str]]
    ) -> tuple[Readership | None, tuple[int, int | None] | None]:
        """The audience and the ages to write. Neither may contradict the record or the main subject."""

        def fits(readership: Readership | None) -> bool:
            is_contrary = notations.is_for_the_young if readership == "adult" else notations.is_for_adults
            return not (mains and all(is_contrary(*main) for main in mains))

        # A children's code of Thema or BIC does not tell children from teenagers.
        is_vague = document.is_inferred("audience") and not document.ages and "bisac" not in document.subjects
        known = None if is_vague or "audience" in self.always else document.readership
        agrees = known in (None, offer.audience)
        audience = (
            offer.audience if self._may("audience", stated) and agrees and fits(offer.audience) else None
        )
        has_ages = document.ages or "interest_age" in stated.facets
        is_young = (audience or document.readership) != "adult" and fits("children")
        may_age = is_young and ("interest_age" in self.always or not has_ages)
        return audience, Document(age_range=offer.interest_age).ages if may_age else None


def _tidied(headings: Sequence[Heading]) -> list[Heading]:
    distinct: dict[str, Heading] = {}
    for each in headings:
        if code := markup.tidy(each.code):
            distinct.setdefault(code, replace(each, code=code, label=markup.tidy(each.label or "") or None))
    return list(distinct.values())


def _main_codes(codes: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    return [(scheme, codes[scheme][0]) for scheme in _TRADE_SCHEMES if codes.get(scheme)]


def _keywords(offered: Sequence[str], present: Sequence[str]) -> list[str]:
    """The best that fit the limits, together with those that the record has."""
    held = {each.casefold() for each in present}
    size = len("; ".join(present).encode())
    chosen = []
    for keyword in markup.tidied(each.replace(";", " ") for each in offered):
        longer = size + len(keyword.encode()) + 2 * bool(held)
        if keyword.casefold() not in held and len(held) < MAX_KEYWORDS and longer <= MAX_KEYWORD_BYTES:
            chosen.append(keyword)
            held.add(keyword.casefold())
            size = longer
    return chosen


def _subjects(
    document: Document,
    ages: tuple[int, int | None] | None,
    scheme: Scheme,
    offered: list[Heading],
    present: Sequence[str],
    warnings: list[str],
) -> SubjectPlan:
    key = scheme.key
    fitting = _fitting(document, key, offered, warnings)
    # Of a subject and its ancestor, the more specific says it all.
    ranked = [
        each
        for each in fitting
        if not any(other is not each and _covers(scheme, each.code, other.code) for other in fitting)
    ]
    new = [each for each in ranked if not _is_held(scheme, each, present)]
    qualifiers = [each for each in new if notations.is_qualifier(key, each.code)]
    subjects = [each for each in new if each not in qualifiers]
    categories = [each for each in ranked if not notations.is_qualifier(key, each.code)]
    if key == "bisac":
        subjects = _within_bisac_limit(subjects, len(document.subjects.get(key, ())), warnings)
    main, why_no_main = next(iter(categories), None), []
    if key == "thema" and categories:
        main, rule = _thema_main(document, categories)
        why_no_main = [] if main else [f"No subject was made the main one: in Thema, {rule}."]
        qualifiers = _with_one_age(qualifiers, subjects, present, document, ages, warnings)
    # If the best subject is already there, the second best does not become the main one in its place.
    main = main if main in subjects else None
    subjects.sort(key=lambda each: each is not main)
    return SubjectPlan(
        scheme, subjects, qualifiers if categories or present else [], main, tuple(why_no_main)
    )


def _covers(scheme: Scheme, broad: str, narrow: str) -> bool:
    is_listed = scheme.ancestors is not None and broad in scheme.ancestors(narrow)
    return is_listed or notations.covers(scheme.key, broad, narrow)


def _is_held(scheme: Scheme, heading: Heading, present: Sequence[str]) -> bool:
    """Whether the record has this subject, or a more specific one below it."""
    label = (heading.label or heading.code).replace(" -- ", "--")
    return any(_covers(scheme, heading.code, code) or notations.covers("", label, code) for code in present)


def _fitting(document: Document, scheme: str, offered: list[Heading], warnings: list[str]) -> list[Heading]:
    """Without the subjects that contradict the main one: the record's own if it has one, else our best."""
    if scheme not in _TRADE_SCHEMES or not offered:
        return offered
    theirs = next(iter(document.subjects.get(scheme, ())), None)
    is_young = document.readership in ("children", "teen")
    mains = _main_codes(document.subjects)
    is_adult = document.readership == "adult" or (
        not is_young and bool(mains) and all(notations.is_for_adults(*each) for each in mains)
    )
    # What the record says outside this scheme does not overrule a cataloguer.
    allowed = [
        each
        for each in offered
        if each.confirmed or not (is_adult and notations.is_for_the_young(scheme, each.code))
    ]
    best = next((each for each in allowed if not notations.is_qualifier(scheme, each.code)), None)
    if scheme == "thema":
        best = _thema_main(document, allowed)[0] or best
    main = theirs or (best.code if best else "")
    is_non_fiction = bool(theirs) and schemes.form_from({scheme: (main,)}) == "non-fiction"

    def contradicts(each: Heading) -> bool:
        if each.confirmed and not theirs:
            return False
        if notations.is_for_the_young(scheme, each.code) and notations.is_for_adults(scheme, main):
            return True
        # Thema lets an adult subject add detail to a children's book. BISAC keeps the two apart.
        is_juvenile = scheme == "bisac" and notations.is_for_the_young(scheme, main)
        if is_juvenile and notations.is_for_adults(scheme, each.code):
            return True
        return is_non_fiction and notations.is_fiction(scheme, each.code) and not each.confirmed

    fitting = [each for each in allowed if not contradicts(each)]
    if left_out := ", ".join(each.code for each in offered if each not in fitting):
        warnings.append(f"Left out, as contrary to the book's main subject or audience: {left_out}.")
    return fitting


def _within_bisac_limit(subjects: list[Heading], present: int, warnings: list[str]) -> list[Heading]:
    room = MAX_BISAC_CODES - present
    kept = [each for place, each in enumerate(subjects) if place < room or each.confirmed]
    if left_out := ", ".join(each.code for each in subjects if each not in kept):
        warnings.append(f"Left out, as a book has at most {MAX_BISAC_CODES} BISAC codes: {left_out}.")
    return kept


def _thema_main(document: Document, ranked: list[Heading]) -> tuple[Heading | None, str]:
    """The best subject that may be the main one, and the rule that it must meet.

    Comics and graphic novels go under X whoever reads them, and picture books under YB. A cataloguer's
    choice stands, whatever the record says of its form and readers.
    """
    if ranked and ranked[0].confirmed and not ranked[0].code.startswith(("FX", "FY", *"123456")):
        return ranked[0], ""
    young = document.readership in ("children", "teen")
    allowed: tuple[str, ...]
    if young and document.form == "fiction":
        allowed, rule = ("YF", "YB", "X"), "children's fiction has a main subject in YF"
    elif young:
        allowed, rule = ("Y", "X"), "a children's book has a main subject in Y"
    elif document.form == "fiction":
        allowed = ("F", "X") if document.readership else ("F", "YF", "X")
        rule = "fiction has a main subject in F"
    else:
        allowed, rule = ("",), "F is for fiction and Y for young readers"
    barred = [*"123456"]
    barred += ("F", "YF") if document.form == "non-fiction" else ()
    barred += ("Y",) if document.readership == "adult" else ()
    fitting = [
        each for each in ranked if each.code.startswith(allowed) and not each.code.startswith((*barred,))
    ]
    if fitting:
        rule = "a narrative theme (FX) or a special feature (FY) only adds to a main subject"
    return next((each for each in fitting if not each.code.startswith(("FX", "FY"))), None), rule


def _with_one_age(
    qualifiers: list[Heading],
    subjects: list[Heading],
    present: Sequence[str],
    document: Document,
    ages: tuple[int, int | None] | None,
    warnings: list[str],
) -> list[Heading]:
    """A children's book has one interest age. Educational books (YP) take their level instead."""
    others = [each for each in qualifiers if not each.code.startswith("5A")]
    if any(code.startswith("5A") for code in present):
        return others
    if given := [each for each in qualifiers if each not in others]:
        return others + given[:1]
    young = ("Y", "X") if document.readership in ("children", "teen") else ("Y",)
    if not any(each.code.startswith(young) and not each.code.startswith("YP") for each in subjects):
        return others
    # "Up to 12" does not say that a book is for babies.
    if ages and (ages[0] or (ages[1] or 0) <= 5) and (code := AGE_QUALIFIERS.get(ages[0])):
        return [*others, Heading(code)]
    warnings.append("Thema's Y subjects need an interest age, and the record gives none.")
    return others
