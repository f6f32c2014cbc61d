"""What the records of a file do to a corpus: which book each means, and what it changes there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from pressmark.document import Document
from pressmark.formats.identity import Book, same_book, titles_alike
from pressmark.formats.isbn import isbn13
from pressmark.formats.records import Deletion, Record, Rejection, Update
from pressmark_corpus.store import aliases, documents, overtaken, works, writing
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.store.writing import Outcome

Change = Record | Update | Deletion


def apply(
    db: Connection,
    corpus: Corpus,
    changes: Sequence[Change],
    *,
    turn: int,
    replacing: bool,
    is_part: bool = False,
) -> Outcome:
    """Applies a batch of a file, in order. `turn` is the import's order number.

    With `replacing`, a record takes the place of another book that has its id. Without, it is rejected.
    `is_part` says that other batches came before it.
    """
    changes = _with_stored_former_ids(db, corpus, changes)
    own_ids = set(map(_id_of, changes))
    former_ids = {former for change in changes if (former := _former_id_of(change))}
    isbns = {isbn for each in changes if isinstance(each, Deletion) and (isbn := isbn13(each.isbn or ""))}
    targets = aliases.targets(db, corpus, own_ids)
    names = own_ids | former_ids | set(targets.values()) | isbns
    names |= works.with_keys(db, corpus, isbns) | overtaken.with_isbns(db, corpus, isbns)

    rows = {row.id: row for row in documents.with_ids(db, corpus, names)}
    before = {name: documents.as_sent(row) for name, row in rows.items()}
    copies = overtaken.copies(db, corpus, turn, names)
    seen = {**before, **{name: copy.document for name, copy in copies.items()}}
    batch = _Batch(seen, targets, aliases.claimed(db, corpus, former_ids & seen.keys()), isbns, replacing)
    for change in changes:
        batch.take(change)

    aliases.claim(db, corpus, batch.claims)
    for name in copies.keys() & batch.written.keys():
        overtaken.change(db, copies[name]._replace(document=batch.written.pop(name)))
    writing.store(db, corpus, rows, before, batch.written, is_part=is_part)
    return batch.outcome


def _with_stored_former_ids(db: Connection, corpus: Corpus, changes: Sequence[Change]) -> list[Change]:
    """Release 0.2.0 hashed all that it read, so a record that reads differently now is found by its texts."""
    hashed = [each for each in changes if isinstance(each, Record) and each.authorless_id]
    stored = {row.id for row in documents.with_ids(db, corpus, {str(each.former_id) for each in hashed})}
    targets = aliases.targets(db, corpus, {str(each.authorless_id) for each in hashed})
    return [
        replace(each, former_id=targets[each.authorless_id])
        if isinstance(each, Record) and each.authorless_id in targets and each.former_id not in stored
        else each
        for each in changes
    ]


class _Batch:
    """The books that a batch may touch, as its records change them one after another."""

    def __init__(
        self,
        books: Mapping[str, Document | None],
        targets: dict[str, str],
        claimed: set[str],
        withdrawn_isbns: set[str],
        replacing: bool,
    ) -> None:
        self.outcome = Outcome()
        self.written: dict[str, Document | None] = {}
        self.claims: dict[str, str] = {}
        """The aliases that this batch adds."""
        self._books = dict(books)
        self._targets, self._claimed, self._replacing = targets, claimed, replacing
        self._withdrawn_isbns = withdrawn_isbns
        self._by_isbn: defaultdict[str, set[str]] = defaultdict(set)
        """The ids that have had each withdrawn ISBN."""
        for name, book in books.items():
            self._file(name, book)

    def take(self, change: Change) -> None:
        if isinstance(change, Deletion):
            self._delete(change)
            return
        sent = change.document if isinstance(change, Record) else change.values
        name = self._stored_id(change, sent)
        old = self._books.get(name)
        if old and same_book(old, sent):
            new = change.apply(old)
        elif old and not self._replacing:
            self._reject(change, "conflicts", _conflict(name, old, sent))
            return
        elif whole := change if isinstance(change, Record) else change.as_record():
            # Nothing of the book that it replaces stays.
            new = whole.document if whole.document.id == name else replace(whole.document, id=name)
        else:
            reason = f"It updates the record {name!r}, which the corpus does not have. Send the whole record."
            self._reject(change, "not_found", reason)
            return
        if self.outcome.count(change.position, old, new):
            self._write(name, new)

    def _stored_id(self, change: Change, sent: Book) -> str:
        """The record's own id, unless its book is stored under the id that release 0.2.0 gave it."""
        name, former = _id_of(change), _former_id_of(change)
        if self._books.get(name):
            return name
        if (
            (target := self._targets.get(name))
            and (book := self._books.get(target))
            and same_book(book, sent)
        ):
            return target
        # Several records may have had one former id. The first that fits keeps the book, and others are new.
        book = self._books.get(former) if former and former not in self._claimed else None
        if former and book and aliases.fits_former_id(former, book, sent):
            self._targets[name] = self.claims[name] = former
            self._claimed.add(former)
            return former
        return name

    def _delete(self, deletion: Deletion) -> None:
        name = self._stored_id(deletion, deletion)
        named = self._books.get(name)
        doomed = [name] if named and same_book(named, deletion) else self._with_isbn(deletion)
        for each in doomed:
            self._write(each, None)
        self.outcome.counts["deleted"] += len(doomed)
        if not doomed:
            self.outcome.counts["not_found"] += 1
            cause = (
                f"that id belongs to another book, {_described(named)}"
                if named
                else "the corpus does not have it"
            )
            message = f"Nothing was deleted for the withdrawn record {deletion.id!r}: {cause}."
            self.outcome.warnings.append((deletion.position, message))

    def _with_isbn(self, deletion: Deletion) -> list[str]:
        """Where several books have the ISBN, as the volumes of a set may, the title must agree too."""
        isbn = isbn13(deletion.isbn or "")
        found = {
            name: book
            for name in sorted({isbn, *self._by_isbn[isbn]} if isbn else ())
            if (book := self._books.get(name)) and (isbn13(book.isbn or "") or name) == isbn
        }
        if len(found) < 2 or not deletion.title:
            return list(found)
        return [name for name, book in found.items() if titles_alike(book.title or "", deletion.title)]

    def _write(self, name: str, book: Document | None) -> None:
        self._books[name] = self.written[name] = book
        self._file(name, book)

    def _file(self, name: str, book: Document | None) -> None:
        if self._withdrawn_isbns and book and (isbn := isbn13(book.isbn or "")):
            self._by_isbn[isbn].add(name)

    def _reject(self, change: Change, count: str, reason: str) -> None:
        self.outcome.counts[count] += 1
        self.outcome.rejections.append(Rejection(change.position, reason))


def _id_of(change: Change) -> str:
    name = change.document.id if isinstance(change, Record) else change.id
    assert name is not None
    return name


def _former_id_of(change: Change) -> str | None:
    return None if isinstance(change, Update) else change.former_id


def _conflict(name: str, stored: Document, sent: Document) -> str:
    return (
        f"The id {name!r} belongs to another book, {_described(stored)}, and this is {_described(sent)}. "
        "Give it an id of its own, or import again with the option replace to put it in that book's place."
    )


def _described(book: Document) -> str:
    return f"{(book.title or '')[:100]!r} (ISBN {isbn13(book.isbn or '')})"
