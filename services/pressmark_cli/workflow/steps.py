"""The steps from files to a classifier, and what is said of each."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pressmark.client import ApiError, Client, Job, JobError
from pressmark.client.shapes import Json
from pressmark.errors import InputError
from pressmark_cli.terminal.exits import Exit, StopError
from pressmark_cli.terminal.progress import finished, uploaded
from pressmark_cli.terminal.text import counted, note, note_some, print_json, say, shown_path

_FILE_REFUSED = (413, 422)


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


def start_import(client: Client, corpus: str, file: Path, **fields: Any) -> Job:
    return uploaded(file, lambda sent: client.import_file(corpus, file, on_progress=sent, **fields))


def refusal_of_file(error: Exception) -> str | None:
    """The reason, if the error is the fault of the file that was sent and not of the suite or the command."""
    if isinstance(error, JobError) and error.job.status == "failed":
        return str(error.job.json["error"]["detail"])
    if isinstance(error, InputError) or (isinstance(error, ApiError) and error.status in _FILE_REFUSED):
        return str(error)
    return None


def import_each(
    client: Client, corpus: str, files: Sequence[Path], *, json: bool, no_wait: bool, **fields: Any
) -> int:
    """Imports the files in turn, going on past a refused one. Counts what was refused or rejected."""
    reports: list[Json] = []
    for file in files:
        name = shown_path(file)
        try:
            job = start_import(client, corpus, file, **fields)
            report = job.json if no_wait else finished(job, f"Importing {file.name}")
        except (ApiError, JobError, InputError, PermissionError) as error:
            reason = error.strerror if isinstance(error, PermissionError) else refusal_of_file(error)
            if reason is None:
                raise
            reports.append({"file": name, "error": reason})
            note(f"Refused {name}: {reason}")
            continue
        reports.append({"file": name, **report})
        if not json:
            say(job.id) if no_wait else tell_import(reports[-1])
    if json:
        print_json(reports)
    if all("error" in report for report in reports):
        raise StopError(Exit.JOB_FAILED, "No file could be imported.")
    return sum("error" in report or report.get("rejected_count", 0) for report in reports)


def conclude(job: Job, title: str, tell: Callable[[Json], None], *, json: bool, no_wait: bool) -> Json:
    """Prints the job's result, or only the job. Gives the result, which is empty if it was not waited for."""
    if no_wait:
        print_json(job.json) if json else say(job.id)
        return {}
    result = finished(job, title)
    print_json(result) if json else tell(result)
    return result


def tell_import(result: Json) -> None:
    source = f", from {result['file']}" if "file" in result else ""
    say(f"Corpus {result['corpus']}{source}: {import_counts(result)}.")
    note_some("Warning", result["warnings"], result["warnings_count"])
    note_some("Rejected", result["rejected"], result["rejected_count"])
    if result["conflicts"]:
        note("Other books have some of these ids. Give the new books ids of their own, or --replace.")


def import_counts(result: Json) -> str:
    counts = {**result, "not found": result["not_found"], "rejected": result["rejected_count"]}
    names = ("changed", "unchanged", "replaced", "deleted", "not found", "rejected")
    others = (f"{counts[name]:,} {name}" for name in names if counts[name])
    return ", ".join([f"{counted(result['added'], 'book')} added", *others])


def tell_vocabulary(result: Json) -> None:
    size = f"{counted(result['subjects'], 'subject')} on {counted(result['depth'], 'level')}"
    mapped = f", mapped to {', '.join(result['mappings'])}" if result["mappings"] else ""
    say(f"Vocabulary {result['reference']}: {size}, {counted(result['terms'], 'term')}{mapped}.")
    note_some("Warning", result.get("warnings", []))
    if result.get("promoted") is False:
        note(f"{result['reference']} is not the current version. --promote would have made it so.")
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
    say("It is now the current version." if result["promoted"] else "It was not made current.")
    note_some("Warning", result["warnings"])
