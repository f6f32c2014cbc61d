"""Saved rounds of keyword discovery. They go when their corpus does."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, delete, insert, select, update

from pressmark.keywords.rounds import Discovery
from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import NotFoundError, StaleError
from pressmark_corpus.store import corpora
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.tables import resources, rounds

Round = Row[Any]

_SUMMED_UP = ("status", "explanation", "options", "reference_size", "search_size", "target_size")
_LISTS = ("reference_keywords", "target_keywords", "nontarget_keywords")


def thing(corpus_id: str, round_id: str) -> str:
    return f"{corpora.thing(corpus_id)}/keyword-searches/{round_id}"


def summary_of(round_id: str, corpus: Corpus, asked: Mapping[str, Any], found: Discovery) -> dict[str, Any]:
    outcome = found.to_json()
    return {
        "id": round_id,
        "corpus": corpus.id,
        "revision": corpus.revision,
        "sequence": 0,
        "created_at": timestamp(time.time()),
        **{name: asked.get(name) for name in ("reference", "search", "parent", "since")},
        **{name: outcome[name] for name in _SUMMED_UP},
    }


def save(db: Connection, corpus: Corpus, summary: Mapping[str, Any], findings: Mapping[str, Any]) -> None:
    """`findings` holds the whole `discovery`, the `drift` and the examples' `titles`."""
    db.execute(
        insert(rounds).values(corpus=corpus.number, id=summary["id"], summary=summary, findings=findings)
    )


def find(db: Connection, corpus: Corpus, round_id: str) -> Round:
    found = db.execute(select(rounds).where(_is(corpus, round_id))).first()
    if found is None:
        raise NotFoundError(
            f"The corpus {corpus.id!r} has no keyword search {round_id!r}. "
            "Its job has not succeeded, or it was deleted."
        )
    return found


def get(corpus_id: str, round_id: str) -> tuple[Corpus, Round]:
    with resources.database.read() as db:
        corpus = corpora.find(db, corpus_id)
        return corpus, find(db, corpus, round_id)


def newest(db: Connection, corpus: Corpus, before: str | None, limit: int) -> Sequence[Round]:
    listed: Select[Any] = select(*rounds.c["id", "summary", "picks", "sequence"]).where(
        rounds.c.corpus == corpus.number
    )
    if before:
        listed = listed.where(rounds.c.id < before)
    return db.execute(listed.order_by(rounds.c.id.desc()).limit(limit)).all()


def set_picks(
    db: Connection, corpus: Corpus, round_id: str, picks: Mapping[str, Any] | None, seen: int | None
) -> int:
    """Gives the round's new sequence. `seen` is the one that the caller last saw."""
    saved = find(db, corpus, round_id)
    if seen is not None and seen != saved.sequence:
        raise StaleError(
            "Someone has changed this round's picks since you saw them. Look at them as they are now, "
            f"and send yours again with the sequence {saved.sequence}.",
            summary_json(corpus, saved),
        )
    sequence: int = saved.sequence + 1
    db.execute(update(rounds).where(_is(corpus, round_id)).values(picks=picks, sequence=sequence))
    return sequence


def remove(db: Connection, corpus: Corpus, round_id: str) -> None:
    find(db, corpus, round_id)
    resources.holds.refuse_if_held(db, thing(corpus.id, round_id))
    db.execute(delete(rounds).where(_is(corpus, round_id)))


def summary_json(corpus: Corpus, saved: Round) -> dict[str, Any]:
    return {
        **saved.summary,
        "stale": saved.summary["revision"] != corpus.revision,
        "sequence": saved.sequence,
        "picks": saved.picks and {**saved.picks, "sequence": saved.sequence},
    }


def findings_json(findings: Mapping[str, Any]) -> dict[str, Any]:
    def shown(keywords: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [{name: value for name, value in each.items() if name != "stems"} for each in keywords]

    discovery, drift = findings["discovery"], findings["drift"]
    return {
        "classifiers": discovery["classifiers"],
        **{name: shown(discovery[name]) for name in _LISTS},
        "drift": drift
        and {
            "entered": shown(drift["entered"]),
            "left": shown(drift["left"]),
            "new_targets": len(drift["new_target_ids"]),
            "new_references": drift.get("new_references"),
        },
        "titles": findings["titles"],
    }


def _is(corpus: Corpus, round_id: str) -> ColumnElement[bool]:
    return and_(rounds.c.corpus == corpus.number, rounds.c.id == round_id)
