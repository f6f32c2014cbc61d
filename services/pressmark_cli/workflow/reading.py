"""Reading the files that a command is given into a spool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pressmark.errors import InputError
from pressmark.formats.books import read_books
from pressmark.formats.records import Deletion, Record, Rejection, Update
from pressmark_cli.terminal.progress import bar
from pressmark_cli.terminal.text import shown_path
from pressmark_cli.workflow.spool import Spool

_PARTIAL = "The record updates some blocks and has no title, so only a corpus can apply it."


@dataclass
class Reading:
    spool: Spool
    deletions: int = field(default=0, init=False)
    """How many records only withdraw a book."""
    _sources: list[dict[str, str]] = field(default_factory=list, init=False)
    """For each file, what its results and rejections say of it."""

    def read(self, files: Sequence[Path], columns: Mapping[str, str]) -> None:
        """Spools all the files' books, so that the formats of a work share evidence wherever they stand.

        Of several files, one that cannot be read is a rejection.
        """
        self._sources = [{"file": shown_path(file)} if len(files) > 1 else {} for file in files]
        for number, file in enumerate(files):
            try:
                self._read(file, number, columns)
            except (InputError, PermissionError) as error:
                if len(files) == 1:
                    raise
                self.spool.add_rejection({**self._sources[number], "position": 1, "reason": str(error)})

    def require_books(self) -> None:
        if not self.spool.book_count:
            reasons = (f" Position {each['position']}: {each['reason']}" for each in self.spool.rejections())
            raise InputError(f"There is no record that can be used.{next(reasons, '')}")

    def _read(self, file: Path, number: int, columns: Mapping[str, str]) -> None:
        with bar(f"Reading {file.name}") as show:
            for item in read_books(
                file, columns=columns, on_progress=lambda done, size: show(done, size, "")
            ):
                if isinstance(item, Update):
                    item = item.as_record() or item
                if isinstance(item, Record):
                    self.spool.add_book(item.document, number, item.position)
                elif isinstance(item, Deletion):
                    self.deletions += 1
                else:
                    reason = item.reason if isinstance(item, Rejection) else _PARTIAL
                    self.spool.add_rejection(
                        {**self._sources[number], "position": item.position, "reason": reason}
                    )
