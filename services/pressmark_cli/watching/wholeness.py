"""Signs that a file which has stopped growing is not whole yet, as when an upload stalls."""

import fcntl
import re
import signal
import sys
import zipfile
from pathlib import Path
from typing import BinaryIO

_ENDS = 4096
_MARC = re.compile(rb"\d{5}.{5}22\d{5}", re.DOTALL)
_XML_ROOT = re.compile(
    rb"\s*(?:<\?[^>]*>\s*|<!--(?:[^-]|-(?!->))*-->\s*|<!DOCTYPE[^>]*>\s*)*<([\w:.-]+)[\s>]"
)


def seems_unfinished(path: Path) -> bool:
    """Whether the file is empty, is open for writing on this machine, or lacks its format's ending."""
    try:
        with path.open("rb") as file:
            return _is_open_for_writing(file) or _lacks_its_end(file)
    except OSError:  # a share may lock a file while it is written
        return True


def _is_open_for_writing(file: BinaryIO) -> bool:
    """Linux refuses a read lease on such a file. It tells only root and the file's owner."""
    if sys.platform != "linux":
        return False
    try:
        # A writer that comes during the lease is announced by a signal, and the usual one would end us.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _lacks_its_end(file: BinaryIO) -> bool:
    # Without byte order marks and zero bytes, the markup of UTF-16 reads as ASCII.
    head = file.read(_ENDS).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    file.seek(max(0, file.seek(0, 2) - _ENDS))
    raw_tail = file.read()
    tail = raw_tail.replace(b"\0", b"").rstrip()
    if not head or raw_tail.endswith(bytes(64)):  # some programs reserve a file's room before they fill it
        return True
    if head.startswith(b"PK\x03\x04"):
        return not zipfile.is_zipfile(file)
    if head.startswith(b"%PDF-"):
        return b"%%EOF" not in tail
    if _MARC.match(head):
        return b"\x1d" not in tail[-4:]
    if root := _XML_ROOT.match(head):
        return b"</" + root[1] not in tail
    return head.lstrip().startswith((b"{", b"[{", b"[\n", b"[\r")) and not tail.endswith((b"}", b"]"))
