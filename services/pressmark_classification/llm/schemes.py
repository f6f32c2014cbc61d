"""One second reading for a book's answers in several schemes, as a subscription has them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pressmark.document import Document
from pressmark.llm.client import AwayError
from pressmark.llm.reader import Ask, Json, SecondReader, is_wanted, unread
from pressmark.runtime.settings import settings
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier

Answers = dict[str, Json]
"""By scheme."""


def reread(
    mode: str,
    classifier: Classifier,
    asking: Mapping[str, Options],
    shipping: Sequence[str],
    books: Iterable[tuple[Document, Answers]],
    ask: Ask,
) -> list[Answers]:
    """A book is unsure if it is so in any scheme that ships. The first scheme's replies serve the others."""
    model = settings().llm_model or ""
    readers = {name: SecondReader(classifier, options, model) for name, options in asking.items()}

    def read(book: Document, answers: Answers) -> Answers:
        if not any(is_wanted(mode, book, answers[name]) for name in shipping or answers):
            return answers
        try:
            return {name: readers[name].reread(book, answer, ask) for name, answer in answers.items()}
        except AwayError:
            return {name: unread(answer, model, "pending") for name, answer in answers.items()}

    return [read(book, answers) for book, answers in books]


def reading_of(own: Json, shipping: Sequence[Json]) -> dict[str, Any]:
    """The joined result's `llm`. It names the vocabulary's own ids, and agrees if all that ships does."""
    if "llm" not in own:
        return {}
    statuses = (each["llm"]["status"] for each in shipping)
    return {"llm": {**own["llm"], "status": next((each for each in statuses if each != "agrees"), "agrees")}}
