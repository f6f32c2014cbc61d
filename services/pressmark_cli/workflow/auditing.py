"""Auditing files or a corpus, in this process or in a suite, and writing what comes of it."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from pressmark.client import Client, Job, JobError
from pressmark.client.files import replacing
from pressmark.errors import InputError
from pressmark.formats import findings
from pressmark.formats.books.schemes import scheme_key
from pressmark_cli.terminal import text
from pressmark_cli.terminal.progress import bar, finished, uploaded
from pressmark_cli.workflow.general import general_classifier
from pressmark_cli.workflow.reading import Reading
from pressmark_cli.workflow.second_reading import failure_of, model_here, note_unread
from pressmark_cli.workflow.spool import temporary_spool

if TYPE_CHECKING:
    from pressmark.subjects.classifier import Classifier

_STANDARD_SCHEMES = ("bisac", "thema", "bic", "lcc", "ddc")
_REJECTIONS_LISTED = 1000
_SAMPLED_BOOKS = 2000


@dataclass(frozen=True)
class Request:
    """The command's options. `feed` is the one of `files` that is corrected."""

    files: Sequence[Path]
    feed: Path | None
    output: Path
    scheme: str | None
    vocabulary: Path | None
    corpus: str | None
    q: str | None
    classifier: str | None
    corrected: Path | None
    replace_conflicts: bool
    subscription: str | None
    columns: Mapping[str, str]
    llm: str | None


def audit_here(request: Request) -> dict[str, Any]:
    with temporary_spool() as spool, TemporaryDirectory(prefix="pressmark-") as scratch:
        reading = Reading(spool)
        reading.read(request.files, request.columns)
        reading.require_books()
        vocabulary = request.vocabulary
        classifier = _classifier_of(vocabulary) if vocabulary else general_classifier()
        # Not before the classifier is made, which tells numba where its cache is.
        from pressmark.formats.corrections import Corrector
        from pressmark.llm.audit import reread_findings
        from pressmark.subjects.reports import audit_summary
        from pressmark.subjects.reports.audit import Auditor

        subjects = (book.subjects for _, _, book in spool.books())
        scheme = scheme_key(
            request.scheme or _commonest_scheme(subjects, classifier.scheme, bool(vocabulary))
        )
        auditor, tally = Auditor(classifier, scheme), Counter[str]()
        books = audit_summary.count_books(auditor, (book for _, _, book in spool.books()), tally)
        unsorted, lines = Path(scratch, "unsorted"), Path(scratch, "findings")
        found = auditor.audit(books)
        if request.llm and request.llm != "off":
            reread = partial(model_here(request.llm), classifier, auditor.options)
            items = reread_findings(auditor, found, reread, tally)
        else:
            items = (each.to_json() for each in audit_summary.count_findings(found, tally))
        unread = Counter[str]()
        with bar("Auditing") as show:

            def shown() -> Iterator[findings.Json]:
                for done, each in enumerate(items):
                    show(done, spool.book_count, "")
                    unread.update(failure_of(each))
                    yield each

            findings.write_lines(shown(), unsorted)
        name = text.shown_path(vocabulary.name) if vocabulary else "general"
        result = {"classifier": name, **audit_summary.summary(auditor, tally)}
        note_unread(unread)
        findings.sort_lines(unsorted, lines)
        if request.output.suffix.lower() == ".xlsx":
            with replacing(request.output) as draft:
                findings.write_report(result, lines, draft)
        else:
            _write_table(result, findings.read_lines(lines), request.output)
        if request.feed and request.corrected:
            corrector = Corrector(
                auditor, findings.read_lines(lines), replace_conflicts=request.replace_conflicts
            )
            with replacing(request.corrected) as draft, bar("Correcting") as show:
                report = corrector.write(request.feed, draft, lambda done, size: show(done, size, ""))
            result["corrected"] = {**report, "output": text.shown_path(request.corrected)}
        rejected = list(islice(spool.rejections(), _REJECTIONS_LISTED))
        return _with_input(result, request, rejected, spool.rejection_count)


def audit_in_suite(client: Client, request: Request) -> dict[str, Any]:
    """Files go into a corpus of their own, which is deleted afterwards."""
    version = client.get("classifiers", request.classifier or "general")
    rejected: list[dict[str, Any]] = []
    rejected_count = 0
    with ExitStack() as stack:
        corpus = request.corpus or f"audit-{uuid.uuid4().hex[:12]}"
        started: list[Job] = []
        if not request.corpus:
            client.create_corpus(corpus, language=version.get("language"))
            stack.callback(client.delete, "corpora", corpus)
            stack.callback(_stop, started)
            for file in request.files:
                started.append(_import(client, corpus, file, request.columns))
                imported = finished(started[-1], "Importing")
                rejected += imported["rejected"]
                rejected_count += imported["rejected_count"]
        subjects = (
            book.get("subjects", {}) for book in islice(client.documents(corpus, request.q), _SAMPLED_BOOKS)
        )
        scheme = request.scheme or _commonest_scheme(subjects, version["scheme"], version["id"] != "general")
        started.append(
            job := client.audit(version["reference"], corpus, scheme, q=request.q, llm=request.llm)
        )
        result = {**finished(job, "Auditing"), "job": job.id}
        if (counts := result.get("llm")) and counts["failed"]:
            note_unread({counts["last_failure"]: counts["failed"]})
        if request.output.suffix.lower() == ".xlsx":
            job.download(request.output)
        else:
            _write_table(result, client.findings(job.id), request.output)
        if request.subscription:
            result["review"] = finished(
                client.review_findings(job.id, request.subscription), "Sending to review"
            )
        if (feed := request.feed) and request.corrected:
            asked = {"subscription": request.subscription, "replace_conflicts": request.replace_conflicts}
            correcting = uploaded(
                feed, lambda show: client.correct_records(job.id, feed, on_progress=show, **asked)
            )
            report = finished(correcting, "Correcting")
            correcting.download(request.corrected)
            result["corrected"] = {**report, "output": text.shown_path(request.corrected)}
    return _with_input(result, request, rejected[:_REJECTIONS_LISTED], rejected_count)


def _classifier_of(path: Path) -> "Classifier":
    """It reads with the built-in classifier's encoder, which knows English only."""
    encoder = general_classifier().reader.encoder
    from pressmark.formats.vocabularies import read_vocabulary
    from pressmark.subjects.build import build_classifier
    from pressmark.subjects.encoders.memo import VectorMemo

    vocabulary, warnings = read_vocabulary(path)
    text.note_some("Warning", warnings)
    memo = VectorMemo(encoder) if encoder and vocabulary.language == "en" else None
    with bar("Building a classifier") as show:
        return build_classifier(vocabulary, encoder=memo, progress=lambda done, total: show(done, total, ""))[
            0
        ]


def _import(client: Client, corpus: str, file: Path, columns: Mapping[str, str]) -> Job:
    return uploaded(file, lambda show: client.import_file(corpus, file, columns=columns, on_progress=show))


def _stop(jobs: Sequence[Job]) -> None:
    """A job that was interrupted would hold its corpus against deletion."""
    for job in jobs:
        if not job.has_ended:
            job.cancel()
            with suppress(JobError):
                job.wait()


def _commonest_scheme(subjects: Iterable[Iterable[str]], own: str | None, is_house: bool) -> str:
    """Of a vocabulary's own scheme, else of those that `general` answers in, or else of the other ones."""
    counts = Counter(
        name for some in subjects for name in some if not name.endswith(("-qualifier", "-heading"))
    )
    if own and own in counts:
        return own
    fitting = [
        name for name, _ in counts.most_common() if (name in _STANDARD_SCHEMES) != (is_house and not own)
    ]
    if not fitting:
        found = (
            f"The books have codes of: {', '.join(sorted(counts)[:20])}."
            if counts
            else "The books have no codes."
        )
        raise InputError(f"{found} Name the scheme with --scheme, and give a house scheme's vocabulary.")
    return fitting[0]


def _write_table(result: findings.Json, found: Iterable[findings.Json], output: Path) -> None:
    with replacing(output) as draft:
        if output.suffix.lower() == ".csv":
            findings.write_csv(found, draft)
            return
        with draft.open("wb") as file:
            file.write(b'{"summary": %b, "findings": ' % text.as_json(result))
            file.writelines(text.json_list(found))
            file.write(b"}\n")


def _with_input(
    result: findings.Json, request: Request, rejected: list[dict[str, Any]], count: int
) -> dict[str, Any]:
    return {
        **result,
        "output": text.shown_path(request.output),
        "rejected": rejected,
        "rejected_count": count,
    }
