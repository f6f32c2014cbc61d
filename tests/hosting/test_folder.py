"""The data folder's temporary files."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

_START = """
from pressmark_cli.hosting.folder import own_temporary_folder
print(own_temporary_folder(), flush=True)
input()
"""


@contextmanager
def process_with_a_file(data):
    """The process is killed at the end of the block."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", _START], env={"PRESSMARK_DATA_DIR": data}, **pipes
    ) as process:
        (file := Path(process.stdout.readline().strip(), "half-written")).touch()
        try:
            yield file
        finally:
            process.kill()


def test_a_start_clears_a_killed_process_files_and_leaves_a_live_ones(tmp_path):
    with process_with_a_file(tmp_path) as live:
        with process_with_a_file(tmp_path) as killed:
            assert live.is_relative_to(tmp_path)
        with process_with_a_file(tmp_path):
            assert (live.exists(), killed.exists()) == (True, False)
