"""Adding accepted terms to a vocabulary, as its next version."""

from collections.abc import Mapping, Sequence
from typing import Any

from pressmark.keywords.accepting import coverage_change, with_terms
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.analyser import Analyser
from pressmark_corpus.schemas.vocabularies import EnrichedVocabularySchema
from pressmark_corpus.store import corpora, documents
from pressmark_corpus.tables import resources
from pressmark_corpus.tasks.vocabularies import QUEUE, publish, source_of


def enriched(source: Vocabulary, terms: Sequence[Mapping[str, str]]) -> Vocabulary:
    return with_terms(source, ((each["subject"], each["term"]) for each in terms), Analyser(source.language))


def count_added(source: Vocabulary, vocabulary: Vocabulary) -> int:
    pairs = zip(source.subjects, vocabulary.subjects, strict=True)
    return sum(len(after.terms) - len(before.terms) for before, after in pairs)


def _accept(attempt: Attempt) -> Done:
    params = attempt.params
    reference, source = source_of(attempt)
    vocabulary = enriched(source, params["terms"])
    coverage = _coverage(attempt, source, vocabulary) if "corpus" in params else None
    added = count_added(source, vocabulary)
    return publish(attempt, vocabulary, params["promote"], source=reference, added=added, coverage=coverage)


def _coverage(attempt: Attempt, before: Vocabulary, after: Vocabulary) -> dict[str, Any]:
    with resources.database.read() as db:
        corpus = corpora.find(db, attempt.params["corpus"])
        books = (documents.parse(row.body) for row in documents.in_id_order(db, corpus))
        counted = attempt.counting(books, corpus.documents, stage="coverage")
        change = coverage_change(counted, before, after, Analyser.from_json(corpus.analyser))
    return {"corpus": corpus.id, "revision": corpus.revision, **change}


ACCEPTANCE = JobKind("vocabulary-terms", QUEUE, _accept, result=EnrichedVocabularySchema)
