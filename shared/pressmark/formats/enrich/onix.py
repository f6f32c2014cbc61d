"""Subjects, readers and keywords into an ONIX product, at the places that the schema gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from pressmark.formats.books import markup, schemes
from pressmark.formats.books.onix.products import Message
from pressmark.formats.books.onix.subjects import (
    FROM,
    INTEREST_MONTHS,
    INTEREST_YEARS,
    KEYWORD_SCHEMES,
    MAIN_SUBJECT_ELEMENTS,
    TO,
    StatedSubject,
    stated_subjects,
)
from pressmark.formats.books.onix.tags import REFERENCE_NAMES, Composite
from pressmark.formats.books.streams.xml_parsing import Element
from pressmark.formats.books.streams.xml_records import Piece
from pressmark.formats.enrich.headings import Heading, Scheme
from pressmark.formats.enrich.report import Outcome
from pressmark.formats.enrich.rules import Plan, Planner, Stated, SubjectPlan
from pressmark.formats.enrich.splicing import Node, Span, children, spliced
from pressmark.formats.records import Record, Update

# The subjects, and all that follows them in a 2.1 product or a DescriptiveDetail, in the schemas' order.
_ORDER_3 = """
    Subject NameAsSubject AudienceCode Audience AudienceRange AudienceDescription Complexity
""".split()  # noqa: SIM905
_ORDER_2 = """
    BASICMainSubject BASICVersion BICMainSubject BICVersion MainSubject Subject PersonAsSubject
    CorporateBodyAsSubject PlaceAsSubject AudienceCode Audience USSchoolGrade InterestAge AudienceRange
    AudienceDescription Complexity Annotation MainDescription OtherText ReviewQuote CoverImageFormatCode
    CoverImageLinkTypeCode CoverImageLink MediaFile ProductWebsite PrizesDescription Prize ContentItem
    ImprintName Imprint PublisherName Publisher CityOfPublication CountryOfPublication CopublisherName
    SponsorName OriginalPublisher PublishingStatus PublishingStatusNote AnnouncementDate TradeAnnouncementDate
    PublicationDate CopyrightStatement CopyrightYear YearFirstPublished SalesRights NotForSale
    SalesRestriction
    Height Width Thickness Weight Measure Dimensions ReplacedByISBN ReplacedByEAN13 AlternativeFormatISBN
    AlternativeFormatEAN13 AlternativeProductISBN AlternativeProductEAN13 RelatedProduct OutOfPrintDate
    SupplyDetail MarketRepresentation PromotionCampaign PromotionContact InitialPrintRun ReprintDetail
    CopiesSold BookClubAdoption
""".split()  # noqa: SIM905

_SCHEME_CODES = {name: code for code, name in reversed(schemes.ONIX_SCHEMES.items()) if "-" not in name}
_SHORT_TAGS = {name: tag for tag, name in REFERENCE_NAMES.items()}
_LAST_CODE_IN_2_1 = "A7"
_AUDIENCE_CODES = {"adult": "01", "children": "02", "teen": "03"}
_OURS = {"sourcename": schemes.OUR_NAME}


def enrich_product(message: Message, planner: Planner, piece: Piece) -> Outcome:
    product = Composite(message.records.parse(piece.data))
    item = message.item(piece.position, product)
    release_3 = message.is_release_3(product)
    detail = product.first("DescriptiveDetail") if release_3 else product
    if isinstance(item, Update):
        item = item.as_record() or item
    # Adding a block to an update that lacks it would wipe out the receiver's title and authors.
    if not isinstance(item, Record) or detail is None or not len(detail.element):
        return Outcome(piece.data)
    subjects, facets = list(stated_subjects(detail)), _facet_elements(detail)
    theirs = [subject for subject in subjects if not schemes.is_ours(subject.source)]
    stated = [name for name, elements in facets.items() if not all(map(_is_ours, elements))]
    by_us = {subject.scheme for subject in subjects if schemes.is_ours(subject.source)}
    if (plan := planner.plan(item, Stated(_codes(theirs), stated, by_us))) is None:
        return Outcome(piece.data)
    withdrawn = [each for each in theirs if plan.withdraws([(each.scheme, each.code or each.heading)])]
    theirs = [each for each in theirs if each not in withdrawn]

    writer = _Writer(release_3, short=product.element.tag == "product")
    old = [element for name in plan.renewed for element in facets[name] if _is_ours(element)]
    old += facets["audience"] if plan.audience else []
    old += facets["interest_age"] if plan.ages else []
    for each in withdrawn:
        old.append(each.element)
        main_element, version = MAIN_SUBJECT_ELEMENTS.get(each.scheme_code, ("", ""))
        if each.element in detail.children.get(main_element, ()):
            old += detail.children.get(version, ())
    new: list[tuple[str, Node]] = []
    warnings = plan.warnings
    for wanted in plan.schemes:
        key = wanted.scheme.key
        elements = [each.element for each in subjects if each.scheme in (key, f"{key}-qualifier")]
        if names := MAIN_SUBJECT_ELEMENTS.get(_SCHEME_CODES.get(key, "")):
            elements += detail.children.get(names[1], ())
        old += filter(_is_ours, elements)
        has_main = any(each.main and each.scheme == key and (each.code or each.heading) for each in theirs)
        new += writer.subjects(wanted, with_main=not has_main)
        warnings += () if has_main else wanted.why_no_main
    new += writer.facets(plan)

    children_names = [REFERENCE_NAMES.get(child.tag, child.tag) for child in detail.element]
    order = _ORDER_3 if release_3 else _ORDER_2
    new.sort(key=lambda each: order.index(each[0]))
    add = [(_place(name, children_names, order), node) for name, node in new]
    parent = Span(0, len(piece.data))
    if release_3:
        parent = children(piece.data, parent)[product.element.index(detail.element)]
    data = spliced(piece.data, parent, set(map(detail.element.index, old)), add, message.records.encoding)
    return Outcome(data, plan.subject_count, warnings)


def _is_ours(element: Element) -> bool:
    return schemes.is_ours(element.get("sourcename"))


def _codes(subjects: list[StatedSubject]) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for each in subjects:
        scheme, given = each.scheme.removesuffix("-qualifier"), each.code or each.heading
        usual = schemes.labels([(scheme, given)])
        codes.setdefault(scheme, []).extend(code.replace(" -- ", "--") for code in chain(*usual.values()))
    return codes


def _facet_elements(detail: Composite) -> dict[str, list[Element]]:
    """The elements that give the audience, the interest age and the keywords."""

    def composites(name: str, kind: str, codes: tuple[str, ...]) -> list[Element]:
        return [each.element for each in detail.all(name) if each.code(kind) in codes]

    return {
        "audience": detail.children.get("AudienceCode", [])
        + composites("Audience", "AudienceCodeType", ("01",)),
        "interest_age": detail.children.get("InterestAge", [])
        + composites("AudienceRange", "AudienceRangeQualifier", (INTEREST_YEARS, INTEREST_MONTHS)),
        "keywords": composites("Subject", "SubjectSchemeIdentifier", KEYWORD_SCHEMES),
    }


def _place(name: str, names: list[str], order: list[str]) -> int:
    later = set(order[order.index(name) + 1 :])
    # After the last of its kind, if the record has any: not every feed keeps to the order.
    start = max((index + 1 for index, each in enumerate(names) if each == name), default=0)
    return start or next((index for index, each in enumerate(names) if each in later), len(names))


@dataclass(frozen=True)
class _Writer:
    """Makes new elements, each with its reference name."""

    release_3: bool
    short: bool

    def subjects(self, wanted: SubjectPlan, *, with_main: bool) -> Iterator[tuple[str, Node]]:
        scheme = wanted.scheme
        code = _SCHEME_CODES.get(scheme.key, schemes.ONIX_HOUSE_SCHEME)
        code = code if self.release_3 or code <= _LAST_CODE_IN_2_1 else schemes.ONIX_HOUSE_SCHEME
        version = markup.tidy(scheme.version or "")
        for heading in wanted.subjects:
            main = with_main and heading is wanted.main
            if main and not self.release_3 and code in MAIN_SUBJECT_ELEMENTS:
                for name, text in zip(MAIN_SUBJECT_ELEMENTS[code], (heading.code, version), strict=True):
                    if text:
                        yield name, Node(self._tag(name), text, _OURS)
            else:
                yield self._subject(scheme, code, heading, main=main)
        for heading in wanted.qualifiers:
            # The schemes of the qualifiers follow their own in code list 27, in the order of the first digit.
            yield self._subject(scheme, str(int(code) + int(heading.code[0])), heading, main=False)

    def facets(self, plan: Plan) -> Iterator[tuple[str, Node]]:
        if plan.keywords:
            text = "; ".join(plan.keywords)
            yield self._composite("Subject", ("SubjectSchemeIdentifier", "20"), ("SubjectHeadingText", text))
        if plan.audience:
            code = _AUDIENCE_CODES[plan.audience]
            yield self._composite("Audience", ("AudienceCodeType", "01"), ("AudienceCodeValue", code))
        if plan.ages:
            texts = [("AudienceRangeQualifier", INTEREST_YEARS)]
            for precision, age in zip((FROM, TO), plan.ages, strict=True):
                if age is not None:
                    texts += ("AudienceRangePrecision", precision), ("AudienceRangeValue", str(age))
            yield self._composite("AudienceRange", *texts)

    def _subject(self, scheme: Scheme, code: str, heading: Heading, *, main: bool) -> tuple[str, Node]:
        house = code == schemes.ONIX_HOUSE_SCHEME
        # The MainSubject composite of 2.1 has no place for a house scheme's name.
        name = "MainSubject" if main and not self.release_3 and not house else "Subject"
        return self._composite(
            name,
            (f"{name}SchemeIdentifier", code),
            ("SubjectSchemeName", markup.tidy(scheme.name) if house else None),
            ("SubjectSchemeVersion", markup.tidy(scheme.version or "")),
            ("SubjectCode", heading.code),
            ("SubjectHeadingText", heading.label),
            flagged=main and self.release_3,
        )

    def _composite(
        self, name: str, *texts: tuple[str, str | None], flagged: bool = False
    ) -> tuple[str, Node]:
        flag = [Node("x425" if self.short else "MainSubject")] if flagged else []
        content = flag + [Node(self._tag(key), text) for key, text in texts if text]
        return name, Node(self._tag(name), content, _OURS)

    def _tag(self, name: str) -> str:
        return _SHORT_TAGS[name] if self.short else name
