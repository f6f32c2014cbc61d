"""The schemes that ship, an optional confidence, spot checks, and turns that workers share."""

import hashlib

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Double, Integer, String, text

revision = "5"
down_revision = "4"

_SUBSCRIPTIONS, _RESULTS = "classification_subscriptions", "classification_results"


def upgrade() -> None:
    _make_confidence_optional()
    for column in (
        Column("accept_precision", Double),
        Column("check_share", Double, nullable=False, server_default="0.02"),
        Column("schemes", JSON, nullable=False, server_default="[]"),
        Column("arrivals_revision", BigInteger, nullable=False, server_default="0"),
    ):
        op.add_column(_SUBSCRIPTIONS, column)
    op.add_column(_RESULTS, Column("draw", Double, nullable=False, server_default="1"))
    op.add_column(_RESULTS, Column("spot_check", JSON))
    op.add_column(_RESULTS, Column("checked_at", Double))
    _draw_lots()
    op.create_index("classification_results_by_draw", _RESULTS, ["subscription", "state", "draw", "sequence"])
    op.create_index("classification_results_by_check", _RESULTS, ["subscription", "checked_at"])
    op.create_table(
        "classification_turns",
        Column("subscription", Integer, primary_key=True),
        Column("after", BigInteger, primary_key=True),
        Column("until", BigInteger, nullable=False),
        Column("leased_until", Double, nullable=False),
        Column("asked", String),
        Column("changes", JSON),
    )


def _make_confidence_optional() -> None:
    """0.7 was the default. The column is replaced: a rebuilt table would let SQLite reuse numbers."""
    op.add_column(_SUBSCRIPTIONS, Column("chosen_confidence", Double))
    op.execute(
        "UPDATE classification_subscriptions SET chosen_confidence = accept_confidence"
        " WHERE abs(accept_confidence - 0.7) > 1e-9"
    )
    op.drop_column(_SUBSCRIPTIONS, "accept_confidence")
    op.alter_column(_SUBSCRIPTIONS, "chosen_confidence", new_column_name="accept_confidence")


def _draw_lots() -> None:
    db = op.get_bind()
    page = text(
        "SELECT document FROM classification_results WHERE subscription = :number AND document > :last"
        " ORDER BY document LIMIT 1000"
    )
    change = text(
        "UPDATE classification_results SET draw = :draw WHERE subscription = :number AND document = :name"
    )
    for number, seed in db.execute(text("SELECT number, feed FROM classification_subscriptions")).all():
        last = ""
        while names := db.scalars(page, {"number": number, "last": last}).all():
            digests = {name: hashlib.sha256(f"{seed}/{name}".encode()).digest() for name in names}
            lots = {name: int.from_bytes(digest[:8]) % 10_000 / 10_000 for name, digest in digests.items()}
            db.execute(change, [{"number": number, "name": name, "draw": lot} for name, lot in lots.items()])
            last = names[-1]
