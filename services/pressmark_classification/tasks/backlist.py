"""Classifying a subscription's books again, after it has moved or its settings have changed."""

from dataclasses import replace

from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark_classification.schemas.subscriptions import ReclassificationSchema
from pressmark_classification.store import feedback, results, standing, subscriptions
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources
from pressmark_classification.tasks.arrivals import changes_after, classified
from pressmark_classification.tasks.turns import Change

_START = {"cursor": 0, "documents": 0}


def _reclassify(attempt: Attempt) -> Done:
    """Reads the corpus's feed from its start up to the subscription's cursor. The rest is yet to arrive."""
    while True:
        with resources.database.read() as db:
            subscription = subscriptions.numbered(db, attempt.params["subscription"])
        # A bar that spot checks move is no reason to start again.
        bar = (
            [subscription.accept_precision]
            if subscription.accept_precision
            else subscription.accept_confidence
        )
        answering = [
            subscription.classifier,
            subscription.options,
            subscription.schemes,
            subscription.llm,
            bar,
        ]
        if attempt.params.get("answering") != answering:  # at first, and if it is moved again meanwhile
            with attempt.write() as db:
                changed = attempt.params.get("changed", 0)
                attempt.remember(
                    db, answering=answering, end=subscription.revision, changed=changed, **_START
                )
        params = attempt.params
        total = sum(subscription.counts.values()) - subscription.counts["deleted"]
        attempt.progress(params["documents"], max(total, params["documents"]), stage="classifying")
        is_done = params["cursor"] >= params["end"]
        changes = [] if is_done else classified(subscription, changes_after(subscription, params["cursor"]))
        if not changes:
            counts = {name: params[name] for name in ("documents", "changed")}
            return Done({"subscription": subscription.id, "classifier": subscription.classifier, **counts})
        _keep(attempt, subscription, changes)


def _keep(attempt: Attempt, taken: Subscription, changes: list[Change]) -> None:
    vocabulary = feedback.vocabulary_of(taken)
    with attempt.write() as db:
        subscription = subscriptions.numbered(db, taken.number)
        if not subscriptions.answers_alike(subscription, taken):
            return
        old = results.of_documents(db, subscription, (change.id for change in changes))
        # A book at another revision has been, or will be, classified as an arrival.
        new = [
            replace(old[change.id], suggestion=change.suggestion)
            for change in changes
            if change.suggestion and change.id in old and old[change.id].revision == change.revision
        ]
        changed = standing.store(db, subscription, vocabulary, old, new)
        attempt.remember(
            db,
            cursor=changes[-1].revision,
            documents=attempt.params["documents"] + len(new),
            changed=attempt.params["changed"] + len(changed),
        )


RECLASSIFICATION = JobKind(
    "reclassification", Queue("classification.backlist"), _reclassify, result=ReclassificationSchema
)
