"""Training a model's next version."""

from pressmark.lda.settings import choose_settings
from pressmark.lda.training import train
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.runtime.snapshots import take_snapshot
from pressmark_training import store
from pressmark_training.tasks.sampling import Monitor, analyse

QUEUE = Queue("training.models")
SETTINGS = ("topics", "iterations", "seed", "alpha", "beta", "optimize_priors", "estimate")


def _train(attempt: Attempt) -> Done:
    books = take_snapshot(attempt, attempt.params["corpus"])
    bags, analyser = analyse(attempt, books, len(books))
    settings = choose_settings(bags, **{name: attempt.params.get(name) for name in SETTINGS})
    monitor = Monitor(attempt, settings.iterations)
    threads = attempt.params.get("threads")
    trained = train(bags, analyser, settings, threads=threads, on_sweep=monitor, resume=monitor.checkpoint())
    return store.versions.built(attempt, store.keep(attempt, trained.model, trained.documents, books))


TRAINING = JobKind("training", QUEUE, _train)
