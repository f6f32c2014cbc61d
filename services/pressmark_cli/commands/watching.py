"""The command that keeps a drop folder."""

import signal
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pressmark_cli.commands import options, targets

if TYPE_CHECKING:
    from pressmark.client import Client


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results.  [default: FOLDER/out]",
)
@click.option(
    "--format",
    type=click.Choice(["csv", "xlsx", "json"]),
    default="csv",
    show_default=True,
    help="For files that are not ONIX or MARC.",
)
@options.schemes
@click.option("--corpus", help="Also import each file into this corpus of the suite.")
@options.replace
@click.option("--language", help="For a new corpus.  [default: en]")
@options.classifier
@click.option("--once", is_flag=True, help="Handle the files that are there, and end.")
@click.option(
    "--settle",
    type=click.FloatRange(0.01, 3600),
    default=2,
    show_default=True,
    metavar="SECONDS",
    help="How long a file must stay unchanged to count as whole.",
)
@options.answering
@options.accept_confidence
@targets.unreviewed
@targets.always
@options.columns
@options.url
def watch(
    folder: Path,
    output: Path | None,
    schemes: tuple[str, ...],
    language: str | None,
    classifier: str | None,
    once: bool,
    settle: float,
    url: str | None,
    **given: Any,
) -> None:
    """Classify each file that is dropped into a folder. Needs no server.

    ONIX and MARC come back with subjects added, and other files as tables. No input is changed or deleted,
    and none is handled twice. With --classifier, --corpus or --url, the suite answers.
    """
    output = output or folder / "out"
    if folder.resolve().is_relative_to(output.resolve()):
        message = "Results there could replace the files that are dropped. Choose another folder."
        raise click.BadParameter(message, param_hint="--output")
    names = ("depth", "limit", "threshold", "within", "exclude", "accept_confidence")
    asked = {name: given.pop(name) for name in names}

    from pressmark.document import Document
    from pressmark.formats.books.columns import checked_mapping
    from pressmark_cli.watching.handling import Handler, Plan
    from pressmark_cli.watching.journal import open_journal
    from pressmark_cli.watching.loop import keep_watch
    from pressmark_cli.workflow.assigning import assigner_here, assigner_in_suite
    from pressmark_cli.workflow.steps import ensure_corpus

    plan = Plan(folder, output, **given)
    checked_mapping(plan.columns)

    def work(client: "Client | None") -> None:
        if client:  # asked again for each file, so that a new version of the classifier is taken up
            assigner: Any = partial(assigner_in_suite, client, classifier or "general", schemes, asked)
            assigner().classify(
                [Document(title="Books")]
            )  # a wrong option ends the command, and is not blamed on each file
            if plan.corpus:
                ensure_corpus(client, plan.corpus, language)
        else:
            here = assigner_here(schemes, asked)
            assigner = lambda: here  # noqa: E731
        with open_journal(output, folder) as journal:
            troubled = keep_watch(Handler(plan, journal, assigner, client), settle, once=once)
        options.exit_if_rejected(troubled)

    usual = signal.signal(signal.SIGTERM, _stop)
    try:
        with suppress(_Stopped):
            options.using_suite(url, work) if classifier or plan.corpus or url else work(None)
    finally:
        signal.signal(signal.SIGTERM, usual)


class _Stopped(BaseException):
    """SIGTERM, by which a service manager ends the watch. It unwinds, so that no draft is left."""


def _stop(*_: object) -> None:
    raise _Stopped
