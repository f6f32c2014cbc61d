"""Checking, before anything starts, that the suite may and can listen where it is told to."""

import errno
import socket

from pressmark.errors import InputError
from pressmark.runtime.settings import is_loopback, settings


def check() -> None:
    host, port = settings().host, settings().port
    if not is_loopback(host):
        raise InputError(
            f"Pressmark listens on loopback only, not on {host!r}: it has no API keys, so anyone who could "
            "reach it could read and change everything. Use 127.0.0.1 or ::1."
        )
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop what listens there, or give another --port."
            ) from None
        raise InputError(f"Pressmark cannot listen at {settings().url}: {error.strerror}.") from None
