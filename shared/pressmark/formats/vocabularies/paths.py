"""Tables with a code and a path, such as `COM051000, COMPUTERS / Programming / General`, as BISAC comes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pressmark.errors import InputError
from pressmark.formats.tables import Row
from pressmark.formats.vocabularies.columns import distinct, one_line, slug, sound_rows
from pressmark.formats.vocabularies.contents import Contents, some
from pressmark.formats.vocabularies.schemes import BISAC_CODE, with_section_rules
from pressmark.subjects.vocabulary.model import MAX_DEPTH, MAX_SUBJECTS, Subject

_SEPARATORS = (" / ", " > ", " -- ")
_BARE_SEPARATORS = ("/", ">", "--")
_CODE = re.compile(r"[\w.-]{1,40}")
_SEE_ALSO = re.compile(r"\((see also .*)\)$")
_SEE = re.compile(r"\bsee\b")

_Key = tuple[str, ...]


def are_paths(labels: Sequence[str]) -> bool:
    """Whether most are paths. In a flat list, a slash within a label means "or"."""
    separator = _separator(labels, _SEPARATORS)
    return separator is not None and 2 * sum(separator in label for label in labels) > len(labels)


def read_without_header(rows: Sequence[Row], warnings: list[str]) -> Contents | None:
    """None unless one of the first two columns holds codes and the other paths."""
    for code, path in ((0, 1), (1, 0)):
        coded = [row for row in rows if _CODE.fullmatch(row.cell(code)) and row.cell(path)]
        if 2 * len(coded) >= len(rows) and are_paths([row.cell(path) for row in coded]):
            # Above the first path stand a title, or a header with names that we do not know.
            first = next(
                row.line for row in coded if are_paths([row.cell(path)]) or _has_digit(row.cell(code))
            )
            if skipped := [str(row.line) for row in rows if row.line < first]:
                warnings.append(f"Lines above the first code were not read: {some(skipped)}.")
            body = list(sound_rows(row for row in rows if row.line >= first))
            _check_widths(body)
            listed = [Subject(row.cell(code), one_line(row.cell(path)), line=row.line) for row in body]
            return as_hierarchy(Contents(listed), warnings)
    return None


def as_hierarchy(flat: Contents, warnings: list[str]) -> Contents:
    """Turns subjects whose labels are paths into a tree."""
    listed = _without_references(flat.subjects, warnings)
    labels = [subject.label for subject in listed]
    separator = _separator(labels, _SEPARATORS) or _separator(labels, _BARE_SEPARATORS) or " / "
    split = [_split(subject, separator) for subject in listed]
    written = {_key(steps) for steps, _ in split}
    coded: dict[_Key, Subject] = {}
    names: dict[_Key, str] = {}
    for steps, subject in split:
        # "X / General" is the code for X itself.
        if len(steps) > 1 and steps[-1].casefold() == "general" and _key(steps[:-1]) not in written:
            steps = steps[:-1]
        key = _key(steps)
        if key in coded:
            raise InputError(
                f"{subject.place} has the same path as line {coded[key].line}. Change or remove one."
            )
        coded[key] = subject
        for depth, step in enumerate(steps, 1):
            names.setdefault(key[:depth], step)
        if len(names) > MAX_SUBJECTS:
            raise InputError(f"The vocabulary has more than the limit of {MAX_SUBJECTS:,} subjects.")
    ids = {key: coded[key].id if key in coded else ".".join(map(slug, key)) for key in names}
    subjects = [
        replace(
            coded.get(key) or Subject(ids[key], name, assignable=False),
            label=name,
            parents=distinct([ids.get(key[:-1], "")]),
        )
        for key, name in names.items()
    ]
    is_bisac = bool(listed) and all(BISAC_CODE.fullmatch(subject.id) for subject in listed)
    return replace(
        flat,
        subjects=[subject if subject.parents else with_section_rules(subject) for subject in subjects],
        scheme=flat.scheme or ("bisac" if is_bisac else None),
    )


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _check_widths(rows: Sequence[Row]) -> None:
    """With no header to count against, a path cut at an unquoted comma shows as a row wider than the rest."""
    if Counter(len(row.cells) for row in rows).most_common(1)[0][0] == 2:
        for row in rows:
            if len(row.cells) > 2:
                raise InputError(
                    f"Line {row.line} has {len(row.cells)} cells, and most lines have 2. "
                    "Put a path that holds the separator in quotes, or add a header that names the columns."
                )


def _separator(labels: Sequence[str], candidates: Sequence[str]) -> str | None:
    counts = {each: sum(each in label for label in labels) for each in candidates}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _without_references(subjects: Sequence[Subject], warnings: list[str]) -> list[Subject]:
    """BISAC lists "Cars see Automobiles" without a code."""
    references = {subject.line for subject in subjects if not subject.id and _SEE.search(subject.label)}
    if references:
        lines = [f"line {subject.line}" for subject in subjects if subject.line in references]
        warnings.append(f"Cross-references without a code were not read: {some(lines)}.")
    return [subject for subject in subjects if subject.line not in references]


def _split(subject: Subject, separator: str) -> tuple[list[str], Subject]:
    if not subject.id:
        raise InputError(f"Line {subject.line} has no code.")
    path = subject.label.rstrip("* ")  # BISAC stars the headings that are new in an edition.
    if (start := path.find("(see also ")) > 0 and (see_also := _SEE_ALSO.match(path, start)):
        path, subject = path[:start], replace(subject, note=subject.note or see_also[1])
    steps = [step.strip() for step in path.split(separator) if step.strip()]
    if not steps:
        raise InputError(f"{subject.place} has no path.")
    if len(steps) > MAX_DEPTH:
        raise InputError(f"{subject.place} lies deeper than the limit of {MAX_DEPTH} levels.")
    return steps, subject


def _key(steps: Sequence[str]) -> _Key:
    return tuple(step.casefold() for step in steps)
