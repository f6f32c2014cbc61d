"""Making a vocabulary's next version."""

from typing import Any

from pressmark.formats.vocabularies import apply_crosswalk, read_vocabulary
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.runtime.versions import ARTEFACT
from pressmark.subjects.vocabulary.checks import check_vocabulary
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_corpus.store import vocabularies

QUEUE = Queue("corpus.vocabularies", slots=2)


def publish(attempt: Attempt, vocabulary: Vocabulary, **report: Any) -> Done:
    with attempt.keeping(ARTEFACT) as path:
        summary = vocabularies.write(vocabulary, path)
    return vocabularies.versions.built(attempt, summary, **report)


def _read(attempt: Attempt) -> Done:
    declared = {name: attempt.params.get(name) for name in ("language", "scheme", "scheme_version")}
    vocabulary, warnings = read_vocabulary(attempt.upload, **declared)
    attempt.check()
    return publish(attempt, vocabulary, warnings=warnings + check_vocabulary(vocabulary))


def _map(attempt: Attempt) -> Done:
    _, source = vocabularies.loaded.get(attempt.params["source"])
    vocabulary, report = apply_crosswalk(source, attempt.upload, scheme=attempt.params["scheme"])
    return publish(attempt, vocabulary, crosswalk=report)


VOCABULARY = JobKind("vocabulary", QUEUE, _read)
CROSSWALK = JobKind("crosswalk", QUEUE, _map)
