"""Sending a file that is written for one request."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, send_file


def send_written(name: str, write: Callable[[Path], object]) -> Response:
    with TemporaryDirectory(prefix="pressmark-") as folder:
        path = Path(folder, name)
        write(path)
        # The response has opened the file, and keeps its content after the folder has gone.
        return send_file(path, as_attachment=True, conditional=False, etag=False)
