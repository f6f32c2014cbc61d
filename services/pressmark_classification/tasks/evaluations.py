"""Measuring a classifier: against people's labels, and against another version."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from pressmark.formats.results import Cell, write_table
from pressmark.llm.evaluation import Trial
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind
from pressmark.subjects.answers.options import Options
from pressmark.subjects.reports.comparison import compare
from pressmark.subjects.reports.evaluation import evaluate
from pressmark_classification.llm.stage import Stage, read_books, results_of, with_stage
from pressmark_classification.schemas.answers import options_of
from pressmark_classification.schemas.evaluations import ComparisonSchema, EvaluationSchema
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.tasks.reporting import QUEUE, SHOWN, origin, reading, selected_books

CHANGES = "changes.jsonl"
_CHANGES_TABLE = "changes.csv"
_SIDES = [(side, field) for side in ("old", "new") for field in ("id", "label", "confidence", "right")]


def asked_options(inputs: Mapping[str, Any]) -> Options:
    """Here `scheme` names the labels. The library works out whether to answer in it."""
    return replace(options_of(inputs), scheme=None)


def _evaluate(attempt: Attempt) -> Done:
    inputs, books = attempt.params["inputs"], selected_books(attempt)
    found = evaluate(
        loaded.get(attempt.params["target"])[1],
        books,
        inputs["scheme"],
        k=inputs["k"],
        options=asked_options(inputs),
        progress=reading(attempt, books),
    )
    return Done({**origin(attempt.params), "scheme": inputs["scheme"], **found})


def _trial(attempt: Attempt) -> Trial:
    inputs = attempt.params["inputs"]
    return Trial(loaded.get(attempt.params["target"])[1], asked_options(inputs), inputs["scheme"])


def _read_again(attempt: Attempt) -> Done:
    trial, books = _trial(attempt), selected_books(attempt)
    total = sum(1 for _ in trial.books(attempt.counting(books, len(books))))
    return read_books(attempt, trial.classifier, trial.options, trial.books(books), total)


def _evaluate_both(attempt: Attempt, stage: Stage) -> Done:
    own, books = _evaluate(attempt).result, selected_books(attempt)
    found = _trial(attempt).measure(attempt.counting(books, len(books)), results_of(attempt, stage))
    return Done({**own, "llm": {**stage["llm"], **found}})


def _compare(attempt: Attempt) -> Done:
    inputs, books = attempt.params["inputs"], selected_books(attempt)
    scheme = inputs.get("scheme")
    with attempt.keeping(CHANGES) as path:
        with path.open("wb") as file:

            def note(change: dict[str, Any]) -> None:
                file.write(orjson.dumps(change, option=orjson.OPT_APPEND_NEWLINE))

            found = compare(
                loaded.get(inputs["baseline"])[1],
                loaded.get(attempt.params["target"])[1],
                books,
                scheme=scheme,
                options=asked_options(inputs),
                progress=reading(attempt, books),
                on_change=note,
            )
        with attempt.keeping(_CHANGES_TABLE) as table:
            write_table(["id", "title", *map("_".join, _SIDES)], _rows(path), table, "csv")
    found["changes"] = found["changes"][:SHOWN]
    return Done(
        {**origin(attempt.params), "baseline": inputs["baseline"], **found, **attempt.offer(_CHANGES_TABLE)}
    )


def _rows(changes: Path) -> Iterator[list[Cell]]:
    with changes.open("rb") as lines:
        for change in map(orjson.loads, lines):
            yield [change["id"], change["title"], *(change[side][field] for side, field in _SIDES)]


EVALUATION, EVALUATION_LLM = with_stage(
    JobKind("evaluation", QUEUE, _evaluate, result=EvaluationSchema),
    selected_books,
    _read_again,
    _evaluate_both,
)
COMPARISON = JobKind("comparison", QUEUE, _compare, result=ComparisonSchema)
