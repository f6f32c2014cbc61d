"""The formats of one work (hardback, EPUB, PDF) share their evidence: often only one of them has any."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pressmark.document import FROM_SUBJECTS, Document
from pressmark.formats.identity import is_placeholder, same_book
from pressmark.formats.isbn import isbn13, written_isbn
from pressmark.formats.records import WORK

_SHARED = ("toc", "description", "text", "keywords", "form", "audience", "age_range")


def work_keys(document: Document) -> set[str]:
    """Two documents are formats of one work if they have a key in common."""
    listed = document.metadata.get(WORK)
    given = listed if isinstance(listed, list | tuple) else [listed]
    keys = {usable for key in given if isinstance(key, str) and (usable := _work_key(key))}
    if isbn := isbn13(document.isbn or ""):
        keys.add(isbn)
    return keys


def _work_key(key: str) -> str | None:
    if written_isbn(key):
        return isbn13(key)
    return None if is_placeholder(key.rpartition(":")[2]) else key


def share_evidence(document: Document, siblings: Iterable[Document]) -> Document:
    """Fills what the document lacks from the first sibling that has it. A translation lends nothing,
    nor does another book that a wrong link points to. What a sibling's codes only implied stays so marked.
    """
    missing = [name for name in _SHARED if not getattr(document, name)]
    found: dict[str, Any] = {}
    inferred: list[str] = []
    for sibling in siblings:
        if len({document.language, sibling.language} - {None}) < 2 and same_book(document, sibling):
            lent = {
                name: value for name in missing if name not in found and (value := getattr(sibling, name))
            }
            found |= lent
            inferred += filter(sibling.is_inferred, lent)
    if inferred:
        inferred += filter(document.is_inferred, _SHARED)
        found["metadata"] = {**document.metadata, FROM_SUBJECTS: inferred}
    return replace(document, **found) if found else document


def with_shared_evidence(documents: Sequence[Document]) -> list[Document]:
    keys = [sorted(work_keys(document)) for document in documents]
    # Only the first to offer a field in a language can be drawn on, so a large work costs no more per book.
    lenders: dict[str, dict[tuple[str, str | None], Document]] = defaultdict(dict)
    for document, its_keys in zip(documents, keys, strict=True):
        for key in its_keys:
            for name in _SHARED:
                if getattr(document, name):
                    lenders[key].setdefault((name, document.language), document)
    return [
        share_evidence(document, (lender for key in its_keys for lender in lenders[key].values()))
        for document, its_keys in zip(documents, keys, strict=True)
    ]
