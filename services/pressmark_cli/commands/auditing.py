"""The command that holds a catalogue's existing codes against its books' text."""

from pathlib import Path
from typing import Any

import click

from pressmark_cli.commands import options, targets
from pressmark_cli.commands.options import INPUT, INPUTS, OUTPUT, exit_if_rejected, using_suite
from pressmark_cli.terminal.text import counted, note_some, print_json, print_table, say

_REPORTS = (".xlsx", ".csv", ".json")


@click.command()
@click.argument("paths", metavar="[FILE|FOLDER]...", nargs=-1, type=INPUTS)
@click.option(
    "--scheme", help="bisac, thema, bic, lcc, ddc or a house scheme.  [default: the books' commonest]"
)
@click.option(
    "--vocabulary", type=INPUT, help="The scheme's own list, or your house scheme. Needs no server."
)
@click.option("--corpus", help="Audit this corpus of the suite. A FILE is then only corrected.")
@options.query
@options.classifier
@click.option("-o", "--output", type=OUTPUT, help="An .xlsx, .csv or .json file.  [default: NAME-audit.xlsx]")
@click.option(
    "--corrected", type=OUTPUT, help="Write your ONIX or MARC file here, with the safe corrections."
)
@click.option(
    "--replace-conflicts", is_flag=True, help="Also replace the surest conflicts there, unreviewed."
)
@click.option("--subscription", help="One of the corpus: conflicts go to its review, and its verdicts count.")
@options.llm
@options.columns
@options.url
@options.json_output
def audit(paths: tuple[Path, ...], url: str | None, json: bool, **asked: Any) -> None:
    """Find the existing codes that are wrong. Needs no server.

    The workbook has a summary, and every book with its verdict and the evidence, the surest conflicts first.
    With --classifier, --corpus or --url, the suite does the work.
    """
    in_suite = bool(asked["classifier"] or asked["corpus"] or url)
    _check(bool(paths), in_suite, asked)
    files = options.expanded(paths)
    output = _report_path(asked.pop("output"), asked["corpus"] or paths[0].resolve().stem)
    inputs = [*files, *filter(None, [asked["vocabulary"]])]
    targets.output_format(output, inputs)
    if asked["corrected"] and targets.output_format(asked["corrected"], files) != "records":
        raise click.BadParameter("End it in .xml or .mrc, as your own file does.", param_hint="--corrected")

    from pressmark_cli.workflow import auditing

    feed = files[targets.feed_among(files)] if asked["corrected"] else None
    request = auditing.Request(files=files, feed=feed, output=output, **asked)

    def tell(result: dict[str, Any]) -> None:
        print_json(result) if json else _tell(result)
        exit_if_rejected(result["rejected_count"])

    if in_suite:
        using_suite(url, lambda client: tell(auditing.audit_in_suite(client, request)))
    else:
        tell(auditing.audit_here(request))


def _check(has_files: bool, in_suite: bool, asked: dict[str, Any]) -> None:
    corpus, corrected = asked["corpus"], asked["corrected"]
    refusals = {
        "Give one or more files or folders, or --corpus.": not has_files and not corpus,
        "With --corpus, a file is only for --corrected.": has_files and corpus and not corrected,
        "--corrected needs your own ONIX or MARC file.": corrected and not has_files,
        "--replace-conflicts changes what --corrected writes. Give that too.": (
            asked["replace_conflicts"] and not corrected
        ),
        "--query and --subscription need --corpus.": (asked["q"] or asked["subscription"]) and not corpus,
        "On a suite, name the scheme's classifier with --classifier, not --vocabulary.": (
            in_suite and asked["vocabulary"]
        ),
    }
    for message, applies in refusals.items():
        if applies:
            raise click.UsageError(message)


def _report_path(given: Path | None, name: str) -> Path:
    if given and given.suffix.lower() not in _REPORTS:
        raise click.BadParameter("End it in .xlsx, .csv or .json.", param_hint="--output")
    if not given and (usual := Path(f"{name}-audit.xlsx")).exists():
        raise click.UsageError(f"{usual} exists, and may hold your notes. Name a file with --output.")
    return given or usual


def _tell(result: dict[str, Any]) -> None:
    from pressmark.formats.findings import MEANINGS

    say(f"The {result['scheme']} codes of {counted(result['books'], 'book')}, by {result['classifier']}")
    say()
    rows = ((verdict, result["counts"][verdict], meaning) for verdict, meaning in MEANINGS.items())
    print_table(("verdict", "books", "meaning"), rows, prose=("meaning",))
    say()
    say(f"Wrote {result['output']}.")
    if review := result.get("review"):
        say(f"Sent {counted(review['sent'], 'book')} to the review of {review['subscription']}.")
    if corrected := result.get("corrected"):
        records = f"{corrected['enriched']:,} of {counted(corrected['records'], 'record')}"
        say(f"Wrote {corrected['output']}, with {records} corrected and {corrected['left']:,} left over.")
        if strangers := corrected["not_audited"] + corrected["changed"]:
            say(f"Left alone, since they are not as audited: {counted(strangers, 'record')}.")
        note_some("Warning", corrected["warnings"])
    note_some("Warning", result["warnings"])
    note_some("Rejected", result["rejected"], result["rejected_count"])
