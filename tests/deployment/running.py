"""A deployment's containers as processes, with their own commands and settings but loopback addresses."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import psycopg

from pressmark.cache import user_cache
from tests.deployment.gateway import Gateway
from tests.deployment.manifests import behind, containers
from tests.harness.api import eventually
from tests.harness.stores import Daemon, PostgreSQL, Redis, program
from tests.harness.suite import KERNELS, free_port


class SeaweedFS(Daemon):
    stop_signal = signal.SIGKILL

    def __init__(self, folder, container):
        super().__init__(folder)
        self._container = container

    def command(self):
        name, *arguments = (
            word.replace("0.0.0.0", "127.0.0.1").replace("/data", str(self.folder))
            for word in self._container.command
        )
        others = ("master.port", "volume.port", "filer.port")
        ports = {name: free_port() for name in (*others, *(f"{each}.grpc" for each in (*others, "s3.port")))}
        arguments += [f"-{name}={port}" for name, port in {**ports, "s3.port": self.port}.items()]
        arguments += [f"-{name}.localSocket={self.folder}/{name}" for name in ("filer", "s3")]
        settings = [f"{name}={value}" for name, value in self._container.environment.items()]
        return ["env", *settings, program(name), *arguments]

    def is_ready(self):
        return (
            super().is_ready()
            and httpx.get(f"http://127.0.0.1:{self.port}/healthz", trust_env=False).is_success
        )


class Process:
    """It has only the container's own environment, and a folder that no other has."""

    def __init__(self, folder, container, port, on_loopback):
        folder.mkdir()
        self.container, self.port, self._log = container, port, folder.with_suffix(".log")
        self._options = {
            "cwd": folder,
            "env": {
                **{
                    name: on_loopback(value.replace("/data", str(folder)))
                    for name, value in container.environment.items()
                },
                "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
                "NUMBA_CACHE_DIR": str(KERNELS),
                "XDG_CACHE_HOME": str(user_cache().parent),  # in place of what the image holds
                "PRESSMARK_HOST": "127.0.0.1",
                "PRESSMARK_PORT": str(port),
            },
        }

    @property
    def log(self):
        return self._log.read_text()

    def execute(self, *command):
        return subprocess.run(command, capture_output=True, text=True, **self._options)

    def passes(self, probe):
        if isinstance(probe, list):
            return self.execute(*probe).returncode == 0
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{self.port}{probe}", trust_env=False).is_success
        return False

    def is_ready(self):
        assert self.process.poll() is None, self.log
        time.sleep(0.5)  # a probe may be a process of its own
        return all(map(self.passes, self.container.probes))

    def __enter__(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(self.container.command, stdout=log, stderr=log, **self._options)
        return self

    def __exit__(self, *_):
        self.process.wait(60)


@contextmanager
def running(folder, deployment):
    every = containers(deployment)
    with ExitStack() as stack:
        (folder / "s3").mkdir()
        stores = {
            "postgresql": stack.enter_context(PostgreSQL(folder)),
            "redis": stack.enter_context(Redis(folder, *every["redis"].command[1:])),
            "s3": stack.enter_context(SeaweedFS(folder / "s3", every["s3"])),
        }
        with psycopg.connect(stores["postgresql"].url, autocommit=True) as db:
            db.execute(f"CREATE DATABASE {every['postgresql'].environment['POSTGRES_USER']}")
        ports = {name: stores[name].port if name in stores else free_port() for name in every}

        def on_loopback(value):
            if found := re.fullmatch(r"((?!s3:)\w+://(?:.*@)?)([^/]+)(.*)", value):
                host, port = found[2].split(":")
                return f"{found[1]}127.0.0.1:{ports[behind(deployment, host, int(port))]}{found[3]}"
            return value

        parts = {
            name: Process(folder / name, each, ports[name], on_loopback)
            for name, each in every.items()
            if each.role
        }
        assert all("AWS_ENDPOINT_URL" in part.container.environment for part in parts.values())
        migration = parts.pop("migration")
        migrated = migration.execute(*migration.container.command)
        assert migrated.returncode == 0, migrated.stderr
        for part in parts.values():
            assert not any(map(part.passes, part.container.probes))
        for part in parts.values():
            stack.enter_context(part)
        for part in parts.values():
            stack.callback(part.process.terminate)
        for part in parts.values():
            eventually(part.is_ready, 600)
        gateway = stack.enter_context(
            Gateway(folder, deployment, {name: [port] for name, port in ports.items()})
        )
        yield SimpleNamespace(parts=parts, url=gateway.url)
