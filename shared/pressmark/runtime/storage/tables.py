"""The tables that every service has a set of, under its own name."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, MetaData, String, Table


class RuntimeTables:
    def __init__(self, service: str) -> None:
        self.metadata = MetaData()
        self.jobs = Table(
            f"{service}_jobs",
            self.metadata,
            Column("id", String, primary_key=True),
            Column("kind", String, nullable=False),
            Column("queue", String, nullable=False),
            Column("status", String, nullable=False),
            Column("parent", String),
            Column("request_id", String),
            Column("params", JSON, nullable=False),
            Column("holds", JSON, nullable=False),
            Column("done", BigInteger, nullable=False),
            Column("total", BigInteger),
            Column("detail", JSON),
            Column("result", JSON),
            Column("error", JSON),
            # Raised by each claim. It is the fencing token: only its holder may write.
            Column("attempt", Integer, nullable=False),
            Column("lapses", Integer, nullable=False),
            Column("cancel_requested", Boolean, nullable=False),
            Column("not_before", Double, nullable=False),
            Column("lease_until", Double),
            Column("created_at", Double, nullable=False),
            Column("started_at", Double),
            Column("finished_at", Double),
            # Jobs with one key run in the order of their numbers. Parts have their parent's.
            Column("order_key", String),
            Column("order_number", BigInteger),
            Index(f"{service}_jobs_by_order", "order_key", "status", "order_number"),
            Index(f"{service}_jobs_by_status", "status", "queue", "id"),
            Index(f"{service}_jobs_by_parent", "parent", "status"),
        )
        self.names = Table(
            f"{service}_names",
            self.metadata,
            Column("name", String, primary_key=True),
            Column("last_version", Integer, nullable=False),
            Column("current", Integer),
        )
        self.versions = Table(
            f"{service}_versions",
            self.metadata,
            Column("name", String, primary_key=True),
            Column("version", Integer, primary_key=True),
            Column("folder", String, nullable=False),
            Column("summary", JSON, nullable=False),
            Column("created_at", Double, nullable=False),
        )
        self.holds = Table(
            f"{service}_holds",
            self.metadata,
            Column("thing", String, primary_key=True),
            Column("holder", String, primary_key=True),
            Column("expires_at", Double),
        )
        self.answers = Table(
            f"{service}_answers",
            self.metadata,
            Column("key", String, primary_key=True),
            Column("fingerprint", String, nullable=False),
            Column("answer", JSON, nullable=False),
            Column("created_at", Double, nullable=False),
            Index(f"{service}_answers_by_age", "created_at"),
        )
        self.gaps = Table(
            f"{service}_gaps",
            self.metadata,
            # A restore undid the counter's values above `after`, up to and including `until`.
            Column("counter", String, primary_key=True),
            Column("until", BigInteger, primary_key=True),
            Column("after", BigInteger, nullable=False),
        )
        self.garbage = Table(
            f"{service}_garbage",
            self.metadata,
            Column("number", Integer, primary_key=True),
            Column("prefix", String, nullable=False),
            sqlite_autoincrement=True,
        )
