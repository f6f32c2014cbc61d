"""Subjects into an ONIX product, at the place that the schema gives them."""

from collections.abc import Iterator
from dataclasses import dataclass

from pressmark.formats.books import markup, schemes
from pressmark.formats.books.onix.products import Message
from pressmark.formats.books.onix.subjects import MAIN_SUBJECT_ELEMENTS, stated_subjects
from pressmark.formats.books.onix.tags import REFERENCE_NAMES, Composite
from pressmark.formats.books.streams.xml_records import Piece
from pressmark.formats.enrich.headings import Heading, Plan, Scheme, SubjectsOf, plan
from pressmark.formats.enrich.report import Outcome
from pressmark.formats.enrich.splicing import Node, Span, children, spliced
from pressmark.formats.identity import identified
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
_OURS = {"sourcename": schemes.OUR_NAME}


def enrich_product(message: Message, piece: Piece, subjects_of: SubjectsOf, scheme: Scheme) -> Outcome:
    product = Composite(message.records.parse(piece.data))
    item = message.item(piece.position, product)
    release_3 = message.is_release_3(product)
    detail = product.first("DescriptiveDetail") if release_3 else product
    if isinstance(item, Update):
        item = item.as_record() or item
    # Adding a block to an update that lacks it would wipe out the receiver's title and authors.
    if not isinstance(item, Record) or detail is None or not len(detail.element):
        return Outcome(piece.data)
    record = identified(item)
    if (headings := subjects_of(record)) is None:
        return Outcome(piece.data)

    family = (scheme.key, f"{scheme.key}-qualifier")
    stated = [subject for subject in stated_subjects(detail) if subject.scheme in family]
    ours = [subject.element for subject in stated if schemes.is_ours(subject.source)]
    theirs = [subject for subject in stated if not schemes.is_ours(subject.source)]
    writer = _Writer(scheme, release_3, short=product.element.tag == "product")
    if not release_3 and writer.code in MAIN_SUBJECT_ELEMENTS:
        versions = detail.children.get(MAIN_SUBJECT_ELEMENTS[writer.code][1], ())
        ours += [element for element in versions if schemes.is_ours(element.get("sourcename"))]
    wanted = plan(record.document, headings, scheme, {each.code or each.heading for each in theirs})
    has_main = any(each.main and each.scheme == scheme.key and (each.code or each.heading) for each in theirs)

    names = [REFERENCE_NAMES.get(child.tag, child.tag) for child in detail.element]
    order = _ORDER_3 if release_3 else _ORDER_2
    add = [(_place(name, names, order), node) for name, node in writer.nodes(wanted, with_main=not has_main)]
    parent = Span(0, len(piece.data))
    if release_3:
        parent = children(piece.data, parent)[product.element.index(detail.element)]
    remove = {detail.element.index(element) for element in ours}
    data = spliced(piece.data, parent, remove, add, message.records.encoding)
    warnings = wanted.warnings + (() if has_main else wanted.why_no_main)
    return Outcome(data, len(wanted.headings), warnings)


def _place(name: str, names: list[str], order: list[str]) -> int:
    later = set(order[order.index(name) + 1 :])
    # After the last of its kind, if the record has any: not every feed keeps to the order.
    start = max((index + 1 for index, each in enumerate(names) if each == name), default=0)
    return start or next((index for index, each in enumerate(names) if each in later), len(names))


@dataclass(frozen=True)
class _Writer:
    scheme: Scheme
    release_3: bool
    short: bool

    @property
    def code(self) -> str:
        code = _SCHEME_CODES.get(self.scheme.key)
        return code if code and (self.release_3 or code <= _LAST_CODE_IN_2_1) else schemes.ONIX_HOUSE_SCHEME

    def nodes(self, wanted: Plan, *, with_main: bool) -> Iterator[tuple[str, Node]]:
        """Each new element with its reference name."""
        version = markup.tidy(self.scheme.version or "")
        for heading in wanted.headings:
            main = with_main and heading is wanted.main
            if main and not self.release_3 and self.code in MAIN_SUBJECT_ELEMENTS:
                for name, text in zip(MAIN_SUBJECT_ELEMENTS[self.code], (heading.code, version), strict=True):
                    if text:
                        yield name, Node(self._tag(name), text, _OURS)
            else:
                yield self._composite(heading, version, main)
        if wanted.age_qualifier:
            yield self._composite(Heading(wanted.age_qualifier), version, main=False)

    def _composite(self, heading: Heading, version: str, main: bool) -> tuple[str, Node]:
        code, house = self.code, self.code == schemes.ONIX_HOUSE_SCHEME
        if self.scheme.key == "thema" and heading.code[0] in "123456":
            code = str(93 + int(heading.code[0]))
        # The MainSubject composite of 2.1 has no place for a house scheme's name.
        name = "MainSubject" if main and not self.release_3 and not house else "Subject"
        texts = {
            f"{name}SchemeIdentifier": code,
            "SubjectSchemeName": markup.tidy(self.scheme.name) if house else None,
            "SubjectSchemeVersion": version,
            "SubjectCode": heading.code,
            "SubjectHeadingText": heading.label,
        }
        flag = [Node("x425" if self.short else "MainSubject")] if main and self.release_3 else []
        content = flag + [Node(self._tag(key), text) for key, text in texts.items() if text]
        return name, Node(self._tag(name), content, _OURS)

    def _tag(self, name: str) -> str:
        return _SHORT_TAGS[name] if self.short else name
