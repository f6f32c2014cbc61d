"""/v1/corpora/{id}/keyword-searches: from some books on a concept to the words that find the rest."""

from collections.abc import Mapping
from typing import Any

from flask import Response
from sqlalchemy import Connection

from pressmark.keywords.query import parse, quoted
from pressmark.keywords.rounds import queries_from_picks
from pressmark.runtime.errors import ConflictError
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.schemas import (
    BookSchema,
    CountedPagingSchema,
    DeletedSchema,
    JobSchema,
    PagingSchema,
    list_of,
    page,
    page_of_all,
)
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.jobs.snapshots import no_documents
from pressmark.text.analyser import Analyser
from pressmark_corpus.schemas import keywords as schemas
from pressmark_corpus.store import corpora, documents, index, rounds
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.tables import resources
from pressmark_corpus.tasks.keywords import KEYWORD_SEARCH

blueprint = Blueprint(
    "keyword-searches",
    __name__,
    url_prefix="/v1/corpora/<corpus>/keyword-searches",
    description="Keyword discovery, round by round.",
)


@blueprint.post("")
@blueprint.arguments(schemas.NewKeywordSearchSchema, example={"reference": "title:volcano"})
@blueprint.response(202, JobSchema)
def search_keywords(body: dict[str, Any], corpus: str) -> Accepted:
    """Discover the keywords of a concept

    The job's result is a round, which is also saved under the job's id.
    """
    reference, search = body.pop("reference"), body.pop("search", "").strip() or None
    return _start(corpora.get(corpus), {"reference": reference, "search": search, "options": body})


@blueprint.get("")
@blueprint.arguments(PagingSchema, location="query")
@blueprint.response(200, list_of(schemas.RoundSummarySchema))
def list_rounds(paging: dict[str, Any], corpus: str) -> dict[str, Any]:
    """List the saved rounds, newest first"""
    with resources.database.read() as db:
        found = corpora.find(db, corpus)
        saved = rounds.newest(db, found, paging.get("cursor"), paging["limit"] + 1)
    return page(saved, paging["limit"], lambda each: each.id, lambda each: rounds.summary_json(found, each))


@blueprint.get("/<search>")
@blueprint.response(200, schemas.RoundSchema)
def get_round(corpus: str, search: str) -> Response:
    """Get a round with its keywords"""
    found, saved = rounds.get(corpus, search)
    return quick_json({**rounds.summary_json(found, saved), **rounds.findings_json(saved.findings)})


@blueprint.delete("/<search>")
@blueprint.response(200, DeletedSchema)
def delete_round(corpus: str, search: str) -> dict[str, Any]:
    """Delete a round

    The rounds that followed it stay.
    """
    with resources.database.write() as db:
        rounds.remove(db, corpora.find(db, corpus), search)
    return {"deleted": [search]}


@blueprint.get("/<search>/targets")
@blueprint.arguments(CountedPagingSchema, location="query")
@blueprint.response(200, list_of(BookSchema))
def list_targets(paging: dict[str, Any], corpus: str, search: str) -> dict[str, Any]:
    """List a round's target set, the most like the reference set first"""
    found, saved = rounds.get(corpus, search)
    ids = page_of_all(saved.findings["discovery"]["target_ids"], paging)
    with resources.database.read() as db:
        titles = documents.titles(db, found, ids["items"])
    return {**ids, "items": [{"id": each, "title": titles[each]} for each in ids["items"]]}


@blueprint.put("/<search>/picks")
@blueprint.arguments(schemas.NewPicksSchema, example={"include": ["magma", "lava"], "exclude": ["lava lamp"]})
@blueprint.response(200, schemas.PicksSchema)
def pick_keywords(body: dict[str, Any], corpus: str, search: str) -> dict[str, Any]:
    """Save the picked keywords, and get the query that they make

    With that `query` as `q`, the corpus lists or exports the document set.
    A stale `sequence` gets 409, with the round as it is now under `current`.
    """
    found, saved = rounds.get(corpus, search)
    analyser, seen = Analyser.from_json(found.analyser), body.pop("sequence", None)
    for field, terms in body.items():
        for term in terms:
            parse(quoted(term), analyser, field)
    query, next_reference = queries_from_picks(
        body["include"], body["exclude"], saved.summary["reference"], saved.summary["search"]
    )
    picks = {
        **body,
        "query": query,
        "next_reference": next_reference,
        "documents": len(index.search(corpus, query, "include")),
    }
    with resources.database.write() as db:
        return {**picks, "sequence": rounds.set_picks(db, found, search, picks, seen)}


@blueprint.delete("/<search>/picks")
@blueprint.arguments(schemas.SeenSchema, location="query")
@blueprint.response(200, schemas.PicksClearedSchema)
def clear_picks(query: dict[str, Any], corpus: str, search: str) -> dict[str, Any]:
    """Clear a round's picks"""
    with resources.database.write() as db:
        sequence = rounds.set_picks(db, corpora.find(db, corpus), search, None, query.get("sequence"))
    return {"deleted": ["picks"], "sequence": sequence}


@blueprint.post("/<search>/next")
@blueprint.arguments(schemas.KeywordOptionsSchema, example={})
@blueprint.response(202, JobSchema)
def start_next_round(body: dict[str, Any], corpus: str, search: str) -> Accepted:
    """Start the next round, with the picks' documents added to the reference set

    Options that are not given stay as they were.
    """
    found, saved = rounds.get(corpus, search)
    if not saved.picks:
        raise ConflictError("The round has no picks to go on from. PUT its picks first.")
    return _start(found, {**_following(saved, body), "reference": saved.picks["next_reference"]})


@blueprint.post("/<search>/reruns")
@blueprint.arguments(schemas.KeywordOptionsSchema, example={})
@blueprint.response(202, JobSchema)
def rerun_round(body: dict[str, Any], corpus: str, search: str) -> Accepted:
    """Run a search again on the books added or changed since

    The new round's `drift` has the keywords that have come in and gone out.
    """
    found, saved = rounds.get(corpus, search)
    revision = saved.summary["revision"]
    with resources.database.read() as db:
        if db.scalar(documents.since(found, revision).limit(1)) is None:
            raise ConflictError("No book has been added or changed since this round, so nothing has drifted.")
    return _start(found, {**_following(saved, body), "since": revision})


def _following(saved: rounds.Round, options: Mapping[str, Any]) -> dict[str, Any]:
    queries = {name: saved.summary[name] for name in ("reference", "search")}
    return {**queries, "parent": saved.id, "options": {**saved.summary["options"], **options}}


def _start(corpus: Corpus, asked: Mapping[str, Any]) -> Accepted:
    analyser = Analyser.from_json(corpus.analyser)
    parse(asked["reference"], analyser, "reference")
    if asked["search"]:
        parse(asked["search"], analyser, "search")
    if not corpus.documents:
        raise no_documents(corpus.id)
    holds = [corpora.thing(corpus.id)]
    if "since" in asked:
        holds.append(rounds.thing(corpus.id, asked["parent"]))

    def check(db: Connection) -> None:
        now = corpora.find(db, corpus.id)
        if "parent" in asked:
            rounds.find(db, now, asked["parent"])

    return submit(resources, KEYWORD_SEARCH, {**asked, "target": corpus.id}, holds=holds, check=check)
