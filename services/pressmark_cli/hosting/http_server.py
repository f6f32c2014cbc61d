"""gunicorn, with the services loaded before it forks, so that its processes start warm and share memory."""

import gc
from collections.abc import Sequence
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from pressmark.runtime.settings import settings
from pressmark_cli.hosting import address, assembly, folder

_DRAIN_SECONDS = 5
"""How long requests may go on after SIGTERM."""


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": settings().url.removeprefix("http://"),
            "workers": settings().http_workers,
            "worker_class": "gthread",
            "threads": settings().http_threads,
            "keepalive": 75,
            "graceful_timeout": _DRAIN_SECONDS,
            "timeout": 120,
            # The application refuses a long address itself, with a problem document.
            "limit_request_line": 0,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self._application


def run(names: Sequence[str]) -> None:
    address.check()
    services = assembly.assemble(names, "server", lambda service: service.prepare_server())

    from pressmark.runtime import peers
    from pressmark.runtime.http.application import create_app

    application = create_app(services)
    for service in services:
        peers.serve_in_process(service.name, application)
        service.resources.database.engine.dispose()  # a connection must not cross a fork
    folder.wait_for_workers()
    # What is loaded by now lives as long as the process. Collections need not walk it, or copy its pages.
    gc.freeze()
    _Gunicorn(application).run()
