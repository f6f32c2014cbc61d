"""The steps from files to a classifier, and what is said of each."""

from collections.abc import Callable, Mapping
from pathlib import Path

from pressmark.client import Client, Job
from pressmark.client.shapes import Json
from pressmark.errors import InputError
from pressmark_cli.terminal.progress import finished, uploaded
from pressmark_cli.terminal.text import counted, note, note_some, print_json, say


def ensure_corpus(client: Client, name: str, language: str | None) -> None:
    corpus = client.find("corpora", name)
    if corpus is None:
        corpus = client.create_corpus(name, language=language)
        note(f"Created the corpus {name}, in the language {corpus['language']}.")
    elif language:
        from pressmark.text.languages import language_code

        if language_code(language) != corpus["language"]:
            raise InputError(
                f"The corpus {name} exists, in the language {corpus['language']}. Choose another name."
            )


def start_import(client: Client, corpus: str, file: Path, columns: Mapping[str, str]) -> Job:
    return uploaded(file, lambda sent: client.import_file(corpus, file, columns=columns, on_progress=sent))


def conclude(job: Job, title: str, tell: Callable[[Json], None], *, json: bool, no_wait: bool) -> Json:
    """Prints the job's result, or only the job. Gives the result, which is empty if it was not waited for."""
    if no_wait:
        print_json(job.json) if json else say(job.id)
        return {}
    result = finished(job, title)
    print_json(result) if json else tell(result)
    return result


def tell_import(result: Json) -> None:
    counts = {
        **result,
        "changed": result["updated"] - result["unchanged"],
        "rejected": result["rejected_count"],
    }
    others = (
        f"{counts[name]:,} {name}" for name in ("changed", "unchanged", "deleted", "rejected") if counts[name]
    )
    added = f"{counted(result['added'], 'book')} added"
    say(f"Corpus {result['corpus']}: {', '.join([added, *others])}.")
    note_some("Warning", result["warnings"], result["warnings_count"])
    note_some("Rejected", result["rejected"], result["rejected_count"])


def tell_vocabulary(result: Json) -> None:
    size = f"{counted(result['subjects'], 'subject')} on {counted(result['depth'], 'level')}"
    mapped = f", mapped to {', '.join(result['mappings'])}" if result["mappings"] else ""
    say(f"Vocabulary {result['reference']}: {size}, {counted(result['terms'], 'term')}{mapped}.")
    note_some("Warning", result.get("warnings", []))
    if unmapped := result.get("crosswalk", {}).get("unmapped_count"):
        note(f"Warning: {counted(unmapped, 'subject')} did not map. --json lists them.")


def tell_model(result: Json) -> None:
    size = f"{counted(result['topics'], 'topic')} from {counted(result['documents'], 'book')}"
    origin = f"updated from {result['updated_from']}" if result["updated_from"] else f"seed {result['seed']}"
    say(f"Model {result['reference']}: {size}, {origin}.")
    left = [
        f"No new topic is like {each['name']!r}. The name stays on topic {each['topic']} of {each['model']}."
        for each in result.get("names_left_behind", [])
    ]
    note_some("Warning", left)


def tell_classifier(result: Json) -> None:
    sources = [
        result["vocabulary"],
        *(f"the {name} {result[name]}" for name in ("model", "encoder") if result[name]),
    ]
    if labels := result["labels"]:
        sources.append(f"the {labels['scheme']} labels of {counted(labels['used_books'], 'book')}")
    say(f"Classifier {result['reference']}: {result['method']}, from {', '.join(sources)}.")
    note_some("Warning", result["warnings"])
