"""PostgreSQL, Redis and S3 as processes on loopback, which can be taken away and brought back."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.harness.api import eventually
from tests.harness.suite import REPOSITORY, free_port


def program(name):
    """Debian keeps some servers off the PATH."""
    places = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    found = shutil.which(name, path=os.pathsep.join(places))
    assert found, f"{name} is not installed"
    return found


def accepts(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


class Daemon:
    stop_signal = signal.SIGTERM
    user = None

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.process = None
        self._log = folder / f"{type(self).__name__.lower()}-{self.port}.log"

    def command(self):
        raise NotImplementedError

    def is_ready(self):
        return accepts(self.port)

    def start(self):
        with self._log.open("a") as log:
            place = "/" if self.user else REPOSITORY
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log, user=self.user, cwd=place)

        def is_ready():
            assert self.process.poll() is None, self._log.read_text()
            return self.is_ready()

        eventually(is_ready)
        return self

    def stop(self, number=None):
        if self.process.poll() is None:
            self.process.send_signal(number or self.stop_signal)
        self.process.wait(60)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Redis(Daemon):
    def __init__(self, folder, *options):
        super().__init__(folder)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.options = options

    def command(self):
        place = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", self.folder]
        return [program("redis-server"), *self.options, *place, "--save", ""]


class PostgreSQL(Daemon):
    stop_signal = signal.SIGINT

    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"postgresql://pressmark@127.0.0.1:{self.port}/postgres"
        # It refuses to run as root, and another user cannot enter root's test folders.
        self.user = "nobody" if os.getuid() == 0 else None
        self._data = tempfile.mkdtemp(prefix="pressmark-postgresql-")
        if self.user:
            shutil.chown(self._data, self.user)
        # A language's collation, as operators have it, under which text sorts unlike its code points.
        options = ["-U", "pressmark", "-A", "trust", "-E", "UTF8", "--locale-provider=icu", "--icu-locale=en"]
        command = [program("initdb"), "--no-sync", "--locale=C", *options, self._data]
        subprocess.run(command, user=self.user, cwd="/", check=True, capture_output=True)

    def command(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", "max_connections=300"]
        return [program("postgres"), "-D", self._data, *options]

    def is_ready(self):
        asking = [
            program("pg_isready"),
            "-q",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-U",
            "pressmark",
            "-d",
            "postgres",
        ]
        return subprocess.run(asking).returncode == 0

    def crash(self):
        """It stops without a checkpoint, and recovers from its log at the next start."""
        family = psutil.Process(self.process.pid).children()
        self.stop(signal.SIGQUIT)
        psutil.wait_procs(family, 30)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._data)


class PgBouncer(Daemon):
    """In transaction mode, with so few sessions that its clients must share them."""

    stop_signal = signal.SIGQUIT

    def __init__(self, folder, postgresql):
        super().__init__(folder)
        self.url = f"postgresql://pressmark@127.0.0.1:{self.port}/postgres"
        self.user = postgresql.user
        self._place = Path(tempfile.mkdtemp(prefix="pressmark-pgbouncer-"))
        self._place.chmod(0o755)
        (self._place / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={postgresql.port} user=pressmark\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 12\nserver_round_robin = 1\n"
            + ("max_prepared_statements = 0\n" if self._tracks_statements() else "")
        )

    @staticmethod
    def _tracks_statements():
        """From 1.21 it can emulate prepared statements, which would hide a client that needs them."""
        version = subprocess.check_output([program("pgbouncer"), "--version"], text=True).split()[1]
        return tuple(map(int, version.split(".")[:2])) >= (1, 21)

    def command(self):
        return [program("pgbouncer"), self._place / "pgbouncer.ini"]

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._place)


class S3(Daemon):
    """moto, with one bucket."""

    def __init__(self, folder):
        super().__init__(folder)
        self.settings = {
            "PRESSMARK_BLOB_URL": "s3://books/pressmark",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test-secret-of-the-bucket",
            "AWS_REGION": "us-east-1",
        }

    def command(self):
        return [sys.executable, "-m", "tests.harness.s3_server", str(self.port)]

    def start(self):
        super().start()
        httpx.put(f"http://127.0.0.1:{self.port}/books", trust_env=False, timeout=60).raise_for_status()
        return self

    def keys(self):
        from obstore.store import S3Store

        config = {name.lower(): value for name, value in self.settings.items() if name.startswith("AWS_")}
        store = S3Store("books", prefix="pressmark", config=config, client_options={"allow_http": True})
        return [blob["path"] for blob in store.list().collect()]

    def go_away(self):
        self.process.send_signal(signal.SIGUSR1)
        eventually(lambda: not accepts(self.port))

    def come_back(self):
        self.process.send_signal(signal.SIGUSR2)
        eventually(self.is_ready)
