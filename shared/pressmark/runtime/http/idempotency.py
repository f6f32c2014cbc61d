"""`Idempotency-Key`: a creating call that is sent again gets its first answer, and creates nothing."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flask import request
from sqlalchemy import Connection, insert, select

from pressmark.errors import InputError
from pressmark.runtime.errors import KeyReusedError
from pressmark.runtime.resources import Resources

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255


@dataclass(frozen=True)
class Key:
    """The current request's key. Without the header, nothing is recalled or remembered."""

    resources: Resources
    value: str | None
    fingerprint: str

    @classmethod
    def of_request(cls, resources: Resources) -> "Key":
        value = request.headers.get(HEADER)
        if value and len(value) > MAX_KEY_LENGTH:
            raise InputError(f"The {HEADER} is longer than {MAX_KEY_LENGTH} characters.", field=HEADER)
        return cls(resources, value, _fingerprint() if value else "")

    def recall(self, db: Connection) -> Any:
        if not self.value:
            return None
        answers = self.resources.tables.answers
        row = db.execute(select(answers).where(answers.c.key == self.value)).first()
        if row and row.fingerprint != self.fingerprint:
            raise KeyReusedError(f"This {HEADER} was used for another request. Send a new one.", field=HEADER)
        return row and row.answer

    def remember(self, db: Connection, answer: Any) -> None:
        if self.value:
            row = {"key": self.value, "fingerprint": self.fingerprint, "answer": answer}
            db.execute(insert(self.resources.tables.answers).values(**row, created_at=time.time()))


def once(resources: Resources, create: Callable[[Connection], Any]) -> Any:
    """Runs `create` in a transaction that also remembers its answer, so that both are stored or neither."""
    key = Key.of_request(resources)
    with resources.database.write() as db:
        answer = key.recall(db)
        if answer is None:
            answer = create(db)
            key.remember(db, answer)
    return answer


def _fingerprint() -> str:
    digest = hashlib.sha256(request.path.encode())
    if request.mimetype != "multipart/form-data":
        digest.update(request.get_data())
        return digest.hexdigest()
    # The raw body would not do: its boundary differs from one sending to the next.
    digest.update(json.dumps(sorted(request.form.items(multi=True))).encode())
    for file in request.files.values():
        file.seek(0)
        while block := file.read(1 << 20):
            digest.update(block)
        file.seek(0)
    return digest.hexdigest()
