"""Making a model's next version: afresh, or from where an earlier version stopped."""

from sqlalchemy import Connection

from pressmark.lda.settings import choose_settings
from pressmark.lda.training import Training, train
from pressmark.lda.updating import update, update_settings
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.runtime.snapshots import take_snapshot
from pressmark_training import names, store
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
    return store.versions.built(attempt, store.keep(attempt, trained.model, trained.documents, books))


def _update(attempt: Attempt) -> Done:
    params = attempt.params
    model, documents, _ = store.load(params["updated_from"])
    books = take_snapshot(attempt, params["corpus"])
    bags = analyse(attempt, books, model.analyser)
    settings = update_settings(model.settings, iterations=params.get("iterations"), seed=params.get("seed"))
    monitor = Monitor(attempt, settings.iterations)
    earlier, threads = Training(model, documents), params.get("threads")
    trained = update(earlier, bags, settings, threads=threads, on_sweep=monitor, resume=monitor.checkpoint())
    built = store.versions.built(attempt, store.keep(attempt, trained.model, trained.documents, books))

    def publish(db: Connection) -> None:
        assert built.publish is not None
        built.publish(db)
        names.hand_on(db, params["updated_from"], params["target"])

    return Done(built.result, publish)


TRAINING = JobKind("training", QUEUE, _train)
UPDATE = JobKind("update", QUEUE, _update)
