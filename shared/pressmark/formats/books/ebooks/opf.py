"""The metadata in an EPUB's package file."""

import re
from dataclasses import replace

from pressmark.document import FROM_SUBJECTS, Document
from pressmark.formats.books import markup, schemes
from pressmark.formats.books.streams.xml_parsing import Element, inner_markup
from pressmark.formats.books.values import language_of, real_title, trade_values
from pressmark.formats.identity import former_id
from pressmark.formats.isbn import isbn13, written_isbn
from pressmark.formats.records import WORK

_BISAC_CODE = re.compile(r"[A-Z]{3}\d{6}\b")
_UUID_PREFIX = re.compile(r"^(?:urn:)?(?:uuid|ean):", re.IGNORECASE)


class Package:
    def __init__(self, package: Element) -> None:
        self._unique_identifier = package.get("unique-identifier")
        self._found: dict[str, list[Element]] = {}
        for element in (each for metadata in package.iter("metadata") for each in metadata.iter("{*}*")):
            self._found.setdefault(element.tag.rpartition(":")[2].lower(), []).append(element)
        self._metas = self._found.get("meta", [])
        self._refined = {
            (meta.get("refines", "").lstrip("#"), meta.get("property")): _text(meta) for meta in self._metas
        }

    @property
    def author(self) -> str:
        return "; ".join(self._texts("creator"))

    def document(self) -> Document:
        """The book, without its contents and text."""
        pairs, keywords = self._subjects()
        subjects = schemes.labels(pairs)
        stated = (self._refined.get(("", name)) for name in ("dcterms:audience", "schema:typicalAgeRange"))
        values, inferred = trade_values(subjects, next(stated), next(stated))
        series = [_text(meta) for meta in self._metas if meta.get("property") == "belongs-to-collection"]
        series += [meta.get("content", "") for meta in self._metas if meta.get("name") == "calibre:series"]
        descriptions = (markup.paragraphs(inner_markup(each)) for each in self._found.get("description", ()))
        isbns = self._isbns()
        formats = dict.fromkeys([*filter(None, map(isbn13, self._texts("source"))), *isbns[1:]])
        metadata = {WORK: list(formats), FROM_SUBJECTS: inferred}
        return Document(
            title=real_title(markup.one_line(self._title())),
            subtitle=": ".join(map(markup.one_line, self._titles("subtitle"))) or None,
            description=next(filter(None, descriptions), None),
            language=language_of(next(iter(self._texts("language")), "")),
            isbn=isbns[0] if isbns else None,
            keywords=markup.distinct(part for each in keywords for part in _listed(each, len(keywords) == 1)),
            series=next(filter(None, [*series, *self._titles("collection")]), None),
            subjects=subjects,
            metadata={key: value for key, value in metadata.items() if value},
            **values,
        )

    def former_id(self, entries: list[Element]) -> str:
        """The id in release 0.2.0, which read these values otherwise."""
        document = self.document()
        work = list(filter(None, map(written_isbn, self._texts("source"))))
        metadata = {**document.metadata, WORK: work}
        then = replace(
            document,
            title=self._title(),
            subtitle=next(iter(self._titles("subtitle")), None),
            toc=tuple(filter(None, map(_text, entries))),
            isbn=next(filter(None, map(written_isbn, self._texts("identifier"))), None),
            keywords=markup.distinct(";".join(self._subjects()[1]).split(";")),
            metadata={key: value for key, value in metadata.items() if value},
        )
        return former_id(then)

    def _texts(self, name: str) -> list[str]:
        return [text for element in self._found.get(name, ()) if (text := _text(element))]

    def _detail(self, element: Element, name: str) -> str:
        """EPUB 3 refines an element through a meta, EPUB 2 through an attribute."""
        attributes = {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}
        return self._refined.get((element.get("id") or "#", name)) or attributes.get(name, "")

    def _titles(self, kind: str) -> list[str]:
        titles = self._found.get("title", [])
        return markup.tidied(
            _text(each) for each in titles if (self._detail(each, "title-type") or "main") == kind
        )

    def _title(self) -> str:
        return next(iter(self._titles("main") or self._texts("title")), "")

    def _isbns(self) -> list[str]:
        """The book's own first: the package's unique identifier, else one that is not the print's."""

        def rank(each: Element) -> tuple[bool, bool]:
            name = f"{each.get('id')} {self._detail(each, 'scheme')}".lower()
            return each.get("id", "") != self._unique_identifier, "print" in name or "pisbn" in name

        given = (
            _UUID_PREFIX.sub("", _text(each)) for each in sorted(self._found.get("identifier", []), key=rank)
        )
        return list(dict.fromkeys(filter(None, map(isbn13, given))))

    def _subjects(self) -> tuple[list[tuple[str, str]], list[str]]:
        """The (scheme, code) pairs, and the subjects that name no scheme."""
        pairs, keywords = [], []
        for subject in self._found.get("subject", ()):
            text, authority = _text(subject), self._detail(subject, "authority")
            if authority:
                pairs.append((schemes.scheme_key(authority), self._detail(subject, "term") or text))
            elif code := _BISAC_CODE.match(text):
                pairs.append(("bisac", code[0]))
            else:
                keywords.append(text)
        return pairs, keywords


def _listed(subject: str, is_alone: bool) -> list[str]:
    """The keywords in a subject. The comma in a heading, such as "Cooking, French", parts none."""
    is_list = (is_alone or subject.count(",") > 1) and not re.search(r";|--| / |\(", subject)
    return subject.split("," if is_list else ";")


def _text(element: Element) -> str:
    """Without a list that is nested in it."""
    parts = [element.text or ""]
    for child in element:
        parts += "" if child.tag in ("ol", "ul") else "".join(map(str, child.itertext())), child.tail or ""
    return markup.tidy("".join(parts))
