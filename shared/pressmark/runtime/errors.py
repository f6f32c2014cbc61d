"""The refusals that have a status of their own. Any other InputError is a 422."""

from pressmark.errors import InputError


class NotFoundError(InputError):
    """404: nothing has this name."""


class ConflictError(InputError):
    """409: the call is sound, but not in the present state."""


class UnavailableError(Exception):
    """503: something that the work needs is away. The same call may succeed later."""
