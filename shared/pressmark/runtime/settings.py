"""The `PRESSMARK_*` environment variables. docs/settings.md describes each."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address
from pathlib import Path

from environs import Env, EnvError, validate

from pressmark.errors import InputError

SERVICES = ("corpus", "training", "embedding", "classification")

# A unix socket's path may have 104 bytes on macOS and 108 on Linux.
_MAX_SOCKET_PATH = 100


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    host: str
    port: int
    broker_url: str | None
    corpus_url: str
    training_url: str
    http_workers: int
    http_threads: int
    max_body_bytes: int
    max_upload_bytes: int
    loaded_artefacts: int
    lease_seconds: float
    webhook_allowed_hosts: tuple[str, ...]
    log_level: int

    @property
    def url(self) -> str:
        return _url(self.host, self.port)

    @property
    def broker_socket(self) -> Path:
        """Where the private broker listens: in the data folder, unless that path is too long for a socket."""
        socket = self.data_dir / "broker" / "socket"
        if len(bytes(socket)) <= _MAX_SOCKET_PATH:
            return socket
        name = hashlib.sha256(bytes(self.data_dir)).hexdigest()[:16]
        return Path("/tmp", f"pressmark-{os.getuid()}-{name}", "socket")


@cache
def settings() -> Settings:
    env = Env(prefix="PRESSMARK_")
    positive = validate.Range(min=1)
    try:
        host = env.str("HOST", "127.0.0.1")
        port = env.int("PORT", 8000, validate=validate.Range(1, 65535))
        return Settings(
            data_dir=env.path("DATA_DIR", Path("pressmark-data")).expanduser().resolve(),
            host=host,
            port=port,
            broker_url=env.str("BROKER_URL", None),
            corpus_url=env.str("CORPUS_URL", _url(host, port)),
            training_url=env.str("TRAINING_URL", _url(host, port)),
            http_workers=env.int("HTTP_WORKERS", 2, validate=positive),
            http_threads=env.int("HTTP_THREADS", 8, validate=positive),
            max_body_bytes=env.int("MAX_BODY_MB", 64, validate=positive) << 20,
            max_upload_bytes=env.int("MAX_UPLOAD_MB", 8192, validate=positive) << 20,
            loaded_artefacts=env.int("LOADED_ARTEFACTS", 8, validate=positive),
            lease_seconds=env.float("LEASE_SECONDS", 30, validate=positive),
            webhook_allowed_hosts=tuple(
                env.str("WEBHOOK_ALLOWED_HOSTS", "").lower().replace(",", " ").split()
            ),
            log_level=env.log_level("LOG_LEVEL", 20),
        )
    except EnvError as error:
        raise InputError(str(error)) from None


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
