"""What the rules of Thema, BISAC and Dewey say about their codes, whichever format these come in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pressmark.document import Readership
from pressmark.formats.dewey import dewey_number
from pressmark.formats.vocabularies.columns import distinct, one_line
from pressmark.subjects.vocabulary.model import Subject, SubjectForm

_Branch = tuple[SubjectForm | None, Readership | None]

# D holds poetry and plays beside biography, and X comics of every kind, so these two have no one form.
_THEMA_BRANCHES: dict[str, _Branch] = {
    **dict.fromkeys("ACGJKLMNPQRSTUVW", ("non-fiction", "adult")),
    "D": (None, "adult"),
    "DN": ("non-fiction", "adult"),
    "DS": ("non-fiction", "adult"),
    "F": ("fiction", "adult"),
    "Y": (None, "children"),
    "YBCS": ("fiction", "children"),
    "YF": ("fiction", "children"),
    **dict.fromkeys(("YN", "YP", "YR", "YX"), ("non-fiction", "children")),
}
# As the notes of Thema 1.6 have it, for copies that come without notes or with translated ones.
_THEMA_UNASSIGNABLE = frozenset([*"CDFGLNPQRTUVWXY", "FY", "YFZ"])
_THEMA_QUALIFIER = re.compile(r"[1-6](?:[A-Z][A-Z0-9-]*)?")
_THEMA_ITSELF = re.compile(r"DO NOT USE:? (?:code )?\W?(\w+)\W? itself", re.IGNORECASE)
_THEMA_ALSO = re.compile(
    r"(?:Also class|Class) here:(.*?)(?:\b(?:Use (?:for|with|all)\b|Prefer\b|See also|DO NOT)|\. [A-Z]|$)"
)
_THEMA_FILLER = re.compile(r"^(?:(?:and|or|the|including|e\.g\.) )+|\s*\betc$")

_SECTIONS: dict[str, _Branch] = {
    "fiction": ("fiction", "adult"),
    "juvenile fiction": ("fiction", "children"),
    "juvenile nonfiction": ("non-fiction", "children"),
    "young adult fiction": ("fiction", "teen"),
    "young adult nonfiction": ("non-fiction", "teen"),
}
_BISAC_MIXED_FORMS = {"comics & graphic novels", "drama", "humor", "literary collections", "poetry"}
_BISAC_UNCLASSIFIABLE = "NON000000"
BISAC_CODE = re.compile(r"[A-Z]{3}[0-9]{6}")


def recognised_scheme(subjects: Sequence[Subject]) -> str | None:
    """BISAC or Thema, for a file that names no scheme but has codes that only that scheme has."""
    codes = set(map(_code, subjects))
    if {code[:3] for code in codes if BISAC_CODE.fullmatch(code)} >= {"BUS", "FIC", "JNF", "JUV", "YAF"}:
        return "bisac"
    return "thema" if codes >= {"FBA", "JBSF", "NHB", "QRM", "YFB"} else None


def with_scheme_rules(subjects: Sequence[Subject], scheme: str | None) -> Sequence[Subject]:
    """A form or audience that the file states is kept."""
    if scheme == "thema":
        return [_thema(subject) for subject in subjects if not is_thema_qualifier(_code(subject))]
    if scheme == "ddc":
        return _with_dewey_numbers(subjects)
    if scheme == "bisac":
        return [subject if subject.parents else _bisac_root(subject) for subject in subjects]
    return subjects


def thema_qualifiers(subjects: Sequence[Subject]) -> list[Subject]:
    """The qualifiers among Thema's codes. What a note says to "class here" becomes terms."""
    return [
        Subject(_code(each), each.label, terms=each.terms or _also_classed_here(one_line(each.note or "")))
        for each in subjects
        if is_thema_qualifier(_code(each))
    ]


def is_thema_qualifier(code: str) -> bool:
    return bool(_THEMA_QUALIFIER.fullmatch(code))


def with_section_rules(root: Subject) -> Subject:
    """House schemes borrow BISAC's names for the fiction and children's sections."""
    return _in_branch(root, _SECTIONS.get(_section(root), (None, None)))


def mend_code(scheme: str, code: str) -> str:
    """Spreadsheets take Dewey's 004.6 for a number, and write it 4.6 or 4,6."""
    return dewey_number(code) if scheme == "ddc" else code


def _with_dewey_numbers(subjects: Sequence[Subject]) -> list[Subject]:
    """Ids stay as they are where they are no whole numbers of Dewey's, as with 5 above 55 above 551."""
    ids = {subject.id: dewey_number(subject.id) for subject in subjects}
    is_abridged = all(len(each) < 3 for each in ids) or any(
        len(parent) < 3 and subject.id.isdigit() and subject.id.startswith(parent)
        for subject in subjects
        for parent in subject.parents
    )
    if is_abridged or any(subject.notation for subject in subjects) or len(set(ids.values())) < len(ids):
        ids = {}
    return [
        replace(
            subject,
            id=ids.get(subject.id, subject.id),
            parents=tuple(ids.get(parent, parent) for parent in subject.parents),
            notation=subject.notation and dewey_number(subject.notation),
        )
        for subject in subjects
    ]


def _code(subject: Subject) -> str:
    return subject.notation or subject.id


def _in_branch(subject: Subject, branch: _Branch) -> Subject:
    return replace(subject, form=subject.form or branch[0], audience=subject.audience or branch[1])


def _thema(subject: Subject) -> Subject:
    code, note = _code(subject), one_line(subject.note or "")
    # Every code is marked, not the heads of branches alone: an extract may lack those.
    head = next((code[:end] for end in range(4, 0, -1) if code[:end] in _THEMA_BRANCHES), "")
    forbidden = code in _THEMA_UNASSIGNABLE or code in _THEMA_ITSELF.findall(note)
    return replace(
        _in_branch(subject, _THEMA_BRANCHES.get(head, (None, None))),
        assignable=subject.assignable and not forbidden,
        terms=subject.terms or _also_classed_here(note),
    )


def _also_classed_here(note: str) -> tuple[str, ...]:
    """The one part of a note that lists topics. The others name topics that belong elsewhere too."""
    items = (item for listed in _THEMA_ALSO.findall(note) for item in re.split("[,;]", listed))
    terms = (_THEMA_FILLER.sub("", item.strip(" .")) for item in items)
    # A longer item is a sentence about the code, which stays in the note.
    return distinct(term for term in terms if len(term.split()) <= 6)


def _section(root: Subject) -> str:
    return root.label.partition(" / ")[0].casefold().replace("non-fiction", "nonfiction")


def _bisac_root(root: Subject) -> Subject:
    if _code(root) == _BISAC_UNCLASSIFIABLE:
        return replace(root, assignable=False)
    other: _Branch = (None if _section(root) in _BISAC_MIXED_FORMS else "non-fiction", "adult")
    return _in_branch(root, _SECTIONS.get(_section(root), other))
