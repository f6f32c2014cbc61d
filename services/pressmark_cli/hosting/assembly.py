"""Making a process ready to run some of the services."""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pressmark import SERVICES
from pressmark.errors import InputError
from pressmark.kernel_cache import kernel_cache_key
from pressmark.runtime.logs import start_logging
from pressmark_cli.hosting import folder

if TYPE_CHECKING:
    from pressmark.runtime.service import Service


def service_named(name: str) -> "Service":
    service: Service = import_module(f"pressmark_{name}.service").service
    return service


@cache
def kernel_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or folder.subfolder("kernels"))


def compiled_mark(service: str) -> Path:
    """The file that says that this release's kernels for a service are in the cache."""
    return kernel_folder() / f"{service}-{kernel_cache_key()}.compiled"


def set_up_process() -> None:
    """Call it before numpy or numba is imported."""
    start_logging()
    kernels = kernel_folder()
    kernels.mkdir(parents=True, exist_ok=True)
    os.environ["NUMBA_CACHE_DIR"] = str(kernels)
    # Uploads are spooled there, and the system's temporary folder is often small or in memory.
    tempfile.tempdir = folder.own_temporary_folder()
    # Pressmark runs its own threads. A pool for each matrix product would only fight with them.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")


def assemble(names: Sequence[str], role: str, prepare: Callable[["Service"], None]) -> list["Service"]:
    """Imports the services, upgrades their records, and prepares each."""
    set_up_process()
    from pressmark_cli.hosting import records

    records.require_current([name for name in records.EVERY if name in names or name not in SERVICES])
    services = []
    for name in names:
        # Two processes that need the same kernels should not both compile them.
        needs_kernels = (name, role) != ("corpus", "worker")
        with folder.first_alone(compiled_mark(name)) if needs_kernels else nullcontext():
            service = service_named(name)
            prepare(service)
        services.append(service)
    return services


def work(queues: Sequence[str], nice: int) -> None:
    owners = {queue.partition(".")[0] for queue in queues}
    for unknown in owners - set(SERVICES):
        raise InputError(f"There is no service {unknown!r}. There are: {', '.join(SERVICES)}.")
    with folder.worker_starting():
        names = [name for name in SERVICES if name in owners or not queues]
        services = assemble(names, "worker", lambda service: service.prepare_worker())
        from pressmark.runtime.worker import process
    # Celery prints its notices past the log, and a collector expects JSON on every line.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # After the start, which the suite waits for, and before the threads, which on Linux each inherit it.
    os.nice(nice)
    process.work(services, queues)
