"""Real Pressmark processes for tests and benchmarks, on loopback, each in a folder of its own."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from tests.harness.api import Api, eventually

REPOSITORY = Path(__file__).parents[2]
EXAMPLES = REPOSITORY / "examples"
KERNELS = REPOSITORY / ".cache" / "kernels"
PRESSMARK = (sys.executable, "-m", "pressmark_cli")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def environment(**more):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PRESSMARK_")}
    return {**inherited, "NUMBA_CACHE_DIR": str(KERNELS), "PRESSMARK_LOG_LEVEL": "debug", **more}


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Part:
    """One `pressmark` command, and the processes that it starts."""

    def __init__(self, folder, *arguments, command=PRESSMARK, data=None, **settings):
        self.folder = folder
        self.data = data or folder / "data"
        self._log = folder / f"{'-'.join(arguments[:2])}-{os.urandom(2).hex()}.log"
        self._program = command
        self._command = [*command, *arguments, "--data-dir", str(self.data)]
        self._environment = environment(**settings)
        self.process = None

    @property
    def log(self):
        return self._log.read_text()

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, env=self._environment, stdout=log, stderr=log
            )
        return self

    def run(self, *arguments):
        """Another command, with this one's folder and settings. Gives what it printed."""
        command = [*self._program, *arguments, "--data-dir", self.data]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True, timeout=300)
        if done.returncode:
            print(done.stderr)
        done.check_returncode()
        return done.stdout.strip()

    def living(self):
        return list(filter(is_running, self.family()))

    def family(self):
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        """As `kill -9` of every process."""
        family = self.family()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        eventually(lambda: not any(map(is_running, family)))

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.stop()


class Server(Part):
    def __init__(self, folder, *arguments, port=None, **settings):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = Api(self.url)
        super().__init__(folder, *arguments, "--port", str(self.port), **settings)

    def start(self):
        super().start()
        eventually(self.is_ready, 600)
        return self

    def stop(self):
        self.api.hang_up()
        return super().stop()

    def is_ready(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return self.api.http.get("/readyz").status_code == 200
        return False


class Suite(Server):
    """`pressmark serve`."""

    def __init__(self, folder, **settings):
        super().__init__(folder, "serve", **settings)

    @property
    def broker_socket(self):
        (socket,) = {each.laddr for each in self.part("broker").net_connections("unix") if each.laddr}
        return Path(socket)

    def part(self, name):
        """The process of a worker by its name, or of "http" or "broker"."""
        names = ("redis-server", "valkey-server") if name == "broker" else (f"pm-{name}",)
        return next(each for each in psutil.Process(self.process.pid).children() if each.name() in names)
