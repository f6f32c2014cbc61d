"""Writing an audit's corrections into the user's own ONIX or MARC file."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pressmark.formats.assigned import code
from pressmark.formats.enrich import Enrichment, Heading, Scheme, enrich
from pressmark.formats.enrich.notations import covers
from pressmark.formats.identity import same_book
from pressmark.formats.isbn import isbn13
from pressmark.formats.records import Record
from pressmark.subjects.reports.audit import Auditor
from pressmark.subjects.reports.existing_codes import stated_codes

Json = Mapping[str, Any]
Confirmed = Callable[[Record], Sequence[str] | None]
"""Gives the codes that a cataloguer confirmed for a record's book, in the scheme of the suggestions."""


class _Audited(NamedTuple):
    """What correcting needs of a finding."""

    title: str | None
    isbn: str | None
    verdict: str
    existing: Sequence[Json]
    add: Sequence[Heading]
    remove: Sequence[str]


class Corrector:
    """A conflict is corrected by a cataloguer's verdict or, with `replace_conflicts`, if it is a sure one.

    A record whose codes are no longer those that were audited is left alone.
    """

    def __init__(
        self,
        auditor: Auditor,
        findings: Iterable[Json],
        *,
        replace_conflicts: bool = False,
        confirmed: Confirmed = lambda record: None,
    ) -> None:
        self._codes, self._confirmed, self._replace_conflicts = auditor.codes, confirmed, replace_conflicts
        self._by_id: dict[str | None, _Audited] = {}
        self._by_isbn: dict[str, _Audited] = {}
        self._counts = Counter(not_audited=0, changed=0, left=0)
        for finding in findings:
            correction = finding["correction"] or {"add": (), "remove": ()}
            confidences = {code(each): each["confidence"] for each in finding["suggested"]}
            add = [
                Heading(each, self._codes.heading(each), confidences.get(each)) for each in correction["add"]
            ]
            about = (finding[name] for name in ("title", "isbn", "verdict", "existing"))
            self._by_id[finding["document"]] = audited = _Audited._make((*about, add, correction["remove"]))
            if isbn := isbn13(finding["isbn"] or ""):
                self._by_isbn.setdefault(isbn, audited)

    def write(self, source: Path, target: Path, on_progress: Callable[[int, int], None]) -> dict[str, Any]:
        """Copies `source` to `target` with the corrections, and reports."""
        schemes = map(Scheme, dict.fromkeys([self._codes.answered_scheme, self._codes.scheme]))
        report = enrich(source, target, self._offer, list(schemes), on_progress=on_progress)
        return {**report.to_json(), **self._counts, "left": self._counts["left"] - report.enriched}

    def _offer(self, record: Record) -> Enrichment | None:
        if (audited := self._find(record)) is None:
            self._counts["not_audited"] += 1
            return None
        scheme = self._codes.scheme
        stated = stated_codes(record.document, scheme)
        if set(stated) != {each["id"] for each in audited.existing}:
            self._counts["changed"] += 1
            return None
        add, remove = audited.add, audited.remove
        if audited.verdict != "agrees" and (confirmed := self._confirmed(record)) is not None:
            add = [Heading(each, self._codes.heading(each), confirmed=True) for each in confirmed]
            remove = [each["id"] for each in audited.existing if self._is_overruled(each, confirmed)]
        elif audited.verdict == "conflicts" and not self._replace_conflicts:
            add = []
        self._counts["left"] += audited.verdict not in ("agrees", "unsure") or bool(add)
        if not add:
            return None
        if stated and stated[0] in remove and scheme == self._codes.answered_scheme:
            # A further code that becomes the main one is written anew, with the mark of a main subject.
            remove = [*remove, add[0].code]
        return Enrichment({self._codes.answered_scheme: add}, corrects={scheme: remove})

    def _find(self, record: Record) -> _Audited | None:
        book = record.document
        named = (self._by_id.get(name) for name in (book.id, record.former_id) if name)
        found = next((each for each in named if each and same_book(each, book)), None)
        return found or self._by_isbn.get(isbn13(book.isbn or "") or "")

    def _is_overruled(self, existing: Json, confirmed: Sequence[str]) -> bool:
        """A verdict removes the codes that the audit faulted, unless it repeats them or says less."""
        scheme, notation = self._codes.answered_scheme, self._codes.notation
        is_translated = scheme != self._codes.scheme
        name = (existing["judged_as"] or "") if is_translated else existing["id"]
        if any(covers(scheme, each, name) for each in confirmed):
            return False
        if existing["verdict"] == "too_general":
            return not is_translated and not (notation and notation.is_shelf_mark)
        return existing["verdict"] in ("conflicts", "invalid")
