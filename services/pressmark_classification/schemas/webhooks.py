"""Webhooks and their deliveries."""

import base64
import re

from marshmallow import Schema, ValidationError, fields, validate

from pressmark.runtime.http.schemas import CountedPagingSchema, about, time_field, whole_number
from pressmark_classification.store.webhooks import STATUSES

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(value: str) -> None:
    if _UNSTORABLE.search(value):
        raise ValidationError("Must not hold NUL or half of a surrogate pair.")


def _is_secret(value: str) -> None:
    try:
        size = len(base64.b64decode(value.removeprefix("whsec_"), validate=True))
    except ValueError:
        size = 0
    if not value.startswith("whsec_") or not 24 <= size <= 64:
        raise ValidationError("Must be whsec_ and then 24 to 64 random bytes in base64.")


def secret_field() -> fields.String:
    return fields.String(validate=_is_secret, metadata=about("The signing key, if you bring your own."))


def _status_field() -> fields.String:
    return fields.String(validate=validate.OneOf(STATUSES))


class SecretSchema(Schema):
    webhook_secret = fields.String(required=True, metadata=about("The key that signs the webhooks."))


class WebhookSchema(Schema):
    state = fields.String(required=True, validate=validate.OneOf(["ok", "retrying", "gone"]))
    pending = fields.Integer(required=True)
    failed = fields.Integer(required=True)
    error = fields.String(required=True, allow_none=True, metadata=about("Why the last attempt failed."))


class DeliveryAttemptSchema(Schema):
    at = time_field(required=True)
    status_code = fields.Integer(required=True, allow_none=True)
    error = fields.String(required=True, allow_none=True)


class DeliverySchema(Schema):
    id = fields.String(required=True, metadata=about("The `webhook-id` header."))
    document = fields.String(required=True)
    sequence = fields.Integer(required=True)
    status = fields.String(required=True, validate=validate.OneOf(STATUSES))
    attempts = fields.Integer(required=True)
    log = fields.List(fields.Nested(DeliveryAttemptSchema), required=True, metadata=about("The last twenty."))
    next_attempt_at = time_field(required=True, allow_none=True)
    created_at = time_field(required=True)


class DeliveryFilterSchema(CountedPagingSchema):
    status = _status_field()
    document = fields.String(validate=storable)


class ReplaySchema(Schema):
    """With none of these, the whole log is sent again."""

    delivery = fields.String(validate=storable, metadata=about("One delivery's id."))
    status = _status_field()
    after = whole_number("Only the deliveries with a higher `sequence`.", 0, 2**53)


class ReplayedSchema(Schema):
    replayed = fields.Integer(required=True)
