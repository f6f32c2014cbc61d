"""gunicorn, with the services loaded before it forks, so that its processes start warm and share memory."""

import gc
import logging
import os
import select
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.workers.gthread import ThreadWorker

from pressmark import SERVICES
from pressmark.runtime.settings import settings
from pressmark_cli.hosting import address, assembly, folder

_DRAIN_SECONDS = 5
"""How long requests may go on after SIGTERM."""
_STAY_MILLISECONDS = 5


class _Logger(Logger):  # type: ignore[misc]
    """gunicorn's messages go where the others do."""

    def setup(self, cfg: object) -> None:
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)


class _Worker(ThreadWorker):  # type: ignore[misc]
    """A thread stays with a caller who asks again at once, while there is one for every connection.

    Handing the connection back and on would wake two threads for each request.
    """

    def handle(self, conn: Any) -> object:
        while (is_kept := super().handle(conn)) is True and self.alive and self.nr_conns <= self.cfg.threads:
            waiting = select.poll()
            waiting.register(conn.sock, select.POLLIN)
            if not waiting.poll(_STAY_MILLISECONDS):
                break
        return is_kept


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, application: WSGIApplication, after_fork: Sequence[Callable[[], None]]) -> None:
        self._application = application
        self._after_fork = after_fork
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": settings().address,
            "workers": settings().http_workers,
            "worker_class": f"{__name__}._Worker",
            "threads": settings().http_threads,
            "keepalive": 75,
            "graceful_timeout": _DRAIN_SECONDS,
            "timeout": 120,
            # The application refuses a long address itself, with a problem document.
            "limit_request_line": 0,
            "control_socket_disable": True,
            "loglevel": "warning",
            "logger_class": _Logger,
            "on_exit": lambda _: _drop_metrics(),
            # Its heartbeat must not depend on the data disk, which may be full or slow.
            "worker_tmp_dir": _memory_folder(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        for prepare in self._after_fork:
            _outlasting_outages(prepare)
        return self._application


def _outlasting_outages(action: Callable[[], None]) -> None:
    """Retries an action through outages. If one process failed to start, gunicorn would stop all."""
    from pressmark.runtime.errors import outage

    while True:
        try:
            return action()
        except Exception as error:
            if not (cause := outage(error)):
                raise
            logging.getLogger(__name__).warning("%s", cause)
            time.sleep(1)


def _memory_folder() -> str | None:
    return "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


def run(names: Sequence[str], *, is_prepared: bool = False) -> None:
    """`is_prepared` says that this is a fork of a process that has run each service's `prepare_server`."""
    address.check()
    keep_metrics()
    wanted = [name for name in names if name in SERVICES]
    services = assembly.assemble(
        wanted, "server", lambda each: None if is_prepared else each.prepare_server()
    )
    # The S3 client's threads do not survive a fork: once this process has used it, its children hang in it.
    after_fork = [service.load_built_ins for service in services if settings().blob_url]
    for service in [] if after_fork else services:
        service.load_built_ins()

    from pressmark.runtime import peers
    from pressmark.runtime.http.application import create_app
    from pressmark_cli.hosting import records

    pages = [import_module(f"pressmark_{name}.routes").blueprint for name in names if name not in SERVICES]
    application = create_app(services, pages)
    application.extensions["pressmark.keys"].now()
    for service in services:
        peers.serve_in_process(service.name, application)
    records.close()
    folder.wait_for_workers()
    # What is loaded by now lives as long as the process. Collections need not walk it, or copy its pages.
    gc.freeze()
    _Gunicorn(application, after_fork).run()


def keep_metrics() -> None:
    """Each of gunicorn's processes maps its metrics from a file. The library asks where as it loads.

    The files are in memory, because writing to a mapped file on a full disk kills the process.
    """
    _drop_metrics()
    place = tempfile.mkdtemp(prefix="pressmark-metrics-", dir=_memory_folder())
    _metrics_link().symlink_to(place)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = place


def _metrics_link() -> Path:
    """A link to the metrics folder, by which the next server removes that of a killed one."""
    return folder.subfolder("metrics") / str(settings().port)


def _drop_metrics() -> None:
    link = _metrics_link()
    if link.is_symlink():
        if link.readlink().name.startswith("pressmark-metrics-"):
            shutil.rmtree(link.readlink(), ignore_errors=True)
        link.unlink()
