"""/v1/subscriptions: tying a corpus to a classifier."""

from typing import Any

from sqlalchemy import Connection

from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.broker import broker
from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import ConflictError, InUseError, WouldLoseWorkError
from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.idempotency import once
from pressmark.runtime.http.schemas import DeletedSchema, PagingSchema, list_of, page
from pressmark.runtime.settings import settings
from pressmark.runtime.versions import Version
from pressmark.subjects.answers.options import Options
from pressmark_classification.llm.following import backlog
from pressmark_classification.llm.stage import check_mode
from pressmark_classification.receivers import check_url
from pressmark_classification.review import precision
from pressmark_classification.schemas import subscriptions as schemas
from pressmark_classification.store import checks, history, standing, subscriptions, webhooks
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources
from pressmark_classification.tasks.arrivals import CLEARING
from pressmark_classification.tasks.verdicts import job_reading

blueprint = Blueprint(
    "subscriptions",
    __name__,
    url_prefix="/v1/subscriptions",
    description="Subjects for books as they arrive.",
)

_SHOWN = (
    "id",
    "corpus",
    "classifier",
    "vocabulary",
    "schemes",
    "accept_confidence",
    "accept_precision",
    "check_share",
    "options",
    "llm",
    "revision",
    "counts",
    "error",
)
_PLAIN_SETTINGS = ("options", "schemes", "check_share", "llm")


@blueprint.post("")
@blueprint.arguments(
    schemas.NewSubscriptionSchema, example={"id": "arrivals", "corpus": "backlist", "classifier": "general"}
)
@blueprint.response(201, schemas.CreatedSubscriptionSchema)
def create_subscription(body: dict[str, Any]) -> Any:
    """Create a subscription

    The books that the corpus has already are classified too. The corpus and the classifier's version cannot
    be deleted while it lasts.
    """
    version = versions.get(body["classifier"], "classifier")
    corpus = peers.get("corpora", body["corpus"], field="corpus")
    answering = _settings(
        version, body, {"options": {}, "schemes": [], "check_share": precision.DEFAULT_SHARE, "llm": "off"}
    )
    answering["arrivals_revision"] = corpus["revision"]
    with subscriptions.drafting(body["id"], body["corpus"], version, **answering) as number:

        def create(db: Connection) -> dict[str, Any]:
            subscriptions.open_draft(db, number, body["id"])
            checks.hold_precision(db, number)
            subscription = subscriptions.numbered(db, number)
            secret = webhooks.create(
                db, subscription, body.get("webhook_url") or None, body.get("webhook_secret")
            )
            return {**_json(db, subscription), "webhook_secret": secret}

        return once(resources, create)


@blueprint.get("")
@blueprint.arguments(PagingSchema, location="query")
@blueprint.response(200, list_of(schemas.SubscriptionSchema))
def list_subscriptions(paging: dict[str, Any]) -> dict[str, Any]:
    """List subscriptions"""
    with resources.database.read() as db:
        found = subscriptions.after(db, paging.get("cursor", ""), paging["limit"] + 1)
        return page(found, paging["limit"], lambda each: each.id, lambda each: _json(db, each))


@blueprint.get("/<subscription>")
@blueprint.response(200, schemas.SubscriptionSchema)
def get_subscription(subscription: str) -> dict[str, Any]:
    """Get a subscription"""
    with resources.database.read() as db:
        return _json(db, subscriptions.find(db, subscription))


@blueprint.patch("/<subscription>")
@blueprint.arguments(schemas.SubscriptionChangeSchema, example={"classifier": "general"})
@blueprint.response(200, schemas.SubscriptionSchema)
def change_subscription(body: dict[str, Any], subscription: str) -> dict[str, Any]:
    """Move a subscription to another classifier version, or change its settings

    The results that it has stay as they are until a reclassification. A verdict whose subject has gone
    or has changed its meaning goes back to review at once.
    """
    checked = subscriptions.get(subscription)
    version = versions.get(body.get("classifier", checked.classifier), "classifier")
    reference = version.reference
    answering = _settings(version, body, {name: getattr(checked, name) for name in _PLAIN_SETTINGS})
    vocabulary = loaded.get(reference)[1].vocabulary if "classifier" in body else None
    with resources.database.write() as db:
        found = subscriptions.numbered(db, checked.number)
        if not subscriptions.answers_alike(found, checked):
            raise ConflictError("Another call has just changed the subscription. Look at it, and try again.")
        if vocabulary is not None:
            subscriptions.move(db, found, reference)
        subscriptions.change(db, found.number, **answering)
        checks.hold_precision(db, found.number)
        if hook := {
            name: body[f"webhook_{name}"] or None for name in ("url", "secret") if f"webhook_{name}" in body
        }:
            webhooks.reconfigure(db, found, **hook)
        if vocabulary is not None:
            standing.check_all(db, found.number, vocabulary)
        return _json(db, subscriptions.numbered(db, found.number))


@blueprint.delete("/<subscription>")
@blueprint.arguments(schemas.SubscriptionDeletionSchema, location="query")
@blueprint.response(200, DeletedSchema)
@needs("admin")
def delete_subscription(query: dict[str, Any], subscription: str) -> dict[str, Any]:
    """Delete a subscription, with its results and its deliveries

    One that has verdicts is refused with 409, unless the call says to discard them.
    """
    with resources.database.write() as db:
        found = subscriptions.find(db, subscription)
        if not query["discard_verdicts"] and (books := history.count_books(db, found)):
            raise WouldLoseWorkError(
                f"{subscription!r} holds verdicts on {books:,} {'book' if books == 1 else 'books'}. Export "
                "them or carry them to another subscription, then send discard_verdicts=true.",
                field="discard_verdicts",
            )
        if job := job_reading(db, found):
            raise InUseError(f"The job {job} is reading its verdicts. Let it end, or cancel it.")
        subscriptions.retire(db, found)
    broker().wake(CLEARING.queue.name)
    return {"deleted": [subscription]}


def _settings(version: Version, body: dict[str, Any], present: dict[str, Any]) -> dict[str, Any]:
    """The columns to set, checked against the classifier. `present` has the values of those left out."""
    values = {name: body.get(name, present[name]) for name in _PLAIN_SETTINGS}
    summary = version.summary
    own = summary["scheme"] or summary["vocabulary"].partition("@")[0]
    try:
        values["schemes"] = subscriptions.spelt_schemes(own, summary["mappings"], values["schemes"])
    except InputError as error:
        raise InputError(str(error), field="schemes") from None
    if values["options"]:
        for scheme in {None, *values["schemes"]} - {own}:
            loaded.get(version.reference)[1].check(Options(**values["options"], scheme=scheme))
    check_mode(body.get("llm"))
    if url := body.get("webhook_url"):
        check_url(url, settings().webhook_allowed_hosts)
    bars = {name: body.get(name) for name in ("accept_confidence", "accept_precision")}
    chosen = sum(each is not None for each in bars.values()) + body.get("accept_default", False)
    if chosen > 1:
        raise InputError(
            "Send only one of accept_confidence, accept_precision and accept_default.",
            field="accept_precision",
        )
    return {**values, **bars} if chosen else values


def _json(db: Connection, subscription: Subscription) -> dict[str, Any]:
    return {
        **{name: getattr(subscription, name) for name in _SHOWN},
        **webhooks.webhook_json(db, subscription),
        "precision": checks.summary(db, subscription),
        "llm_backlog": backlog(db, subscription),
        "feedback_at": timestamp(subscription.feedback_at),
        "created_at": timestamp(subscription.created_at),
    }
