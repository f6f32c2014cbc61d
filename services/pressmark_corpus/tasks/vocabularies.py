"""Making a vocabulary's next version. The jobs of one name run in the order in which they were accepted."""

from dataclasses import replace
from typing import Any

from pressmark.formats.vocabularies import apply_crosswalk, read_vocabulary
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.runtime.versions import ARTEFACT, Version
from pressmark.subjects.vocabulary.checks import check_vocabulary
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_corpus.schemas.vocabularies import BuiltVocabularySchema, MappedVocabularySchema
from pressmark_corpus.store import vocabularies
from pressmark_corpus.tables import resources

QUEUE = Queue("corpus.vocabularies", slots=2)
_LEAST_SHARE_KEPT = 0.1
"""An upload with fewer of the current version's ids than this is more likely a wrong file than an edition."""


def publish(attempt: Attempt, vocabulary: Vocabulary, promote: bool, **report: Any) -> Done:
    with attempt.keeping(ARTEFACT) as path:
        summary = vocabularies.write(vocabulary, path)
    versions, reference = vocabularies.versions, attempt.params["target"]
    return replace(
        versions.built(attempt, summary, promoted=promote, **report),
        publish=lambda db: versions.publish(db, reference, attempt.folder, summary, promote),
    )


def source_of(attempt: Attempt) -> tuple[str, Vocabulary]:
    """The version to build on: the one that the call meant, with what the jobs before this have added."""
    source, current = attempt.params["source"], _current(attempt)
    follows = attempt.params["promote"] or not attempt.params.get("is_pinned", True)
    if follows and current and current.number > int(source.partition("@")[2]):
        source = current.reference
    return vocabularies.loaded.get(source)


def _current(attempt: Attempt) -> Version | None:
    with resources.database.read() as db:
        return vocabularies.current(db, attempt.params["target"].partition("@")[0])


def _read(attempt: Attempt) -> Done:
    declared = {name: attempt.params.get(name) for name in ("language", "scheme", "scheme_version")}
    vocabulary, warnings = read_vocabulary(attempt.upload, **declared)
    attempt.check()
    promote, losses = attempt.params["promote"], []
    if promote and (current := _current(attempt)):
        reference, old = vocabularies.loaded.get(current.reference)
        kept = len(old.index.keys() & vocabulary.index.keys())
        if not attempt.params.get("must_promote") and kept < _LEAST_SHARE_KEPT * len(old):
            promote = False
            losses = [
                f"The file has {kept:,} of the {len(old):,} subject ids of {reference}, which stays current. "
                f"If the file is right, make {attempt.params['target']} current."
            ]
        else:
            losses = _additions_lost(reference, old, vocabulary)
    return publish(attempt, vocabulary, promote, warnings=losses + warnings + check_vocabulary(vocabulary))


def _additions_lost(reference: str, old: Vocabulary, new: Vocabulary) -> list[str]:
    """A warning if the file lacks terms or crosswalks that the current version has."""
    pairs = [(each, new.subjects[new.index[each.id]]) for each in old.subjects if each.id in new.index]
    terms = sum(len(set(before.terms) - set(after.terms)) for before, after in pairs)
    schemes = {name for before, _ in pairs for name in before.mappings}
    schemes -= {name for _, after in pairs for name in after.mappings}
    lost = [f"{terms:,} of the terms"] * bool(terms) + [f"the {name} codes" for name in sorted(schemes)]
    if not lost:
        return []
    return [
        f"The file lacks {' and '.join(lost)} of {reference}. To keep them, export that version and edit it."
    ]


def _map(attempt: Attempt) -> Done:
    reference, source = source_of(attempt)
    vocabulary, report = apply_crosswalk(source, attempt.upload, scheme=attempt.params["scheme"])
    return publish(attempt, vocabulary, attempt.params["promote"], source=reference, crosswalk=report)


VOCABULARY = JobKind("vocabulary", QUEUE, _read, result=BuiltVocabularySchema)
CROSSWALK = JobKind("crosswalk", QUEUE, _map, result=MappedVocabularySchema)
