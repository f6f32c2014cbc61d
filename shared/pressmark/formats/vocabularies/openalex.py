"""OpenAlex's topic table: a row for each topic, which repeats the topic's subfield, field and domain."""

from collections.abc import Sequence

from pressmark.errors import InputError
from pressmark.formats.tables import Row
from pressmark.formats.vocabularies.columns import column_names, one_line, sound_rows, split_list
from pressmark.formats.vocabularies.contents import Contents
from pressmark.subjects.vocabulary.model import Subject

_LEVELS = ("domain", "field", "subfield", "topic")


def is_header(cells: list[str]) -> bool:
    return {"topic_id", "topic_name"} <= set(column_names(cells))


def read_rows(header: Row, rows: Sequence[Row]) -> Contents:
    names = column_names(header.cells)
    levels = [level for level in _LEVELS if f"{level}_id" in names]
    subjects: list[Subject] = []
    groups: dict[str, Subject] = {}
    for row in sound_rows(rows, header):
        cells = dict(zip(names, row.cells, strict=False))
        parents: tuple[str, ...] = ()
        for level in levels:
            number, label = cells.get(f"{level}_id", ""), one_line(cells.get(f"{level}_name", ""))
            if not number or not label:
                raise InputError(f"Line {row.line} has no {level}_{'name' if number else 'id'}.")
            # Each level has numbers of its own, and the API writes them as addresses: .../T10001.
            key = level[0] + number.rpartition("/")[2].lstrip("Tt")
            if level == "topic":
                terms, note = split_list(cells.get("keywords", "")), cells.get("summary") or None
                subjects.append(Subject(key, label, parents, terms, note=note, line=row.line))
            elif key not in groups:
                groups[key] = Subject(key, label, parents, line=row.line)
                subjects.append(groups[key])
            elif groups[key].parents != parents:
                raise InputError(
                    f"Line {row.line} puts the {level} {number} under another parent than line "
                    f"{groups[key].line} does."
                )
            parents = (key,)
    return Contents(subjects, "en", "openalex")
