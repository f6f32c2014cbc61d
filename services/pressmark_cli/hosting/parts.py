"""The processes that `serve` keeps running.

Each is a fork of the supervisor, which has loaded the code once. So they start, and start again, in a
moment, and share that memory.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path
from subprocess import Popen

from pressmark.errors import InputError

log = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_STEADY_SECONDS = 10
"""A part that ends sooner than this after its start is started again after a longer pause each time."""
_MAX_PAUSE_SECONDS = 30


@dataclass
class Part:
    name: str
    """`ps -o comm` shows it after "pm-", in 15 characters."""
    needs: Sequence[str]
    """The services that must be loaded before it starts."""
    run: Callable[[], object]
    process: BaseProcess | None = None
    started_at: float = 0
    start_after: float = 0
    pause: float = 0

    def keep_running(self, keeper: "Popen[bytes]") -> None:
        now = time.monotonic()
        if self.process and self.has_ended():
            is_steady = now - self.started_at > _STEADY_SECONDS
            self.pause = 0 if is_steady else min(2 * self.pause + 0.25, _MAX_PAUSE_SECONDS)
            log.warning("The part %s ended (status %s), and starts again.", self.name, self.process.exitcode)
            self.process, self.start_after = None, now + self.pause
        if not self.process and now >= self.start_after:
            self.process = multiprocessing.get_context("fork").Process(target=self._begin, args=(keeper,))
            self.process.start()
            self.started_at = now

    def has_ended(self) -> bool:
        return self.process is None or self.process.exitcode is not None

    def _begin(self, keeper: "Popen[bytes]") -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        gc.enable()
        os.setpgid(0, keeper.pid)
        assert keeper.stdin
        keeper.stdin.close()  # or the keeper would not notice the supervisor's end
        with suppress(OSError):
            Path("/proc/self/comm").write_text(f"pm-{self.name}")
        try:
            self.run()
        except InputError as error:
            sys.exit(f"Error: {error}")
