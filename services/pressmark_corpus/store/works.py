"""The formats of one work share their evidence, whichever of them arrives first."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from pressmark.document import Document
from pressmark.formats import works
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.store.documents import as_sent, in_groups, with_ids
from pressmark_corpus.tables import work_keys

MAX_FORMATS = 50
"""How many documents of one work lend their evidence. It bounds the cost of a change to any of them."""
_MAX_KEY_BYTES = 500


class Shown(NamedTuple):
    document: Document
    sent: Document


def _keys(document: Document) -> set[str]:
    """A database's index takes only short values."""
    return {
        key for key in works.work_keys(document) if len(key.encode()) <= _MAX_KEY_BYTES and "\0" not in key
    }


def share(
    db: Connection, corpus: Corpus, before: Mapping[str, Document], sent: Mapping[str, Document | None]
) -> dict[str, Shown | None]:
    """The documents that were sent, and the other formats of their works, each with what it borrows."""
    old = {(key, name) for name in sent.keys() & before.keys() for key in _keys(before[name])}
    new = {(key, name) for name, document in sent.items() if document for key in _keys(document)}
    members = _refile(db, corpus, old, new)

    # A change reaches the documents that share a key with it, and those borrow through all their keys.
    own = {name: document for name, document in sent.items() if document}
    touched = set().union(*members.values()) - sent.keys()
    own |= _as_sent(db, corpus, touched)
    further = {key for name in touched for key in _keys(own[name])} - members.keys()
    own |= _as_sent(db, corpus, set().union(*_members(db, corpus, further).values()) - own.keys())

    names = sorted(own)
    shared = dict(zip(names, works.with_shared_evidence([own[name] for name in names]), strict=True))
    return {
        name: Shown(shared[name], own[name]) if name in own else None for name in [*sent, *sorted(touched)]
    }


def with_keys(db: Connection, corpus: Corpus, keys: Iterable[str]) -> set[str]:
    """The ids of the documents that have any of these ISBNs or work identifiers, or link to one."""
    return set().union(*_members(db, corpus, keys).values())


def _refile(
    db: Connection, corpus: Corpus, old: set[tuple[str, str]], new: set[tuple[str, str]]
) -> dict[str, set[str]]:
    """Files the documents under their new keys. Gives the members of every key, old or new."""
    if gone := old - new:
        columns = work_keys.c
        row = (columns.key == bindparam("old_key"), columns.document == bindparam("name"))
        removal = delete(work_keys).where(columns.corpus == corpus.number, *row)
        db.execute(removal, [{"old_key": key, "name": name} for key, name in gone])
    members = _members(db, corpus, {key for key, _ in old | new})
    joining = []
    for key, name in sorted(new):
        if name not in members[key] and len(members[key]) < MAX_FORMATS:
            members[key].add(name)
            joining.append({"corpus": corpus.number, "key": key, "document": name})
    if joining:
        db.execute(insert(work_keys), joining)
    return members


def _members(db: Connection, corpus: Corpus, keys: Iterable[str]) -> dict[str, set[str]]:
    members = defaultdict(set)
    filed = select(work_keys.c.key, work_keys.c.document).where(work_keys.c.corpus == corpus.number)
    for some in in_groups(keys):
        for key, name in db.execute(filed.where(work_keys.c.key.in_(some))):
            members[key].add(name)
    return members


def _as_sent(db: Connection, corpus: Corpus, names: set[str]) -> dict[str, Document]:
    return {row.id: as_sent(row) for row in with_ids(db, corpus, names)}
