"""Looks at the folder again and again, and hands each new file over once."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic, sleep

from pressmark.client import ApiError, UnreachableError
from pressmark_cli.folders import files_in
from pressmark_cli.terminal.text import note
from pressmark_cli.watching.arrivals import Arrivals, Stamp, is_ebook
from pressmark_cli.watching.handling import ChangedError, Handler
from pressmark_cli.watching.journal import Entry, Journal

_MAX_ATTEMPTS = 3
_MAX_PAUSE_SECONDS = 30.0
_DIED = (
    f"Pressmark died {_MAX_ATTEMPTS} times while it handled this file. It may need more memory than there is."
)


def keep_watch(handler: Handler, settle: float, *, once: bool) -> int:
    """Watches for ever or, with `once`, until no file waits. Counts the files that were not wholly used.

    While the suite or a folder is away, the files wait in their order.
    """
    arrivals, pause, trouble = Arrivals(settle), min(settle / 2, 1.0), ""
    if not once:
        note(f"Watching {handler.plan.folder}. Results go to {handler.plan.output}. Ctrl-C stops.")
    while True:
        try:
            _take_turn(handler, arrivals)
            pause, trouble = min(settle / 2, 1.0), ""
        except (OSError, UnreachableError, ApiError) as error:
            if once or (isinstance(error, ApiError) and error.status in (401, 403)):
                raise
            if str(error) != trouble:
                note(f"Waiting, and trying again: {error}")
            pause, trouble = min(2 * pause, _MAX_PAUSE_SECONDS), str(error)
        if once and not arrivals:
            return handler.troubled_files
        sleep(pause)


def _take_turn(handler: Handler, arrivals: Arrivals) -> None:
    unhandled = _unhandled(handler.plan.folder, handler.journal)
    now = monotonic()
    arrivals.see(unhandled, now)
    ready = arrivals.ready(now)
    for path, _ in ready:
        if is_ebook(path):
            handler.note_ebook(path)
    with suppress(ChangedError):  # it keeps its place, and the files behind it wait
        for path, stamp in ready:
            _handle_once(handler, path, stamp)


def _unhandled(folder: Path, journal: Journal) -> dict[Path, Stamp]:
    """The files that are new or have changed. Those that have left the folder are marked in the journal."""
    present = {}
    for path in files_in(folder):
        with suppress(FileNotFoundError):
            present[path] = Stamp.of(path)
    for path, entry in list(journal.entries.items()):
        if not entry.has_left and path not in present:
            journal.record(path, replace(entry, has_left=True))
        elif entry.has_left and present.get(path) == entry.stamp:  # as when a share was away
            journal.record(path, replace(entry, has_left=False))
    return {
        path: stamp
        for path, stamp in present.items()
        if not (known := journal.entries.get(path)) or known.state == "started" or known.stamp != stamp
    }


def _handle_once(handler: Handler, path: Path, stamp: Stamp) -> None:
    journal, entry = handler.journal, Entry(stamp, _digest(path, stamp))
    known = journal.entries.get(path)
    if _was_handled(journal, known, entry):
        journal.record(path, replace(entry, state="done"))
        note(f"{path.name} has been handled before, and is left as it is.")
        return
    if known and known.state == "started" and known.digest == entry.digest:
        entry = replace(entry, attempts=known.attempts, job=known.job)
    # Counted beforehand, so that a file that kills the process cannot block the folder for good.
    journal.record(path, replace(entry, attempts=entry.attempts + 1))
    try:
        if entry.attempts >= _MAX_ATTEMPTS:
            handler.refuse(path, _DIED)
            is_done = False
        else:
            is_done = handler.handle(path, stamp)
    except BaseException:
        journal.record(path, replace(journal.entries[path], attempts=entry.attempts))
        raise
    journal.record(path, replace(entry, state="done" if is_done else "refused"))


def _was_handled(journal: Journal, known: Entry | None, new: Entry) -> bool:
    """Whether a file that is done was only touched, saved again unchanged, or renamed.

    One that was taken away and is sent anew is handled anew, and so is one that was refused.
    """
    if known and known.state == "done" and known.digest == new.digest and not known.has_left:
        return True
    return any(
        each is not known
        and each.has_left
        and each.state == "done"
        and (each.digest, each.stamp.modified) == (new.digest, new.stamp.modified)
        for each in journal.entries.values()
    )


def _digest(path: Path, stamp: Stamp) -> str:
    """The hash of the file's content; empty if it may not be read, which handling it will report."""
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except PermissionError:
        return ""
    except FileNotFoundError:
        raise ChangedError from None
    ChangedError.check(path, stamp)
    return digest
