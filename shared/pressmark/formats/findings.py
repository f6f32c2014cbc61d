"""An audit's findings as files: lines of JSON in their order, and a workbook with a summary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from pressmark.formats.assigned import code
from pressmark.formats.results import Cell, Sheet, write_table, write_workbook

Json = Mapping[str, Any]

MEANINGS = {
    "conflicts": "The text says otherwise. Have a person look, starting from the top.",
    "invalid": "The scheme has no such code.",
    "too_general": "Right, but a more specific code fits.",
    "missing": "The record has no code of this scheme.",
    "unsure": "The text neither bears out nor rules out the code.",
    "agrees": "The code fits the text.",
}
"""In the order of the findings."""

_RANKS = {verdict: rank for rank, verdict in enumerate(MEANINGS)}
_COLUMNS = {
    "id": 16,
    "isbn": 15,
    "title": 40,
    "verdict": 12,
    "confidence": 12,
    "existing": 18,
    "suggested": 12,
    "suggested_label": 28,
    "suggested_confidence": 12,
    "other_suggestions": 20,
    "add": 14,
    "remove": 14,
    "reason": 80,
    "passage": 80,
}
_CELL_CHARACTERS = 2000
_PAIRS_LISTED = 15


def write_lines(findings: Iterable[Json], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(each, option=orjson.OPT_APPEND_NEWLINE) for each in findings)


def read_lines(path: Path) -> Iterator[Json]:
    with path.open("rb") as lines:
        yield from map(orjson.loads, lines)


def sort_lines(source: Path, target: Path) -> list[int]:
    """By verdict, and surest first. Gives the offset of each line, and then the file's size."""
    keys, offsets = [], [0]
    with source.open("rb") as lines, target.open("wb") as file:
        for line in lines:
            finding = orjson.loads(line)
            keys.append((_RANKS[finding["verdict"]], -(finding["confidence"] or 0), lines.tell() - len(line)))
        for *_, start in sorted(keys):
            lines.seek(start)
            offsets.append(offsets[-1] + file.write(lines.readline()))
    return offsets


def write_report(summary: Json, lines: Path, path: Path) -> None:
    """The workbook. `summary` is the audit's result, and `lines` its sorted findings."""
    title = f"Audit of the {summary['scheme']} codes"
    findings = Sheet("Findings", list(_COLUMNS), map(_row, read_lines(lines)), list(_COLUMNS.values()), True)
    write_workbook(
        [Sheet("Summary", [title], _summary_rows(summary, lines), (44, 10, 10, 70)), findings], path
    )


def write_csv(findings: Iterable[Json], path: Path) -> None:
    write_table(list(_COLUMNS), map(_row, findings), path, "csv")


def _summary_rows(summary: Json, lines: Path) -> Iterator[Sequence[Cell]]:
    books = summary["books"]
    yield "Books", books
    for name in ("corpus", "classifier"):
        if name in summary:
            yield name.title(), summary[name]
    if summary["suggested_scheme"] != summary["scheme"]:
        yield ("BIC is retired, so the suggestions are in Thema.",)
    yield from ((warning,) for warning in summary["warnings"])
    yield ()
    yield "Verdict", "Books", "%", "Meaning"
    for verdict, meaning in MEANINGS.items():
        count = summary["counts"][verdict]
        yield verdict, count, round(100 * count / books, 1), meaning
    pairs = Counter[tuple[str, str]]()
    for finding, _ in zip(read_lines(lines), range(summary["counts"]["conflicts"]), strict=False):
        given = next((each for each in finding["existing"] if each["verdict"] == "conflicts"), None)
        ours = finding["suggested"][0]
        pairs[
            _named((given or finding["existing"][0])["id"], given and given["label"]),
            _named(code(ours), ours["label"]),
        ] += 1
    if pairs:
        yield ()
        yield "Commonest conflicts: the record has", "Books", None, "The text reads as"
        yield from ((given, count, None, ours) for (given, ours), count in pairs.most_common(_PAIRS_LISTED))


def _named(name: str, label: str | None) -> str:
    return (f"{name} {label}" if label else name)[:_CELL_CHARACTERS]


def _row(finding: Json) -> list[Cell]:
    main, *others = finding["suggested"] or [None]
    correction = finding["correction"] or {}
    cells = [
        *(finding[name] for name in ("document", "isbn", "title", "verdict", "confidence")),
        "; ".join(each["id"] for each in finding["existing"]),
        *((code(main), main["label"], main["confidence"]) if main else (None, None, None)),
        "; ".join(map(code, others)),
        *("; ".join(correction.get(name, ())) for name in ("add", "remove")),
        finding["reason"],
        next((each["text"] for each in main["evidence"]["terms"]), None) if main else None,
    ]
    return [cell[:_CELL_CHARACTERS] if isinstance(cell, str) else cell for cell in cells]
