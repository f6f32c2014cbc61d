"""Boolean search over an index of (key, document number) pairs, wherever the caller keeps it.

The index holds single words. A phrase is looked up by its words, then checked in the text of those documents.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from pressmark.document import Document
from pressmark.keywords.query import ANY_GAP, And, Node, Not, Phrase, phrase_stems, phrases
from pressmark.text.analyser import TITLE_FIELDS, Analyser
from pressmark.text.words import LONGEST_WORD

MAX_KEY_LENGTH = LONGEST_WORD + len("title:")
TITLE = "title:"

Postings = Callable[[str], set[int]]
Documents = Callable[[Iterable[int]], Iterable[tuple[int, Document]]]


def search(
    node: Node,
    postings: Postings,
    everything: Callable[[], set[int]],
    documents: Documents,
    analyser: Analyser,
) -> set[int]:
    """The numbers of the matching documents. Each key is looked up, and each document read, once at most."""
    postings, everything = cache(postings), cache(everything)
    found = {phrase: _candidates(phrase, postings) for phrase in set(phrases(node))}
    # Only a document that may match, whichever way its phrases turn out, is worth reading.
    certain = {phrase: numbers if len(phrase.stems) == 1 else set() for phrase, numbers in found.items()}
    surely = _evaluate(node, certain, found, everything)
    doubtful = _evaluate(node, found, certain, everything) - surely

    to_check: dict[int, list[Phrase]] = defaultdict(list)
    for phrase, numbers in found.items():
        if len(phrase.stems) > 1:
            for number in numbers & doubtful:
                to_check[number].append(phrase)
    if not to_check:
        return set(surely)
    for number, document in documents(sorted(to_check)):
        title, whole = _comparable(document, analyser)
        for phrase in to_check[number]:
            if f" {' '.join(phrase.stems)} " in (title if phrase.in_title else whole):
                certain[phrase].add(number)
    return surely | (_evaluate(node, certain, certain, everything) & doubtful)


def _candidates(phrase: Phrase, postings: Postings) -> set[int]:
    prefix = TITLE if phrase.in_title else ""
    first, *others = sorted((postings(prefix + stem) for stem in set(phrase.stems) - {ANY_GAP}), key=len)
    return first.intersection(*others)


def _evaluate(
    node: Node,
    matches: Mapping[Phrase, set[int]],
    when_negated: Mapping[Phrase, set[int]],
    everything: Callable[[], set[int]],
) -> set[int]:
    """From the least and the most that phrases can match, the least that the query can; and in reverse."""
    if isinstance(node, Phrase):
        return matches[node]
    if isinstance(node, Not):
        return everything() - _evaluate(node.part, when_negated, matches, everything)
    if not isinstance(node, And):
        return set().union(*(_evaluate(part, matches, when_negated, everything) for part in node.parts))
    wanted = [part for part in node.parts if not isinstance(part, Not)]
    found = set(_evaluate(wanted[0], matches, when_negated, everything) if wanted else everything())
    for part in wanted[1:]:
        found &= _evaluate(part, matches, when_negated, everything)
    for unwanted in node.parts:
        if isinstance(unwanted, Not):
            found -= _evaluate(unwanted.part, when_negated, matches, everything)
    return found


def _comparable(document: Document, analyser: Analyser) -> tuple[str, str]:
    """The stems of the title and of the whole document, a line for each entry."""
    title, whole = [], []
    for field, _, text in document.passages():
        for _, entry in analyser.entries(text, field):
            whole.append(f" {' '.join(phrase_stems(analyser.pieces(entry)))} ")
            if field in TITLE_FIELDS:
                title.append(whole[-1])
    return "\n".join(title), "\n".join(whole)
