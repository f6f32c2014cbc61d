"""One round of keyword discovery. What needs scipy and scikit-learn is imported only when one runs."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from pressmark import artefact
from pressmark.keywords.query import parse
from pressmark.keywords.rounds import Discovery, DiscoveryOptions
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags
from pressmark_corpus.store import corpora, documents, index, rounds
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.tables import resources


def _search(attempt: Attempt) -> Done:
    from pressmark.keywords.discovery import discover

    asked = attempt.params
    corpus, bags = _bags(attempt)
    attempt.progress(0, None, stage="searching")
    reference, search = _matching(corpus, asked["reference"]), _search_set(corpus, asked)
    attempt.progress(0, None, stage="classifying")
    query = parse(asked["reference"], Analyser.from_json(corpus.analyser))
    found = discover(bags, reference, search, query=query, options=DiscoveryOptions(**asked["options"]))
    drift = _drift(corpus, bags, asked["parent"], found) if "since" in asked else None

    listed = chain(found.reference_keywords, found.target_keywords, found.nontarget_keywords)
    examples = [keyword.examples for keyword in listed]
    examples += [keyword["examples"] for keyword in drift["left"]] if drift else []
    with resources.database.read() as db:
        titles = documents.titles(db, corpus, chain.from_iterable(examples))
    summary = rounds.summary_of(attempt.job.id, corpus, asked, found)
    findings = {"discovery": found.to_json(), "drift": drift, "titles": titles}
    return Done(
        {**summary, **rounds.findings_json(findings)}, lambda db: rounds.save(db, corpus, summary, findings)
    )


def _bags(attempt: Attempt) -> tuple[Corpus, Bags]:
    """Counting the terms is most of a search, so the count is kept until the corpus changes."""
    from pressmark.keywords.counts import keyword_bags

    with resources.database.read() as db:
        corpus = corpora.find(db, attempt.params["target"])
        folder = corpora.derived(corpus.number)
        key = f"{folder}/{corpus.changed_at}/bags"
        if attempt.blobs.exists(key):
            # A search of a later revision may be clearing it away.
            with suppress(FileNotFoundError, artefact.ArtefactError):
                return corpus, Bags.from_artefact(artefact.read("bags", attempt.blobs.path(key)))
        books = (documents.parse(row.body) for row in documents.in_id_order(db, corpus))
        counted = attempt.counting(books, corpus.documents, stage="analysis")
        bags = keyword_bags(counted, Analyser.from_json(corpus.analyser))
    with suppress(FileNotFoundError), attempt.blobs.writing(key) as path:
        artefact.write(bags.to_artefact(), "bags", path)
    older = [f"{folder}/{name}" for name in attempt.blobs.list(folder) if float(name) < corpus.changed_at]
    with attempt.write() as db:
        resources.discard(db, *older)
    return corpus, bags


def _matching(corpus: Corpus, query: str) -> set[str]:
    revisions = index.search(corpus.id, query)
    with resources.database.read() as db:
        return documents.ids_at(db, corpus, revisions)


def _search_set(corpus: Corpus, asked: Mapping[str, Any]) -> set[str] | None:
    """None for the whole corpus."""
    among = _matching(corpus, asked["search"]) if asked.get("search") else None
    if "since" not in asked:
        return among
    with resources.database.read() as db:
        recent = set(db.scalars(documents.since(corpus, asked["since"])))
    return recent if among is None else recent & among


def _drift(corpus: Corpus, bags: Bags, parent: str, found: Discovery) -> dict[str, Any]:
    from pressmark.keywords.discovery import Drift, drift

    if not found.target_ids:
        # With no new target, nothing says that a keyword has gone out of use.
        return Drift((), (), ()).to_json()
    _, earlier = rounds.get(corpus.id, parent)
    return drift(bags, Discovery.from_json(earlier.findings["discovery"]), found).to_json()


KEYWORD_SEARCH = JobKind("keyword-search", Queue("corpus.keywords"), _search)
