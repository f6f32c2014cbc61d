"""The commands that ask a classifier about books."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pressmark_cli.commands import options, targets
from pressmark_cli.commands.options import INPUTS, OUTPUT, exit_if_rejected, using_suite, with_client
from pressmark_cli.terminal.text import counted, note_some, print_json, print_table, say

if TYPE_CHECKING:
    from pressmark.client import Client
    from pressmark_cli.workflow.classifying import Run

_CONFUSIONS_SHOWN = 5


@click.command()
@click.argument("paths", metavar="[FILE|FOLDER]...", nargs=-1, type=INPUTS)
@click.option("--corpus", help="Classify this corpus of the suite, and no file.")
@options.query
@options.classifier
@click.option(
    "-o", "--output", type=OUTPUT, help="A .json, .csv or .xlsx file; .xml or .mrc for your own records."
)
@options.schemes
@options.answering
@options.accept_confidence
@options.llm
@targets.unreviewed
@targets.always
@options.columns
@options.url
@options.json_output
def classify(
    paths: tuple[Path, ...],
    corpus: str | None,
    q: str | None,
    classifier: str | None,
    output: Path | None,
    schemes: tuple[str, ...],
    llm: str | None,
    unreviewed: bool,
    always: tuple[str, ...],
    columns: dict[str, str],
    url: str | None,
    json: bool,
    **asked: Any,
) -> None:
    """Say what the books in files are about. Needs no server.

    A file may be of any size and of any format that Pressmark reads; - is standard input. With --classifier,
    --corpus or --url, the suite answers.
    """
    if bool(paths) == bool(corpus):
        raise click.UsageError("Give one or more files or folders, or --corpus.")
    if q and not corpus:
        raise click.UsageError("--query searches a corpus. Give --corpus too.")
    files = options.expanded(paths)
    format = targets.output_format(output, files) if output else None

    from pressmark.client.files import replacing
    from pressmark_cli.workflow import outputs
    from pressmark_cli.workflow.assigning import assigner_here, assigner_in_suite
    from pressmark_cli.workflow.classifying import Run
    from pressmark_cli.workflow.second_reading import note_unread, reading_here, reading_in_suite
    from pressmark_cli.workflow.spool import temporary_spool

    def work(client: "Client | None") -> None:
        with temporary_spool() as spool:
            written: dict[str, Any] = {}
            with replacing(output) if output else nullcontext() as draft:
                if client:
                    assigner = assigner_in_suite(client, classifier or "general", schemes, asked)
                else:
                    assigner = assigner_here(schemes, asked)
                if llm and llm != "off":
                    assigner = (
                        reading_in_suite(client, assigner, llm) if client else reading_here(assigner, llm)
                    )
                run = Run(spool, assigner)
                if client and corpus:
                    run.classify_corpus(client, corpus, q)
                else:
                    run.read(files, columns)
                    run.require_books()
                    run.classify_books()
                if draft and format == "records":
                    feed = targets.feed_among(files)
                    written = outputs.write_records(
                        run, files[feed], draft, file=feed, unreviewed=unreviewed, always=always
                    )
                elif draft and format and format != "records":
                    outputs.write_results(run, draft, format)
            _report(run, output, written, json)
            note_unread(run.unread)
            exit_if_rejected(spool.rejection_count)

    if classifier or corpus or url:
        using_suite(url, work)
    else:
        work(None)


def _report(run: "Run", output: Path | None, written: dict[str, Any], json: bool) -> None:
    from pressmark_cli.workflow import outputs

    if json and output:
        about = {"classifier": run.assigner.name, "scheme": run.assigner.schemes[0], "output": str(output)}
        counts = {
            "books": run.states.total(),
            **{name: run.states[name] for name in ("accepted", "needs_review")},
        }
        print_json({**about, **counts, **written, "rejected": list(run.spool.rejections())})
    elif json:
        outputs.print_json(run)
    else:
        if output:
            say(outputs.summary(run))
            tell_written(output, written)
        else:
            outputs.print_results(run)
            say()
            say(outputs.summary(run))
        outputs.note_rejections(run)


def tell_written(output: Path, report: dict[str, Any]) -> None:
    if "enriched" in report:
        records = f"{report['enriched']:,} of {counted(report['records'], 'record')}"
        say(f"Wrote {output}, with {counted(report['subjects'], 'subject')} in {records}.")
        note_some("Warning", report["warnings"])
    else:
        say(f"Wrote {output}.")


@click.command()
@click.argument("classifier")
@click.option("--corpus", required=True, help="Labelled books, best some that it did not learn from.")
@click.option("--scheme", required=True, help="The scheme of their labels.")
@options.query
@click.option(
    "-k", type=click.IntRange(min=1), help="Score the best so many subjects of each book.  [default: 5]"
)
@options.answering
@options.llm
@options.no_wait
@with_client
def evaluate(client: "Client", classifier: str, json: bool, no_wait: bool, **fields: Any) -> None:
    """Score a classifier against people's labels."""
    from pressmark_cli.workflow.steps import conclude

    conclude(
        client.evaluate(classifier, **fields), "Evaluating", _tell_evaluation, json=json, no_wait=no_wait
    )


def _tell_evaluation(result: dict[str, Any]) -> None:
    say(f"{result['classifier']} against the {result['scheme']} labels of {result['corpus']}")
    say()
    k, measures = result["k"], ("books", "precision_at_1", "precision", "recall", "f1", "ndcg")
    print_table(
        ("level", "books", "precision@1", f"precision@{k}", f"recall@{k}", f"F1@{k}", f"nDCG@{k}"),
        (
            [each.get("depth", "all"), *(each[name] for name in measures)]
            for each in [result, *result["levels"]]
        ),
    )
    say()
    print_table(
        ("confidence from", "share accepted", "main subject right"),
        ((f"{each['confidence']:g}", each["accepted"], each["precision"]) for each in result["acceptance"]),
    )
    if confusions := result["confusions"][:_CONFUSIONS_SHOWN]:
        say()
        rows = ((each["expected"]["label"], each["answered"]["label"], each["books"]) for each in confusions)
        print_table(("expected", "answered", "books"), rows, prose=("expected", "answered"))
    if reading := result.get("llm"):
        _tell_second_reading(reading)
    note_some("Warning", result["warnings"])


def _tell_second_reading(reading: dict[str, Any]) -> None:
    say()
    read = reading["books"] - reading["failed"]
    say(f"{reading['model']} read {read:,} of {counted(reading['books'], 'book')}.")
    if reading["failed"]:
        say(reading["last_failure"])
    measures = ("books", "right", "exact", "accepted", "precision")
    groups = ("before", "after", "when_agreeing", "when_differing")
    print_table(
        ("main subject", *measures),
        ([group.replace("_", " "), *(reading[group][name] for name in measures)] for group in groups),
    )
