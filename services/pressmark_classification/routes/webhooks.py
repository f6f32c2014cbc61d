"""/v1/subscriptions/{id}: its webhook's secret, log and replays."""

from typing import Any

from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.idempotency import once
from pressmark.runtime.http.schemas import list_of, page
from pressmark_classification.schemas import webhooks as schemas
from pressmark_classification.store import subscriptions, webhooks
from pressmark_classification.tables import resources

blueprint = Blueprint(
    "webhooks", __name__, url_prefix="/v1/subscriptions/<subscription>", description="Results, posted to you."
)


@blueprint.get("/webhook-secret")
@blueprint.response(200, schemas.SecretSchema)
def get_secret(subscription: str) -> dict[str, Any]:
    """Get the key that signs a subscription's webhooks"""
    with resources.database.read() as db:
        return {"webhook_secret": webhooks.find(db, subscriptions.find(db, subscription)).secret}


@blueprint.get("/deliveries")
@blueprint.arguments(schemas.DeliveryFilterSchema, location="query")
@blueprint.response(200, list_of(schemas.DeliverySchema))
def list_deliveries(query: dict[str, Any], subscription: str) -> dict[str, Any]:
    """List deliveries, newest first"""
    with resources.database.read() as db:
        found = webhooks.listed(db, subscriptions.find(db, subscription), query)
    return page(found, query["limit"], lambda delivery: delivery.sequence, webhooks.delivery_json)


@blueprint.post("/replays")
@blueprint.doc(**{"x-idempotent": True})
@blueprint.arguments(schemas.ReplaySchema, example={"status": "failed"})
@blueprint.response(200, schemas.ReplayedSchema)
def replay(body: dict[str, Any], subscription: str) -> Any:
    """Send deliveries again

    Each keeps its `webhook-id` and its body.
    """
    return once(
        resources, lambda db: {"replayed": webhooks.replay(db, subscriptions.find(db, subscription), body)}
    )
