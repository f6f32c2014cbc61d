"""Checking, before anything starts, that the suite may and can listen where it is told to."""

import errno
import socket

from pressmark.errors import InputError
from pressmark.runtime.settings import settings


def check() -> None:
    host, port = settings().host, settings().port
    if not settings().is_local and not settings().service_key and not _has_a_key():
        raise InputError(
            f"To listen on {host!r} Pressmark needs an API key, or anyone who could reach it could read "
            "and change everything. Make one with `pressmark keys create NAME --scope admin`, or listen on "
            "127.0.0.1."
        )
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop what listens there, or give another --port."
            ) from None
        raise InputError(f"Pressmark cannot listen at {settings().address}: {error.strerror}.") from None


def _has_a_key() -> bool:
    from pressmark.runtime import keys
    from pressmark_cli.hosting import records

    records.require_current([keys.NAME])
    return any(row.revoked_at is None for row in keys.every())
