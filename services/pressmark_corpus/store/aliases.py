"""Other ids that stored books answer to. Release 0.2.0 made ids differently, and its books keep theirs."""

import re
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, insert, select

from pressmark.formats.identity import Book, titles_alike
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.store.documents import in_groups
from pressmark_corpus.tables import aliases

_HASH = re.compile("[0-9a-f]{20}")


def fits_former_id(former_id: str, stored: Book, record: Book) -> bool:
    """A hash stood for one content, but a placeholder such as "n/a" for whichever book had it last."""
    return bool(_HASH.fullmatch(former_id)) or titles_alike(stored.title or "", record.title or "")


def targets(db: Connection, corpus: Corpus, names: Iterable[str]) -> dict[str, str]:
    """The stored ids of those names that are aliases."""
    known = select(aliases.c.alias, aliases.c.document).where(aliases.c.corpus == corpus.number)
    return {
        alias: document
        for some in in_groups(names)
        for alias, document in db.execute(known.where(aliases.c.alias.in_(some)))
    }


def claimed(db: Connection, corpus: Corpus, names: Iterable[str]) -> set[str]:
    """Those of the stored ids that a record has taken for its former id."""
    claims = select(aliases.c.document).where(aliases.c.corpus == corpus.number, aliases.c.is_claim)
    return {
        name for some in in_groups(names) for name in db.scalars(claims.where(aliases.c.document.in_(some)))
    }


def claim(db: Connection, corpus: Corpus, claims: Mapping[str, str]) -> None:
    """`claims` gives a stored id for each new alias."""
    for some in in_groups(claims):
        db.execute(delete(aliases).where(aliases.c.corpus == corpus.number, aliases.c.alias.in_(some)))
        rows = [{"alias": alias, "document": claims[alias]} for alias in some]
        db.execute(insert(aliases).values(corpus=corpus.number, is_claim=True), rows)
