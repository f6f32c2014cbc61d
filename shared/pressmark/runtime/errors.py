"""The errors that have a status or a problem type of their own. Any other InputError is a 422."""

import errno
from collections.abc import Mapping
from typing import Any

from sqlalchemy.exc import OperationalError

from pressmark.errors import InputError

PROBLEM_TYPE = "urn:pressmark:problem:"
"""A problem document's `type` is this, followed by the name of its kind."""
NO_CURSOR = "This is not a cursor of this list. Leave it out to start again."


class NotFoundError(InputError):
    """404: nothing has this name."""


class ConflictError(InputError):
    """409: the call is valid, but not in the present state."""


class NameTakenError(ConflictError):
    """409: something has this name already."""


class InUseError(ConflictError):
    """409: a job or a subscription holds the thing."""


class StaleError(ConflictError):
    """409: the thing has changed since the caller read it. `current` is the thing as it is now."""

    def __init__(self, message: str, current: Mapping[str, Any]) -> None:
        super().__init__(message, field="sequence")
        self.current = current


class WouldLoseWorkError(ConflictError):
    """409: the call would discard people's work, and does not say that it should."""


class StaleCursorError(InputError):
    """422: the list cannot go on from this cursor, so the caller must start again."""


class KeyReusedError(InputError):
    """422: the Idempotency-Key was used for another request."""


class TooManyError(InputError):
    """429: a limit on waiting work is reached."""


class UnavailableError(Exception):
    """503: something that the work needs is away. The same call may succeed later."""


class MisconfiguredError(UnavailableError):
    """503: a store or a service refuses the suite's settings. Work waits until an operator corrects them."""


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def outage(error: BaseException) -> str | None:
    """A message that says what is unavailable, if the error is temporary. Otherwise None."""
    if isinstance(error, UnavailableError):
        return str(error)
    if isinstance(error, OperationalError):
        return "The records cannot be used at the moment. Try again shortly."
    return "The disk is full." if is_disk_full(error) else None
