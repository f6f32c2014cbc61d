"""Posting to a webhook's receiver: only at an address that may be reached, and only for so long."""

import socket
import ssl
import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import Self
from urllib.parse import quote, urlsplit

from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address

from pressmark import __version__
from pressmark.errors import InputError

ANSWER_SECONDS = 15.0
"""For the whole of one attempt, however slowly the receiver writes."""
_CONNECT_SECONDS = 3.0
_MAX_ADDRESSES = 3
_MAX_BODY_BYTES = 1 << 16
_PORTS = {"http": 80, "https": 443}
_FIELD = "webhook_url"


@dataclass(frozen=True)
class Reply:
    """`status` is None if no answer came. What the receiver writes in its body is never kept."""

    status: int | None
    error: str | None = None
    retry_after: int = 0


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    target: str

    @classmethod
    def of(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            host = (parts.hostname or "").encode("idna").decode()
            port = parts.port or _PORTS[parts.scheme]
            target = quote(
                (parts.path or "/") + (f"?{parts.query}" if parts.query else ""), "%/?=&:@!$'()*+,;"
            )
        except (ValueError, KeyError):
            host = ""
        if not host or " " in host or not url.isprintable():
            raise InputError("Must be a URL that starts with https:// or http:// and a host.", field=_FIELD)
        if parts.username is not None:
            raise InputError("Must not hold a user or a password. Check the signature instead.", field=_FIELD)
        return cls(parts.scheme, host, port, target)

    def resolve(self, allowed_hosts: Collection[str]) -> list[str]:
        """The numeric addresses to connect to. The name is not looked up again, so it cannot change sides."""
        found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        numbers = list(dict.fromkeys(str(each[4][0]) for each in found))
        if self.host not in allowed_hosts and not all(map(is_public, numbers)):
            raise InputError(
                f"{self.host} is at a private address. The operator can allow it in "
                "PRESSMARK_WEBHOOK_ALLOWED_HOSTS.",
                field=_FIELD,
            )
        return numbers


def is_public(number: str) -> bool:
    try:
        address, _ = get_ip_address(number, 0, allow_loopback=False)
    except (InvalidIPAddress, OSError):
        return False
    return not (address.is_reserved or getattr(address, "is_site_local", False))


def check_url(url: str, allowed_hosts: Collection[str]) -> None:
    """A name that is unknown for now may pass: every connection is checked again."""
    with suppress(socket.gaierror):
        Address.of(url).resolve(allowed_hosts)


class Receiver:
    """One connection, kept for as long as the receiver keeps it. It uses no proxy and follows no redirect."""

    def __init__(self, url: str, allowed_hosts: Collection[str], seconds: float = ANSWER_SECONDS) -> None:
        self._address = Address.of(url)
        self._allowed_hosts = allowed_hosts
        self._seconds = seconds
        self._http = HTTPConnection(self._address.host, self._address.port)
        self._http.default_port = _PORTS[self._address.scheme]
        self._http.auto_open = 0
        self._line: socket.socket | None = None
        """A second handle on the connection, by which another thread can cut it at any stage."""
        self._late = threading.Event()

    def post(self, body: bytes, headers: Mapping[str, str]) -> Reply:
        self._late.clear()
        deadline = threading.Timer(self._seconds, self._cut)
        deadline.daemon = True
        deadline.start()
        try:
            return self._exchange(body, headers)
        except (InputError, OSError, HTTPException) as error:
            self.close()
            return Reply(None, self._cause(error))
        finally:
            deadline.cancel()

    def close(self) -> None:
        self._http.close()
        if self._line:
            self._line.close()

    def _exchange(self, body: bytes, headers: Mapping[str, str]) -> Reply:
        if self._http.sock is None:
            self._connect()
        own = {"Content-Type": "application/json", "User-Agent": f"Pressmark/{__version__}"}
        self._http.request("POST", self._address.target, body, {**own, **headers})
        with self._http.getresponse() as response:
            if self._late.is_set():
                raise TimeoutError
            with suppress(OSError, HTTPException):
                response.read(_MAX_BODY_BYTES)
            if self._late.is_set() or not response.isclosed():
                self.close()
        status, wait = response.status, response.getheader("Retry-After", "")
        if 200 <= status < 300:
            return Reply(status)
        error = f"The receiver answered {status}." + " Redirects are not followed." * (300 <= status < 400)
        return Reply(status, error, int(wait) if wait.isdecimal() and len(wait) < 10 else 0)

    def _connect(self) -> None:
        self.close()
        line = self._open(self._address.resolve(self._allowed_hosts)[:_MAX_ADDRESSES])
        self._http.sock, self._line = line, line.dup()
        if self._late.is_set():
            raise TimeoutError
        line.settimeout(self._seconds)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._address.scheme == "https":
            self._http.sock = _tls().wrap_socket(line, server_hostname=self._address.host)

    def _open(self, numbers: list[str]) -> socket.socket:
        for number in numbers[:-1]:
            with suppress(OSError):
                return socket.create_connection((number, self._address.port), _CONNECT_SECONDS)
        return socket.create_connection((numbers[-1], self._address.port), _CONNECT_SECONDS)

    def _cut(self) -> None:
        self._late.set()
        if self._line:
            with suppress(OSError):
                self._line.shutdown(socket.SHUT_RDWR)

    def _cause(self, error: Exception) -> str:
        if isinstance(error, InputError):
            return str(error)
        if self._late.is_set() or isinstance(error, TimeoutError):
            return "The receiver did not answer in time."
        if isinstance(error, OSError):
            return f"The connection failed: {error.strerror or 'it was closed'}."
        return "The receiver's answer is not HTTP."


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
