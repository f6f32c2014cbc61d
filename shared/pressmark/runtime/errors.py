"""The refusals that have a status of their own. Any other InputError is a 422."""

import errno

from sqlalchemy.exc import OperationalError

from pressmark.errors import InputError


class NotFoundError(InputError):
    """404: nothing has this name."""


class ConflictError(InputError):
    """409: the call is sound, but not in the present state."""


class TooManyError(InputError):
    """429: a limit on waiting work is reached."""


class UnavailableError(Exception):
    """503: something that the work needs is away. The same call may succeed later."""


def outage(error: BaseException) -> str | None:
    """What is away, if the error is of the kind that passes."""
    if isinstance(error, UnavailableError):
        return str(error)
    if isinstance(error, OperationalError):
        return "The records cannot be used at the moment. Try again shortly."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full."
    return None
