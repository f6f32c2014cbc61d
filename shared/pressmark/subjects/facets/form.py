"""A book's form. It keeps a war novel from being taken for a history of the war."""

import re
from typing import get_args

from pressmark.subjects.facets.facet import Facet, Statement
from pressmark.subjects.vocabulary.model import SubjectForm

FORM = Facet(
    name="form",
    classes=get_args(SubjectForm),
    ordinary="non-fiction",
    of_record=lambda book: Statement(book.form, "form") if book.form else None,
    of_subject=lambda subject: subject.form,
    root_labels={
        "non-fiction": re.compile(r"\bnon-? ?fiction\b", re.IGNORECASE),
        "fiction": re.compile(
            r"^((adult|juvenile|children['’]s|teen\w*|young adult) )?(fiction|novels)\b", re.I
        ),
    },
    # Records know only fiction and non-fiction, and file poems, plays and comics under either.
    near={
        "fiction": {"verse": 0.15, "drama": 0.15, "comics": 0.5},
        "non-fiction": {"life": 1.0, "verse": 0.15, "drama": 0.15, "comics": 0.15},
    },
)
