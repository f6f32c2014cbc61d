"""Making a model's next version: afresh, or from where an earlier version stopped."""

from typing import Any

from sqlalchemy import Connection

from pressmark.lda.inspection.matching import matching_topics
from pressmark.lda.model import TopicModel
from pressmark.lda.settings import choose_settings
from pressmark.lda.training import Training, train
from pressmark.lda.updating import update, update_settings
from pressmark.runtime.errors import NotFoundError
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.runtime.jobs.snapshots import Snapshot, take_snapshot
from pressmark_training import names, store
from pressmark_training.schemas.models import TrainedSchema
from pressmark_training.tables import resources
from pressmark_training.tasks.sampling import Monitor, analyse, analyser_of

QUEUE = Queue("training.models")
"""One for all that samples, so that a worker holds one job's memory at a time."""
SETTINGS = ("topics", "iterations", "seed", "alpha", "beta", "optimize_priors", "estimate")


def _train(attempt: Attempt) -> Done:
    books, analyser = take_snapshot(attempt, attempt.params["corpus"]), analyser_of(attempt)
    bags = analyse(attempt, books, analyser)
    settings = choose_settings(bags, **{name: attempt.params.get(name) for name in SETTINGS})
    monitor = Monitor(attempt, settings.iterations)
    threads = attempt.params.get("threads")
    trained = train(bags, analyser, settings, threads=threads, on_sweep=monitor, resume=monitor.checkpoint())
    return _finish(attempt, trained, books)


def _update(attempt: Attempt) -> Done:
    params = attempt.params
    model, documents = store.load(params["updated_from"])
    books = take_snapshot(attempt, params["corpus"])
    bags = analyse(attempt, books, model.analyser)
    settings = update_settings(model.settings, iterations=params.get("iterations"), seed=params.get("seed"))
    monitor = Monitor(attempt, settings.iterations)
    earlier, threads = Training(model, documents), params.get("threads")
    trained = update(earlier, bags, settings, threads=threads, on_sweep=monitor, resume=monitor.checkpoint())
    return _finish(attempt, trained, books)


def _finish(attempt: Attempt, trained: Training, books: Snapshot) -> Done:
    """Stores the version, with the names of the topics that it continues. The result lists the others."""
    target, summary = attempt.params["target"], store.keep(attempt, trained.model, trained.documents, books)
    origins, left_behind = _origins(target, attempt.params.get("updated_from"), trained.model)
    built = store.versions.built(attempt, summary, names_left_behind=left_behind)

    def publish(db: Connection) -> None:
        assert built.publish is not None
        built.publish(db)
        names.carry_over(db, target, origins)

    return Done(built.result, publish)


def _origins(
    target: str, source: str | None, model: TopicModel
) -> tuple[names.Origins, list[dict[str, Any]]]:
    """The earlier topic that each new one continues, and the current version's names that none takes.

    An update continues its source's topics by number. Any other version's are matched by their terms.
    """
    origins = (
        {topic: (int(source.partition("@")[2]), topic) for topic in range(model.topics)} if source else {}
    )
    try:
        current = store.versions.get(target.partition("@")[0])
    except NotFoundError:
        return origins, []
    if current.reference == source:
        return origins, []
    with resources.database.read() as db:
        given = names.of(db, current.reference).given()
    for old, topic in matching_topics(store.load_model(current), model).items():
        if given.pop(old, None) or not source:
            origins[topic] = (current.number, old)
    return origins, [{"model": current.reference, "topic": old, "name": name} for old, name in given.items()]


TRAINING = JobKind("training", QUEUE, _train, result=TrainedSchema)
UPDATE = JobKind("update", QUEUE, _update, result=TrainedSchema)
