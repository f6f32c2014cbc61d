"""The commands that take files to a classifier."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pressmark_cli.commands import options
from pressmark_cli.commands.options import INPUT, exit_if_rejected, with_client
from pressmark_cli.terminal.text import print_json, say

if TYPE_CHECKING:
    from pressmark.client import Client

_topics = click.option("--topics", type=click.IntRange(min=1), help="The default suits the corpus.")
_encoder = click.option(
    "--encoder", help="A Hugging Face name, a folder on the worker, or `none`.  [default: the language's]"
)
_scheme = click.option("--scheme", help="The scheme that the vocabulary's ids are codes of, such as thema.")


@click.command()
@click.argument("name")
@click.argument("catalogue", type=INPUT)
@click.argument("vocabulary", type=INPUT)
@click.option("--language", help="Of the books and the labels.  [default: the vocabulary's]")
@_scheme
@click.option("--labels", metavar="SCHEME", help="Learn from the books' labels of this scheme.")
@click.option("--no-labels", is_flag=True, help="Learn from no labels.")
@_topics
@click.option("--retrain", is_flag=True, help="Train a new topic model, rather than update the one there is.")
@_encoder
@options.replace
@click.option("--promote", is_flag=True, help="Make new versions current even if they seem a mistake.")
@options.columns
@with_client
def setup(client: "Client", json: bool, **given: Any) -> None:
    """Go from a catalogue and a vocabulary to a classifier.

    The corpus, the vocabulary, the model and the classifier are all called NAME. Labels that the catalogue
    has in the vocabulary's scheme are learnt from. Run it again to take in new books and feedback: it
    redoes only what has changed, and topics keep their numbers and names.
    """
    if given["labels"] and given["no_labels"]:
        raise click.UsageError("Give --labels or --no-labels, not both.")
    from pressmark_cli.workflow import steps
    from pressmark_cli.workflow.setting_up import Plan, set_up

    tellers = {
        "import": steps.tell_import,
        "vocabulary": steps.tell_vocabulary,
        "model": steps.tell_model,
        "classifier": steps.tell_classifier,
    }
    results: dict[str, Any] = {}
    for step, result in set_up(client, Plan(**given)):
        results[step] = result
        if result and not json:
            if result.get("reused"):
                say(f"{step.capitalize()} {result['reference']} is up to date.")
            else:
                tellers[step](result)
    if json:
        print_json(results)
    exit_if_rejected(results["import"]["rejected_count"])


@click.command("import")
@click.argument("corpus")
@click.argument("paths", metavar="FILE|FOLDER...", nargs=-1, required=True, type=options.INPUTS)
@click.option("--language", help="For a new corpus.  [default: en]")
@options.replace
@options.columns
@options.no_wait
@with_client
def import_books(
    client: "Client",
    corpus: str,
    paths: tuple[Path, ...],
    language: str | None,
    json: bool,
    no_wait: bool,
    **fields: Any,
) -> None:
    """Import files of books into a corpus, new or old.

    Files are imported in the order given, and a folder's in the order of their names.
    """
    from pressmark_cli.workflow import steps

    files = options.expanded(paths)
    steps.ensure_corpus(client, corpus, language)
    if len(paths) == 1 and not paths[0].is_dir():
        job = steps.start_import(client, corpus, files[0], **fields)
        result = steps.conclude(job, "Importing", steps.tell_import, json=json, no_wait=no_wait)
        exit_if_rejected(result.get("rejected_count", 0))
    else:
        exit_if_rejected(steps.import_each(client, corpus, files, json=json, no_wait=no_wait, **fields))


@click.command()
@click.argument("name")
@click.argument("file", type=INPUT)
@click.option("--language", help="Of the labels, if the file does not say or has several.")
@_scheme
@click.option("--scheme-version")
@options.promote
@options.no_wait
@with_client
def vocabulary(client: "Client", name: str, file: Path, json: bool, no_wait: bool, **fields: Any) -> None:
    """Upload a vocabulary, or its next version."""
    from pressmark_cli.terminal.progress import uploaded
    from pressmark_cli.workflow import steps

    job = uploaded(file, lambda sent: client.upload_vocabulary(name, file, on_progress=sent, **fields))
    steps.conclude(job, "Reading the vocabulary", steps.tell_vocabulary, json=json, no_wait=no_wait)


@click.command()
@click.argument("vocabulary")
@click.argument("file", type=INPUT)
@click.option("--scheme", required=True, help="The other scheme, such as thema.")
@options.no_wait
@with_client
def crosswalk(client: "Client", vocabulary: str, file: Path, scheme: str, **how: bool) -> None:
    """Map a vocabulary to another scheme by a table."""
    from pressmark_cli.terminal.progress import uploaded
    from pressmark_cli.workflow import steps

    job = uploaded(file, lambda sent: client.upload_crosswalk(vocabulary, file, scheme, on_progress=sent))
    steps.conclude(job, "Mapping", steps.tell_vocabulary, **how)


@click.command()
@click.argument("name")
@click.option("--corpus", help="The books to learn from.  [default: NAME]")
@_topics
@click.option("--iterations", type=click.IntRange(min=1), help="Gibbs sweeps. The default suits the corpus.")
@click.option("--seed", type=click.IntRange(min=0), help="Without it, one is drawn and recorded.")
@click.option("--threads", type=click.IntRange(min=1), help="At most this many.")
@click.option("--vocabulary", help="Keep only this vocabulary's terms.")
@options.promote
@options.no_wait
@with_client
def train(client: "Client", name: str, corpus: str | None, json: bool, no_wait: bool, **fields: Any) -> None:
    """Train a topic model on a corpus."""
    from pressmark_cli.workflow import steps

    job = client.train(name, corpus or name, **fields)
    steps.conclude(job, "Training", steps.tell_model, json=json, no_wait=no_wait)


@click.command()
@click.argument("name")
@click.option("--iterations", type=click.IntRange(min=1), help="Gibbs sweeps.  [default: 100]")
@options.promote
@options.no_wait
@with_client
def update(client: "Client", name: str, json: bool, no_wait: bool, **fields: Any) -> None:
    """Take a corpus's new books into its topic model."""
    from pressmark_cli.workflow import steps

    job = client.update_model(name, **fields)
    steps.conclude(job, "Updating the model", steps.tell_model, json=json, no_wait=no_wait)


def _labels(_: click.Context, __: click.Parameter, value: str | None) -> dict[str, str] | None:
    if value is None:
        return None
    corpus, _colon, scheme = value.partition(":")
    if not (corpus and scheme):
        raise click.BadParameter("Give a corpus and a scheme, such as backlist:thema.")
    return {"corpus": corpus, "scheme": scheme}


@click.command()
@click.argument("name")
@click.option("--vocabulary", help="The subjects to choose from.  [default: NAME]")
@click.option("--model", help="A topic model of your own books.")
@click.option("--labels", callback=_labels, metavar="CORPUS:SCHEME", help="Labelled books to learn from.")
@click.option("--language", help="Of the books, such as de.  [default: the labels', model's or vocabulary's]")
@_encoder
@click.option("--method", type=click.Choice(["blend", "terms", "topics"]), default="blend", show_default=True)
@options.promote
@options.no_wait
@with_client
def build(
    client: "Client", name: str, vocabulary: str | None, json: bool, no_wait: bool, **fields: Any
) -> None:
    """Build a classifier, or its next version."""
    from pressmark_cli.workflow import steps

    job = client.build_classifier(name, vocabulary or name, **fields)
    steps.conclude(job, "Building the classifier", steps.tell_classifier, json=json, no_wait=no_wait)
