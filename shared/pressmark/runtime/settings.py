"""The `PRESSMARK_*` environment variables. docs/settings.md describes each."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from functools import cache
from ipaddress import ip_address
from pathlib import Path

from environs import Env, EnvError, ValidationError, validate

from pressmark.errors import InputError

# A unix socket's path may have 104 bytes on macOS and 108 on Linux.
_MAX_SOCKET_PATH = 100
_MIN_KEY_LENGTH = 32


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    host: str
    port: int
    database_url: str | None = field(repr=False)
    blob_url: str | None
    blob_cache_bytes: int
    broker_url: str | None = field(repr=False)
    broker_master: str
    sentinel_password: str | None = field(repr=False)
    service_key: str | None = field(repr=False)
    rate_limit: int
    max_queued_jobs: int
    corpus_url: str
    training_url: str
    http_workers: int
    http_threads: int
    max_body_bytes: int
    max_upload_bytes: int
    loaded_artefacts: int
    lease_seconds: float
    webhook_allowed_hosts: tuple[str, ...]
    encoder: str | None
    """A hub name, a folder or `none`. None means the default for the language."""
    llm_url: str | None = field(repr=False)
    llm_model: str | None
    llm_key: str | None = field(repr=False)
    llm_at_once: int
    llm_calls_a_day: int
    llm_timeout: float
    log_level: int
    log_format: str

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host)

    @property
    def url(self) -> str:
        """Where a client on this machine finds the server."""
        return _url(self.host, self.port)

    @property
    def address(self) -> str:
        return _address(self.host, self.port)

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
            database_url=_url_of(env, "DATABASE_URL", "postgresql", "postgres", "postgresql+psycopg"),
            blob_url=_url_of(env, "BLOB_URL", "s3"),
            blob_cache_bytes=env.int("BLOB_CACHE_MB", 4096, validate=positive) << 20,
            broker_url=_url_of(env, "BROKER_URL", "redis", "rediss", "unix", "sentinel"),
            broker_master=env.str("BROKER_MASTER", "mymaster"),
            sentinel_password=env.str("SENTINEL_PASSWORD", "") or None,
            service_key=env.str("SERVICE_KEY", "", validate=_long_enough).strip() or None,
            rate_limit=env.int(
                "RATE_LIMIT", 0 if is_loopback(host) else 12_000, validate=validate.Range(min=0)
            ),
            max_queued_jobs=env.int("MAX_QUEUED_JOBS", 1000, validate=positive),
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
            encoder=env.str("ENCODER", "").strip() or None,
            llm_url=_url_of(env, "LLM_URL", "http", "https"),
            llm_model=env.str("LLM_MODEL", "").strip() or None,
            llm_key=env.str("LLM_KEY", "").strip() or None,
            llm_at_once=env.int("LLM_AT_ONCE", 4, validate=positive),
            llm_calls_a_day=env.int("LLM_CALLS_A_DAY", 10_000, validate=validate.Range(min=0)),
            llm_timeout=env.float("LLM_TIMEOUT", 120, validate=validate.Range(min=0, min_inclusive=False)),
            log_level=env.log_level("LOG_LEVEL", 20),
            log_format=env.str("LOG_FORMAT", "json", validate=validate.OneOf(["json", "text"])),
        )
    except EnvError as error:
        raise InputError(str(error)) from None


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _url_of(env: Env, name: str, *schemes: str) -> str | None:
    url = env.str(name, "").strip()
    if url and url.partition("://")[0] not in schemes:
        raise InputError(f"PRESSMARK_{name} must start with {' or '.join(f'{each}://' for each in schemes)}.")
    return url or None


def _long_enough(key: str) -> None:
    if key and not re.fullmatch(rf"[\w-]{{{_MIN_KEY_LENGTH},}}", key.strip(), re.ASCII):
        raise ValidationError(
            f"Must be {_MIN_KEY_LENGTH} or more letters and digits: try `openssl rand -hex 32`."
        )


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _url(host: str, port: int) -> str:
    return f"http://{_address({'0.0.0.0': '127.0.0.1', '::': '::1'}.get(host, host), port)}"
