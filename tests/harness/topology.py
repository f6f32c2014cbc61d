"""The suite scaled out: processes that share no disk, on PostgreSQL, Redis and S3, behind nginx."""

import os
import secrets
import shutil
from contextlib import ExitStack

from pressmark import SERVICES
from tests.harness.api import Api, eventually
from tests.harness.stores import S3, Daemon, PostgreSQL, Redis, program
from tests.harness.suite import REPOSITORY, Part, Server, free_port

REPLICAS = {"corpus": 1, "training": 1, "embedding": 2, "classification": 2}
WORKERS = [
    ("corpus",),
    ("training", "corpus.imports"),
    ("classification", "embedding"),
    ("classification", "training"),
]


class Ingress(Daemon):
    """nginx with the configuration that is deployed. `ports` lists each service's replicas."""

    def __init__(self, folder, ports):
        super().__init__(folder)
        self.url = f"http://127.0.0.1:{self.port}"
        self._prefix = folder / f"nginx-{self.port}"
        self._prefix.mkdir()
        shutil.copy(REPOSITORY / "docker" / "nginx.conf", self._prefix)
        (self._prefix / "listen.conf").write_text(f"listen 127.0.0.1:{self.port};\n")
        with (self._prefix / "upstreams.conf").open("w") as file:
            for service, replicas in ports.items():
                servers = "".join(f"server 127.0.0.1:{port} max_fails=0; " for port in replicas)
                file.write(f"upstream {service} {{ {servers}keepalive 32; keepalive_timeout 60s; }}\n")

    def command(self):
        as_root = ["-g", "user root;"] if os.getuid() == 0 else []
        return [
            program("nginx"),
            "-p",
            self._prefix,
            "-e",
            "stderr",
            "-c",
            self._prefix / "nginx.conf",
            *as_root,
        ]


class Stores(ExitStack):
    """The three stores alone. `settings` point a process at them."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def __enter__(self):
        with ExitStack() as undo:
            undo.push(self)
            self.start()
            undo.pop_all()
        return self

    def start(self):
        self.postgresql = self.enter_context(PostgreSQL(self.folder))
        self.redis = self.enter_context(Redis(self.folder))
        self.s3 = self.enter_context(S3(self.folder))
        self.settings = {
            "PRESSMARK_DATABASE_URL": self.postgresql.url,
            "PRESSMARK_BROKER_URL": self.redis.url,
            "PRESSMARK_SERVICE_KEY": secrets.token_hex(32),
            **self.s3.settings,
        }


class Topology(Stores):
    """Stands in for a `Suite`. Each process has a data folder of its own under `disk`."""

    def __init__(self, folder, disk=None, replicas=REPLICAS, workers=WORKERS, **settings):
        super().__init__(folder)
        self.disk = disk or folder / "disks"
        self._replicas, self._workers, self._more = replicas, workers, settings

    def start(self):
        super().start()
        ports = {name: [free_port() for _ in range(count)] for name, count in self._replicas.items()}
        self.ingress = self.enter_context(Ingress(self.folder, ports))
        self.url, self.port = self.ingress.url, self.ingress.port
        peers = {"PRESSMARK_CORPUS_URL": self.url, "PRESSMARK_TRAINING_URL": self.url}
        self.settings |= {**peers, "PRESSMARK_HTTP_WORKERS": "1", **self._more}

        self.run = Part(self.folder, "operator", **self._place()).run
        self.run("migrate")
        self.key = self.run("keys", "create", "tests", "--scope", "admin")
        self.servers = {name: [self._server(name, port) for port in ports[name]] for name in SERVICES}
        self.workers = [Part(self.folder, "worker", *queues, **self._place()) for queues in self._workers]
        servers = [server for replicas in self.servers.values() for server in replicas]
        for part in (*servers, *self.workers):
            Part.start(part)
            self.callback(part.stop)
        self.callback(lambda: [part.process.terminate() for part in (*servers, *self.workers)])
        for server in servers:
            eventually(server.is_ready, 600)
        self.api = Api(self.url, self.key)
        self.api.contract = merged([self.servers[name][0].api.contract for name in SERVICES])

    @property
    def log(self):
        parts = [*self.workers, *(server for replicas in self.servers.values() for server in replicas)]
        return "".join(part.log for part in parts)

    def _place(self):
        return {"data": self.disk / secrets.token_hex(4), **self.settings}

    def _server(self, name, port):
        names = [name, "console"] if name == "classification" else [name]
        server = Server(self.folder, "run", *names, port=port, **self._place())
        server.api = Api(server.url, self.key)
        return server


def merged(contracts):
    """One document for all the services. A schema's name may differ in meaning, so each gets a prefix."""

    def renamed(value, prefix):
        if isinstance(value, dict):
            return {key: renamed(each, prefix) for key, each in value.items()}
        if isinstance(value, list):
            return [renamed(each, prefix) for each in value]
        return (
            value.replace("#/components/schemas/", f"#/components/schemas/{prefix}")
            if isinstance(value, str)
            else value
        )

    whole = {"paths": {}, "components": {"schemas": {}, "responses": {}}}
    kinds = []
    for number, contract in enumerate(contracts):
        contract = renamed(contract, number)
        whole["paths"] |= contract["paths"]
        job = contract["paths"]["/v1/jobs/{job}"]["get"]["responses"]["200"]["content"]["application/json"]
        kinds = job["schema"]["anyOf"] = [*kinds[:-1], *job["schema"]["anyOf"]]
        whole["components"]["responses"] |= contract["components"]["responses"]
        whole["components"]["schemas"] |= {
            f"{number}{name}": each for name, each in contract["components"]["schemas"].items()
        }
    return whole
