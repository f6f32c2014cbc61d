"""The reasons to have a person look at a result, whatever its confidence."""

from pressmark.subjects.facets.claims import Claim
from pressmark.subjects.results import Flag
from pressmark.subjects.vocabulary.thema import Demand

LITTLE_EVIDENCE = Flag(
    "little_evidence", "Few words of this book say what it is about. Add its contents or its description."
)
NO_FITTING_BRANCH = Flag(
    "no_fitting_branch",
    "The vocabulary has no branch for this book's form or audience, so all were considered.",
)


def foreign_language(book: str, classifier: str) -> Flag:
    return Flag(
        "foreign_language",
        f"The book's language seems to be {book!r}, and the classifier's is {classifier!r}. For one that "
        "reads it, "
        "give a classifier that language, as in: pressmark build NAME --vocabulary general --language "
        f"{book}",
    )


def record_conflict(claim: Claim, by_text: str) -> Flag:
    source = "The record's subject codes imply" if claim.inferred else "The record states"
    return Flag(
        "record_conflict", f"{source} the {claim.facet} {claim.value!r}, but the text reads as {by_text!r}."
    )


def qualifier_missing(code: str, demand: Demand) -> Flag:
    return Flag(
        "qualifier_missing", f"Thema's code {code} needs {demand.what}, and the book's text gives none."
    )
