"""What is made of one dropped file: its records or its table, and the notes beside them."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from pressmark.client import ApiError, Client, JobError, UnreachableError
from pressmark.client.files import replacing
from pressmark.client.shapes import Json
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.assigned import Assigner
from pressmark.formats.books import read_books
from pressmark.formats.records import Record
from pressmark.formats.results import TableFormat
from pressmark.formats.works import work_keys
from pressmark_cli.folders import records_suffix
from pressmark_cli.terminal.progress import bar
from pressmark_cli.terminal.text import labelled, note, plain, say
from pressmark_cli.watching.arrivals import Stamp
from pressmark_cli.watching.journal import Journal
from pressmark_cli.workflow import outputs, steps
from pressmark_cli.workflow.classifying import Run
from pressmark_cli.workflow.spool import temporary_spool

REFUSED, NOTES, REVIEW = ".refused.txt", ".notes.txt", ".review"
_LONGEST_NAME = 240
"""In bytes. With an ending, a longer name would pass the 255 that file systems allow."""


@dataclass(frozen=True)
class Plan:
    folder: Path
    output: Path
    format: TableFormat
    corpus: str | None
    replace: bool
    unreviewed: bool
    always: Sequence[str]
    columns: Mapping[str, str]


class ChangedError(Exception):
    """The file changed or went while it was being read."""

    @classmethod
    def check(cls, path: Path, stamp: Stamp) -> None:
        with suppress(FileNotFoundError):
            if Stamp.of(path) == stamp:
                return
        raise cls


@dataclass
class Handler:
    plan: Plan
    journal: Journal
    assigner: Callable[[], Assigner]
    client: Client | None
    troubled_files: int = 0
    """How many files were refused, or had records rejected."""

    def note_ebook(self, path: Path) -> None:
        """Lets the records that describe this e-book borrow its contents and text."""
        for book in _ebook(path):
            self.journal.record_ebook(path, work_keys(book))

    def handle(self, path: Path, stamp: Stamp) -> bool:
        """Writes the file's results, or the reason for refusing it, and says which.

        It raises if the suite or the disk is at fault, so that the file can be tried again.
        """
        try:
            self._classify(path, stamp)
        except Exception as error:
            ChangedError.check(path, stamp)
            if (reason := _reason(error, path)) is None:
                raise
            self.refuse(path, reason)
            return False
        return True

    def refuse(self, path: Path, reason: str) -> None:
        self.troubled_files += 1
        self._write_lines(path, REFUSED, [reason])
        note(f"Refused {self._name(path)}: {reason}")

    def _classify(self, path: Path, stamp: Stamp) -> None:
        plan, suffix = self.plan, records_suffix(path)
        imported = self._import(path)
        with temporary_spool() as spool:
            run = Run(spool, self.assigner())
            run.read([path], plan.columns)
            # A feed that only withdraws or amends books has nothing to classify, and is passed on.
            if not (run.deletions or imported):
                run.require_books()
            for ebook in self.journal.ebooks_of(spool.work_keys()):
                for book in _ebook(ebook) if ebook != path else ():
                    spool.add_lender(book)
            run.classify_books()

            warnings = list(imported.get("warnings", []))
            target = self._target(path, suffix or f".{plan.format}")
            with _writing(target) as draft:
                if suffix:
                    report = outputs.write_records(
                        run, path, draft, unreviewed=plan.unreviewed, always=plan.always
                    )
                    warnings += report["warnings"]
                else:
                    outputs.write_results(run, draft, plan.format)
                ChangedError.check(path, stamp)
                # The notes come first, so that they are there for whoever sees the result appear.
                self._write_review(run, path, is_wanted=bool(suffix))
                rejections = imported["rejected"] if imported else spool.rejections()
                lines = chain(
                    (labelled("Rejected", each) for each in rejections),
                    (labelled("Warning", each) for each in warnings),
                )
                self._write_lines(path, NOTES, lines)
                self._target(path, REFUSED).unlink(missing_ok=True)
            rejected = imported["rejected_count"] if imported else spool.rejection_count
        self.troubled_files += bool(rejected)
        stored = f" Corpus {plan.corpus}: {steps.import_counts(imported)}." if imported else ""
        see = f" {rejected:,} rejected: see {self._target(path, NOTES).name}." if rejected else ""
        say(f"{self._name(path)}: {outputs.summary(run)}{stored} Wrote {target}.{see}")

    def _import(self, path: Path) -> Json:
        """Imports the file, unless an earlier attempt did. The report is empty without a corpus."""
        if not (self.client and self.plan.corpus):
            return {}
        entry, job = self.journal.entries[path], None
        if entry.job:
            try:
                job = self.client.job(entry.job)
            except ApiError as error:
                if error.status != 404:
                    raise
        if job is None:
            job = steps.start_import(
                self.client, self.plan.corpus, path, columns=self.plan.columns, replace=self.plan.replace
            )
            self.journal.record(path, replace(entry, job=job.id))
        with bar(f"Importing {path.name}"):
            return job.wait()

    def _write_review(self, run: Run, path: Path, is_wanted: bool) -> None:
        """Lists the books that got no subjects in their records, with the suggestions."""
        target = self._target(path, f"{REVIEW}.{self.plan.format}")
        if is_wanted and run.states["needs_review"]:
            with _writing(target) as draft:
                outputs.write_table(run, draft, self.plan.format, "needs_review")
        else:
            target.unlink(missing_ok=True)

    def _write_lines(self, path: Path, ending: str, lines: Iterable[str]) -> None:
        """Without lines there is no file, and an earlier version's is removed."""
        target, rest = self._target(path, ending), iter(lines)
        if first := list(islice(rest, 1)):
            with _writing(target) as draft, draft.open("w", encoding="utf-8") as file:
                file.writelines(f"{plain(line)}\n" for line in chain(first, rest))
        else:
            target.unlink(missing_ok=True)

    def _name(self, path: Path) -> Path:
        return path.relative_to(self.plan.folder)

    def _target(self, path: Path, ending: str) -> Path:
        """The file's place in the output folder, under its whole name. A result's suffix is not doubled."""
        name = os.fsencode(path.name)
        if len(name) > _LONGEST_NAME:
            start = name[: _LONGEST_NAME - 20].decode(errors="ignore")
            name = f"{start}-{hashlib.sha256(name).hexdigest()[:12]}".encode()
        target = self.plan.output / self._name(path).with_name(os.fsdecode(name))
        return target if target.suffix.lower() == ending else target.with_name(target.name + ending)


@contextmanager
def _writing(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as draft:
        yield draft


def _ebook(path: Path) -> list[Document]:
    """The book in an e-book file. One that cannot be read has none, and is refused when its turn comes."""
    with suppress(Exception):
        return [item.document for item in islice(read_books(path), 1) if isinstance(item, Record)]
    return []


def _reason(error: Exception, path: Path) -> str | None:
    """Why the file is refused; None if the fault is not the file's."""
    if isinstance(error, InputError | ApiError | JobError):
        is_cancelled = isinstance(error, JobError) and error.job.status == "cancelled"
        return str(error) if is_cancelled else steps.refusal_of_file(error)
    if isinstance(error, PermissionError) and str(error.filename) == str(path):
        return "Pressmark may not read this file. It tries again when the file's permissions change."
    if isinstance(error, OSError | UnreachableError | ChangedError):
        return None
    return f"Pressmark failed on this file, which is a fault of its own: {error!r}"
