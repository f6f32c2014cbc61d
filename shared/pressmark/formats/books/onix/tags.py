"""ONIX elements by their reference names, whichever tags the file uses."""

from pressmark.formats.books import markup
from pressmark.formats.books.streams.xml_parsing import Element, inner_markup

_COMPOSITES = (
    "Audience AudienceRange CollateralDetail Collection Complexity ContentDetail ContentItem "
    "Contributor DescriptiveDetail "
    "Language MainSubject NameAsSubject OtherText PersonAsSubject ProductIdentifier RelatedMaterial "
    "RelatedProduct RelatedWork Series Subject TextContent Title TitleDetail TitleElement WorkIdentifier "
    "MediaFile ProductWebsite Prize Imprint Publisher CopyrightStatement SalesRights NotForSale "
    "SalesRestriction Measure SupplyDetail MarketRepresentation"
)
_ELEMENTS = """
    a001 RecordReference  a002 NotificationType  b003 PublicationDate  b004 ISBN  b005 EAN13
    b018 TitleOfSeries  b028 DistinctiveTitle  b029 Subtitle  b030 TitlePrefix  b031 TitleWithoutPrefix
    b036 PersonName  b037 PersonNameInverted  b039 NamesBeforeKey  b040 KeyNames  b047 CorporateName
    b059 LanguageOfText  b064 BASICMainSubject  b065 BICMainSubject  b066 BICVersion
    b067 SubjectSchemeIdentifier  b068 SubjectSchemeVersion  b069 SubjectCode  b070 SubjectHeadingText
    b071 CorporateBodyAsSubject  b072 PlaceAsSubject  b073 AudienceCode  b074 AudienceRangeQualifier
    b075 AudienceRangePrecision  b076 AudienceRangeValue  b079 ImprintName  b081 PublisherName
    b083 CountryOfPublication  b084 CopublisherName  b085 SponsorName  b086 AnnouncementDate
    b087 CopyrightYear  b088 YearFirstPublished  b171 SubjectSchemeName  b189 USSchoolGrade  b190 InterestAge
    b191 MainSubjectSchemeIdentifier  b200 BASICVersion  b201 WorkIDType  b202 TitleType  b203 TitleText
    b204 AudienceCodeType  b206 AudienceCodeValue  b207 AudienceDescription  b209 CityOfPublication
    b221 ProductIDType  b233 IDTypeName  b240 OriginalPublisher  b244 IDValue  b252 LanguageCode
    b253 LanguageRole  b362 TradeAnnouncementDate  b394 PublishingStatus  b395 PublishingStatusNote
    c096 Height  c097 Width  c098 Thickness  c099 Weight  c258 Dimensions  d100 Annotation
    d101 MainDescription  d102 TextTypeCode  d104 Text  e110 ReviewQuote  f111 CoverImageFormatCode
    f112 CoverImageLinkTypeCode  f113 CoverImageLink  g124 PrizesDescription  h130 ReplacedByISBN
    h131 ReplacedByEAN13  h132 AlternativeFormatISBN  h133 AlternativeFormatEAN13  h134 OutOfPrintDate
    h163 AlternativeProductISBN  h164 AlternativeProductEAN13  h208 RelationCode  k165 PromotionCampaign
    k166 PromotionContact  k167 InitialPrintRun  k168 CopiesSold  k169 BookClubAdoption  k309 ReprintDetail
    x409 TitleElementLevel  x425 MainSubject  x426 TextType  x454 WorkRelationCode  x455 ProductRelationCode
""".split()  # noqa: SIM905

REFERENCE_NAMES = dict(zip(_ELEMENTS[::2], _ELEMENTS[1::2], strict=True)) | {
    name.lower(): name for name in _COMPOSITES.split()
}
"""By short tag, for the elements that are read or that new subjects must stand before."""


class Composite:
    """An element's children by name. Only the composites that are asked for are ever opened."""

    __slots__ = ("children", "element")

    def __init__(self, element: Element) -> None:
        self.element = element
        children: dict[str, list[Element]] = {}
        for child in element:
            tag = child.tag
            children.setdefault(REFERENCE_NAMES.get(tag, tag), []).append(child)
        self.children = children

    def all(self, name: str) -> list["Composite"]:
        return [Composite(element) for element in self.children.get(name, ())]

    def first(self, name: str) -> "Composite | None":
        found = self.children.get(name)
        return Composite(found[0]) if found else None

    def code(self, name: str) -> str:
        found = self.children.get(name)
        return (found[0].text or "").strip() if found else ""

    def codes(self, name: str) -> list[str]:
        return [(element.text or "").strip() for element in self.children.get(name, ())]

    def line(self, name: str) -> str:
        found = self.children.get(name)
        return markup.one_line(inner_markup(found[0])) if found else ""
