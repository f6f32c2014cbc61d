"""One round of keyword discovery. What needs scipy and scikit-learn is imported only when one runs."""

from functools import partial
from itertools import chain
from typing import Any

from pressmark.keywords.query import parse
from pressmark.keywords.rounds import Discovery, DiscoveryOptions
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Chore, Done, JobKind, Queue
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags
from pressmark_corpus.schemas.keywords import RoundSchema
from pressmark_corpus.store import counts, documents, index, rounds
from pressmark_corpus.store.corpora import Corpus
from pressmark_corpus.tables import resources


def _search(attempt: Attempt) -> Done:
    from pressmark.keywords.discovery import discover

    asked = attempt.params
    corpus, bags = counts.bags_of(asked["target"], partial(attempt.progress, stage="analysis"))
    attempt.progress(0, None, stage="searching")
    reference = _matching(corpus, asked["reference"])
    search = _matching(corpus, asked["search"]) if asked["search"] else None
    added = _added(corpus, asked["since"]) if "since" in asked else None
    attempt.progress(0, None, stage="classifying")
    query = parse(asked["reference"], Analyser.from_json(corpus.analyser))
    options = DiscoveryOptions(**asked["options"])
    found = discover(bags, reference, search, query=query, added=added, options=options)
    drift = _drift(corpus, bags, asked["parent"], found) if "since" in asked else None
    if drift and added:
        drift["new_references"] = len(added & reference)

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


def _matching(corpus: Corpus, query: str) -> set[str]:
    revisions = index.search(corpus.id, query)
    with resources.database.read() as db:
        return documents.ids_at(db, corpus, revisions)


def _added(corpus: Corpus, since: int) -> set[str]:
    with resources.database.read() as db:
        return set(db.scalars(documents.since(corpus, since)))


def _drift(corpus: Corpus, bags: Bags, parent: str, found: Discovery) -> dict[str, Any]:
    from pressmark.keywords.discovery import Drift, drift

    if not found.target_ids:
        # With no new target, nothing says that a keyword has gone out of use.
        return Drift((), (), ()).to_json()
    _, earlier = rounds.get(corpus.id, parent)
    return drift(bags, Discovery.from_json(earlier.findings["discovery"]), found).to_json()


def _count_ahead() -> bool:
    counts.count_ahead()
    return False


COUNTING = Chore(Queue("corpus.counts"), _count_ahead, poll_seconds=10)
KEYWORD_SEARCH = JobKind("keyword-search", Queue("corpus.keywords"), _search, result=RoundSchema)
