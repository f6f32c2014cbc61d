"""Refusing a job that cannot fit in memory, from what is known of a corpus before it is read."""

from collections.abc import Mapping
from typing import Any

from pressmark.errors import InputError
from pressmark.lda.machine import usable_memory
from pressmark.lda.settings import MAX_TOPICS, default_topics, estimate_memory

_CHARACTERS_PER_TOKEN = {True: 7, False: 10}
"""With biwords and without. Stop words and rare terms make no token, so real corpora have somewhat more."""
_TOKENS_PER_TERM = 20
_WIDEST_SEARCH = 2
"""A search that is given no numbers of topics goes up to this many times the default."""


def check_training(corpus: Mapping[str, Any], asked: Mapping[str, Any]) -> None:
    topics = asked.get("topics") or default_topics(corpus["documents"], _tokens(corpus, asked))
    cure = "Ask for fewer topics or a lower max_terms."
    _refuse_beyond(_needed(corpus, asked, topics), f"Training {topics:,} topics", cure, "topics")


def check_search(corpus: Mapping[str, Any], asked: Mapping[str, Any]) -> None:
    """A worker runs one trial at a time, and holds the tokens twice: with the held-out books and without."""
    tokens = _tokens(corpus, asked)
    widest = min(_WIDEST_SEARCH * default_topics(corpus["documents"], tokens), MAX_TOPICS)
    topics = max(asked.get("topics", [widest]))
    cure = "Try fewer topics or a lower max_terms."
    _refuse_beyond(_needed(corpus, asked, topics) + 4 * tokens, f"Trying {topics:,} topics", cure, "topics")


def check_update(corpus: Mapping[str, Any], earlier: Mapping[str, Any]) -> None:
    """`earlier` is the summary of the version to start from, whose phi and sample are held too."""
    topics = earlier["topics"]
    needed = _needed(corpus, earlier, topics) + 4 * topics * earlier["terms"] + 12 * earlier["tokens"]
    cure = "Train a new model with fewer topics or a lower max_terms."
    _refuse_beyond(needed, f"Updating {topics:,} topics", cure, "corpus")


def _tokens(corpus: Mapping[str, Any], asked: Mapping[str, Any]) -> int:
    return int(corpus["characters"] // _CHARACTERS_PER_TOKEN[asked["analysis"]["biwords"]])


def _needed(corpus: Mapping[str, Any], asked: Mapping[str, Any], topics: int) -> int:
    analysis, tokens = asked["analysis"], _tokens(corpus, asked)
    terms = min(
        analysis["max_terms"], tokens // (2 if analysis.get("min_documents") == 1 else _TOKENS_PER_TERM)
    )
    return estimate_memory(corpus["documents"], tokens, terms, topics, asked.get("estimate", "mean"))


def _refuse_beyond(needed: int, work: str, cure: str, field: str) -> None:
    if needed > usable_memory():
        raise InputError(
            f"{work} on this corpus needs about {needed / 1e9:.1f} GB of memory, "
            f"and there are {usable_memory() / 1e9:.1f} GB. {cure}",
            field=field,
        )
