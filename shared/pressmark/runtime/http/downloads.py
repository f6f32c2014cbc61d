"""Sending files, with media types that do not depend on the machine's own table of them."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, send_file

BYTES = "application/octet-stream"
MEDIA_TYPES = {
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".ttl": "text/turtle",
    ".jsonl": "application/jsonl",
    ".xml": "application/xml",
    ".mrc": "application/marc",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
    ".gz": "application/gzip",
}


def media_type(suffix: str) -> str:
    return MEDIA_TYPES.get(suffix, BYTES)


def send_written(name: str, write: Callable[[Path], object]) -> Response:
    """Sends a file that is written for this request alone."""
    with TemporaryDirectory(prefix="pressmark-") as folder:
        path = Path(folder, name)
        write(path)
        # The response has opened the file, and keeps its content after the folder has gone.
        return send_file(path, media_type(path.suffix), as_attachment=True, conditional=False, etag=False)
