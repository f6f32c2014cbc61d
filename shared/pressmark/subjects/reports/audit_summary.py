"""An audit's counts and warnings. The counts of several parts of a catalogue add up."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.reports.audit import VERDICTS, Auditor, Finding

_SCHEME = "scheme:"
_SCHEMES_NAMED = 20


def count_findings(findings: Iterable[Finding], tally: Counter[str]) -> Iterator[Finding]:
    for finding in findings:
        tally.update(
            {finding.verdict: 1},
            placed=any(each.code.field for each in finding.existing),
            foreign=any(flag.code == "foreign_language" for flag in finding.answer.warnings),
        )
        yield finding


def count_books(auditor: Auditor, books: Iterable[Document], tally: Counter[str]) -> Iterator[Document]:
    for book in books:
        tally.update(_SCHEME + name for name in book.subjects)
        tally["learnt"] += auditor.has_learnt_from(book)
        yield book


def summary(auditor: Auditor, tally: Counter[str]) -> dict[str, Any]:
    """Raises `InputError` where the classifier's vocabulary is evidently not the house scheme."""
    counts = {verdict: int(tally[verdict]) for verdict in VERDICTS}
    books, scheme, warnings = sum(counts.values()), auditor.scheme, []
    if counts["missing"] == books:
        others = [key.removeprefix(_SCHEME) for key in tally if key.startswith(_SCHEME)]
        cure = f" They have codes of: {', '.join(sorted(others)[:_SCHEMES_NAMED])}." if others else ""
        warnings.append(f"None of the {books:,} books has a code of the scheme {scheme!r}.{cure}")
    elif not tally["placed"]:
        warnings.append(
            f"None of the books' codes of the scheme {scheme!r} has a place in the classifier's vocabulary, "
            f"whose codes look like {auditor.codes.codes[0]!r}. Audit with a classifier of that scheme."
        )
    if warnings and not auditor.codes.notation:
        raise InputError(warnings[0], field="scheme")
    if 0 < 2 * tally["placed"] < books - counts["missing"]:
        warnings.append(
            "Most of the books' codes are not in the classifier's vocabulary. Is it the right one?"
        )
    if tally["learnt"]:
        warnings.append(
            f"The classifier learnt from the labels of {tally['learnt']:,} of these books. So that their "
            "codes cannot vouch for themselves, they were judged without all that it learnt from labels."
        )
    if tally["foreign"]:
        warnings.append(
            f"{tally['foreign']:,} of the books are in a language that the classifier does not read, so none "
            "of their codes was found to conflict."
        )
    about = {"scheme": scheme, "suggested_scheme": auditor.codes.answered_scheme}
    return {**about, "books": books, "counts": counts, "warnings": warnings}
