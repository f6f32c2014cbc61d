"""Which reviewer has which book open. Claims only spare people double work, so they live in Redis alone."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from redis import RedisError

from pressmark.runtime.broker import broker

SECONDS = 20
"""How long a claim lasts unless it is renewed."""


class Claim(NamedTuple):
    document: str
    by: str | None
    until: float


def take(
    subscription: int, reviewer: str, wanted: Sequence[str], by: str | None
) -> tuple[str | None, list[Claim]]:
    """Gives the reviewer the first free book of `wanted`, in place of the one that they had.

    Returns that book, and the claims of the others. While Redis is away every book counts as free.
    """
    key = f"pressmark:claims:{subscription}"

    def attempt(pipeline: Any) -> tuple[str | None, list[Claim]]:
        now = time.time()
        stored = {name.decode(): Claim(*orjson.loads(each)) for name, each in pipeline.hgetall(key).items()}
        others = {name: claim for name, claim in stored.items() if name != reviewer and claim.until > now}
        taken = {claim.document for claim in others.values()}
        document = next((each for each in wanted if each not in taken), None)
        pipeline.multi()
        pipeline.hdel(key, reviewer, *(stored.keys() - others.keys()))
        if document is not None:
            pipeline.hset(key, reviewer, orjson.dumps([document, by, now + SECONDS]))
            pipeline.expire(key, SECONDS)
        return document, list(others.values())

    try:
        return broker().redis.transaction(attempt, key, value_from_callable=True)  # type: ignore[arg-type, return-value]
    except RedisError:
        return next(iter(wanted), None), []
