"""A book's readers. It keeps a child's book on volcanoes apart from a geologist's."""

import re
from typing import get_args

from pressmark.document import Document, Readership
from pressmark.subjects.facets.facet import Facet, Statement


def _of_record(book: Document) -> Statement | None:
    if not (book.audience or book.age_range) or not (readers := book.readership):
        return None
    return Statement(readers, "age_range" if book.age_range else "audience")


AUDIENCE = Facet(
    name="audience",
    classes=get_args(Readership),
    ordinary="adult",
    of_record=_of_record,
    of_subject=lambda subject: subject.audience,
    root_labels={
        "children": re.compile(
            r"^(juvenile (non-?)?fiction|children['’]s(,| /| books| (non-?)?fiction|$))", re.I
        ),
        "teen": re.compile(r"^(young adult|teenage|teen)( (non-?)?fiction| books|$)", re.IGNORECASE),
    },
    near={"children": {"teen": 0.1}, "teen": {"children": 0.1, "adult": 0.01}},
)
