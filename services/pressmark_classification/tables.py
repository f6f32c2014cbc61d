"""The classification service's records."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
)

from pressmark.runtime.resources import Resources
from pressmark.runtime.storage.counters import COUNTER

resources = Resources("classification")
metadata = MetaData()

subscriptions = Table(
    "classification_subscriptions",
    metadata,
    Column("number", Integer, primary_key=True),
    # Null until the corpus is held, and again after a deletion. Such a row is cleared away at `clear_at`.
    Column("id", String, unique=True),
    Column("clear_at", Double),
    Column("holder", String, nullable=False),
    Column("corpus", String, nullable=False),
    Column("classifier", String, nullable=False),
    Column("vocabulary", String, nullable=False),
    Column("scheme", String),
    Column("options", JSON, nullable=False),
    # The schemes that ship. Empty for the vocabulary's own alone.
    Column("schemes", JSON, nullable=False, server_default="[]"),
    # Null for the classifier's default. While `accept_precision` is set, the spot checks move it.
    Column("accept_confidence", Double),
    Column("accept_precision", Double),
    Column("check_share", Double, nullable=False, server_default="0.02"),
    # The cursor in the corpus's feed of changes.
    Column("revision", BigInteger, nullable=False),
    # The cursor among the arrivals that go ahead of a backlog.
    Column("arrivals_revision", BigInteger, nullable=False, server_default="0"),
    # The number of the latest change to its results.
    Column("sequence", BigInteger, nullable=False, info=COUNTER),
    Column("counts", JSON, nullable=False),
    # When its latest turn began or, after an error, when the next may begin.
    Column("turn_at", Double, nullable=False),
    Column("error", String),
    Column("created_at", Double, nullable=False),
    # Digits in each of its cursors, so that none fits another subscription of the same name.
    Column("feed", String, nullable=False, server_default=""),
    # When a verdict was last given, withdrawn or carried here.
    Column("feedback_at", Double),
    # Which books go to the language model.
    Column("llm", String, nullable=False, server_default="off"),
    sqlite_autoincrement=True,
)

results = Table(
    "classification_results",
    metadata,
    Column("subscription", Integer, primary_key=True),
    Column("document", String, primary_key=True),
    Column("sequence", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("state", String, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("isbn", String),
    Column("title", String),
    Column("subtitle", String),
    Column("changed_at", Double, nullable=False),
    # The subjects of the verdict that stands. They outlast the book's deletion, in case it comes back.
    Column("feedback", JSON(none_as_null=True)),
    # The classifier's answer, which is kept up to date under feedback too. Null for a deleted book.
    Column("suggestion", JSON(none_as_null=True)),
    # The number of the book's latest verdict. With `doubt` in place of `feedback`, it is outdated.
    Column("verdict", Integer),
    Column("confirmed_by", String),
    # A warning that sends the book to review, whatever the classifier says.
    Column("doubt", JSON(none_as_null=True)),
    # Copies for the feed's filters. The last two are lists as `results.marked` writes them.
    Column("folded_title", String, nullable=False, server_default=""),
    Column("main_path", String, nullable=False, server_default=""),
    Column("warning_codes", String, nullable=False, server_default=""),
    # The book's lot for spot checks and, once a verdict has checked it, what was found and when.
    Column("draw", Double, nullable=False, server_default="1"),
    Column("spot_check", JSON(none_as_null=True)),
    Column("checked_at", Double),
    Index("classification_results_by_draw", "subscription", "state", "draw", "sequence"),
    Index("classification_results_by_check", "subscription", "checked_at"),
    # When the book may next be taken for its second reading. Null unless it waits for one.
    Column("llm_due", Double),
    Index("classification_results_by_llm_due", "subscription", "llm_due"),
    Index("classification_results_by_change", "subscription", "sequence", unique=True),
    Index("classification_results_by_state", "subscription", "state", "sequence"),
    Index("classification_results_by_doubt", "subscription", "confidence", "sequence", "state"),
    Index("classification_results_by_isbn", "subscription", "isbn", "sequence"),
)

turns = Table(
    "classification_turns",
    metadata,
    Column("subscription", Integer, primary_key=True),
    # The corpus's changes after one revision and up to another.
    Column("after", BigInteger, primary_key=True),
    Column("until", BigInteger, nullable=False),
    Column("leased_until", Double, nullable=False),
    # For a turn that waits for those before it: the settings that it was classified under, and its answers.
    Column("asked", String),
    Column("changes", JSON(none_as_null=True)),
)

verdicts = Table(
    "classification_verdicts",
    metadata,
    Column("subscription", Integer, primary_key=True),
    Column("document", String, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("isbn", String),
    Column("title", String),
    Column("answer", JSON, nullable=False),
    Column("given_at", Double, nullable=False),
    Column("given_by", String),
    Column("withdrawn_at", Double),
    Column("withdrawn_by", String),
    Column("is_set_aside", Boolean, nullable=False),
)

webhooks = Table(
    "classification_webhooks",
    metadata,
    Column("subscription", Integer, primary_key=True, autoincrement=False),
    Column("url", String),
    Column("secret", String, nullable=False),
    # When a worker may next send to it: in the future during a turn and while the receiver is away.
    Column("turn_at", Double, nullable=False),
    # The turns in a row that have found the receiver away.
    Column("absences", Integer, nullable=False),
    Column("is_gone", Boolean, nullable=False),
    Column("error", String),
)

deliveries = Table(
    "classification_deliveries",
    metadata,
    Column("subscription", Integer, primary_key=True),
    Column("sequence", BigInteger, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("document", String, nullable=False),
    Column("status", String, nullable=False),
    Column("attempts", Integer, nullable=False),
    # When it is next tried if it is pending, else when it ended.
    Column("due_at", Double, nullable=False),
    Column("give_up_at", Double, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("log", JSON, nullable=False),
    Column("body", Text, nullable=False),
    Index("classification_deliveries_by_due", "subscription", "status", "due_at", "sequence"),
    Index("classification_deliveries_by_document", "subscription", "document", "sequence"),
)

llm_calls = Table(
    "classification_llm_calls",
    metadata,
    # A checksum of the model's name, the vocabulary, the book's text and the model's earlier choices.
    Column("key", String, primary_key=True),
    Column("reply", JSON(none_as_null=True)),
    # In the future while the call is under way, and null once it has its reply.
    Column("lease_until", Double),
    Index("classification_llm_calls_by_lease", "lease_until"),
)

# One row, from the first call on.
llm_usage = Table(
    "classification_llm_usage",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    # The day, counted in UTC from 1970, that `calls_today` belongs to.
    Column("day", Integer, nullable=False, default=0),
    *(
        Column(name, BigInteger, nullable=False, default=0)
        for name in ("calls_today", "calls", "failures", "prompt_tokens", "completion_tokens")
    ),
    # The pauses in a row since the model last answered, when the latest ends, and its cause.
    Column("absences", Integer, nullable=False, default=0),
    Column("paused_until", Double, nullable=False, default=0),
    Column("cause", String),
)
